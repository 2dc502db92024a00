#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <map>

#include "src/analysis/edit/edit.h"
#include "src/analysis/edit/period_merger.h"
#include "src/formats/jfr/write_jfr.h"
#include "src/formats/jvm_text.h"
#include "src/formats/read/read_profile.h"
#include "test/formats/profiles.h"

namespace candor {
namespace {

using testing::ElementsAre;

// As in containers, all have the same pid, and the same threads.
Jvm Shop(const std::string& host, int64_t start_ns = kRecordingStartNs) {
  return {host, 1, start_ns, "shop.jar", "21.0.5+11", "G1", {"-Xmx1g", "-Dkey=..."}, 1500, 1 << 29};
}

Profile RecordingOf(const Jvm& jvm) {
  Profile profile = TimedRecording();
  profile.jvms.push_back(jvm);
  for (Thread& thread : profile.threads) thread.jvm = 1;
  return profile;
}

// Of the CPU, by JVM, in recordings.
std::vector<double> Recordings(const Profile& profile) {
  double one = 0;
  for (const Sample& sample : TimedRecording().samples)
    one += sample.event == Event::kCpu ? sample.weight : 0;
  std::vector<double> weights(profile.jvms.size());
  for (const Sample& sample : profile.samples) {
    if (sample.event == Event::kCpu)
      weights.at(profile.threads[sample.thread].jvm) += sample.weight;
  }
  for (double& weight : weights) weight /= one;
  return weights;
}

Profile SeveralJvms() {
  Profile sum = TimedRecording();
  for (const Jvm& jvm : {Shop("a"), Shop("b"), Shop("a"), Shop("a", 5)})
    Merge(sum, RecordingOf(jvm));
  return sum;
}

void ExpectSeveralJvms(const Profile& profile) {
  EXPECT_THAT(profile.jvms, ElementsAre(Jvm(), Shop("a"), Shop("b"), Shop("a", 5)));
  EXPECT_THAT(Recordings(profile), ElementsAre(1, 2, 1, 1));
}

TEST(Jvms, AreKeptApartByMergingAndJoinedIfTheyAreOne) { ExpectSeveralJvms(SeveralJvms()); }

TEST(Jvms, StayThroughEdits) {
  const Profile profile = SeveralJvms();
  ExpectSeveralJvms(Reverse(profile));
  ExpectSeveralJvms(WithoutThreads(profile));
  ExpectSeveralJvms(Slice(profile, INT64_MIN, INT64_MAX));
  EXPECT_EQ(Filter(profile, [](size_t) { return false; }).jvms, profile.jvms);
}

TEST(Jvms, AddUpTheirLiveObjectsWithoutAWarningIfTheyDiffer) {
  const auto warnings = [](const Jvm& first, const Jvm& second) {
    PeriodMerger merger;
    for (const Jvm& jvm : {first, second}) {
      Profile profile = RecordingOf(jvm);
      profile.ledger.events.push_back({.event = Event::kLive});
      merger.Add(profile);
    }
    return merger.Warnings().size();
  };
  EXPECT_EQ(warnings(Shop("a"), Shop("b")), 0);
  EXPECT_EQ(warnings(Shop("a"), Shop("a")), 1);
}

TEST(Jvms, AreSavedInPprof) {
  ExpectSeveralJvms(ParseProfile(Pprof(SeveralJvms(), Event::kCpu), "a"));
}

TEST(Jvms, AreSavedInJfrAndJoinedAcrossChunks) {
  std::string bytes;
  const Sink out = [&](std::string_view part) { bytes += part; };
  JfrWriter writer;
  writer.WriteChunk(SeveralJvms(), out);
  ExpectSeveralJvms(ParseProfile(bytes, "a"));
  writer.WriteChunk(RecordingOf(Shop("b")), out);
  EXPECT_THAT(Recordings(ParseProfile(bytes, "a")), ElementsAre(1, 2, 2, 1));
}

TEST(Jvms, AreDescribedByWhatIsKnown) {
  EXPECT_EQ(JvmSummary(Shop("a")),
            "shop.jar, pid 1 on a; JDK 21.0.5+11, G1, limited to 1.5 CPUs and 512 MiB");
  EXPECT_EQ(JvmSummary({.pid = 7}), "pid 7");
}

}  // namespace
}  // namespace candor
