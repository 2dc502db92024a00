#include <gmock/gmock.h>

#include <cstdio>

#include "src/formats/read/read_profile.h"
#include "test/formats/any_profile.h"
#include "test/formats/profiles.h"
#include "test/support/folder.h"
#include "test/support/property.h"

namespace candor {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;

TEST(Pprof, GivesBackAllThatWasSaved) {
  ExpectProperty([] {
    const Event event = Below(2) == 0 ? Event::kCpu : Event::kAlloc;
    const Profile saved = AnyUntimedProfile();
    const Profile read = ParseProfile(Pprof(saved, event), "in");
    RC_ASSERT(Facts(read, event) == Facts(saved, event));
    RC_ASSERT(read.ledger.events.size() == 1U);
  });
}

TEST(Pprof, GivesBackAProfileLargerThanItsBuffers) {
  std::string text;
  for (int i = 0; i < 20'000; ++i) text += "main;f" + std::to_string(i * 7919) + " 1.25\n";
  const Profile saved = ParseProfile(text, "in");
  EXPECT_EQ(Collapsed(ParseProfile(Pprof(saved, Event::kCpu), "in")), Collapsed(saved));
}

TEST(Pprof, OpensFilesOfFormat1) {
  EXPECT_EQ(Facts(ReadProfile("test/formats/saved/format1.pb.gz"), Event::kCpu),
            Facts(Recording(), Event::kCpu));
  EXPECT_EQ(Facts(ReadProfile("test/formats/saved/format1.alloc.pb.gz"), Event::kAlloc),
            Facts(Recording(), Event::kAlloc));
}

TEST(Pprof, RefusesALaterFormat) {
  std::string bytes = Gunzipped(Pprof(Recording(), Event::kCpu));
  bytes[2] = 2;  // the version is the first field
  EXPECT_EQ(ErrorOfParsing(bytes), "in: this profile has format 2, which needs a newer Candor");
}

TEST(Pprof, RefusesEveryFileThatIsCutShort) {
  const std::string bytes = Pprof(Recording(), Event::kCpu);
  for (size_t size = 2; size < bytes.size(); ++size) {
    ASSERT_EQ(ErrorOfParsing(bytes.substr(0, size)), "in: the gzip data is cut short") << size;
  }
}

TEST(Pprof, AnswersDamageWithAUsableProfileOrOneLine) {
  for (const Event event : {Event::kCpu, Event::kAlloc}) {
    const std::string whole = Gunzipped(Pprof(TimedRecording(), event));
    for (size_t at = 0; at < whole.size(); ++at) {
      for (const char byte : {'\0', '\1', '\x7f', '\xff', static_cast<char>(whole[at] ^ 2)}) {
        std::string bytes = whole;
        bytes[at] = byte;
        const std::string error = ErrorOf([&] {
          const Profile profile = ParseProfile(bytes, "in");
          Facts(profile, event);
          Collapsed(profile);
        });
        ASSERT_EQ(error.find('\n'), std::string::npos);
      }
    }
  }
}

// Go's distribution carries Google's pprof.
std::string GooglePprof(const std::string& arguments, const Profile& profile, Event event) {
  const Folder folder;
  WriteFile(folder / "in.pb.gz", Pprof(profile, event));
  const std::string command =
      "cd '" + folder.Path() + "' && HOME=$PWD go tool pprof " + arguments + " in.pb.gz >out 2>err";
  EXPECT_EQ(std::system(command.c_str()), 0);
  EXPECT_EQ(ReadFile(folder / "err"), "");
  return ReadFile(folder / "out");
}

TEST(GooglePprof, ShowsTimesLinesThreadsAndTheLedger) {
  const std::string top = GooglePprof("-top -lines", Recording(), Event::kCpu);
  EXPECT_THAT(top, HasSubstr("Type: cpu"));
  EXPECT_THAT(top, HasSubstr("Duration: 2s, Total samples = 100ms"));
  EXPECT_THAT(top, HasSubstr("cpu (perf): 10 samples, 7 whole"));
  EXPECT_THAT(top, ContainsRegex("60ms 60.00%[^\n]*app/Main.work :21"));
  EXPECT_THAT(top, ContainsRegex("20ms 20.00%[^\n]*Chunk<int>::grow"));
  EXPECT_THAT(top, ContainsRegex("20ms 20.00%[^\n]*GC Thread#0"));
  EXPECT_THAT(GooglePprof("-tags", Recording(), Event::kCpu), HasSubstr("70.00%): main"));
}

TEST(GooglePprof, ShowsLabelsAndTheTimeOfTheRecording) {
  EXPECT_THAT(GooglePprof("-tags", TimedRecording(), Event::kCpu), HasSubstr("): /pay"));
  const std::string top =
      GooglePprof("-top -tagfocus=endpoint=/pay", TimedRecording(), Event::kCpu);
  EXPECT_THAT(top, ContainsRegex("accounting for 50(.00)?ms"));
  EXPECT_THAT(top, ContainsRegex("Time: [^\n]*2023"));
}

TEST(GooglePprof, RewritesAFileThatKeepsItsLabelsAndThreads) {
  const Profile read = ParseProfile(GooglePprof("-proto", TimedRecording(), Event::kCpu), "in");
  EXPECT_THAT(read.labels, testing::Contains(Labels{{"endpoint", "/pay"}, {"tenant", "a\uFFFD"}}));
  EXPECT_THAT(Collapsed(read, {.threads = true}),
              HasSubstr("[main tid=11];app/Main.main;app/Main.work;Chunk"));
  EXPECT_FALSE(read.timeline.IsKnown());
}

TEST(GooglePprof, ShowsBytesAndObjects) {
  EXPECT_THAT(GooglePprof("-top -unit=B", Recording(), Event::kAlloc),
              ContainsRegex("1572912B +100%[^\n]*byte"));
  EXPECT_THAT(GooglePprof("-top -sample_index=alloc_objects", Recording(), Event::kAlloc),
              ContainsRegex("49154 +100%[^\n]*byte"));
}

TEST(GooglePprof, ShowsCollapsedCounts) {
  EXPECT_THAT(GooglePprof("-top", ParseProfile("a;b 3\na 1\n", "in"), Event::kCpu),
              ContainsRegex(" 3 75.00%[^\n]* b"));
}

TEST(GooglePprof, RewritesAFileThatStillOpensButWithoutItsLedger) {
  const Profile read = ParseProfile(GooglePprof("-proto", Recording(), Event::kCpu), "in");
  const View all{.lines = true, .signatures = true, .kinds = true, .total = true};
  EXPECT_EQ(Collapsed(read, all), Collapsed(Recording(), all));
  EXPECT_EQ(read.ledger.events[0].engine, "imported");
}

TEST(GooglePprof, RewritesAFileThatKeepsItsEventAndUnit) {
  for (const EventInfo& info : kEvents) {
    Profile profile = Recording();
    std::erase_if(profile.samples,
                  [](const Sample& sample) { return sample.event != Event::kCpu; });
    for (Sample& sample : profile.samples) sample.event = info.event;
    profile.ledger.events = {{.event = info.event, .interval = 10'000'000}};
    const Profile read = ParseProfile(GooglePprof("-proto", profile, info.event), "in");
    ASSERT_EQ(read.ledger.events.size(), 1U);
    EXPECT_EQ(read.ledger.events[0].event, info.event);
    EXPECT_FALSE(read.ledger.events[0].is_bare);
    EXPECT_EQ(read.ledger.events[0].sampled_total, 100'000'000);
  }
}

TEST(Pprof, RefusesCollapsedStacksWhoseScaleIsNotDecimal) {
  Profile bare = ParseProfile("a;b 0.5\n", "in");
  for (const int64_t scale : {0L, 11L, 10'000'000'000L}) {
    bare.ledger.events[0].interval = scale;
    EXPECT_THAT(ErrorOfParsing(Pprof(bare, Event::kCpu)), testing::HasSubstr("power of ten"));
  }
}

}  // namespace
}  // namespace candor
