#include "src/agent/pause_watch.h"

#include <algorithm>
#include <utility>

#include "src/base/clock.h"
#include "src/jvm/vm_flags.h"

namespace candor {

void PauseWatch::Prepare(const VmTables& tables, int jdk) {
  const std::lock_guard lock(mutex_);
  time_has_wait_ = jdk < 13;
  count_ = {tables, "sun.rt.safepoints"};
  waited_ = {tables, "sun.rt.safepointSyncTime"};
  stopped_ = {tables, "sun.rt.safepointTime"};
  cause_ = {tables, "sun.gc.cause"};
  last_cause_ = {tables, "sun.gc.lastCause"};
  collections_ = {PerfCounter(tables, "sun.gc.collector.0.invocations"),
                  PerfCounter(tables, "sun.gc.collector.1.invocations")};
  is_concurrent_ = IsFlagOn(tables, "UseZGC") || IsFlagOn(tables, "UseShenandoahGC");
  seen_count_ = count_.Number();
  seen_waited_ns_ = waited_.Number();
  seen_stopped_ns_ = stopped_.Number();
  unclaimed_safepoints_ = unclaimed_wait_ns_ = credit_ns_ = open_.time_ns = 0;
}

void PauseWatch::Start() {
  const std::lock_guard lock(mutex_);
  if (started_ns_ != kStopped) return;
  if (open_.time_ns == 0) PostOthers(NowNs(), 0);
  count_at_start_ = seen_count_;
  started_ns_ = NowNs();
}

void PauseWatch::Stop() {
  const std::lock_guard lock(mutex_);
  started_ns_ = kStopped;
}

void PauseWatch::Post(Span pause) {
  if (pause.time_ns + pause.duration_ns <= started_ns_) return;
  const int64_t early_ns = std::max<int64_t>(started_ns_ - pause.time_ns, 0);
  pause.time_ns += early_ns;
  pause.duration_ns -= early_ns;
  if (pause.inner_ns > 0) pause.inner_ns -= std::min(pause.inner_ns, early_ns);
  post_(std::move(pause));
}

// A safepoint is counted as it begins, its wait once all threads have stopped, and its time at its
// end. From JDK 13 that time leaves out the wait.
void PauseWatch::PostOthers(int64_t now_ns, int own_safepoints) {
  // Each collection leaves a little over, for what the JVM does around it.
  constexpr int64_t kLeastNs = 1'000'000;
  const auto rise = [](const PerfCounter& counter, int64_t& seen) {
    const int64_t before = std::exchange(seen, counter.Number());
    return seen - before;
  };
  const int64_t stopped_ns = rise(stopped_, seen_stopped_ns_);
  unclaimed_wait_ns_ += rise(waited_, seen_waited_ns_);
  unclaimed_safepoints_ += rise(count_, seen_count_);
  const int64_t others = std::max<int64_t>(unclaimed_safepoints_ - own_safepoints, 0);
  if (stopped_ns == 0 && own_safepoints == 0) return;
  int64_t others_ns = stopped_ns - std::min(credit_ns_, stopped_ns);
  credit_ns_ -= stopped_ns - others_ns;
  unclaimed_safepoints_ = 0;
  if (own_safepoints != 0 && (others == 0 || stopped_ns == 0)) return;
  // Threads run again before that time is counted, so it can be of a pause before the start.
  if (seen_count_ == count_at_start_) return;

  // Nothing tells the waits of safepoints apart that came between two readings.
  int64_t waited_ns =
      own_safepoints == 0 ? unclaimed_wait_ns_ : unclaimed_wait_ns_ * others / (others + 1);
  if (time_has_wait_) waited_ns = std::min(unclaimed_wait_ns_, others_ns);
  unclaimed_wait_ns_ -= waited_ns;
  if (!time_has_wait_) others_ns += waited_ns;
  if (others_ns < (others == 0 ? 10 : 1) * kLeastNs) return;
  Post({.time_ns = now_ns - unclaimed_wait_ns_ - others_ns,
        .duration_ns = others_ns,
        .kind = SpanKind::kOtherPause,
        .inner_ns = waited_ns,
        .name = "no collection"});
}

void PauseWatch::Poll() {
  const std::lock_guard lock(mutex_);
  if (open_.time_ns == 0) PostOthers(NowNs(), 0);
}

void PauseWatch::OnGcStart() {
  const std::lock_guard lock(mutex_);
  const int64_t now_ns = NowNs();
  PostOthers(now_ns, 1);
  const int64_t waited_ns = std::exchange(unclaimed_wait_ns_, 0);
  open_ = {.time_ns = now_ns - waited_ns,
           .duration_ns = 0,
           .inner_ns = waited_.Exists() ? waited_ns : -1};
  collections_before_ = {collections_[0].Number(), collections_[1].Number()};
}

void PauseWatch::OnGcFinish() {
  const std::lock_guard lock(mutex_);
  Span pause = std::exchange(open_, {0, 0});
  if (pause.time_ns == 0) return;
  pause.duration_ns = NowNs() - pause.time_ns;
  last_collection_ns_ = pause.time_ns;
  credit_ns_ += pause.duration_ns - (time_has_wait_ ? 0 : std::max<int64_t>(pause.inner_ns, 0));
  if (cause_.Exists()) {
    const bool is_young = collections_[0].Number() != collections_before_[0];
    const bool is_full = collections_[1].Number() != collections_before_[1];
    pause.name = Cause(is_young, is_full);
    // A pause that is neither ends a marking of the whole heap.
    if (is_full || !is_young) examined_at_ns_ = pause.time_ns;
  }
  if (is_examining_ && !pause.name.starts_with("full")) pause.name = kExamination;
  Post(std::move(pause));
}

void PauseWatch::EndExamination(int64_t start_ns) {
  const std::lock_guard lock(mutex_);
  is_examining_ = false;
  examined_at_ns_ = std::max<int64_t>(examined_at_ns_, start_ns);
}

std::string PauseWatch::Cause(bool is_young, bool is_full) const {
  constexpr std::string_view kNone = "No GC";
  std::string cause = cause_.Text();
  if (cause == kNone && !is_concurrent_ && (is_young || is_full)) cause = last_cause_.Text();
  if (is_concurrent_)
    return cause == kNone || cause.empty() ? "concurrent cycle" : "concurrent cycle, " + cause;
  if (!is_young && !is_full) return "concurrent cycle";
  return (is_full ? "full, " : "young, ") + cause;
}

// Under those two, an object counts as a survivor only after a cycle that has marked it.
int64_t PauseWatch::HeapExaminedAtNs() const {
  return is_concurrent_ ? NowNs() : examined_at_ns_.load();
}

}  // namespace candor
