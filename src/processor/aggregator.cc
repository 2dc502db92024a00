#include "src/processor/aggregator.h"

#include <string>

namespace candor {
namespace {

constexpr std::string_view kProfileFull = "profile_full";

// As the ledger and the bracketed frames spell it; docs/ledger.md explains each.
std::string_view ReasonFor(Outcome outcome) {
  switch (outcome) {
    case Outcome::kWhole:
      return "";
    case Outcome::kNoJavaFrames:
      return "no_Java_frames";
    case Outcome::kTruncated:
      return "truncated";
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

Aggregator::Aggregator(const MethodDirectory& methods, ThreadTable& threads, size_t memory_limit)
    : memory_limit_(memory_limit), threads_(threads), frames_(methods) {
  threads_.ClearSampled();
  for (const EventInfo& info : kEvents) LedgerOf(info.event).event = info.event;
}

void Aggregator::Add(Event event, const SampleView& sample) {
  const SampleHeader& header = sample.header;
  const bool full = IsFull();
  std::string_view reason = full ? kProfileFull : ReasonFor(header.outcome);
  StackId stack = StackTree::kEmpty;
  if (full || (!reason.empty() && header.outcome != Outcome::kNoJavaFrames)) {
    stack = PushMarker(stack, reason);
  }
  if (!full) {
    for (auto frame = sample.frames.rbegin(); frame != sample.frames.rend(); ++frame) {
      const FrameId id = frames_.Java(*frame);
      if (id == FrameTable::kUnknownMethod && reason.empty()) reason = "unknown_method";
      stack = stacks_.Push(stack, id);
    }
    if (event == Event::kAlloc) {
      const std::string_view signature(reinterpret_cast<const char*>(sample.trailer.data()),
                                       sample.trailer.size());
      stack = stacks_.Push(stack, frames_.AllocatedClass(signature));
    }
  }
  const uint32_t thread = threads_.IndexOf(full ? 0 : header.tid, header.time_ns);
  AddToRow({event, thread, stack}, 1, header.weight, header.objects);
  ++(reason.empty() ? LedgerOf(event).whole : LedgerOf(event).incomplete[std::string(reason)]);
}

void Aggregator::AddLoss(Event event, const Loss& loss) {
  const uint32_t thread = threads_.IndexOf(IsFull() ? 0 : loss.tid, INT64_MAX);
  AddToRow({event, thread, PushMarker(StackTree::kEmpty, "dropped")}, loss.samples, loss.weight,
           loss.objects);
  LedgerOf(event).dropped += loss.samples;
}

StackId Aggregator::PushMarker(StackId stack, std::string_view reason) {
  return stacks_.Push(stack, frames_.Marker(reason));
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

Profile Aggregator::Export(const MethodDescriber& describe) {
  Profile profile;
  frames_.Export(describe, profile);
  profile.stacks = stacks_;
  profile.threads = threads_.Sampled();
  profile.samples = rows_;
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
         row_keys_.MemorySize() + rows_.size() * sizeof(Sample);
}

}  // namespace candor
