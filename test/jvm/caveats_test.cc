#include "test/support/java.h"

namespace candor {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::Not;

std::vector<std::string> WarningsOf(int jdk, const std::vector<std::string>& program,
                                    const Launch& launch) {
  return Java(jdk, program, launch).Finish().Ledger().Warnings();
}

class VirtualThreadCaveats : public OnEachJdk {};
RUN_ON_JDKS_FROM(VirtualThreadCaveats, 21);

TEST_P(VirtualThreadCaveats, AreNotGivenWhenAllAreSeen) {
  EXPECT_THAT(WarningsOf(GetParam(), {"OneVirtual"}, {.agent = "event=wall+lock"}),
              Not(Contains(HasSubstr("virtual thread"))));
}

TEST(Caveats, SpeakOfCompiledCodeOnlyIfASampleLandedInIt) {
  EXPECT_THAT(
      WarningsOf(kUsualJdk, {"Puppet", "first 100"},
                 {.flags = {"-Xint", "-XX:+UnlockDiagnosticVMOptions", "-XX:-DebugNonSafepoints"}}),
      Not(Contains(HasSubstr("DebugNonSafepoints"))));
}

TEST(Caveats, SpeakOfTheStackTraceLimitOnlyIfAsgctWalksAlone) {
  const std::vector<std::string> flags = {"-XX:MaxJavaStackTraceDepth=0"};
  Java java(kUsualJdk, {"Puppet", "first 200"}, {.agent = "interval=1ms", .flags = flags});
  EXPECT_THAT(java.Finish().Ledger().Warnings(), Not(Contains(HasSubstr("MaxJavaStack"))));
  EXPECT_GT(java.Ledger().Number("/events/cpu/whole"),
            0.95 * java.Ledger().Number("/events/cpu/taken"));
  EXPECT_THAT(WarningsOf(kUsualJdk, {"Puppet"}, {.agent = "walker=asgct", .flags = flags}),
              Contains(HasSubstr("MaxJavaStack")));
}

}  // namespace
}  // namespace candor
