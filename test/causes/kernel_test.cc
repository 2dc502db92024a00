#include <sys/syscall.h>

#include "test/causes/causes.h"

namespace candor {
namespace {

RUN_ON_OUTERMOST_JDKS(InTheKernel, 8);

TEST_P(InTheKernel, CountersChargeEachMethodWhatTheKernelCounted) {
  if (!PerfEventsAllowed()) GTEST_SKIP() << "needs perf events";
  for (const std::string event : {"page-faults", "context-switches"}) {
    SCOPED_TRACE(event);
    Java java(GetParam(), {"Kernel", event}, {.agent = "event=cpu+" + event});
    const Stacks stacks = java.Finish().Profile("app." + event + ".collapsed");
    ExpectNearTruth(stacks, java.Truth(), 0.03, 0.05);
    ExpectWithin(0.1, stacks.Total(), java.Ledger().Number("/events/" + event + "/metered_total"),
                 "the process's count");
  }
}

TEST_P(InTheKernel, ItsFramesStandOnTheCallThatEnteredIt) {
  if (!PerfEventsAllowed()) GTEST_SKIP() << "needs perf events";
  Java java(GetParam(), {"Kernel", "zeros"}, {.agent = "kernel,ann,interval=1ms"});
  const Stacks stacks = java.Finish().Profile();
  double reading = 0;
  double spinning = 0;
  for (const Stacks::Line& line : stacks.Lines()) {
    const auto holds = [&](const char* text) { return line.stack.find(text) != std::string::npos; };
    if (holds("Kernel.readZeros") && holds("read_[k]") && line.frames.back().ends_with("_[k]"))
      reading += line.value;
    if (holds("Meter.spin_") && holds("_[k]")) spinning += line.value;
  }
  EXPECT_GT(reading, 0.75 * stacks.Holding("Kernel.readZeros"));
  EXPECT_LT(spinning, 0.1 * stacks.Holding("Meter.spin_"));
}

TEST(Counters, LeaveNoKernelFramesUnderOtherCalls) {
  if (!PerfEventsAllowed()) GTEST_SKIP() << "needs perf events";
  Java java(kUsualJdk, {"Kernel", "page-faults"},
            {.agent = "kernel,interval=200us,page-faults=10"});
  const Stacks stacks = java.Finish().Profile();
  EXPECT_GT(stacks.Under("handle_mm_fault"), 0);
  EXPECT_LE(stacks.Under("perf_read"), 0.01 * stacks.Under("Kernel.touch"));
}

TEST(Counters, AreRefusedByNameWhileTheRestGoesOn) {
  Java java(kUsualJdk, {"Puppet", "first 100"},
            {.agent = "event=cpu+cache-misses,kernel",
             .confinement = {.denied_system_calls = {SYS_perf_event_open}}});
  EXPECT_GT(java.Finish().Profile().Under("Puppet.first"), 0);
  EXPECT_THAT(java.Ledger().Warnings(),
              testing::IsSupersetOf({HasSubstr("'cache-misses' needs perf events"),
                                     HasSubstr("kernel frames need perf events")}));
}

}  // namespace
}  // namespace candor
