#include "test/support/java.h"

namespace candor {
namespace {

constexpr const char* kRewriteAll = "test/trace/librewrite_all.so";

std::vector<int> OldestAndNewest() {
  const std::vector<int> all = Jdks();
  return {all.front(), all.back()};
}

class Rewriter : public OnEachJdk {};
INSTANTIATE_TEST_SUITE_P(Jdk, Rewriter, testing::ValuesIn(OldestAndNewest()));

TEST_P(Rewriter, LeavesEveryClassOfTheJdkJavacH2AndTomcatVerifiable) {
  Java java(GetParam(), {"Everything", "verify"},
            {.flags = {"-Xverify:all", "-XX:TieredStopAtLevel=1"}, .other_agent = kRewriteAll});
  auto truth = java.Finish().Truth();
  EXPECT_EQ(truth.at("unverifiable"), 0) << java.process.Err();
  EXPECT_EQ(truth.at("error"), 0);
  EXPECT_GT(truth["base"], 4000);
  for (const char* const library : {"javac", "h2", "tomcat"})
    EXPECT_GT(truth[library], 800) << library;
  EXPECT_GT(truth["rewritten"], 80'000);
  EXPECT_EQ(java.process.Err(),
            "a method of java/lang/Object is a constructor of an unusual shape\n");
}

TEST_P(Rewriter, ChangesNothingThatJavacAndH2Print) {
  Java plain(GetParam(), {"Everything", "work"},
             {.other_agent = std::string(kRewriteAll) + "=idle"});
  Java hooked(GetParam(), {"Everything", "work"},
              {.flags = {"-Xverify:all"}, .other_agent = kRewriteAll});
  EXPECT_THAT(plain.Finish().process.Out(), testing::StartsWith("javac 0\n[-54, -2, -70, -66"));
  EXPECT_THAT(hooked.Finish().process.Out(), testing::StartsWith(plain.process.Out()));
  EXPECT_GT(hooked.Truth().at("entered"), 1e6);
}

}  // namespace
}  // namespace candor
