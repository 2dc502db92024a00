#include "src/processor/exporter.h"

#include <algorithm>
#include <utility>

#include "src/profile/doubts.h"

namespace candor {

Exporter::Exporter(StackTable& stacks, const ThreadTable& threads,
                   const std::vector<Labels>& labels, const Query& query)
    : stacks_(stacks),
      threads_(threads),
      labels_(labels),
      query_(query),
      has_times_(query.detail == Query::Detail::kTimes) {
  for (const EventInfo& info : kEvents) profile_.ledger.events.push_back({.event = info.event});
  used_labels_.Intern(0);
}

uint32_t Exporter::Add(const Journal::Entry& entry, bool is_timed) {
  if (!query_.Wants(entry.key.event)) return kNoRow;
  Count(entry);
  // The ledger names a gauge's largest sites.
  if (query_.detail == Query::Detail::kLedger && !InfoOf(entry.key.event).IsGauge()) return kNoRow;
  const uint32_t index = RowOf(entry.key);
  Sample& row = profile_.samples[index];
  row.count += entry.count;
  row.weight += entry.weight;
  row.objects += entry.objects;
  if (InfoOf(entry.key.event).kind == EventKind::kGauge) return index;
  has_times_ &= is_timed && entry.count <= UINT32_MAX;
  if (!has_times_) return index;
  profile_.timeline.moments.push_back(
      {entry.time_ns, index, static_cast<uint32_t>(entry.count), entry.weight, entry.objects});
  return index;
}

void Exporter::Count(const Journal::Entry& entry) {
  const auto event = static_cast<size_t>(entry.key.event);
  const Reason reason = entry.key.reason;
  EventLedger& ledger = profile_.ledger.events[event];
  ledger.sampled_total += entry.weight;
  ledger.Count(reason, entry.count);
  if (reason == Reason::kFolded) folded_.at(event).in_stacks += entry.weight;
  if (reason != Reason::kDropped && threads_.Sampled()[entry.key.thread].tid == 0)
    folded_.at(event).in_threads += entry.weight;
}

uint32_t Exporter::RowOf(SampleKey key) {
  key.reason = Reason::kNone;
  const auto [row, is_new] = rows_.try_emplace(key, profile_.samples.size());
  if (is_new) {
    profile_.samples.push_back(
        {.event = key.event,
         .thread = used_threads_.Intern(key.thread),
         .stack = CopyStack(key.stack),
         .labels = used_labels_.Intern(key.labels < labels_.size() ? key.labels : 0)});
  }
  return row->second;
}

StackId Exporter::CopyStack(StackId stack) {
  const StackTree& tree = stacks_.Tree();
  copied_stacks_.resize(tree.Size());
  for (; stack != StackTree::kEmpty && copied_stacks_[stack] == StackTree::kEmpty;
       stack = tree.Caller(stack)) {
    pending_.push_back(stack);
  }
  StackId copy = copied_stacks_[stack];
  for (; !pending_.empty(); pending_.pop_back()) {
    copy = profile_.stacks.Push(copy, used_frames_.Intern(tree.Leaf(pending_.back())));
    copied_stacks_[pending_.back()] = copy;
  }
  return copy;
}

Profile Exporter::Finish(Timeline span, NamelessFrames& nameless) && {
  nameless = stacks_.Frames().Export(
      std::vector<FrameId>(used_frames_.Values().begin(), used_frames_.Values().end()), profile_);
  for (const uint64_t thread : used_threads_.Values())
    profile_.threads.push_back(threads_.Sampled()[thread]);
  for (size_t i = 1; i < used_labels_.Size(); ++i)
    profile_.labels.push_back(labels_[used_labels_[i]]);
  WarnOfFolding();

  span.moments = std::exchange(profile_.timeline, {}).moments;
  if (!has_times_ || !span.IsKnown()) return std::move(profile_);
  // A step can begin before the span, and a sample can be on its way while one span follows
  // another.
  for (Moment& moment : span.moments)
    moment.time_ns = std::clamp(moment.time_ns, span.start_ns, span.end_ns);
  // A call can have begun in an earlier period, whose samples it still holds.
  for (Span& one : span.spans) {
    if (!one.IsCall()) one.time_ns = std::clamp(one.time_ns, span.start_ns, span.end_ns);
  }
  profile_.timeline = std::move(span);
  return std::move(profile_);
}

void Exporter::WarnOfFolding() {
  for (const EventLedger& entry : profile_.ledger.events) {
    const Folded& folded = folded_.at(static_cast<size_t>(entry.event));
    std::vector<Warning>& warnings = profile_.ledger.warnings;
    if (folded.in_stacks > 0) warnings.push_back(FoldedStacks(entry, folded.in_stacks));
    if (folded.in_threads > 0) warnings.push_back(FoldedThreads(entry, folded.in_threads));
  }
}

}  // namespace candor
