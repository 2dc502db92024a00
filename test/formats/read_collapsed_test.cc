#include <gmock/gmock.h>

#include <filesystem>
#include <map>

#include "src/formats/read/read_profile.h"
#include "test/formats/profiles.h"
#include "test/support/folder.h"
#include "test/support/property.h"

namespace candor {
namespace {

using namespace std::string_literals;
using testing::HasSubstr;
using testing::StartsWith;

std::string Again(std::string_view text, const View& view = {}) {
  return Collapsed(ParseProfile(text, "in"), view);
}

Event EventOf(std::string_view text, const std::string& name = "in") {
  return ParseProfile(text, name).ledger.events.at(0).event;
}

TEST(ReadCollapsed, TakesFilesAsToolsAndEditorsLeaveThem) {
  const std::string text = "\xef\xbb\xbf# note\r\na;b c 1\r\n\r\n  \n a; b c;\t2 \nz 0\na  4";
  EXPECT_EQ(Again(text), "a 4\na;b c 3\n");
  EXPECT_EQ(Again(Gzip(text) + Gzip("\nd 1\n")), "a 4\na;b c 3\nd 1\n");
  EXPECT_EQ(Again("\n\n\x1b[1m 1\n"), "_[1m 1\n");
  EXPECT_EQ(Again(" 5\n"), "[unknown] 5\n");
  EXPECT_EQ(Sentences(ParseProfile("", "in").ledger.warnings).at(0), "the file holds no samples");
}

TEST(ReadCollapsed, GivesNumbersBackUnchanged) {
  for (const char* text : {"a 0.000000001\nb 12.5\nc 3\n", "a 9223372036854775807\n",
                           "a 0.5\nb 900000000000000000\n"}) {
    EXPECT_EQ(Again(text), text);
  }
  EXPECT_EQ(Again("a 0.1\na 0.2\nb 1.5e+06\nc 25E-3\nd 0.29999999999999998\n"),
            "a 0.3\nb 1500000\nc 0.025\nd 0.3\n");
  EXPECT_EQ(Again("a 0.75\nb 9000000000000000000\n"), "a 1\nb 9000000000000000000\n");
}

TEST(ReadCollapsed, EqualsAMapOfTheLines) {
  ExpectProperty([] {
    std::string text;
    std::map<std::string, int64_t> quarters;
    for (int lines = *rc::gen::inRange(0, 30); lines > 0; --lines) {
      std::string stack = AnyOf({"a", "[t tid=3]", "b c"});
      for (int left = *rc::gen::inRange(0, 4); left > 0; --left) {
        stack += ";" + AnyOf({"a", "x/Y.z:12", "é", "[gc]", "A::b"});
      }
      const int value = *rc::gen::inRange(1, 1000);
      quarters[stack] += value;
      text += stack + " " + std::to_string(value / 4.0) + AnyOf({"\n", "\r\n", "\n\n"});
    }
    std::string expected;
    for (const auto& [stack, value] : quarters) {
      expected += stack + " " + std::to_string(value / 4) +
                  std::array{"\n", ".25\n", ".5\n", ".75\n"}[value % 4];
    }
    RC_ASSERT(Again(text, {.threads = true, .lines = true}) == expected);
  });
}

TEST(ReadCollapsed, FindsThreadsLinesAndKinds) {
  const Profile profile =
      ParseProfile("[pool tid=1 tid=7];a/B.c:12_[j];a/B.d;X::y;read;[gc] 2.6\n", "in");
  const Sample& sample = profile.samples.at(0);
  EXPECT_EQ(profile.threads.at(sample.thread).name, "pool tid=1");
  EXPECT_EQ(profile.threads[sample.thread].tid, 7);
  EXPECT_EQ(sample.count, 3);
  EXPECT_EQ(Collapsed(profile), "a/B.c;a/B.d;X::y;read;[gc] 2.6\n");
  EXPECT_EQ(profile.frames.at(0).line, 12);
  std::vector<FrameKind> kinds;
  for (const FrameId id : profile.stacks.Frames(sample.stack))
    kinds.push_back(profile.frames[id].kind);
  EXPECT_THAT(kinds, testing::ElementsAre(FrameKind::kC2, FrameKind::kJava, FrameKind::kJvm,
                                          FrameKind::kNative, FrameKind::kMarker));
}

TEST(ReadCollapsed, TellsAllocationsByTheirNameOrTheirLeaves) {
  EXPECT_EQ(EventOf("a 1\n", "app.alloc.collapsed"), Event::kAlloc);
  EXPECT_EQ(EventOf("a 1\n", "run.alloc.d/app.collapsed"), Event::kCpu);
  EXPECT_EQ(EventOf("A.b;byte[] 1\nA.b;Point 1\n[dropped] 1\n"), Event::kAlloc);
  EXPECT_EQ(EventOf("A.b;java.lang.String_[i] 1\nA.b;int[]_[k] 1\n"), Event::kAlloc);
  EXPECT_EQ(EventOf("A.b;java.lang.String.hashCode_[i] 1\nA.b;do_syscall_[k] 1\n"), Event::kCpu);
  EXPECT_EQ(EventOf("main.main;main.Work 1\n"), Event::kCpu);
  EXPECT_EQ(Again("A.b_[i];byte[]_[i] 1\nA.b_[i];byte[]_[k] 2\n", {.kinds = true}),
            "A.b_[i];byte[] 3\n");
}

TEST(ReadCollapsed, WarnsOfADifferential) {
  EXPECT_THAT(Sentences(ParseProfile("a 1 2\nb 3 4\n", "in").ledger.warnings).at(0),
              HasSubstr("two numbers"));
  EXPECT_TRUE(ParseProfile("a 1 2\nb 4\n", "in").ledger.warnings.empty());
}

TEST(ReadCollapsed, GivesTheFileAndNumberOfABadLine) {
  for (const char* line : {"a;b", "7", "a 1,5", "a nan", "a 1.2.3", "a 0x10", "a 1e", "a ."}) {
    EXPECT_THAT(ErrorOfParsing("a 1\n\n"s + line), StartsWith("in:3: expected frames")) << line;
  }
  EXPECT_EQ(ErrorOfParsing("a -1\n"), "in:1: the count -1 is negative");
  EXPECT_THAT(ErrorOfParsing("a 1\rb 2\r"), StartsWith("in:1: a carriage return"));
  EXPECT_THAT(ErrorOfParsing("a 9223372036854775807\nb 1\n"),
              StartsWith("in:2: the counts add up"));
  EXPECT_THAT(ErrorOfParsing("a 1e999\n"), StartsWith("in:1: the counts add up"));
}

TEST(ReadCollapsed, AnswersAnyTextWithAProfileOrOneLine) {
  ExpectProperty([] {
    const std::string text =
        AnyMixOf({"a", ";", " 1", "\n", "\r", ".", "e9", "_[i]", ":", "[", "tid=", "]"});
    RC_ASSERT(ErrorOf([&] { Again(text); }).find('\n') == std::string::npos);
  });
}

TEST(ReadProfile, NamesWhatAFileIsInstead) {
  EXPECT_THAT(ErrorOfParsing("\xff\xfe"
                             "a\0 \0"s),
              HasSubstr("UTF-16"));
  EXPECT_THAT(ErrorOfParsing("a\0;\0b\0 \0001\0"s), HasSubstr("UTF-16"));
  EXPECT_THAT(ErrorOfParsing("<!DOCTYPE html>\n"), HasSubstr("HTML"));
  EXPECT_THAT(ErrorOfParsing(Gzip("<?xml version")), HasSubstr("SVG"));
  EXPECT_THAT(ErrorOfParsing(Gzip(std::string(100'000, '\0'))), HasSubstr("neither pprof nor"));
}

TEST(ReadProfile, NamesAFileThatItCannotRead) {
  const Folder folder;
  EXPECT_EQ(ErrorOf([&] { ReadProfile(folder / "x"); }), folder / "x: No such file or directory");
  EXPECT_THAT(ErrorOf([&] { ReadProfile(folder.Path()); }), HasSubstr("Is a directory"));
}

TEST(ReadProfile, ReadsStandardInput) {
  const Folder folder;
  WriteFile(folder / "in", Gzip("a 1\n"));
  ASSERT_NE(std::freopen((folder / "in").c_str(), "r", stdin), nullptr);
  EXPECT_EQ(Collapsed(ReadProfile("-")), "a 1\n");
}

TEST(ReadProfile, RefusesAGzipBomb) {
  const Folder folder;
  WriteFile(folder / "line", std::string(1 << 20, '#') + "\n");
  ASSERT_EQ(std::system(("gzip -9 '" + folder / "line'").c_str()), 0);
  const std::string mebibyte = ReadFile(folder / "line.gz");
  std::string bomb;
  for (int i = 0; i < 1000; ++i) bomb += mebibyte;
  EXPECT_THAT(ErrorOfParsing(bomb), HasSubstr("500 to 1"));
}

TEST(ReadProfile, RefusesWhatIsPastItsLimits) {
  std::string deepest;
  for (int i = 0; i < 100'000; ++i) deepest += ";f";
  EXPECT_EQ(Again(deepest + " 1"), deepest.substr(1) + " 1\n");
  EXPECT_EQ(ErrorOfParsing("f" + deepest + " 1"),
            "in:1: over the limit of 100,000 frames in a stack");
  EXPECT_EQ(ErrorOfParsing(Gzip(std::string(17 << 20, 'a'))),
            "in:1: over the limit of 16 MiB in a line");

  const Folder folder;
  WriteFile(folder / "sparse", "a 1\n");
  std::filesystem::resize_file(folder / "sparse", uint64_t{5} << 30);
  EXPECT_THAT(ErrorOf([&] { ReadProfile(folder / "sparse"); }), HasSubstr("limit of 4 GiB"));
}

TEST(ReadCollapsed, TakesBackAFirstFrameThatBeginsLikeAnotherFormat) {
  for (const std::string text : {"BZh9;work 2\n", "<svg>.draw 2\n", "{\"a\"} 2\n"})
    EXPECT_EQ(Collapsed(ParseProfile(text, "in")), text);
  EXPECT_EQ(Collapsed(ParseProfile(";\xef\xbb\xbf#a 2\n", "in")), "_#a 2\n");
}

}  // namespace
}  // namespace candor
