#include "test/support/java.h"

namespace candor {
namespace {

// Returns the share that the tables walked.
double ExpectSameAsJvm(int jdk, const std::vector<std::string>& program, int depth) {
  Java java(jdk, program, {.other_agent = "test/walker/libown_stack.so=" + std::to_string(depth)});
  const std::map<std::string, double> truth = java.Finish().Truth();
  EXPECT_GT(truth.at("taken"), 500) << program.front();
  EXPECT_EQ(truth.at("different"), 0) << java.process.Out();
  EXPECT_EQ(truth.at("misjudged_ids"), 0) << program.front();
  return truth.at("walked") / truth.at("taken");
}

class CallbackStack : public OnEachJdk {};
RUN_ON_JDKS_FROM(CallbackStack, 8);

TEST_P(CallbackStack, IsWhatGetStackTraceGivesAtMonitorsAndInJavac) {
  EXPECT_GT(ExpectSameAsJvm(GetParam(), {"Contended"}, 2048), 0.99);
  if (GetParam() == 8) return;
  EXPECT_GT(ExpectSameAsJvm(GetParam(), {"Real", "javac", "1.5"}, 2048), 0.99);
}

class CallbackStackOfVirtualThread : public OnEachJdk {};
RUN_ON_JDKS_FROM(CallbackStackOfVirtualThread, 21);

// Half of them have frames in the heap, which only the JVM can read.
TEST_P(CallbackStackOfVirtualThread, IsWhatGetStackTraceGives) {
  EXPECT_THAT(ExpectSameAsJvm(GetParam(), {"Virtual"}, 2048),
              testing::AllOf(testing::Gt(0.3), testing::Lt(0.9)));
}

TEST(CallbackStackOnAnyJdk, IsCutWhereGetStackTraceCutsIt) {
  EXPECT_GT(ExpectSameAsJvm(kUsualJdk, {"Real", "h2", "0.7"}, 9), 0.99);
}

}  // namespace
}  // namespace candor
