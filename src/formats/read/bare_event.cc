#include "src/formats/read/bare_event.h"

#include <map>
#include <tuple>

#include "src/formats/read/frame_text.h"
#include "src/formats/view.h"

namespace candor {
namespace {

ClassLook LookOf(const Profile& profile, const Frame& leaf) {
  const ClassLook look = LooksLikeClass(profile.functions[leaf.function].name);
  // async-profiler's `_[i]` on a class; an inlined method would have a class before its name.
  const bool is_marked = leaf.kind == FrameKind::kInlined || leaf.kind == FrameKind::kClass;
  return look == ClassLook::kPerhaps && is_marked ? ClassLook::kYes : look;
}

FrameKind LeafKind(const Profile& profile, const Frame& leaf, Leaf wanted) {
  if (wanted == Leaf::kText) return leaf.kind == FrameKind::kMarker ? leaf.kind : FrameKind::kClass;
  if (wanted == Leaf::kClass)
    return LookOf(profile, leaf) == ClassLook::kNo ? leaf.kind : FrameKind::kClass;
  return leaf.kind == FrameKind::kClass ? ParseFrame(profile.functions[leaf.function].name).kind
                                        : leaf.kind;
}

void MarkLeaves(Profile& profile, Leaf wanted) {
  std::map<std::pair<uint32_t, int32_t>, FrameId> changed;  // by function and line
  for (Sample& sample : profile.samples) {
    if (sample.stack == StackTree::kEmpty) continue;
    Frame leaf = profile.frames[profile.stacks.Leaf(sample.stack)];
    const FrameKind kind = LeafKind(profile, leaf, wanted);
    // What looked like a line is part of the text, such as a peer's port.
    const bool rejoins = wanted == Leaf::kText && leaf.line != 0;
    if (kind == leaf.kind && !rejoins) continue;
    const auto [entry, is_new] =
        changed.try_emplace({leaf.function, leaf.line}, profile.frames.size());
    if (is_new && rejoins) {
      profile.functions.push_back({FrameText(profile, leaf, {.lines = true})});
      leaf = {static_cast<uint32_t>(profile.functions.size() - 1), 0, kind};
    }
    if (is_new) profile.frames.push_back({leaf.function, leaf.line, kind});
    sample.stack = profile.stacks.Push(profile.stacks.Caller(sample.stack), entry->second);
  }
}

// Leaves that differed only in their kind no longer do.
void JoinEqualRows(std::vector<Sample>& samples) {
  std::map<std::tuple<uint32_t, StackId, uint32_t>, size_t> places;
  std::vector<Sample> rows;
  for (const Sample& sample : samples) {
    const auto [place, is_new] =
        places.try_emplace({sample.thread, sample.stack, sample.labels}, rows.size());
    if (is_new) {
      rows.push_back(sample);
      continue;
    }
    rows[place->second].count += sample.count;
    rows[place->second].weight += sample.weight;
  }
  samples = std::move(rows);
}

}  // namespace

// Nine in ten are enough, since generated classes have odd names.
bool EndsInClasses(const Profile& profile) {
  size_t leaves = 0;
  size_t others = 0;
  bool has_sure_one = false;
  for (const Sample& sample : profile.samples) {
    if (others * 10 > profile.samples.size()) return false;
    if (sample.stack == StackTree::kEmpty) continue;
    const Frame& leaf = profile.frames[profile.stacks.Leaf(sample.stack)];
    if (leaf.kind == FrameKind::kMarker) continue;
    const ClassLook look = LookOf(profile, leaf);
    ++leaves;
    others += look == ClassLook::kNo;
    has_sure_one |= look == ClassLook::kYes;
  }
  return has_sure_one && others * 10 <= leaves;
}

void FileUnder(Profile& profile, Event event, bool is_known) {
  // That many would take one thread 11 days at 10 ms, but are a tenth of a second in nanoseconds.
  constexpr int64_t kMostSamples = 100'000'000;
  EventLedger& entry = profile.ledger.events.at(0);
  entry.event = event;
  entry.is_event_unknown = !is_known;
  entry.has_counts =
      InfoOf(event).IsPeriodic() && entry.sampled_total / entry.interval < kMostSamples;
  for (Sample& sample : profile.samples) sample.event = event;
  MarkLeaves(profile, InfoOf(event).leaf);
  if (InfoOf(event).HasSubject()) JoinEqualRows(profile.samples);
}

}  // namespace candor
