#include "test/support/java.h"

namespace candor {
namespace {

class Frames : public OnEachJdk {};
RUN_ON_JDKS_FROM(Frames, 8);

TEST_P(Frames, GoOnFromJavaThroughJniCodeLibcAndTheVdso) {
  Java java(GetParam(), {"Natives"}, {.agent = "interval=1ms,total"});
  const Stacks stacks = java.Finish().Profile();
  ExpectNearTruth(stacks, java.Truth(), 0.1, 0.2);
  const double sorting = stacks.Under("Natives.sorting");
  EXPECT_GT(stacks.Under("Natives.sort;Java_Natives_sort;guest::Sort;qsort_r"), 0.9 * sorting);
  EXPECT_GT(stacks.Under("guest::Compare"), 0.3 * sorting);
  EXPECT_GT(stacks.Holding("os::javaTimeNanos;"), 0.3 * stacks.Under("Natives.timing"));
}

TEST_P(Frames, AreWholeForTheCompilersAndTheCollector) {
  Java java(GetParam(), {"Real", "javac", "0.8"},
            {.agent = "interval=1ms,threads", .flags = {"-XX:+UseParallelGC", "-Xmn4m"}});
  const Stacks stacks = java.Finish().Profile();
  double compiling = 0;
  for (const Stacks::Line& line : stacks.Lines()) {
    if (line.stack.find("CompileBroker::invoke_compiler_on_method") == std::string::npos) continue;
    if (line.stack.find("CompileBroker::compiler_thread_loop") != std::string::npos)
      compiling += line.value;
  }
  EXPECT_GT(compiling, 100);
  EXPECT_GT(compiling, 0.98 * stacks.Under("CompileBroker::invoke_compiler_on_method"));
  EXPECT_GT(stacks.Holding(";PSPromotionManager::"), 0);
  EXPECT_LT(stacks.Under("[unknown_native]"), stacks.Total() / 100);
}

TEST_P(Frames, ShowTheirKinds) {
  const auto profile = [&](const char* flag) {
    Java java(
        GetParam(), {"Inlined"},
        {.agent = "interval=1ms,ann",
         .flags = {flag, "-XX:CompileCommand=quiet", "-XX:CompileCommand=inline,Inlined::heavy",
                   "-XX:CompileCommand=dontinline,Inlined::outer"}});
    return java.Finish().Profile();
  };
  EXPECT_GT(profile("-Xint").Under("Inlined.outer_[0];Inlined.heavy_[0]"), 200);
  EXPECT_GT(profile("-XX:TieredStopAtLevel=1").Under("Inlined.outer_[1]"), 400);
  EXPECT_GT(profile("-XX:-TieredCompilation").Under("Inlined.outer_[j];Inlined.heavy_[i]"), 400);
}

TEST(FramesOnAnyJdk, TellNativeCodeFromTheJvms) {
  Java java(kUsualJdk, {"Natives"}, {.agent = "interval=1ms,ann"});
  const Stacks stacks = java.Finish().Profile();
  EXPECT_GT(stacks.Under("Java_Natives_sort_[n]"), 100);
  EXPECT_GT(stacks.Under("os::javaTimeNanos_[v]"), 50);
}

TEST(FramesOnAnyJdk, StopAtJavaIfNativeOnesAreNotWanted) {
  Java java(kUsualJdk, {"Natives"}, {.agent = "interval=1ms,native=0"});
  const Stacks stacks = java.Finish().Profile();
  EXPECT_GT(stacks.Under("Natives.sorting;Natives.sort"), 100);
  EXPECT_EQ(stacks.Holding("::") + stacks.Holding("Java_Natives"), 0);
}

TEST(FramesOnAnyJdk, MarkTheGapAtCodeThatALibraryGenerated) {
  Java java(kUsualJdk, {"Natives", "own-code"}, {.agent = "interval=1ms"});
  const Stacks stacks = java.Finish().Profile();
  EXPECT_GT(stacks.Under("guest::Sort"), 100);
  EXPECT_EQ(stacks.Under("Natives.sortThroughOwnCode;[unknown_native];guest::Sort"),
            stacks.Under("guest::Sort"));
}

TEST(FramesOnAnyJdk, AreWholeFromAHandlerOnAnotherStack) {
  Java java(kUsualJdk, {"Natives", "sort", "32768"}, {.agent = "interval=1ms"});
  EXPECT_GT(java.Finish().Profile().Under("Natives.sort;Java_Natives_sort;guest::Sort"), 200);
}

TEST(FramesOnAnyJdk, NeedNoRoomOnAStackThatBringsAnotherForSignals) {
  Java java(kUsualJdk, {"Natives", "tiny-stack", "32768"}, {.agent = "interval=1ms"});
  EXPECT_GT(java.Finish().Profile().Under("guest::Spin"), 200);
}

TEST(FramesOnAnyJdk, AreDroppedAndCountedWhereTheStackForSignalsIsTooSmall) {
  Java java(kUsualJdk, {"Natives", "sort", "16384"}, {.agent = "interval=1ms"});
  EXPECT_GT(java.Finish().Profile().Under("[dropped]"), 400);
}

TEST(FramesOnAnyJdk, ChargeALongSystemCallItsWholeTimeWithEitherEngine) {
  for (const std::string& engine : std::vector<std::string>{"auto", "timer"}) {
    Java java(kUsualJdk, {"Natives", "kernel"}, {.agent = "interval=1ms,total,engine=" + engine});
    const double sampled = java.Finish().Profile().Under("Natives.fillPages");
    EXPECT_NEAR(sampled / java.Truth().at("Natives.fillPages"), 1, 0.45) << engine;
  }
}

TEST_P(Frames, KeepTheirNamesWhileTheirClassIsRedefined) {
  Java java(GetParam(), {"Redefined"},
            {.agent = "interval=1ms",
             .flags = {"-Xint", "-javaagent:" + Runfile("test/programs/programs.jar")}});
  const Stacks stacks = java.Finish().Profile();
  EXPECT_GT(stacks.Under("Redefined$Victim.loop;Redefined$Victim.step"), 50);
  EXPECT_LT(stacks.Under("[unknown_method]") + stacks.Under("[unknown_Java]"),
            stacks.Total() / 100);
}

class ForeignCalls : public OnEachJdk {};
RUN_ON_JDKS_FROM(ForeignCalls, 22);

TEST_P(ForeignCalls, AreWholeDownAndUp) {
  Java java(GetParam(), {Runfile("test/programs/newer/Foreign.java")},
            {.agent = "interval=500us,threads"});
  const Stacks stacks = java.Finish().Profile();
  EXPECT_GT(stacks.Under("Foreign.compare"), 0);
  for (const char* stub : {"nep_invoker_blob", GetParam() == 22 ? "UpcallStub" : "upcall_stub"}) {
    double under_main = 0;
    for (const Stacks::Line& line : stacks.Lines()) {
      if (line.stack.find(stub) != std::string::npos &&
          line.stack.find("Foreign.main") != std::string::npos)
        under_main += line.value;
    }
    EXPECT_GT(under_main, 0.9 * stacks.Holding(stub)) << stub;
  }
}

class VirtualThreads : public OnEachJdk {};
RUN_ON_JDKS_FROM(VirtualThreads, 21);

TEST_P(VirtualThreads, HaveOneRootForBothEventsAndAMarkerForFrozenFrames) {
  const std::string root = "jdk/internal/vm/Continuation.enter";
  for (const std::string& walker : std::vector<std::string>{"auto", "tables", "asgct"}) {
    SCOPED_TRACE(walker);
    Java java(GetParam(), {"Virtual"}, {.agent = "interval=1ms,alloc,walker=" + walker});
    const Stacks cpu = java.Finish().Profile();
    for (const Stacks& stacks : {cpu, java.Profile("app.alloc.collapsed")}) {
      double rooted = 0;
      for (const Stacks::Line& line : stacks.Lines()) {
        if (line.stack.find("Virtual.work") == std::string::npos) continue;
        rooted += line.frames.front() == root ? line.value : 0;
        EXPECT_THAT(line.stack,
                    testing::ContainsRegex("Virtual\\.task|\\[(frozen|broken|unknown)"));
      }
      EXPECT_GT(rooted, 0.99 * stacks.Under("Virtual.work"));
    }
    EXPECT_GT(cpu.Under("Virtual.task;Virtual.fresh;Virtual.work"), 100);
    EXPECT_GT(cpu.Under(root + ";[frozen]"), 100);
  }
}

}  // namespace
}  // namespace candor
