#include "src/analysis/diff/diff.h"

#include <gtest/gtest.h>

#include "src/formats/text/diff_text.h"
#include "test/report/profiles.h"
#include "test/report/report_text.h"

namespace candor {
namespace {

Diff DiffOf(const Stacks& before, const Stacks& after, const DiffOptions& options = {}) {
  return Compare(ProfileOf(before), ProfileOf(after), Event::kCpu, options);
}

std::string Named(const Diff& diff) {
  std::string names;
  for (const Change& change : diff.changes) names += (names.empty() ? "" : " ") + change.method;
  return names;
}

std::string Text(const Diff& diff) {
  std::string text;
  WriteDiff(diff, false, [&](std::string_view piece) { text += piece; });
  return text;
}

// These stacks beside three that never change.
Stacks With(Stacks stacks, double factor = 1) {
  stacks.insert(stacks.end(), {{"A.main;A.x", 3000}, {"A.main;A.y", 2000}, {"A.main;A.z", 1000}});
  for (auto& [stack, samples] : stacks) samples *= factor;
  return stacks;
}

TEST(Diff, IgnoresLengthAndInterval) {
  const Diff diff =
      Compare(ProfileOf(With({})), ProfileOf(With({}, 0.3), 10 * kMillisecond), Event::kCpu, {});
  EXPECT_EQ(Named(diff), "");
  EXPECT_NEAR(diff.scale, 3, 1e-6);
  EXPECT_FALSE(diff.Exceeds(0));
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "Nothing changed beyond noise", Text(diff));
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "would show a change of", Text(diff));
}

TEST(Diff, NamesTheMethodAndNotItsCallersOrThoseItCrowdsOut) {
  const Diff diff = DiffOf(With({{"A.main;A.mid;A.hot", 30000}, {"A.main;A.mid", 500}}),
                           With({{"A.main;A.mid;A.hot", 36000}, {"A.main;A.mid", 500}}, 0.5));
  ASSERT_EQ(Named(diff), "A.hot");
  EXPECT_NEAR(diff.changes[0].relative, 0.2, 1e-6);
  EXPECT_NEAR(diff.scale, 0.5, 1e-6);
  EXPECT_TRUE(diff.Exceeds(0.05));
  EXPECT_FALSE(diff.Exceeds(0.25));
}

TEST(Diff, ListsSeveralChangesAndDoesNotFailForGains) {
  const Stacks before = With({{"A.main;A.f", 3000}, {"A.main;A.g", 1000}});
  EXPECT_EQ(Named(DiffOf(before, With({{"A.main;A.f", 500}, {"A.main;A.g", 2000}}))), "A.f A.g");
  EXPECT_EQ(Named(DiffOf(before, With({{"A.main;A.f", 6000}, {"A.main;A.g", 2000}}))), "A.f A.g");
  EXPECT_FALSE(DiffOf(before, With({{"A.main;A.g", 1000}})).Exceeds(0));
  EXPECT_TRUE(DiffOf(With({}), before).Exceeds(100));
}

TEST(Diff, TellsWhichOfTwoMethodsChanged) {
  const Stacks even = {{"m;a", 5000}, {"m;b", 5000}};
  EXPECT_EQ(Named(DiffOf(even, {{"m;a", 4000}, {"m;b", 6000}})), "b");
  EXPECT_EQ(Named(DiffOf(even, {{"m;a", 2000}, {"m;b", 5000}})), "a");
  EXPECT_EQ(Named(DiffOf(even, {{"m;a", 4000}, {"m;b", 6000}}, {.operations = {{50, 60}}})), "a");
}

TEST(Diff, IgnoresTimeThatTheJitMoves) {
  const Stacks before = With({{"A.main;A.f", 1000}, {"A.main;A.f;A.g", 3000}});
  EXPECT_EQ(Named(DiffOf(before, With({{"A.main;A.f", 4000}}))), "");
  EXPECT_EQ(
      Named(DiffOf(before, With({{"A.main;A.f;vtable stub", 1000}, {"A.main;A.f;A.g", 3000}}))),
      "");
  const Diff traded = DiffOf(With({{"A.main;A.f", 1000}, {"A.main;A.g", 3000}}),
                             With({{"A.main;A.f", 3000}, {"A.main;A.g", 1000}}));
  EXPECT_EQ(Named(traded), "");
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "A.f grew by what A.g lost", Text(traded));
}

TEST(Diff, IgnoresTheJvmsOwnThreads) {
  const Stacks busy = With({{"Thread::call_run;CompileBroker::compiler_thread_loop", 3000},
                            {"Thread::call_run;WorkerThread::run", 3000}});
  EXPECT_EQ(Named(DiffOf(With({}), busy, {.operations = {{1, 1}}})), "");
}

TEST(Diff, NamesTheMethodWhoseCalleesAllChanged) {
  Stacks before = With({{"A.main;A.serve", 400}});
  Stacks after = before;
  for (int i = 0; i < 100; ++i) {
    const std::string stack = "A.main;A.serve;A.parse;lib/P" + std::to_string(i % 3) +
                              ".read;lib/Json.m" + std::to_string(i);
    before.emplace_back(stack, 120);
    after.emplace_back(stack, 30);
  }
  const Diff diff = DiffOf(before, after, {.operations = {{1, 1}}});
  ASSERT_EQ(Named(diff), "A.parse");
  EXPECT_NEAR(diff.changes[0].relative, -0.75, 1e-6);
  EXPECT_EQ(Named(DiffOf(before, after, {.app_prefixes = {"A"}})), "A.parse");
}

TEST(Diff, ChargesTheStandardLibraryToItsCaller) {
  EXPECT_EQ(Named(DiffOf(With({{"A.main;A.f;java/util/regex/Pattern.compile", 4000}}),
                         With({{"A.main;A.f;java/util/regex/Matcher.find", 400}}))),
            "A.f");
}

TEST(Diff, FailsWhenEverythingCostsFarMorePerOperation) {
  EXPECT_FALSE(DiffOf(With({}), With({}), {.operations = {{110, 100}}}).Exceeds(0.05));
  const Diff diff = DiffOf(With({}), With({}), {.operations = {{200, 100}}});
  EXPECT_EQ(Named(diff), "");
  EXPECT_NEAR(diff.general_shift, 1, 1e-6);
  EXPECT_TRUE(diff.Exceeds(0.05));
}

// The second run does twice the operations. A.same costs what it did for each, and four others
// `factor` times as much.
Diff FourOfFiveChanged(double factor) {
  Stacks before = {{"A.main;A.same", 5000}};
  Stacks after = {{"A.main;A.same", 10'000}};
  for (const char* stack : {"A.main;A.a", "A.main;A.b", "A.main;A.c", "A.main;A.d"}) {
    before.emplace_back(stack, 5000);
    after.emplace_back(stack, 10'000 * factor);
  }
  return DiffOf(before, after, {.operations = {{100, 200}}});
}

TEST(Diff, NamesTheManyThatChangedPerOperationAndNotTheOneThatDidNot) {
  for (const double factor : {0.5, 1.25, 1.5, 3.0}) {
    const Diff diff = FourOfFiveChanged(factor);
    ASSERT_EQ(Named(diff), "A.a A.b A.c A.d") << factor;
    EXPECT_NEAR(diff.changes[0].relative, factor - 1, 1e-6);
    EXPECT_NEAR(diff.scale, 2, 1e-6);
    EXPECT_NEAR(diff.general_shift, 0, 1e-6);
    EXPECT_EQ(diff.Exceeds(0.05), factor > 1);
  }
}

TEST(Diff, GivesFiguresPerOperationThatAgree) {
  // All cost a tenth more for each operation, and A.f twice as much.
  Stacks after = With({}, 2.2);
  after.emplace_back("A.main;A.f", 16'000);
  const std::string text =
      Squeezed(Text(DiffOf(With({{"A.main;A.f", 4000}}), after, {.operations = {{100, 200}}})));
  EXPECT_HAS(text, "100 ms before, 146 ms after (+46.0%)");
  EXPECT_HAS(text, "+100.0% +93.2% to +107.1% 40.0 ms 80.0 ms A.f\n");
  EXPECT_HAS(text, "other methods together moved by +10.0% per operation");
}

TEST(Diff, BlamesAProgramsOnlyMethodPerOperation) {
  const Diff diff = DiffOf({{"A.f", 9000}}, {{"A.f", 9000}}, {.operations = {{150, 100}}});
  ASSERT_EQ(Named(diff), "A.f");
  EXPECT_NEAR(diff.changes[0].relative, 0.5, 1e-6);
}

TEST(Diff, DoesNotTakeAFewLargeArraysForAChange) {
  const Profile before = ProfileOf({{"A.f;byte[]", 1000}}, 512 << 10, Event::kAlloc);
  Profile after = ProfileOf({{"A.f;byte[]", 1000}, {"A.g;int[]", 2}}, 512 << 10, Event::kAlloc);
  after.samples[1].weight = 200 << 20;
  EXPECT_EQ(Named(Compare(before, after, Event::kAlloc, {})), "");
}

TEST(Diff, ComparesCollapsedStacksWithARecording) {
  const Diff diff = Compare(BareProfileOf(With({}), Event::kCpu), ProfileOf(With({})), Event::kCpu,
                            {.operations = {{1, 1}}});
  EXPECT_EQ(Named(diff), "");
  EXPECT_NEAR(diff.general_shift, 0, 1e-6);
}

TEST(Diff, CopesWithProfilesThatShareNothing) {
  for (const Stacks& other : {Stacks{{"B.f", 1}}, Stacks{{"B.f", 900}}, Stacks{{"[dropped]", 9}}}) {
    for (const Diff& diff : {DiffOf(With({}), other), DiffOf(other, other),
                             DiffOf(other, With({}), {.operations = {{1, 1}}})}) {
      EXPECT_TRUE(std::isnormal(diff.scale));
      EXPECT_PRED_FORMAT2(testing::IsNotSubstring, "nan", Text(diff));
      EXPECT_PRED_FORMAT2(testing::IsNotSubstring, "inf", Text(diff));
    }
  }
}

TEST(Diff, ListsWaitsThatHaveAllGoneOrAreAllNew) {
  const Profile waits = ProfileOf({{"App.main;App.pay;Object", 50}}, kMillisecond, Event::kLock);
  const Profile none = ProfileOf({}, kMillisecond, Event::kLock);
  for (const DiffOptions& options : {DiffOptions(), DiffOptions{.operations = {{10, 20}}}}) {
    const Diff gone = Compare(waits, none, Event::kLock, options);
    ASSERT_EQ(gone.changes.size(), 1);
    EXPECT_EQ(gone.changes[0].relative, -1);
    EXPECT_FALSE(gone.Exceeds(0.05));
    EXPECT_TRUE(Compare(none, waits, Event::kLock, options).Exceeds(0.05));
    EXPECT_TRUE(Compare(none, none, Event::kLock, options).changes.empty());
  }
}

TEST(Diff, RefusesEmptyProfilesAndImpossibleOperations) {
  EXPECT_THROW(DiffOf({}, With({})), std::runtime_error);
  EXPECT_THROW(Compare(ProfileOf(With({})), ProfileOf(With({})), Event::kAlloc, {}),
               std::runtime_error);
  for (const double operations : {0.0, -1.0, std::nan("")}) {
    EXPECT_THROW(DiffOf(With({}), With({}), {.operations = {{1, operations}}}), std::runtime_error);
  }
}

}  // namespace
}  // namespace candor
