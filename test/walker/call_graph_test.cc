#include <algorithm>

#include "test/support/java.h"

namespace candor {
namespace {

// CallGraph's own methods in a stack, without their classes.
std::vector<std::string> OwnMethods(const Stacks::Line& line) {
  std::vector<std::string> methods;
  for (const std::string& frame : line.frames) {
    if (frame.starts_with("CallGraph")) methods.push_back(frame.substr(frame.find('.') + 1));
  }
  return methods;
}

bool IsMarkedPartial(const Stacks::Line& line) {
  return line.frames.at(1).starts_with("[unknown_") || line.frames.at(1) == "[broken]" ||
         line.frames.at(1) == "[deoptimization]";
}

// Why this stack cannot be, or nothing.
std::string Fault(const Stacks::Line& line) {
  const std::vector<std::string> methods = OwnMethods(line);
  if (std::ranges::none_of(methods, [](const auto& name) { return name.starts_with("round"); })) {
    return "";
  }
  if (!IsMarkedPartial(line) && line.frames.at(1) != "CallGraph.main") return "it ends early";
  for (size_t i = 1; i < methods.size(); ++i) {
    const size_t last_word = methods[i].rfind('_');
    const std::string caller = methods[i] == "round" ? "main" : methods[i].substr(0, last_word);
    if (methods[i - 1] != caller) return methods[i - 1] + " does not call " + methods[i];
  }
  const std::map<std::string, std::string> only_under = {{"os::javaTimeNanos", "round_clock"},
                                                         {"updateBytesCRC32", "round_checksum"}};
  for (const auto& [leaf, method] : only_under) {
    const auto found = std::ranges::find(line.frames, leaf);
    if (found != line.frames.end() && found[-1].starts_with("CallGraph") &&
        methods.back() != method) {
      return methods.back() + " does not call " + leaf;
    }
  }
  return "";
}

Stacks ExpectOnlyTrueStacks(int jdk, const std::string& walker, std::vector<std::string> flags,
                            const char* seconds, bool is_second_run = false) {
  flags.insert(flags.end(), {"-Xmx64m", "-XX:PerMethodRecompilationCutoff=-1"});
  Java java(jdk, {"CallGraph", seconds},
            {.agent = "interval=200us,threads,total,walker=" + walker, .flags = flags});
  Stacks stacks = java.Finish().Profile();
  // About one sample in a million has a stale caller that passes every check. One such sample earns
  // a second run, which must have none.
  const auto faults =
      std::ranges::count_if(stacks.Lines(), [](const auto& line) { return !Fault(line).empty(); });
  if (faults == 1 && !is_second_run) return ExpectOnlyTrueStacks(jdk, walker, flags, seconds, true);
  for (const Stacks::Line& line : stacks.Lines()) EXPECT_EQ(Fault(line), "") << line.stack;
  const LedgerFile ledger = java.Ledger();
  EXPECT_GT(
      ledger.Number("/events/cpu/whole") + ledger.Number("/events/cpu/incomplete/native_left_out"),
      0.99 * ledger.Number("/events/cpu/taken"))
      << java.process.Err();
  EXPECT_GT(stacks.Under("CallGraph.main;CallGraph.round"), 0.5 * std::stod(seconds) * 1e9);
  return stacks;
}

class KnownCallGraph : public OnEachJdk {};
RUN_ON_JDKS_FROM(KnownCallGraph, 8);

TEST_P(KnownCallGraph, ShowsNoCallThatCannotBeAndStubsByName) {
  const Stacks stacks = ExpectOnlyTrueStacks(GetParam(), "tables", {}, "2");
  if (!PerfEventsAllowed()) return;
  EXPECT_GT(stacks.Under("CallGraph.round_dispatch;itable stub"), 0);
  EXPECT_GT(stacks.Holding("_arraycopy"), 0);
  EXPECT_GT(stacks.Under("updateBytesCRC32"), 0);
  EXPECT_GT(stacks.Under("CallGraph.round_jni_out;CallGraph.round_jni_out_back"), 0);
  EXPECT_GT(stacks.Holding("Deoptimization::"), 0);
}

TEST_P(KnownCallGraph, HoldsWithBothWalkersTogether) {
  ExpectOnlyTrueStacks(GetParam(), "auto", {}, "1");
}

TEST_P(KnownCallGraph, HoldsWithEveryCollectorAndTier) {
  for (const char* flag : {"-XX:+UseG1GC", "-XX:+UseParallelGC", "-XX:+UseSerialGC", "-XX:+UseZGC",
                           "-XX:+UseShenandoahGC", "-Xint", "-XX:TieredStopAtLevel=1"}) {
    SCOPED_TRACE(flag);
    const std::string unlock = "-XX:+UnlockExperimentalVMOptions";
    const Folder folder;
    Process trial({JdkHome(GetParam()) + "/bin/java", unlock, flag, "-version"}, folder.Path(), {});
    if (trial.Wait() == 0) ExpectOnlyTrueStacks(GetParam(), "tables", {unlock, flag}, "0.7");
  }
}

TEST(SafepointPolls, HaveTheStackOfTheLoopThatTrapped) {
  if (!PerfEventsAllowed()) GTEST_SKIP() << "ticks are too few to land there";
  const Stacks stacks = ExpectOnlyTrueStacks(
      kUsualJdk, "tables",
      {"-XX:+UnlockDiagnosticVMOptions", "-XX:+SafepointALot", "-XX:GuaranteedSafepointInterval=1"},
      "4");
  double whole = 0;
  double partial = 0;
  for (const Stacks::Line& line : stacks.Lines()) {
    if (line.frames.back() == "SafepointBlob")
      (IsMarkedPartial(line) ? partial : whole) += line.value;
  }
  EXPECT_GT(whole, 2 * partial);
}

}  // namespace
}  // namespace candor
