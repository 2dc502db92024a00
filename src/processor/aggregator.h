#pragma once

#include <map>
#include <unordered_map>
#include <vector>

#include "src/processor/exporter.h"
#include "src/processor/intake.h"
#include "src/processor/journal.h"
#include "src/processor/query.h"
#include "src/processor/stack_table.h"
#include "src/processor/thread_table.h"
#include "src/record/losses.h"

namespace candor {

// Holds one recording: adds each sample to every open tap, and stays within a limit of memory by
// coarsening old times and by folding the rarest stacks and threads. Totals stay exact.
class Aggregator {
 public:
  struct Exported {
    Profile profile;
    int64_t start_ns;
    NamelessFrames nameless;              // the profile is not complete until these are named
    std::vector<uint32_t> survivor_rows;  // each one's place among the samples, or Exporter::kNoRow
  };

  Aggregator(const Symbols& symbols, ThreadTable& threads, const std::vector<Labels>& labels,
             int64_t now_ns);

  void SetMemoryLimit(size_t limit) { memory_limit_ = limit; }

  void SetIntake(Intake::Rules rules);

  // With a window, times are kept by the second and only that far back.
  // Slow calls are set beside samples by their times, which then stay exact while there is room.
  void KeepCalls(bool keeps) { keeps_calls_ = keeps; }
  void SetWindow(std::optional<int64_t> window_ns);

  void Add(Event event, const SampleView& sample);
  void AddLoss(Event event, const Loss& loss, int64_t now_ns);
  void Add(const Span& span);
  void Forget(const ForgottenObjects& objects);
  void ForgetAllObjects() { watched_.clear(); }
  void ForgetMethodIds() { stacks_.ForgetMethodIds(); }
  void Learn(std::span<const NamedNativeFrame> names) { stacks_.Frames().Learn(names); }

  // For calling often while recording, with the time up to which samples have been added.
  void Advance(int64_t now_ns);

  // An open tap stays as it is. `step_ns` is a Journal's.
  void Open(TapId tap, int64_t step_ns, int64_t now_ns);
  void Close(TapId tap) { taps_.erase(tap); }

  // Takes out of a tap other than the whole one what its last export held.
  void Consume(TapId tap);

  // Times are on the monotonic clock, and the ledger's duration is that of the timeline. Throws if
  // the query reaches further back than the window.
  Exported Export(const Query& query, std::span<const Survivor> survivors = {});
  size_t MemorySize() const;

 private:
  struct Tap {
    // Of the whole tap, what has left the window; of any other, what has been exported.
    Journal earlier;
    Journal recent;
    int64_t start_ns;
    int64_t earlier_until_ns = 0;
    // Of the events that have histograms. Those of the whole tap are all recent.
    std::map<Event, Durations> earlier_durations{}, recent_durations{};
  };

  bool Takes(Event event, pid_t tid, int64_t time_ns);
  SampleKey KeyOf(Event event, const SampleView& sample);
  void Add(const Journal::Entry& entry, std::optional<int64_t> duration_ns = std::nullopt);
  int64_t StartOfLast(const Tap& whole, int64_t last_ns) const;
  std::vector<uint32_t> AddSurvivors(std::span<const Survivor> survivors, Exporter& exporter);

  // In timing.cc.
  void AddDuration(Durations& durations, const Journal::Entry& entry,
                   std::optional<int64_t> stated_ns);
  void ExportDurations(Tap& tap, const Query& query, int64_t from_ns, Ledger& ledger);

  // In folding.cc.
  struct Worth;
  void KeepWithinLimit();
  std::vector<Journal*> Journals();
  Worth Appraise();
  bool FoldRarerHalf();
  void Prune(const Worth& worth, double threshold);

  ThreadTable& threads_;
  const std::vector<Labels>& labels_;
  Intake intake_;
  bool keeps_calls_ = false;
  bool has_passed_over_threads_ = false;
  StackTable stacks_;
  std::map<TapId, Tap> taps_;
  std::unordered_map<uint64_t, SampleKey> last_wait_;  // by tid
  std::unordered_map<uint64_t, SampleKey> watched_;    // by a Survivor's event and number
  std::optional<int64_t> window_ns_;
  int64_t now_ns_;

  size_t memory_limit_ = SIZE_MAX;
  size_t least_size_ = 0;  // what the last folding left
  size_t coarsen_at_ = 0;  // entries of the whole tap
  size_t entries_added_ = 0;
  size_t check_at_ = 0;  // entries added, and stacks
};

}  // namespace candor
