#include <gmock/gmock.h>

#include <protozero/pbf_writer.hpp>

#include "src/analysis/edit/profile_builder.h"
#include "src/formats/read/read_profile.h"
#include "test/formats/any_profile.h"
#include "test/formats/profiles.h"
#include "test/support/property.h"

namespace candor {
namespace {

using testing::HasSubstr;

TEST(PprofTimeline, GivesBackEachEventsMomentsWithThePauses) {
  ExpectProperty([] {
    const Profile saved = AnyTimedProfile();
    for (const EventLedger& entry : saved.ledger.events) {
      const Profile read = ParseProfile(Pprof(saved, entry.event), "in");
      RC_ASSERT(Facts(read, entry.event) == Facts(saved, entry.event));
    }
  });
}

TEST(PprofTimeline, OpensSavedFiles) {
  EXPECT_EQ(Facts(ReadProfile("test/formats/saved/format1.timed.pb.gz"), Event::kCpu),
            Facts(TimedRecording(), Event::kCpu));
  EXPECT_EQ(Facts(ReadProfile("test/formats/saved/format1.timed.alloc.pb.gz"), Event::kAlloc),
            Facts(TimedRecording(), Event::kAlloc));
}

TEST(PprofTimeline, TakesFewBytesForEachOfManyMoments) {
  constexpr int64_t kMoments = 50'000;
  ProfileBuilder builder;
  builder.Times() = {kRecordingStartNs, kRecordingStartNs + kMoments * 1'000'000};
  for (int64_t i = 0; i < kMoments; ++i) {
    const uint64_t noise = MixBits{}(MixBits{}(i));
    const uint32_t thread = builder.AddThread({"t", static_cast<int32_t>((noise >> 32) % 1000)});
    builder.AddSampleAt(kRecordingStartNs + i * 1'000'000 + static_cast<int64_t>(noise % 1'000'000),
                        {Event::kCpu, thread, StackTree::kEmpty, 1, 10'000'000});
  }
  const Profile saved = std::move(builder).Finish(Recording().ledger);
  const std::string bytes = Pprof(saved, Event::kCpu);
  EXPECT_LT(bytes.size(), 6 * kMoments);
  EXPECT_TRUE(Facts(ParseProfile(bytes, "in"), Event::kCpu) == Facts(saved, Event::kCpu));
}

TEST(PprofTimeline, RefusesATimelineThatContradictsItselfOrItsSamples) {
  const auto error = [](void (*damage)(Timeline&), Event event = Event::kCpu) {
    Profile profile = TimedRecording();
    damage(profile.timeline);
    return ErrorOfParsing(Pprof(profile, event));
  };
  EXPECT_THAT(error([](Timeline& t) { ++t.moments[0].weight; }), HasSubstr("do not add up"));
  EXPECT_THAT(error([](Timeline& t) { ++t.moments[0].count; }), HasSubstr("do not add up"));
  EXPECT_THAT(error([](Timeline& t) { t.moments.clear(); }), HasSubstr("do not add up"));
  EXPECT_THAT(error([](Timeline& t) { t.moments[1].objects *= 2; }, Event::kAlloc),
              HasSubstr("do not add up"));
  EXPECT_THAT(error([](Timeline& t) { t.moments[0].weight = INT64_MAX; }), HasSubstr("64 bits"));
  EXPECT_THAT(error([](Timeline& t) { t.moments[0].weight = -1; }), HasSubstr("out of range"));
  EXPECT_THAT(error([](Timeline& t) { ++t.start_ns; }), HasSubstr("outside"));
  EXPECT_THAT(error([](Timeline& t) { --t.end_ns; }), HasSubstr("outside"));
  EXPECT_THAT(error([](Timeline& t) { t.start_ns = t.end_ns + 1; }), HasSubstr("span is out"));
  EXPECT_THAT(error([](Timeline& t) { t.step_ns = -1; }), HasSubstr("span is out"));
  EXPECT_THAT(error([](Timeline& t) { t.end_ns = INT64_MAX; }), HasSubstr("time is out"));
  EXPECT_THAT(error([](Timeline& t) { t.step_ns = int64_t{1} << 62; }), HasSubstr("time is out"));
  EXPECT_THAT(error([](Timeline& t) { t.spans[1].time_ns = int64_t{1} << 62; }),
              HasSubstr("time is out"));
  EXPECT_THAT(error([](Timeline& t) { t.spans[0].duration_ns = INT64_MAX; }), HasSubstr("64 bits"));
}

TEST(PprofTimeline, RefusesABatchThatIsAmiss) {
  const auto error = [](const std::vector<std::vector<int64_t>>& columns) {
    std::string batch;
    for (uint32_t i = 0; i < columns.size(); ++i) {
      protozero::pbf_writer(batch).add_packed_int64(i + 1, columns[i].begin(), columns[i].end());
    }
    std::string bytes = Gunzipped(Pprof(TimedRecording(), Event::kCpu));
    protozero::pbf_writer(bytes).add_message(1004, batch);
    return ErrorOfParsing(bytes);
  };
  const int64_t end_ns = TimedRecording().timeline.end_ns;
  EXPECT_EQ(error({{end_ns}, {3}, {0}, {0}}), "no error");
  EXPECT_THAT(error({{end_ns}, {4}, {0}, {0}}), HasSubstr("out of range"));
  EXPECT_THAT(error({{end_ns}, {3}, {int64_t{1} << 32}, {0}}), HasSubstr("out of range"));
  EXPECT_THAT(error({{end_ns - 1}, {3}, {0}, {0}}), HasSubstr("out of order"));
  EXPECT_THAT(error({{end_ns}, {3}, {0}}), HasSubstr("differ in length"));
  EXPECT_THAT(error({{end_ns}, {3, 3}, {0}, {0}}), HasSubstr("differ in length"));
}

}  // namespace
}  // namespace candor
