#include <linux/seccomp.h>
#include <sys/syscall.h>

#include "test/support/java.h"

namespace candor {
namespace {

using testing::HasSubstr;

TEST(Seccomp, TheJvmOutlivesAFilterThatPunishesUnusualCalls) {
  for (const uint32_t punishment :
       {SECCOMP_RET_KILL_PROCESS, SECCOMP_RET_KILL_THREAD, SECCOMP_RET_TRAP}) {
    Java java(kUsualJdk, {"Puppet", "worker 200"},
              {.agent = "interval=2ms",
               .confinement = {.punished_system_calls = {SYS_perf_event_open, SYS_mincore,
                                                         SYS_sched_setattr, SYS_sched_setaffinity},
                               .punishment = punishment}});
    EXPECT_NEAR(java.Finish().Profile().Under("Puppet.second"), 100, 25) << punishment;
    EXPECT_EQ(java.Ledger().Text("/events/cpu/engine"), "timer");
    EXPECT_THAT(java.folder.Names(), testing::UnorderedElementsAre("app.collapsed", "ledger.json"));
  }
}

TEST(Seccomp, PerfEventsServeWhereAFilterPunishesOnlyOtherCalls) {
  if (!PerfEventsAllowed()) GTEST_SKIP() << "needs perf events";
  Java java(kUsualJdk, {"Puppet", "first 200"},
            {.agent = "event=cpu+wall,wall=5ms",
             .confinement = {.punished_system_calls = {SYS_timer_create, SYS_rt_tgsigqueueinfo},
                             .punishment = SECCOMP_RET_KILL_PROCESS}});
  EXPECT_EQ(java.Finish().Ledger().Text("/events/cpu/engine"), "perf");
  EXPECT_GT(java.Ledger().Number("/events/wall/incomplete/lost_signal"), 10);
}

TEST(Seccomp, PerfEventsThatWereAskedForAndAreDeniedAreRefused) {
  Java java(
      kUsualJdk, {"Puppet"},
      {.agent = "start=0,port=0", .confinement = {.denied_system_calls = {SYS_perf_event_open}}});
  EXPECT_THAT(java.Ask("start engine=perf"), HasSubstr("cannot run with engine=perf"));
  EXPECT_EQ(java.Ask("start engine=auto"), "");
}

}  // namespace
}  // namespace candor
