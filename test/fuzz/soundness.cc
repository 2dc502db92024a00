#include "test/fuzz/soundness.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "test/fuzz/require.h"

namespace candor {
namespace {

void AddAmount(int64_t amount, int64_t& total) {
  Require(amount >= 0, "no amount is negative");
  Require(!__builtin_add_overflow(total, amount, &total), "totals fit in 64 bits");
}

void RequireIndices(const Profile& profile) {
  for (const Frame& frame : profile.frames) {
    Require(frame.function < profile.functions.size() && frame.kind <= FrameKind::kKernel,
            "a frame has a function and a kind");
  }
  for (StackId stack = 1; stack < profile.stacks.Size(); ++stack) {
    Require(
        profile.stacks.Caller(stack) < stack && profile.stacks.Leaf(stack) < profile.frames.size(),
        "a stack is an earlier one and a frame");
  }
  for (const Thread& thread : profile.threads)
    Require(thread.jvm < profile.jvms.size(), "a thread has a JVM");
  Require(!profile.labels.empty() && profile.labels[0].empty(), "the first labels are none");
  for (const Sample& sample : profile.samples) {
    Require(sample.thread < profile.threads.size() && sample.stack < profile.stacks.Size() &&
                sample.labels < profile.labels.size() &&
                profile.ledger.Find(sample.event) != nullptr,
            "a sample has a thread, a stack, labels and an event");
  }
}

void RequireTotals(const Profile& profile) {
  std::set<Event> events;
  for (const EventLedger& entry : profile.ledger.events) {
    Require(events.insert(entry.event).second, "the ledger has an event once");
    int64_t taken = 0;
    AddAmount(entry.whole, taken);
    AddAmount(entry.dropped, taken);
    for (const auto& [reason, samples] : entry.incomplete) AddAmount(samples, taken);
    Sample total{};
    for (const Sample& sample : profile.samples) {
      if (sample.event != entry.event) continue;
      AddAmount(sample.count, total.count);
      AddAmount(sample.weight, total.weight);
      total.objects += sample.objects;
      Require(sample.objects >= 0 && total.objects <= 0x1p63, "objects fit in 64 bits");
    }
  }
  Require(!events.empty(), "a profile has an event");
}

void RequireTimes(const Timeline& times) {
  Require(times.IsKnown() || (times.moments.empty() && times.spans.empty()),
          "an unknown timeline is empty");
  Require(std::ranges::is_sorted(times.moments, {}, &Moment::time_ns) &&
              std::ranges::is_sorted(times.spans, {}, &Span::time_ns),
          "moments and pauses are in order");
  for (const Moment& moment : times.moments) {
    Require(moment.time_ns >= times.start_ns && moment.time_ns <= times.end_ns,
            "a moment is within the span");
  }
  int64_t paused_ns = 0;
  for (Span pause : times.spans) {
    AddAmount(pause.duration_ns, paused_ns);
    AddAmount(pause.time_ns, pause.duration_ns);
  }
}

void RequireMomentsAddUp(const Profile& profile) {
  std::vector<Sample> sums(profile.samples.size());
  for (const Moment& moment : profile.timeline.moments) {
    Require(moment.sample < sums.size() && profile.samples[moment.sample].event != Event::kLive,
            "a moment is of a sample, and not of live objects");
    AddAmount(moment.count, sums[moment.sample].count);
    AddAmount(moment.weight, sums[moment.sample].weight);
    sums[moment.sample].objects += moment.objects;
  }
  for (size_t i = 0; i < sums.size(); ++i) {
    const Sample& sample = profile.samples[i];
    if (sample.event == Event::kLive) continue;
    Require(sums[i].count == sample.count && sums[i].weight == sample.weight &&
                std::abs(sums[i].objects - sample.objects) <= 1e-4 * sample.objects,
            "a sample's moments add up to it");
  }
}

}  // namespace

void RequireSound(const Profile& profile) {
  RequireIndices(profile);
  RequireTotals(profile);
  RequireTimes(profile.timeline);
  if (profile.timeline.IsKnown()) RequireMomentsAddUp(profile);
}

}  // namespace candor
