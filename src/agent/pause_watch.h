#pragma once

#include <array>
#include <atomic>
#include <functional>
#include <mutex>

#include "src/jvm/perf_counters.h"
#include "src/profile/timeline.h"

namespace candor {

// Makes spans of the JVM's pauses. JVMTI tells only of collections, and only from when all threads
// have stopped; the time before that, the cause and the other pauses come from the JVM's counters.
// Thread-safe, and never calls the JVM.
class PauseWatch {
 public:
  explicit PauseWatch(std::function<void(Span)> post) : post_(std::move(post)) {}

  void Prepare(const VmTables& tables, int jdk);  // before the events are switched on
  // Only the time between these two is posted: the counters rise between recordings too.
  void Start();
  void Stop();
  void OnGcStart();
  void OnGcFinish();
  void Poll();  // about ten times a second

  // Pauses between these two are named kExamination. `start_ns` is zero if the cycle failed.
  void BeginExamination() { is_examining_ = true; }
  void EndExamination(int64_t start_ns);

  int64_t LastCollectionNs() const { return last_collection_ns_; }

  // As SourceHost has it.
  int64_t HeapExaminedAtNs() const;

 private:
  static constexpr int64_t kStopped = INT64_MAX;

  void Post(Span pause);
  void PostOthers(int64_t now_ns, int own_safepoints);
  std::string Cause(bool is_young, bool is_full) const;

  const std::function<void(Span)> post_;
  std::mutex mutex_;
  PerfCounter count_, waited_, stopped_, cause_, last_cause_;
  std::array<PerfCounter, 2> collections_;  // young and full
  bool time_has_wait_ = false;
  std::atomic<bool> is_concurrent_{false};  // ZGC or Shenandoah
  std::atomic<bool> is_examining_{false};
  std::atomic<int64_t> last_collection_ns_{0};
  std::atomic<int64_t> examined_at_ns_{0};

  int64_t started_ns_ = kStopped;
  int64_t count_at_start_ = 0;

  // What has been read of the three counters.
  int64_t seen_count_ = 0;
  int64_t seen_waited_ns_ = 0;
  int64_t seen_stopped_ns_ = 0;
  // What has been read but is in no span yet; and what is in a span but has not been counted yet.
  int64_t unclaimed_safepoints_ = 0;
  int64_t unclaimed_wait_ns_ = 0;
  int64_t credit_ns_ = 0;

  Span open_{0, 0};
  std::array<int64_t, 2> collections_before_{};
};

}  // namespace candor
