#include "src/processor/aggregator.h"

#include <cmath>
#include <string>

namespace candor {
namespace {

// As the ledger and the bracketed frames spell it; docs/ledger.md explains each.
std::string_view ReasonFor(Outcome outcome) {
  switch (outcome) {
    case Outcome::kWhole:
      return "";
    case Outcome::kNoJavaFrames:
      return "no_Java_frames";
    case Outcome::kTruncated:
      return "truncated";
    case Outcome::kFrozen:
      return "frozen";
    case Outcome::kBroken:
      return "broken";
    case Outcome::kGcActive:
      return "GC_active";
    case Outcome::kUnknownNotJava:
      return "unknown_not_Java";
    case Outcome::kNotWalkableNotJava:
      return "not_walkable_not_Java";
    case Outcome::kUnknownJava:
      return "unknown_Java";
    case Outcome::kNotWalkableJava:
      return "not_walkable_Java";
    case Outcome::kDeoptimizing:
      return "deoptimization";
    case Outcome::kUnknownState:
      break;
  }
  return "unknown_state";
}

}  // namespace

Aggregator::Aggregator(const Symbols& symbols, ThreadTable& threads, size_t memory_limit)
    : memory_limit_(memory_limit), threads_(threads), unwinder_(symbols.native), frames_(symbols) {
  threads_.ClearSampled();
  for (const EventInfo& info : kEvents) LedgerOf(info.event).event = info.event;
}

void Aggregator::Add(Event event, const SampleView& sample) {
  const SampleHeader& header = sample.header;
  const bool full = IsFull();
  const uint32_t thread = threads_.IndexOf(full ? 0 : header.tid, header.time_ns);
  Built built;
  if (full) {
    Mark(built, "profile_full");
  } else {
    built = event == Event::kWall ? BuildWall(thread, sample) : Build(event, sample);
  }
  if (event == Event::kLive) {
    watched_[header.live_number] = {thread, built};
    return;
  }
  AddToRow({event, thread, built.stack}, 1, header.weight, header.objects);
  Count(built.reason, LedgerOf(event));
}

void Aggregator::Count(std::string_view reason, EventLedger& ledger) {
  ++(reason.empty() ? ledger.whole : ledger.incomplete[std::string(reason)]);
}

Aggregator::Built Aggregator::BuildWall(uint32_t thread, const SampleView& sample) {
  const ThreadState state = sample.header.state;
  if (state == ThreadState::kAsBefore) {
    if (!last_wait_.contains(thread)) Mark(last_wait_[thread], ReasonFor(Outcome::kUnknownState));
    return last_wait_[thread];
  }
  Built built = Build(Event::kWall, sample);
  // Wall samples have no native frames, so none is missing.
  if (built.stack == StackTree::kEmpty) built.reason = {};
  if (state == ThreadState::kRunning) return built;
  if (built.stack != StackTree::kEmpty) {
    built.stack = stacks_.Push(
        built.stack, frames_.Marker(state == ThreadState::kBlocked ? "blocked" : "waiting"));
  }
  return last_wait_[thread] = built;
}

void Aggregator::Forget(const ForgottenObjects& objects) {
  for (const uint32_t number : objects.numbers) watched_.erase(number);
}

void Aggregator::AddSurvivors(std::span<const Survivor> survivors, Profile& profile) {
  EventLedger& ledger = LedgerOf(Event::kLive) = {.event = Event::kLive};
  Interner<RowKey, RowHash> keys;
  const size_t first = profile.samples.size();
  for (const Survivor& survivor : survivors) {
    Placed placed{};
    if (const auto found = watched_.find(survivor.number); found != watched_.end()) {
      placed = found->second;
      Count(placed.built.reason, ledger);
    } else {
      placed.thread = threads_.IndexOf(0, 0);
      Mark(placed.built, "dropped");
      ++ledger.dropped;
    }
    const size_t index = first + keys.Intern({Event::kLive, placed.thread, placed.built.stack});
    if (index == profile.samples.size())
      profile.samples.push_back({Event::kLive, placed.thread, placed.built.stack});
    Sample& row = profile.samples[index];
    ++row.count;
    row.weight += std::llround(survivor.bytes);
    row.objects += survivor.objects;
    ledger.sampled_total += std::llround(survivor.bytes);
  }
}

Aggregator::Built Aggregator::Build(Event event, const SampleView& sample) {
  const Outcome outcome = sample.header.outcome;
  const NativeEnd native = event == Event::kCpu ? UnwindNative(sample) : NativeEnd::kNone;
  Built built;
  // Native frames that reach the outermost leave no room for Java ones.
  if (native == NativeEnd::kElsewhere) {
    Mark(built, ReasonFor(Outcome::kUnknownJava));
  } else if (native != NativeEnd::kOutermost) {
    if (outcome == Outcome::kFrozen)
      built.stack = stacks_.Push(built.stack, frames_.VirtualThreadRoot());
    if (outcome != Outcome::kWhole && outcome != Outcome::kNoJavaFrames) {
      Mark(built, ReasonFor(outcome));
    }
    for (auto frame = sample.frames.rbegin(); frame != sample.frames.rend(); ++frame) {
      const FrameId id = frames_.Java(*frame);
      if (id == FrameTable::kUnknownMethod && built.reason.empty()) built.reason = "unknown_method";
      built.stack = stacks_.Push(built.stack, id);
    }
  }
  if (native == NativeEnd::kUnknown) Mark(built, "unknown_native");
  if (sample.header.native_left_out) Mark(built, "native_left_out");
  if (native != NativeEnd::kNone) {
    for (auto frame = native_frames_.rbegin(); frame != native_frames_.rend(); ++frame) {
      built.stack = stacks_.Push(built.stack, frames_.Native(*frame));
    }
  }
  if (native != NativeEnd::kNone && sample.Native().stub != 0) {
    built.stack =
        stacks_.Push(built.stack, frames_.Java({-1, RawKind::kStub, sample.Native().stub}));
  }
  if (InfoOf(event).has_class_leaf) {
    const std::string_view signature(reinterpret_cast<const char*>(sample.trailer.data()),
                                     sample.trailer.size());
    built.stack = stacks_.Push(built.stack, frames_.AllocatedClass(signature));
  }
  if (built.stack == StackTree::kEmpty) built.reason = ReasonFor(Outcome::kNoJavaFrames);
  return built;
}

Aggregator::NativeEnd Aggregator::UnwindNative(const SampleView& sample) {
  using Why = NativeUnwinder::End::Why;
  if (sample.trailer.empty()) return NativeEnd::kNone;
  const auto& copy = sample.Native();
  native_frames_.clear();
  const NativeUnwinder::End end =
      unwinder_.Unwind({copy.registers, copy.stack_start, sample.trailer.subspan(sizeof(copy)),
                        sample.header.time_ns},
                       native_frames_);
  if (end.why == Why::kOutermost) return NativeEnd::kOutermost;
  const bool stops_at_code = end.why == Why::kLeftLibraries;
  // Unwind information outranks what the table walker inferred from the stack's contents.
  if (copy.is_end_inferred &&
      (stops_at_code ? end.sp != copy.expected_end : end.why == Why::kCopyEnded)) {
    return NativeEnd::kElsewhere;
  }
  // Libraries generate code too, and the JVM calls stubs that call it back.
  constexpr uintptr_t kPushedAfterAnchor = 64;
  const bool is_foreign =
      copy.code_cache_end != 0 &&
      !AddressRange{copy.code_cache_begin, copy.code_cache_end}.Contains(end.pc);
  if (!stops_at_code || is_foreign || end.sp + kPushedAfterAnchor < copy.expected_end)
    return NativeEnd::kUnknown;
  return sample.header.outcome == Outcome::kNoJavaFrames ? NativeEnd::kElsewhere
                                                         : NativeEnd::kAtJava;
}

void Aggregator::Mark(Built& built, std::string_view reason) {
  built.stack = stacks_.Push(built.stack, frames_.Marker(reason));
  if (built.reason.empty()) built.reason = reason;
}

void Aggregator::AddLoss(Event event, const Loss& loss) {
  const uint32_t thread = threads_.IndexOf(IsFull() ? 0 : loss.tid, INT64_MAX);
  Built built;
  Mark(built, "dropped");
  AddToRow({event, thread, built.stack}, loss.samples, loss.weight, loss.objects);
  LedgerOf(event).dropped += loss.samples;
}

void Aggregator::AddToRow(const RowKey& key, int64_t count, int64_t weight, double objects) {
  const uint32_t index = row_keys_.Intern(key);
  if (index == rows_.size()) rows_.push_back({key.event, key.thread, key.stack});
  Sample& row = rows_[index];
  row.count += count;
  row.weight += weight;
  row.objects += objects;
  LedgerOf(key.event).sampled_total += weight;
}

Profile Aggregator::Export(const MethodDescriber& describe, std::span<const Survivor> survivors) {
  Profile profile;
  profile.samples = rows_;
  AddSurvivors(survivors, profile);
  frames_.Export(describe, profile);
  profile.stacks = stacks_;
  profile.threads = threads_.Sampled();
  profile.ledger.events.assign(ledgers_.begin(), ledgers_.end());
  if (IsFull()) {
    profile.ledger.warnings.push_back("the profile reached its limit of " +
                                      std::to_string(memory_limit_ >> 20) +
                                      " MiB; later samples are under [profile_full]");
  }
  return profile;
}

size_t Aggregator::MemorySize() const {
  return frames_.MemorySize() + stacks_.MemorySize() + threads_.MemorySize() +
         (last_wait_.size() + watched_.size()) * 2 * sizeof(Placed) + row_keys_.MemorySize() +
         rows_.size() * sizeof(Sample);
}

}  // namespace candor
