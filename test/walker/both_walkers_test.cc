#include "test/support/java.h"

namespace candor {
namespace {

class TableWalker : public OnEachJdk {};
RUN_ON_JDKS_FROM(TableWalker, 8);

double SumOf(const std::map<std::string, double>& truth, const std::string& prefix) {
  double sum = 0;
  for (const auto& [name, count] : truth) sum += name.starts_with(prefix) ? count : 0;
  return sum;
}

// docs/accuracy.md says where AsyncGetCallTrace is wrong. The bounds leave room for chance.
TEST_P(TableWalker, AgreesWithAsgctAndWithTheBytecodeOfRealPrograms) {
  for (const std::string& program : std::vector<std::string>{"javac", "h2"}) {
    if (program == "h2" && GetParam() == 8) continue;
    Java java(GetParam(), {"Real", program, "3"},
              {.flags = {"-Xnoclassgc"}, .other_agent = "test/walker/libcompare.so"});
    const std::map<std::string, double> truth = java.Finish().Truth();
    SCOPED_TRACE(java.process.Out());
    EXPECT_GT(truth.at("both.compiled_body"), 1000);
    EXPECT_GT(truth.at("tables_whole"), 0.997 * truth.at("signals"));
    EXPECT_GT(truth.at("same.compiled_body"), 0.998 * truth.at("both.compiled_body") - 5);
    EXPECT_GT(SumOf(truth, "same."), 0.97 * SumOf(truth, "both."));
    EXPECT_GT(truth.at("tables.judged"), 50'000);
    EXPECT_LE(truth.at("tables.impossible"), 5 + truth.at("signals") / 10'000);
  }
}

TEST_P(TableWalker, GivesUpOnGarbageAndTheJvmLives) {
  Java java(GetParam(), {"CallGraph", "1"}, {.other_agent = "test/walker/libgarbage.so"});
  const std::map<std::string, double> truth = java.Finish().Truth();
  EXPECT_GT(truth.at("walks"), 5000);
  EXPECT_EQ(truth.at("frames_from_unmapped"), 0);
  EXPECT_EQ(truth.at("whole_from_garbage"), 0);
}

}  // namespace
}  // namespace candor
