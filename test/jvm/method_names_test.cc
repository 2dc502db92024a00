#include "test/support/java.h"

namespace candor {
namespace {

class MethodNames : public OnEachJdk {};
RUN_ON_JDKS_FROM(MethodNames, 8);

class MethodNamesBesideVirtualThreads : public OnEachJdk {};
RUN_ON_JDKS_FROM(MethodNamesBesideVirtualThreads, 21);

bool HasJdk8() { return Jdks().front() == 8; }

void ExpectBriefClassesNamed(const Stacks& stacks) {
  EXPECT_GT(stacks.Under("Generated.runRed;Red.run;Generated.work"), 0);
  EXPECT_EQ(stacks.Under("Generated.runRed;Red.run;Generated.work") +
                stacks.Under("Generated.runTan;Tan.run;Generated.work"),
            stacks.Under("Generated.work") - stacks.Under("[broken];Generated.work"));
  EXPECT_EQ(stacks.Under("[unknown_method]"), 0);
}

TEST_P(MethodNames, AreRightForClassesThatUnloadAtOnceWhileManyOthersStay) {
  Java java(GetParam(), {"Generated", "keep 60 2000", "run-briefly 15"},
            {.agent = "interval=1ms,memory=8m", .flags = {"-XX:+UseSerialGC"}});
  ExpectBriefClassesNamed(java.Finish().Profile());
}

TEST(MethodNamesOverTime, DoNotRunOutAfterMillionsOfMethods) {
  // Ids for all of them would take over twice `memory`.
  Java java(kUsualJdk, {"Generated", "throw-away 1100 2000", "run-briefly 15"},
            {.agent = "event=cpu+alloc,interval=1ms,memory=8m", .flags = {"-XX:+UseSerialGC"}});
  ExpectBriefClassesNamed(java.Finish().Profile());
  ExpectBriefClassesNamed(java.Profile("app.alloc.collapsed"));
  EXPECT_LT(java.Ledger().Number("/own_memory_bytes"), 8 << 20);
}

TEST_P(MethodNamesBesideVirtualThreads, AreThereForClassesThatTheJvmNeverAnnounced) {
  Java java(GetParam(), {"AfterVirtual"}, {.agent = "event=cpu+alloc,interval=1ms"});
  java.Finish();
  for (const Stacks& stacks : {java.Profile(), java.Profile("app.alloc.collapsed")}) {
    EXPECT_GT(stacks.Under("java/util/concurrent/FutureTask.run"),
              0.9 * stacks.Under("AfterVirtual.work"));
    EXPECT_EQ(stacks.Under("[unknown_method]"), 0);
  }
}

TEST(MethodNamesOnJdk8, NeedNoIdsWhichTakeLongerWithEachThatALoaderHas) {
  if (!HasJdk8()) GTEST_SKIP() << "needs JDK 8";
  Java java(8, {"Generated", "keep 3000 25", "run-last 30"}, {.agent = "interval=1ms"});
  const Stacks stacks = java.Finish().Profile();
  EXPECT_GT(stacks.Under("Kept2999.run;Generated.work"), 0);
  EXPECT_EQ(stacks.Under("JvmtiEnv::GetClassMethods"), 0);
}

TEST(MethodNamesOnJdk8, ComeFromTheTablesOnceIdsForAsgctWouldTakeTooLong) {
  if (!HasJdk8()) GTEST_SKIP() << "needs JDK 8";
  Java java(8, {"Generated", "keep 3000 25", "run-last 30"},
            {.agent = "interval=1ms,walker=asgct"});
  EXPECT_GT(java.Finish().Profile().Under("Kept2999.run;Generated.work"), 0);
}

TEST(MethodNamesOnJdk8, LetConcurrentCyclesOfG1UnloadClasses) {
  if (!HasJdk8()) GTEST_SKIP() << "needs JDK 8";
  Java java(8, {"Generated", "collect 500"},
            {.flags = {"-XX:+UseG1GC", "-XX:+ExplicitGCInvokesConcurrent",
                       "-XX:MaxTenuringThreshold=0", "-Xms512m", "-Xmn32m"}});
  EXPECT_GT(java.Finish().Truth().at("unloaded"), 450);
}

}  // namespace
}  // namespace candor
