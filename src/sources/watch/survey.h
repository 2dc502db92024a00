#pragma once

#include <jvmti.h>

#include <atomic>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <span>
#include <string>

#include "src/profile/ledger.h"
#include "src/sources/sample_record.h"
#include "src/sources/watch/lookout.h"
#include "src/sources/watch/share_out.h"
#include "src/sources/watch/virtual_stack.h"
#include "src/sources/watch/virtual_threads.h"

namespace candor {

// Of the class that is prepared when the first virtual thread starts.
inline constexpr std::string_view kCarrierSignature = "Ljdk/internal/misc/CarrierThread;";

// Shows each event that wants it a sample of the virtual threads, from the Lookout. It costs
// nothing until the program starts one.
class Survey {
 public:
  using Found = VirtualThreads::Found;
  struct Round {
    JNIEnv* jni;
    std::span<const Found> unmounted;
    int64_t elapsed_ns;
  };
  using Listener = std::function<void(const Round&)>;

  static constexpr int64_t kUsualIntervalNs = 50'000'000;

  Survey(SourceHost& host, Lookout& lookout);

  // These three are for the thread that starts and stops sources.
  void Listen(JNIEnv* jni, Event event, int64_t interval_ns, Listener listener);
  void CatchUp(JNIEnv* jni) { lookout_.RunNow(jni, job_); }
  void Leave(Event event);

  void OnClassSeen(std::string_view signature);  // for any thread, as the next
  void AddWarnings(Event event, Ledger& ledger) const;

  // The rest is for the Lookout's jobs. Null while there are no virtual threads to be seen.
  VirtualThreads* Threads(JNIEnv* jni);
  VirtualStack& Stacks() { return stacks_.value(); }

  // Writes samples with the whole weight of these threads, for as many as there is time to read.
  // `describe` fills in the subject and the like, or says that the thread has moved on.
  using Describer = std::function<bool(const Found&, SampleRecord&)>;
  void Record(const Round& round, Event event, std::span<const Found> threads,
              const Describer& describe);

  // Zero if `onlythreads` leaves it out.
  pid_t GroupOf(JNIEnv* jni, jthread thread);

 private:
  void Run(JNIEnv* jni, int64_t elapsed_ns);
  void Reschedule();

  SourceHost& host_;
  Lookout& lookout_;
  Lookout::Job& job_;
  std::map<Event, Listener> listeners_;  // changed between jobs
  std::optional<VirtualThreads> threads_;
  std::optional<VirtualStack> stacks_;
  Phases phases_;
  std::map<Event, Phases> picks_;
  int64_t usual_read_ns_ = 20'000;

  mutable std::mutex mutex_;  // never held across a call into the JVM
  std::map<Event, int64_t> intervals_;
  std::atomic<bool> has_threads_{false};
  bool is_crowd_ = false;  // under the mutex
  std::string why_not_;
  double seen_ns_ = 0;  // of all threads together
  double unseen_ns_ = 0;
};

}  // namespace candor
