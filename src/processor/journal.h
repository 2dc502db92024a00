#pragma once

#include <compare>
#include <cstdint>
#include <deque>
#include <functional>
#include <set>
#include <vector>

#include "src/processor/reason.h"
#include "src/profile/profile.h"

namespace candor {

// What samples must share to be added up.
struct SampleKey {
  auto operator<=>(const SampleKey&) const = default;  // NOLINT(modernize-use-nullptr)
  uint64_t Hash() const;

  uint32_t thread;
  StackId stack;
  uint32_t labels;
  Event event;
  Reason reason;
  bool is_of_group = false;  // of threads, so that it is no stretch of one's time
};

// Samples and spans in the order of time, on the monotonic clock. Samples with one key
// are one entry if they fall within one step.
class Journal {
 public:
  struct Entry {
    // Without the part of a wait or a wall sample that came before. `step_ns` is its journal's.
    Entry Since(int64_t from_ns, int64_t step_ns) const;

    int64_t time_ns;
    SampleKey key;
    int64_t count;
    int64_t weight;
    double objects;
  };

  static constexpr int64_t kExact = 0;
  static constexpr int64_t kSecond = 1'000'000'000;
  static constexpr int64_t kTimeless = INT64_MAX;

  // Past this many spans, the shorter half of the commonest kind goes.
  static constexpr size_t kMostSpans = 16384;

  explicit Journal(int64_t step_ns) : step_ns_(step_ns) {}

  void Add(Entry entry);
  void Add(const Span& span);

  // Moves over the steps that have ended by that time.
  void MoveTo(Journal& other, int64_t before_ns);

  // Halves the journal by giving all but its newest entries a longer step. False, with nothing
  // changed, if that would leave too few steps to show a course.
  bool Coarsen();

  void Rekey(const std::function<void(SampleKey&)>& change);

  const std::deque<Entry>& Entries();
  const std::vector<Span>& Spans() const { return spans_; }
  const std::set<SpanKind>& ThinnedKinds() const { return thinned_kinds_; }

  // The longest step from that time on, and where the step that holds that time begins.
  int64_t StepFrom(int64_t time_ns) const;
  int64_t StartOfStep(int64_t time_ns) const;

  size_t Size() const { return entries_.size(); }
  size_t MemorySize() const { return Size() * sizeof(Entry) + spans_.size() * kBytesOfSpan; }

 private:
  static constexpr size_t kBytesOfSpan = sizeof(Span) + 64;  // with a name

  void Settle();
  size_t SizeAtStep(size_t older_entries, int64_t step_ns) const;

  int64_t step_ns_;
  int64_t coarse_step_ns_ = 0;
  int64_t coarse_until_ns_ = INT64_MIN;
  std::deque<Entry> entries_;
  size_t settled_ = 0;  // so many of the first are sorted and distinct
  std::vector<Span> spans_;
  std::set<SpanKind> thinned_kinds_;
};

}  // namespace candor
