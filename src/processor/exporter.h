#pragma once

#include <tsl/robin_map.h>

#include <array>
#include <vector>

#include "src/processor/journal.h"
#include "src/processor/query.h"
#include "src/processor/stack_table.h"
#include "src/processor/thread_table.h"

namespace candor {

// Makes a profile of journal entries, with only the stacks, frames and threads that they use.
class Exporter {
 public:
  // Times stay on the monotonic clock.
  Exporter(StackTable& stacks, const ThreadTable& threads, const std::vector<Labels>& labels,
           const Query& query);

  // Give entries in the order of time. Without `is_timed` the profile has no timeline, unless the
  // entry is of a gauge. Returns its place among the samples.
  static constexpr uint32_t kNoRow = UINT32_MAX;
  uint32_t Add(const Journal::Entry& entry, bool is_timed);

  // The ledger has an entry for every event, with the counts and the sampled total filled in.
  Profile Finish(Timeline span, NamelessFrames& nameless) &&;

 private:
  struct KeyHash {
    size_t operator()(const SampleKey& key) const { return key.Hash(); }
  };
  struct Folded {
    int64_t in_stacks = 0;
    int64_t in_threads = 0;
  };

  void Count(const Journal::Entry& entry);
  uint32_t RowOf(SampleKey key);
  StackId CopyStack(StackId stack);
  void WarnOfFolding();

  StackTable& stacks_;
  const ThreadTable& threads_;
  const std::vector<Labels>& labels_;
  const Query& query_;
  Profile profile_;
  bool has_times_;
  std::array<Folded, kMostEvents> folded_{};  // weights, by event
  tsl::robin_map<SampleKey, uint32_t, KeyHash> rows_;
  std::vector<StackId> copied_stacks_;  // by the table's id; kEmpty if not yet
  std::vector<StackId> pending_;
  Interner<uint64_t, MixBits> used_frames_, used_threads_, used_labels_;
};

}  // namespace candor
