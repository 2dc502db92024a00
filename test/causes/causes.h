#pragma once

#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "src/formats/read/read_profile.h"
#include "test/cli/candor_command.h"
#include "test/support/java.h"

namespace candor {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

// The oldest and the newest of those from that version on.
inline std::vector<int> OutermostJdks(int oldest) {
  const std::vector<int> all = Jdks(oldest);
  return all.size() <= 2 ? all : std::vector{all.front(), all.back()};
}

// NOLINTBEGIN(bugprone-macro-parentheses): it names a class
#define RUN_ON_OUTERMOST_JDKS(suite, oldest)                                     \
  class suite : public OnEachJdk {};                                             \
  GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(suite);                          \
  INSTANTIATE_TEST_SUITE_P(Jdk, suite, testing::ValuesIn(OutermostJdks(oldest)), \
                           testing::PrintToStringParamName())
// NOLINTEND(bugprone-macro-parentheses)

// Tests run without the JVM's counters unless they ask for them.
inline std::vector<std::string> WithCounters(std::vector<std::string> flags = {}) {
  flags.insert(flags.end(), {"-XX:+UsePerfData", "-XX:+PerfDisableSharedMem"});
  return flags;
}

inline void ExpectWithin(double share, double found, double truth, const std::string& what) {
  EXPECT_GT(truth, 0) << what;
  EXPECT_NEAR(found / truth, 1, share) << what << ": " << found << " against " << truth;
}

}  // namespace candor
