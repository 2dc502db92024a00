#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "src/analysis/edit/edit.h"
#include "src/formats/durations_json.h"
#include "src/formats/jfr/write_jfr.h"
#include "src/formats/pprof/write_pprof.h"
#include "src/formats/read/read_profile.h"
#include "src/formats/text/report.h"
#include "test/processor/subject_fixture.h"

namespace candor {
namespace {

using namespace std::chrono_literals;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

constexpr int64_t kMs = 1'000'000;
constexpr int64_t kSecond = Journal::kSecond;

const Durations& DurationsOf(const Profile& profile) {
  return profile.ledger.Find(Event::kLock)->durations;
}
Histogram WaitsAt(const Profile& profile, const std::string& subject) {
  return DurationsOf(profile).by_subject.at(subject);
}

std::string LockReport(const Profile& profile) {
  std::string text;
  WriteReport(profile, Event::kLock, {}, [&](std::string_view piece) { text += piece; });
  return text;
}

class Waits : public SubjectFixture {
 protected:
  void Wait(int64_t end_ns, int64_t waited_ns, const char* lock = "LGate;", pid_t tid = 1) {
    Add(Event::kLock,
        Record({.time_ns = end_ns, .weight = waited_ns, .objects = 1, .tid = tid}).About(lock));
  }

  // In its nth second, one thread waits n ms at a Gate, and another 7 ms at a Door.
  void WaitForAHundredSeconds() {
    for (int64_t n = 1; n <= 100; ++n) {
      Wait(n * kSecond - 500 * kMs, n * kMs);
      Wait(n * kSecond - 500 * kMs, 7 * kMs, "LDoor;", 2);
    }
    aggregator_.Advance(100 * kSecond);
  }

  Profile Locks(const Query& query = {}) {
    Profile profile = Export(query);
    std::erase_if(profile.ledger.events, [](const auto& e) { return e.event != Event::kLock; });
    return profile;
  }
};

TEST_F(Waits, AreReportedByClassWithTheirPercentiles) {
  WaitForAHundredSeconds();
  const Profile profile = Locks({.detail = Query::Detail::kStacks});
  EXPECT_NEAR(WaitsAt(profile, "Gate").Quantile(0.5), 50 * kMs, 1 * kMs);
  EXPECT_NEAR(WaitsAt(profile, "Gate").Quantile(0.99), 99 * kMs, 2 * kMs);
  EXPECT_THAT(
      LockReport(profile),
      ContainsRegex("waits +p50 +p99 +max +class\n +100 +(49|50)\\.. ms +(98|99)\\.. ms +100 ms "
                    "+Gate\n +100 .* 7\\.00 ms +Door\n"));
}

TEST_F(Waits, ThatWereThinnedCountForAllThatTheyStandFor) {
  Intake::Rules rules;
  rules.intervals.at(static_cast<size_t>(Event::kLock)) = kMs;
  aggregator_.SetIntake(rules);
  for (int64_t i = 1; i <= 10'000; ++i) Wait(i * kSecond, i % 50 == 0 ? 20 * kMs : 50'000);
  const Histogram waits = WaitsAt(Locks(), "Gate");
  EXPECT_NEAR(waits.Count(), 10'000, 50);
  EXPECT_NEAR(waits.Quantile(0.97), 50'000, 1000);
  EXPECT_NEAR(waits.Quantile(0.99), 20 * kMs, 0.4 * kMs);
}

TEST_F(Waits, OfPeriodsAddUpToTheWholeThroughEitherFormat) {
  aggregator_.Open(kPeriodTap, Journal::kExact, 0);
  JfrWriter writer;
  std::string chunks;
  Profile merged;
  for (int64_t period = 1; period <= 4; ++period) {
    // The third has no waits.
    for (int64_t i = 1; i <= 5 && period != 3; ++i) Wait(period * kSecond + i, i * period * kMs);
    const Profile part = Locks({.tap = kPeriodTap});
    aggregator_.Consume(kPeriodTap);
    writer.WriteChunk(part, [&](std::string_view bytes) { chunks += bytes; });
    std::string pprof;
    WritePprof(part, Event::kLock, [&](std::string_view bytes) { pprof += bytes; });
    Merge(merged, ParseProfile(pprof, "part.pb.gz"));
  }
  EXPECT_EQ(WaitsAt(merged, "Gate").Count(), 15);
  EXPECT_EQ(DurationsOf(merged), DurationsOf(Locks()));
  EXPECT_EQ(DurationsOf(ParseProfile(chunks, "all.jfr")), DurationsOf(Locks()));
}

TEST_F(Waits, OfAPartAreThoseOfItsOwnSamples) {
  WaitForAHundredSeconds();
  const Profile whole = Locks();
  const Profile start = Slice(whole, 0, 10 * kSecond);
  EXPECT_EQ(WaitsAt(start, "Gate").Count(), 10);
  EXPECT_EQ(WaitsAt(start, "Gate").Max(), 10 * kMs);
  EXPECT_NEAR(WaitsAt(Locks({.last = 10s}), "Gate").Quantile(0.5), 95 * kMs, 2 * kMs);

  const Profile doors = Filter(whole, [&](size_t i) { return whole.samples[i].weight < kSecond; });
  EXPECT_EQ(WaitsAt(doors, "Door"), WaitsAt(whole, "Door"));
  EXPECT_THAT(LockReport(doors), testing::AllOf(HasSubstr("p99"), Not(HasSubstr("Gate"))));
}

TEST_F(Waits, HaveNoPercentilesWhereThoseOfTheSamplesShownAreNotKnown) {
  aggregator_.SetWindow(1000 * kSecond);
  WaitForAHundredSeconds();
  Wait(99 * kSecond + 900 * kMs, 3 * kMs);  // shares a step with another
  const Profile whole = Locks();
  EXPECT_EQ(WaitsAt(whole, "Gate").Count(), 101);
  EXPECT_THAT(DurationsOf(Locks({.last = 10s})).by_subject, IsEmpty());
  EXPECT_THAT(DurationsOf(Slice(whole, 90 * kSecond, INT64_MAX)).by_subject, IsEmpty());

  Profile older = whole;
  older.ledger.events[0].durations = {};
  Merge(older, whole);
  EXPECT_THAT(DurationsOf(older).by_subject, IsEmpty());

  Profile thinned = whole;
  EraseSamples(thinned, [](const Sample& sample) { return sample.weight < kSecond; });
  EXPECT_THAT(LockReport(thinned), Not(HasSubstr("p99")));
}

TEST_F(Waits, ThatStateTheirDurationAreNeverTimedByTheirWeight) {
  for (const int64_t n : {1, 2}) {
    Add(Event::kLock, Record({.time_ns = n * kSecond, .weight = kMs, .objects = 1, .tid = 1})
                          .About("LGate;")
                          .With(Section::kDuration, BytesOf(n * 40 * kMs)));
  }
  EXPECT_EQ(WaitsAt(Locks(), "Gate").Max(), 80 * kMs);
  EXPECT_THAT(DurationsOf(Slice(Locks(), 0, kSecond)).by_subject, IsEmpty());
}

TEST(SavedDurations, AreRefusedIfDamaged) {
  const auto parse = [](int weight, int max_ns, const char* buckets) {
    const nlohmann::json row{{"subject", "A"}, {"max_ns", max_ns}, {"buckets", buckets}};
    return ParseDurations(
        {{"weight", weight}, {"are_stated", false}, {"subjects", nlohmann::json::array({row})}},
        10);
  };
  EXPECT_EQ(parse(10, 7, "[[3,1],[7,1]]").Of("A").Count(), 2);
  EXPECT_ANY_THROW(parse(11, 7, "[[3,1],[7,1]]"));
  EXPECT_ANY_THROW(parse(10, 9, "[[3,1],[7,1]]"));
  for (const char* buckets : {"[]", "[[7,1],[3,1],[7,1]]", "[[-3,1],[7,1]]", "[[7,0]]",
                              "[[7,1e99]]", "[[7]]", "[7]", "[["}) {
    EXPECT_ANY_THROW(parse(10, 7, buckets)) << buckets;
  }
}

}  // namespace
}  // namespace candor
