#pragma once

#include <array>
#include <atomic>
#include <cstdint>

#include "src/record/sample.h"

namespace candor {

struct Loss {
  pid_t tid;  // this and `labels` are zero for what the table had no room to tell apart
  uint32_t labels;
  int64_t time_ns;  // of the latest
  int64_t samples;
  int64_t weight;
  double objects;
};

// Counts, by thread and labels, the samples that found no room, so that they stay in the profile.
//
// Producers add to one of two tables while the other is emptied, so that no entry is held for long.
class Losses {
 public:
  // Lock-free and async-signal-safe.
  void Add(const SampleHeader& sample);

  // Calls `visit(Loss)` for what was added since the last call. One thread only. A sample being
  // added meanwhile may arrive in two parts.
  template <typename Visitor>
  void Collect(Visitor&& visit) {
    const bool other = !current_;
    if (tables_[other].writers == 0) {
      Take(tables_[other], visit);
      FreeEntries(tables_[other]);
      current_ = other;
    }
    for (Table& table : tables_) Take(table, visit);
  }

 private:
  struct Entry {
    std::atomic<uint64_t> key{0};  // the labels above the tid; zero if it is free
    std::atomic<int64_t> time_ns{0};
    std::atomic<int64_t> samples{0};
    std::atomic<int64_t> weight{0};
    std::atomic<double> objects{0};
  };
  static constexpr size_t kKeys = 512;

  struct Table {
    std::array<Entry, kKeys + 1> entries;  // the last is for every other key
    std::atomic<int> writers{0};
    std::atomic<bool> changed{false};
    bool holds_keys = false;  // the collector's alone
  };

  template <typename Visitor>
  static void Take(Table& table, Visitor& visit) {
    if (!table.changed.exchange(false)) return;
    table.holds_keys = true;
    for (Entry& entry : table.entries) {
      const int64_t samples = entry.samples.exchange(0);
      const int64_t weight = entry.weight.exchange(0);
      const double objects = entry.objects.exchange(0);
      if (samples == 0 && weight == 0 && objects == 0) continue;
      const uint64_t key = entry.key;
      visit(Loss{static_cast<pid_t>(key), static_cast<uint32_t>(key >> 32), entry.time_ns, samples,
                 weight, objects});
    }
  }
  static void FreeEntries(Table& table);
  static Entry& EntryFor(Table& table, uint64_t key);
  Table& Enter();

  std::array<Table, 2> tables_;
  std::atomic<bool> current_{false};
};

}  // namespace candor
