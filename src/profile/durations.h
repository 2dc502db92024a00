#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "src/profile/histogram.h"

namespace candor {

// How long the things of one event took, in nanoseconds, by subject.
//
// A histogram cannot be cut by time, thread or stack. So these describe the samples that they were
// made of and no others, and are to be shown only where Covers holds.
struct Durations {
  // Any further subjects share the histogram of kOthers, with samples that have none.
  static constexpr size_t kMostSubjects = 128;
  static constexpr std::string_view kOthers{};

  // The `things` of a sample for a wait that goes on. It is exact, but counts as a wait only when
  // it ends, and then states its whole length. A sample of a group of threads has none at all.
  static constexpr double kUnended = 1e-9;

  // One sample. Each of its `things` took `stated_ns`, or else an equal part of its weight.
  void Add(std::string_view subject, int64_t sample_weight, double things,
           std::optional<int64_t> stated_ns = std::nullopt);
  void Add(const Durations& other);

  // For the weight of all the event's samples in a profile, dropped ones too.
  bool Covers(int64_t total_weight) const { return !by_subject.empty() && weight == total_weight; }

  Histogram& Of(std::string_view subject);
  size_t MemorySize() const;
  bool operator==(const Durations&) const = default;

  std::map<std::string, Histogram, std::less<>> by_subject;
  int64_t weight = 0;       // of the samples; dropped ones are only in this
  bool are_stated = false;  // so they cannot be worked out again from the samples' weights
};

}  // namespace candor
