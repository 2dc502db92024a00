#pragma once

#include <array>
#include <atomic>
#include <cstdint>

#include "src/record/sample.h"

namespace candor {

struct Loss {
  pid_t tid;  // zero once more threads have lost samples than the table holds
  int64_t samples;
  int64_t weight;
  double objects;
};

// Counts, by thread, the samples that found no room, so that they stay in the profile.
class Losses {
 public:
  // Lock-free and async-signal-safe.
  void Add(const SampleHeader& sample);

  // Calls `visit(Loss)` for what was added since the last call. One thread only. A sample being
  // added meanwhile may arrive in two parts.
  template <typename Visitor>
  void Collect(Visitor&& visit) {
    if (!changed_.exchange(false, std::memory_order_acquire)) return;
    for (Entry& entry : entries_) {
      const Loss loss{entry.tid.load(), entry.samples.exchange(0), entry.weight.exchange(0),
                      entry.objects.exchange(0)};
      if (loss.samples != 0 || loss.weight != 0 || loss.objects != 0) visit(loss);
    }
  }

 private:
  struct Entry {
    std::atomic<pid_t> tid{0};
    std::atomic<int64_t> samples{0};
    std::atomic<int64_t> weight{0};
    std::atomic<double> objects{0};
  };
  static constexpr size_t kThreads = 512;

  Entry& EntryFor(pid_t tid);

  std::array<Entry, kThreads + 1> entries_;  // the last is for every other thread
  std::atomic<bool> changed_{false};
};

}  // namespace candor
