#include "src/formats/text/report.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <sstream>

#include "test/report/profiles.h"
#include "test/report/report_text.h"

namespace candor {
namespace {

std::string Refusal(const Profile& profile, const std::string& method) {
  try {
    return Report(profile, {.callers_of = method});
  } catch (const std::runtime_error& error) {
    return std::string("refused: ") + error.what();
  }
}

Profile Shop() {
  return ProfileOf({{"com/shop/Main.run;com/shop/Cart.add;java/util/HashMap.put", 500},
                    {"com/shop/Main.run;com/shopping/Log.add;java/util/HashMap.put", 200},
                    {"com/shop/Main.run;com/shop/Cart.add;itable stub", 100},
                    {"com/shop/Main.run;java/util/TreeMap$Entry.put", 100},
                    {"start_thread;Thread::call_run;CompileBroker::compiler_thread_loop", 100}});
}

TEST(Report, GivesTheBinomialMargin) {
  // 1.96 * sqrt(0.7 * 0.3 / 1000) = 0.028
  EXPECT_HAS(Report(Shop()), "70.0% ±2.8 700 ms 70.0% ±2.8 700 ms java/util/HashMap.put\n");
}

TEST(Report, ChargesStubsToTheirMethodAndNamesThemBelow) {
  const std::string text = Report(Shop());
  EXPECT_HAS(text, "10.0% ±1.9 100 ms 60.0% ±3.0 600 ms com/shop/Cart.add\n");
  EXPECT_HAS(text, "counted above\n10.0% ±1.9 100 ms itable stub\n");
  EXPECT_HAS(text, "100 ms [JIT compiler]\n");
}

TEST(Report, LeavesAProgramWithoutJavaAsItIs) {
  Profile profile =
      BareProfileOf({{"main;Thread::work", 3}, {"main;[unknown];read", 1}}, Event::kCpu);
  for (Frame& frame : profile.frames) frame.kind = FrameKind::kJvm;
  EXPECT_HAS(Report(profile), " 3 Thread::work\n");
  EXPECT_HAS(Report(profile), " 1 read\n");
}

TEST(Report, CountsRecursionOnce) {
  const Profile profile = ProfileOf({{"A.f;A.g;A.f;A.f", 50}, {"A.h", 50}});
  EXPECT_HAS(Report(profile), "50.0% ±9.8 50.0 ms 50.0% ±9.8 50.0 ms A.f\n");
  EXPECT_HAS(Report(profile, {.callers_of = "f"}), "50.0 ms [no caller]\n");
}

TEST(Report, SumsTheRowsThatItLeavesOut) {
  EXPECT_HAS(Report(Shop(), {.rows = 1}), "30.0% ±2.8 300 ms (3 more)\n");
  EXPECT_HAS(Report(Shop(), {.sort_by_total = true, .rows = 1}), "900 ms com/shop/Main.run\n");
}

TEST(Report, ChargesLibrariesToTheAppAtANameBoundary) {
  for (const char* prefix : {"com.shop", "com/shop/", "com.shop.*"}) {
    const std::string text = Report(Shop(), {.app_prefixes = {prefix}});
    EXPECT_HAS(text, "600 ms 60.0% ±3.0 600 ms com/shop/Cart.add\n");
    EXPECT_HAS(text, "300 ms 90.0% ±1.9 900 ms com/shop/Main.run\n");
    EXPECT_LACKS(text, "shopping");
  }
}

TEST(Report, ListsLinesAndThreads) {
  Profile profile = ProfileOf({{"A.f", 10}});
  profile.frames[0].line = 12;
  EXPECT_HAS(Report(profile, {.by = ReportOptions::By::kLine}), " A.f:12\n");
  EXPECT_HAS(Report(profile, {.by = ReportOptions::By::kThread}), "10.0 ms [main tid=7]\n");
}

TEST(Report, FindsAMethodAsPeopleTypeIt) {
  for (const char* typed : {"HashMap.put", "java.util.HashMap.put", "java.util.HashMap::put",
                            "java/util/HashMap.put", "HashMap#put(K, V)"}) {
    EXPECT_HAS(Refusal(Shop(), typed), "71.4% ±3.3 500 ms com/shop/Cart.add\n");
  }
  EXPECT_HAS(Refusal(Shop(), "TreeMap.Entry.put"), "Callers of java/util/TreeMap$Entry.put");
}

TEST(Report, NamesTheCandidatesForAnUnclearMethod) {
  EXPECT_EQ(Refusal(Shop(), "add"),
            "refused: 'add' could be com/shop/Cart.add, com/shopping/Log.add");
  EXPECT_EQ(Refusal(Shop(), "Cart.remove"),
            "refused: no sample has a method 'Cart.remove'; similar: com/shop/Cart.add");
}

TEST(Report, GivesAllocationsToTheMethodAndWidensMarginsForHeavySamples) {
  Profile profile =
      ProfileOf({{"A.small;byte[]", 100}, {"A.big;int[]", 1}}, 512 << 10, Event::kAlloc);
  profile.samples[1].weight = 50 << 20;
  const std::string text = Report(profile);
  // 1.96 * sqrt(0.25 * (100 + 100^2)) / 200 = 0.492
  EXPECT_HAS(text, "50.0% ±49.2 50.0 MiB A.small\n");
  EXPECT_HAS(text, "class\n50.0% ±49.2 50.0 MiB byte[]\n");
}

TEST(Report, SaysWhatItAssumesOfCollapsedAllocations) {
  const std::string text =
      Report(BareProfileOf({{"A.f;byte[]", 25 << 20}, {"A.g;byte[]", 25 << 20}}, Event::kAlloc));
  EXPECT_HAS(text, "50.0% 25.0 MiB A.f\n");
  EXPECT_HAS(text, "taken to be bytes");
}

TEST(Report, LetsNoNameActOnTheTerminal) {
  Profile profile = ProfileOf({{"A.\x1b[2J\n;B.f\x1b", 1}});
  profile.threads[0].name = "\x1b";
  profile.ledger.warnings = {{"", "\x1b"}};
  profile.ledger.events[0].incomplete["\x1b"] = 1;
  EXPECT_LACKS(Report(profile, {.sort_by_total = true}), "\x1b");
  EXPECT_LACKS(Report(profile, {.by = ReportOptions::By::kThread}), "\x1b");
  EXPECT_LACKS(Refusal(profile, "B.f\x1b") + Refusal(profile, "\x1b"), "\x1b");
  EXPECT_HAS(Report(profile, {.colour = true}), "\x1b[1m");
}

TEST(Report, ShortensNamesToTheWidth) {
  const Profile profile = ProfileOf(
      {{"organisation/department/team/Cart.add", 1}, {"é/" + std::string(99, 'x') + ".end", 1}});
  const std::string text = Report(profile, {.width = 70});
  EXPECT_HAS(text, "o/d/team/Cart.add\n");
  EXPECT_HAS(text, "xx.end\n");
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    EXPECT_LE(std::ranges::count_if(line, [](char c) { return (c & 0xc0) != 0x80; }), 70) << line;
  }
}

TEST(Report, TellsAnEmptyEventFromAMissingOne) {
  EXPECT_HAS(Report(ProfileOf({})), "CPU time: no samples\n");
  EXPECT_THROW(WriteReport(Shop(), Event::kAlloc, {}, [](std::string_view) {}), std::runtime_error);
}

TEST(TextFormat, HasEachEventAndTheLedger) {
  Profile profile = Shop();
  profile.ledger.events[0].metered_total = 1250 * kMillisecond;
  profile.ledger.events.push_back({.event = Event::kAlloc});
  std::string text;
  WriteText(profile, {}, [&](std::string_view piece) { text += piece; });
  EXPECT_HAS(text, "CPU time: 1.00 s in 1,000 samples\n");
  EXPECT_HAS(text, "They stand for 80.0% of the process's CPU time.");
  EXPECT_HAS(text, "Allocation: no samples\n");
}

}  // namespace
}  // namespace candor
