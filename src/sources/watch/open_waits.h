#pragma once

#include <functional>
#include <optional>
#include <string>

#include "src/sources/stack_sample.h"
#include "src/sources/wait_thinner.h"
#include "src/sources/watch/onlooker.h"
#include "src/sources/watch/watch.h"

namespace candor {

// Times one event's waits on platform threads, and on the virtual threads that stay mounted.
//
// Hooks tell where a wait begins and ends. One that goes on past a snapshot, or past the
// recording's end, is charged that far by another thread. One that began before the hooks is found
// at the start, and looked at again each time that it has grown a twentieth older.
class OpenWaits {
 public:
  // The subject of what that thread waits for now, or nothing if it is no wait of this event's.
  using Probe = std::function<std::optional<std::string>(JNIEnv*, Member&, bool is_older)>;

  // A wait that is to be recorded.
  struct Ended {
    void Fill(StackSample& sample) const;

    int64_t time_ns;
    int64_t weight_ns;
    double waits;
    std::optional<int64_t> whole_ns;  // if a part was charged before
  };

  struct Closed {
    int64_t since_ns, charged_until_ns, time_ns;
  };

  OpenWaits(SourceHost& host, Event event, OpenWait Member::*wait, Probe probe);

  // One Java thread at a time: Start before the hooks go in, and FindOlder after that.
  void Start(int64_t threshold_ns, int most_per_second = WaitThinner::kUsualRate);
  void FindOlder(JNIEnv* jni);
  void SetThreshold(int64_t threshold_ns) { thinner_.Start(threshold_ns); }
  void CatchUp(JNIEnv* jni, int64_t least_age_ns);
  void Stop();
  int64_t PeakThresholdNs() const { return thinner_.PeakThresholdNs(); }

  // For the waiting thread. These never call the JVM. Close gives nothing if it is not recorded.
  Member* Open();
  std::optional<Closed> Close();
  std::optional<Ended> Weigh(const Closed& wait);

 private:
  void FollowOlder(JNIEnv* jni);
  bool Charge(JNIEnv* jni, Member& member);

  SourceHost& host_;
  Watch& watch_;
  const Event event_;
  OpenWait Member::*const wait_;
  const Probe probe_;
  Lookout::Job& job_;
  Onlooker onlooker_;
  WaitThinner thinner_;
  std::atomic<bool> is_on_{false};
};

}  // namespace candor
