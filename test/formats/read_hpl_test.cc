#include <gmock/gmock.h>

#include "src/formats/read/read_profile.h"
#include "test/formats/profiles.h"

namespace candor {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pair;

// The records of honest-profiler's log, by their tags.
struct HplLog {
  HplLog& Trace(int32_t frames, int64_t thread) { return Put(1, 1).Put(frames, 4).Put(thread, 8); }
  HplLog& TimedTrace(int32_t frames, int64_t thread, int64_t seconds) {
    return Put(11, 1).Put(frames, 4).Put(thread, 8).Put(seconds, 8).Put(5, 8);
  }
  HplLog& Frame(int64_t method) { return Put(2, 1).Put(33, 4).Put(method, 8); }
  HplLog& Frame(int64_t method, int32_t line) {
    return Put(21, 1).Put(33, 4).Put(line, 4).Put(method, 8);
  }
  HplLog& Method(int64_t id, const std::string& holder, const std::string& name) {
    return Put(3, 1).Put(id, 8).Text("A.java").Text(holder).Text(name);
  }
  HplLog& Method(int64_t id, const std::string& holder, const std::string& name,
                 const std::string& signature) {
    return Put(31, 1)
        .Put(id, 8)
        .Text("A.java")
        .Text(holder)
        .Text("<T:>")
        .Text(name)
        .Text(signature)
        .Text("");
  }
  HplLog& Thread(int64_t id, const std::string& name) { return Put(4, 1).Put(id, 8).Text(name); }

  HplLog& Put(int64_t number, int size) {
    while (size-- > 0) bytes += static_cast<char>(number >> (8 * size));
    return *this;
  }
  HplLog& Text(const std::string& text) {
    Put(std::ssize(text), 4).bytes += text;
    return *this;
  }

  Profile Read() const { return ParseProfile(bytes, "log.hpl"); }

  std::string bytes;
};

constexpr int64_t kHplMethod = 0x7fd2800ba0c8;

HplLog NewerLog() {
  HplLog log;
  log.Thread(42, "main").TimedTrace(2, 42, 1'700'000'000);
  log.Frame(kHplMethod, 12).Method(kHplMethod, "Lapp/Cart;", "add", "(I)V");
  log.Frame(7, -101).Method(7, "Lapp/Main$$Lambda$1/1234;", "run", "()V");
  return log.TimedTrace(2, 42, 1'700'000'003).Frame(kHplMethod, 12).Frame(7);
}

TEST(ReadHpl, ReadsTheOlderRecords) {
  HplLog log;
  log.Trace(2, 0x7fd28000d1e0).Frame(1).Method(1, "Ljava/io/PrintStream;", "printf");
  log.Frame(2).Method(2, "LMain;", "main").Trace(1, -5).Frame(2);
  EXPECT_EQ(Collapsed(log.Read(), {.lines = true}),
            "Main.main 1\nMain.main;java/io/PrintStream.printf 1\n");
  EXPECT_EQ(log.Read().threads.size(), 2U);
}

TEST(ReadHpl, ReadsThreadsLinesAndSignaturesOfTheNewer) {
  const Profile profile = ParseProfile(Gzip(NewerLog().bytes), "in");
  EXPECT_EQ(Collapsed(profile, {.threads = true, .lines = true, .signatures = true}),
            "[main tid=42];app/Main$$Lambda.run()V;app/Cart.add(I)V:12 2\n");
  EXPECT_EQ(profile.ledger.duration_ns, 3'000'000'000);
  EXPECT_FALSE(profile.ledger.events.at(0).is_event_unknown);
  EXPECT_EQ(Facts(ParseProfile(Pprof(profile, Event::kCpu), "in"), Event::kCpu),
            Facts(profile, Event::kCpu));
}

TEST(ReadHpl, AccountsForWalksThatFailed) {
  const Profile profile = NewerLog()
                              .Trace(-2, 42)
                              .Trace(-5, 42)
                              .Trace(-5, 42)
                              .Trace(0, 9)
                              .Trace(1, 42)
                              .Frame(99)
                              .Read();
  EXPECT_EQ(profile.ledger.events.at(0).whole, 2);
  EXPECT_THAT(profile.ledger.events[0].incomplete,
              ElementsAre(Pair("GC_active", 1), Pair("no_Java_frames", 1), Pair("unknown_Java", 2),
                          Pair("unknown_method", 1)));
  EXPECT_THAT(Collapsed(profile), HasSubstr("[unknown_Java] 2\n"));
}

TEST(ReadHpl, KeepsWhatCameBeforeTheJvmWasKilled) {
  const size_t whole = NewerLog().bytes.size();
  const std::string bytes = NewerLog().Trace(2, 42).Frame(7).Frame(7).bytes;
  for (size_t size = whole + 1; size < bytes.size(); ++size) {
    const Profile profile = ParseProfile(bytes.substr(0, size), "in");
    ASSERT_EQ(Collapsed(profile), Collapsed(NewerLog().Read())) << size;
    ASSERT_THAT(Sentences(profile.ledger.warnings), ElementsAre(HasSubstr("breaks off")));
  }
  EXPECT_EQ(Collapsed(NewerLog().Put(0, 8).Read()), Collapsed(NewerLog().Read()));
}

TEST(ReadHpl, AnswersDamageWithAUsableProfileOrOneLine) {
  const std::string whole = NewerLog().Trace(-3, 9).bytes;
  for (size_t at = 0; at < whole.size(); ++at) {
    for (const char byte : {'\0', '\1', '\x15', '\x80', '\xff'}) {
      std::string bytes = whole;
      bytes[at] = byte;
      const std::string error = ErrorOf([&] { Collapsed(ParseProfile(bytes, "in")); });
      ASSERT_EQ(error.find('\n'), std::string::npos);
    }
  }
}

TEST(ReadHpl, NamesWhatIsWrong) {
  EXPECT_EQ(ErrorOfParsing(HplLog().Trace(0, 1).Put(77, 1).bytes),
            "in: the honest-profiler log is damaged at byte 13: there is no record of type 77");
  EXPECT_THAT(ErrorOfParsing(NewerLog().Frame(7).bytes), HasSubstr("belongs to no trace"));
  EXPECT_THAT(ErrorOfParsing(NewerLog().Put(0, 2).Trace(0, 1).bytes), HasSubstr("gap"));
  EXPECT_THAT(ErrorOfParsing(NewerLog().Put(4, 1).Put(1, 8).Put(-1, 4).bytes), HasSubstr("length"));
  EXPECT_THAT(ErrorOfParsing(NewerLog().Trace(INT32_MAX, 1).bytes), HasSubstr("100,000 frames"));
}

}  // namespace
}  // namespace candor
