#include <sched.h>

#include <deque>

#include "test/support/java.h"

namespace candor {
namespace {

// Three busy loops on the two cores to which it confines this thread and its children.
class CrowdedMachine : public testing::Test {
 protected:
  CrowdedMachine() {
    sched_getaffinity(0, sizeof(allowed_), &allowed_);
    cpu_set_t two{};
    for (int core = 0; core < CPU_SETSIZE && CPU_COUNT(&two) < 2; ++core) {
      if (CPU_ISSET(core, &allowed_)) CPU_SET(core, &two);
    }
    sched_setaffinity(0, sizeof(two), &two);
    const std::vector<std::string> loop = {"sh", "-c", "while :; do :; done"};
    for (int i = 0; i < 3; ++i) loops_.emplace_back(loop, "/");
  }
  ~CrowdedMachine() override { sched_setaffinity(0, sizeof(allowed_), &allowed_); }

  static void ExpectTrueShares(Java& java) {
    const Stacks stacks = java.Finish().Profile();
    const std::map<std::string, double> truth = java.Truth();
    for (const std::string thread : {"bursts", "steady"})
      EXPECT_NEAR(stacks.Holding("[" + thread + " tid=") / truth.at(thread), 1, 0.05) << thread;
    ExpectNearTruth(stacks, {*truth.find("Bursts.early"), *truth.find("Bursts.late")}, 0.15, 0.1);
  }

 private:
  cpu_set_t allowed_{};
  std::deque<Process> loops_;
};

TEST_F(CrowdedMachine, TimersGiveEachThreadItsTimeAndEachMethodItsShare) {
  Java java(kUsualJdk, {"Bursts"}, {.agent = "engine=timer,interval=2ms,threads,total"});
  ExpectTrueShares(java);
}

TEST_F(CrowdedMachine, TimersInterruptNoSleepInNativeCode) {
  Java java(kUsualJdk, {"Bursts", "native"},
            {.agent = "engine=timer,interval=2ms,threads,total",
             .flags = {"-Dsignals=" + Runfile("test/programs/libsignals.so")}});
  ExpectTrueShares(java);
  // Of 600; on older kernels a tick can come as the call begins.
  EXPECT_LE(java.Truth().at("interruptions"), 2);
}

}  // namespace
}  // namespace candor
