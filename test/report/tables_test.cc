// Sites, classes, labels and the cutoff.

#include <gtest/gtest.h>

#include "src/formats/text/report.h"
#include "test/report/profiles.h"
#include "test/report/report_text.h"

namespace candor {
namespace {

using By = ReportOptions::By;

std::string TextFormatOf(const Profile& profile, const View& view = {}) {
  std::string text;
  WriteText(profile, view, [&](std::string_view piece) { text += piece; });
  return Squeezed(text);
}

std::string ErrorOfReport(const Profile& profile, const ReportOptions& options) {
  std::string text;
  try {
    WriteReport(profile, Event::kCpu, options, [&](std::string_view piece) { text += piece; });
  } catch (const std::runtime_error& error) {
    text += error.what();
  }
  return text;
}

// As with alloc=0, of objects of 1,000 bytes.
Profile EveryAllocation() {
  Profile profile = ProfileOf({{"A.main;A.churn;byte[]", 7001},
                               {"A.main;A.leak;byte[]", 2000},
                               {"A.main;A.leak;Node", 999}},
                              1000, Event::kAlloc);
  for (Sample& sample : profile.samples) sample.objects = static_cast<double>(sample.count);
  profile.ledger.events[0].interval = 0;
  return profile;
}

// Half of A.leak's arrays are live.
Profile WithSurvivors() {
  Profile profile = EveryAllocation();
  profile.samples.push_back({Event::kLive, 0, profile.samples[1].stack, 1000, 1'000'000, 1000});
  profile.ledger.events.push_back({.event = Event::kLive, .whole = 1000});
  return profile;
}

Profile Labelled() {
  Profile profile = ProfileOf({{"A.f", 60}, {"A.g", 30}, {"A.h", 10}});
  profile.labels.push_back({{"endpoint", "/pay"}, {"tenant", "acme"}});
  profile.labels.push_back({{"endpoint", "/list"}});
  profile.samples[0].labels = 1;
  profile.samples[1].labels = 2;
  return profile;
}

TEST(Sites, AreTheFourInnermostFramesWithTheirLines) {
  Profile profile = ProfileOf(
      {{"A.x;A.d;A.c;A.b;A.a", 30}, {"A.y;A.d;A.c;A.b;A.a;itable stub", 20}, {"A.c;A.a", 50}});
  for (Frame& frame : profile.frames) frame.line = 7;
  const std::string text = Report(profile, {.by = By::kSite});
  EXPECT_HAS(text, "rank self ± accum time samples trace\n");
  EXPECT_HAS(text, " 50.0 ms 50 A.a:7\n A.b:7\n A.c:7\n A.d:7\n");
  EXPECT_HAS(text, " 2 50.0% ±9.8 100.0% 50.0 ms 50 A.a:7\n");
  EXPECT_LACKS(text, "A.x");
}

TEST(Sites, JoinLiveAndAllocatedObjects) {
  const std::string text = TextFormatOf(WithSurvivors());
  EXPECT_HAS(text,
             "by allocated bytes\n"
             "rank self accum live objects allocated objects class and trace\n"
             " 1 70.0% 70.0% 0 0 7,001,000 7,001 byte[]\n A.churn\n A.main\n"
             " 2 20.0% 90.0% 1,000,000 1,000 2,000,000 2,000 byte[]\n A.leak\n");
  EXPECT_HAS(text,
             " 1 100.0% 100.0% 1,000,000 1,000 2,000,000 2,000 byte[]\n A.leak\n A.main\n"
             " 0.0% 100.0% 0 0 8,000,000 8,000 (2 more)\n");
}

TEST(Sites, ShowNoFigureOfAnEventThatWasNotRecorded) {
  const std::string allocated = Report(EveryAllocation(), {.by = By::kSite});
  EXPECT_HAS(allocated, "accum allocated objects class");
  EXPECT_HAS(allocated, "no live event");

  Profile live = WithSurvivors();
  live.ledger.events.erase(live.ledger.events.begin());
  live.samples.erase(live.samples.begin(), live.samples.end() - 1);
  EXPECT_HAS(Report(live, {.by = By::kSite}), "accum live objects class");
  EXPECT_HAS(Report(live, {.by = By::kSite}), "no alloc event");
}

TEST(Sites, CountWaitsOnlyIfAllWereRecorded) {
  Profile profile = ProfileOf({{"A.pay;java/lang/Object", 4}}, kMillisecond, Event::kLock);
  profile.frames.back().kind = FrameKind::kClass;
  EXPECT_HAS(TextFormatOf(profile), "time samples class and trace\n");
  EXPECT_HAS(TextFormatOf(profile), "4.00 ms 4 java/lang/Object\n A.pay\n");
  EXPECT_HAS(TextFormatOf(profile), "not of waits: a wait of 1.00 ms or more");
  Profile stormy = profile;
  stormy.ledger.events[0].peak_interval = 8 * kMillisecond;
  EXPECT_HAS(TextFormatOf(stormy), "not of waits: a wait of 8.00 ms or more");
  profile.ledger.events[0].interval = 0;
  profile.samples[0].objects = 4;
  EXPECT_HAS(TextFormatOf(profile), "time waits class and trace\n");
  EXPECT_LACKS(TextFormatOf(profile), "not of waits");
}

TEST(Sites, TellThreadsApartOnlyIfAsked) {
  Profile profile = ProfileOf({{"A.f", 3}, {"A.f", 1}});
  profile.threads.push_back({"other", 8});
  profile.samples[1].thread = 1;
  EXPECT_HAS(TextFormatOf(profile), "4.00 ms 4 A.f\n");
  EXPECT_HAS(TextFormatOf(profile, {.threads = true}), "1.00 ms 1 A.f\n [other tid=8]\n");
}

TEST(Classes, AreExactIfEveryAllocationIsASample) {
  for (const std::string& text :
       {Report(EveryAllocation(), {.by = By::kClass}), TextFormatOf(EveryAllocation())}) {
    EXPECT_HAS(text, "Allocation: 10,000,000 bytes in 10,000 objects\n");
    EXPECT_HAS(text, "objects class\n90.0% 9,001,000 9,001 byte[]\n10.0% 999,000 999 Node\n");
    EXPECT_LACKS(text, "±");
  }
}

TEST(Classes, KeepTheirMarginsIfAnySampleStandsForMore) {
  Profile profile = EveryAllocation();
  profile.samples[2].count = 1;
  EXPECT_HAS(Report(profile, {.by = By::kClass}), "share ± bytes objects class\n");
  EXPECT_HAS(Report(profile, {.by = By::kClass}), " 999,000 999 Node\n");
}

TEST(Classes, AccountForDroppedSamples) {
  Profile profile = EveryAllocation();
  profile.frames.back().kind = FrameKind::kMarker;
  EXPECT_HAS(Report(profile, {.by = By::kClass}), "999,000 999 [no class recorded]\n");
}

TEST(Classes, AreRefusedForAnEventWithoutThem) {
  EXPECT_EQ(ErrorOfReport(Labelled(), {.by = By::kClass}),
            "the cpu event has no classes; alloc, exception, holder, live and lock do");
}

TEST(Cutoff, SumsLesserRowsInEveryTable) {
  const std::string text = TextFormatOf(EveryAllocation(), {.cutoff = 0.3});
  EXPECT_HAS(text, "30.0% 2,999,000 (1 more)\n");
  EXPECT_HAS(text, "10.0% 999,000 999 (1 more)\n");
  EXPECT_HAS(text, "30.0% 100.0% 2,999,000 2,999 (2 more)\n");
  EXPECT_HAS(Report(Labelled(), {.by = By::kLabel, .cutoff = 0.3}), "30.0 ms /list\n");
  EXPECT_HAS(Report(Labelled(), {.by = By::kLabel, .cutoff = 0.3}), "10.0 ms (1 more)\n");
  EXPECT_HAS(
      Report(ProfileOf({{"A.f;A.h", 9}, {"A.g;A.h", 1}}), {.callers_of = "h", .cutoff = 0.2}),
      "1.00 ms (1 more caller)\n");
}

TEST(Cutoff, OfZeroListsAll) {
  Stacks stacks;
  for (int i = 0; i < 50; ++i) stacks.emplace_back("A.f" + std::to_string(i), 1);
  EXPECT_HAS(TextFormatOf(ProfileOf(stacks)), "(20 more)");
  EXPECT_HAS(TextFormatOf(ProfileOf(stacks)), "(40 more)");
  EXPECT_LACKS(TextFormatOf(ProfileOf(stacks), {.cutoff = 0}), "more)");
}

TEST(LabelRows, AreEachValueAndTheSamplesWithoutOne) {
  const std::string text = Report(Labelled(), {.by = By::kLabel, .label_key = "endpoint"});
  EXPECT_HAS(text,
             "endpoint\n60.0% ±9.6 60.0 ms /pay\n30.0% ±9.0 30.0 ms /list\n"
             "10.0% ±5.9 10.0 ms [no endpoint]\n");
  EXPECT_LACKS(text, "tenant");
}

TEST(LabelRows, CoverEachKeyIfNoneIsNamed) {
  EXPECT_HAS(Report(Labelled(), {.by = By::kLabel}), "60.0 ms /pay\n");
  EXPECT_HAS(Report(Labelled(), {.by = By::kLabel}), "40.0 ms [no tenant]\n");
}

TEST(LabelRows, NameTheKeysThatThereAre) {
  EXPECT_EQ(ErrorOfReport(Labelled(), {.by = By::kLabel, .label_key = "user"}),
            "no sample has a label 'user'; the keys are endpoint, tenant");
  EXPECT_EQ(ErrorOfReport(ProfileOf({{"A.f", 1}}), {.by = By::kLabel}),
            "the profile has no labels");
  EXPECT_HAS(Report(Labelled()), "\nLabels: endpoint, tenant;");
  EXPECT_LACKS(Report(ProfileOf({{"A.f", 1}})), "Labels");
}

TEST(LabelRows, CannotActOnTheTerminal) {
  Profile profile = Labelled();
  profile.labels[1] = {{"\x1b[2J", "\x1b[2J"}};
  EXPECT_LACKS(Report(profile) + Report(profile, {.by = By::kLabel}) +
                   ErrorOfReport(profile, {.by = By::kLabel, .label_key = "\x1b"}),
               "\x1b");
}

}  // namespace
}  // namespace candor
