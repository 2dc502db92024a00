#include "src/options/options.h"

#include <gmock/gmock.h>

#include "src/options/option_table.h"
#include "src/options/text.h"
#include "src/server/command.h"
#include "test/support/folder.h"
#include "test/support/property.h"

namespace candor {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;

Options Parse(const std::string& text) { return ParseOptions(text, Scope::kLaunch); }

// Empty if it is not refused.
template <typename Action>
std::string RefusalOf(Action action) {
  try {
    action();
    return "";
  } catch (const std::exception& error) {
    if (CodeOf(error) != ErrorCode::kBadOption && CodeOf(error) != ErrorCode::kDenied) throw;
    return error.what();
  }
}

bool IsOneCleanLine(const std::string& text) {
  return std::none_of(text.begin(), text.end(), [](unsigned char byte) { return byte < ' '; });
}

TEST(Options, ReadIntervalsAsPeopleTypeThem) {
  const std::map<std::string, std::chrono::nanoseconds> expected = {
      {"10ms", 10ms}, {"0.5ms", 500us}, {".5 MS", 500us}, {"500us", 500us},  {"500µs", 500us},
      {"1s", 1s},     {"5", 5ms},       {"9999", 9999ms}, {"100000", 100us}, {"250000ns", 250us}};
  for (const auto& [text, interval] : expected) {
    EXPECT_EQ(Parse("interval=" + text).MeanInterval(), interval) << text;
  }
}

TEST(Options, ReadSizesAsPeopleTypeThem) {
  for (const char* text : {"1M", "1mb", "1 MiB", "1024k", "1048576", "1048576B", "1.0m"}) {
    EXPECT_EQ(Parse(std::string("alloc=") + text).IntervalOf(Event::kAlloc), 1 << 20) << text;
  }
  EXPECT_EQ(Parse("alloc").IntervalOf(Event::kAlloc), 512 << 10);
  EXPECT_EQ(Parse("alloc=0").IntervalOf(Event::kAlloc), 0);
}

TEST(Options, ReadDurationsAsPeopleTypeThem) {
  for (const char* text : {"90", "90s", "1.5m", "1m30s", "1 min 30 sec", "0h1M29s1000ms"}) {
    EXPECT_EQ(Parse(std::string("duration=") + text).duration, 90s) << text;
  }
  EXPECT_THAT(RefusalOf([] { Parse("duration=1m30"); }), HasSubstr("1m30s"));
}

TEST(Options, NameTheDefaultFileForItsFormat) {
  EXPECT_EQ(Parse("format=a").file, "candor-%p.txt");
  EXPECT_EQ(Parse("pprof").file, "candor-%p.pb.gz");
  const auto after_html = [](const char* text) {
    return ParseOptions(text, Scope::kStart, Parse("flamegraph")).file;
  };
  EXPECT_EQ(after_html(""), "candor-%p.html");
  EXPECT_EQ(after_html("pprof"), "candor-%p.pb.gz");
  EXPECT_EQ(after_html("flamegraph=0"), "candor-%p.collapsed");
  EXPECT_EQ(after_html("file=candor-%p.jfr,jfr=0"), "candor-%p.jfr");
}

TEST(Options, AddEventsWhateverTheOrder) {
  EXPECT_THAT(Parse("").events, ElementsAre(Event::kCpu));
  EXPECT_THAT(Parse("alloc").events, ElementsAre(Event::kCpu, Event::kAlloc));
  EXPECT_THAT(Parse("event=alloc,alloc=1k").events, ElementsAre(Event::kAlloc));
  EXPECT_THAT(Parse("alloc,event=cpu").events, ElementsAre(Event::kCpu, Event::kAlloc));
  EXPECT_THAT(Parse("event=alloc + cpu").events, ElementsAre(Event::kAlloc, Event::kCpu));
}

TEST(Options, TakeOtherProfilersSpellings) {
  EXPECT_EQ(Parse("maxFrames=9,logPath=a.hpl,intervalMin=7,intervalMax=7"),
            Parse("depth=9,file=a.hpl,interval=7ms"));
  EXPECT_EQ(Parse("jstackdepth=9,timeout=30,event=itimer"),
            Parse("depth=9,duration=30s,engine=timer"));
  EXPECT_EQ(Parse("cpu=samples,heap=sites,thread=y,lineno=y"), Parse("alloc,live,threads,lines"));
  EXPECT_EQ(Parse("thread=n,lineno=n,start=1"), Options{});
}

TEST(Options, NameWhatIsWrong) {
  const std::map<std::string, std::string> causes = {
      {"Thraeds", "unknown option 'Thraeds'; the nearest is 'threads'"},
      {"allocations", "the nearest is 'alloc'"},
      {"interval=50000", "could be milliseconds or nanoseconds"},
      {"interval=0", "from 100us to 60s"},
      {"interval=-5ms", "'interval=-5ms': give a time"},
      {"interval=nan", "give a time"},
      {"interval", "give a time"},
      {"alloc=2g", "at most 1024m"},
      {"alloc=0.5", "whole bytes"},
      {"depth=99999", "from 1 to 16384"},
      {"port=65536", "from 0 to 65535"},
      {"threads=maybe", "give y or n"},
      {"file=", "needs a value"},
      {"event=page-faults,interval=1", "10"},
      {"event=a.b\nc", "give trace=a.b_c"},
      {"event=tracepoints", "give cpu, alloc"},
      {"event=cpu+wal", "'event=cpu+wal': give cpu, alloc, wall"},
      {"lock=5", "with its unit"},
      {"cutoff=5", "'cutoff=5': give a fraction below 1"},
      {"format=b", "only heap=dump"},
      {"keep=3", "needs 'loop'"},
      {"last=30s", "is for dump"},
      {"memory=64", "at least 8m"},
      {"loop=100ms", "from 1s to 1d"},
      {"file=app.svg", "end the name in .html"},
  };
  for (const auto& entry : causes) {
    EXPECT_THAT(RefusalOf([&] { Parse(entry.first); }), HasSubstr(entry.second));
  }
  EXPECT_EQ(Parse("file=app.txt,collapsed").file, "app.txt");
  EXPECT_THAT(RefusalOf([] { ParseOptions("port=1", Scope::kStart); }),
              HasSubstr("only at launch"));
  EXPECT_THAT(RefusalOf([] { ParseOptions("depth=1", Scope::kDump); }),
              HasSubstr("at launch or start"));
}

TEST(Options, MeanTheSameInAnyCaseSpacingAndOrder) {
  ExpectProperty([] {
    Options expected;
    expected.events = {Event::kCpu, Event::kAlloc};
    expected.interval_min = expected.interval_max =
        std::chrono::microseconds(*rc::gen::inRange(100, 90'000));
    expected.SetInterval(Event::kAlloc, int64_t{*rc::gen::inRange(0, 4096)} << 10);
    expected.file = "My App.collapsed";
    expected.view.threads = true;
    const auto space = [] { return AnyOf({"", " ", "\t "}); };
    const auto option = [&](const char* name, const std::string& value) {
      return space() + InAnyCase(name) + space() + "=" + space() + value + space();
    };
    std::vector<std::string> parts = {
        option("interval",
               std::to_string(expected.interval_min.count() / 1e6) + space() + InAnyCase("ms")),
        option("alloc", std::to_string(expected.IntervalOf(Event::kAlloc) >> 10) +
                            InAnyCase(AnyOf({"k", "kb", "kib"}))),
        option("file", AnyOf({"My App.collapsed", "\"My App.collapsed\""})),
        option("threads", InAnyCase(AnyOf({"y", "true", "1"})))};
    std::rotate(parts.begin(), parts.begin() + *rc::gen::inRange(0, 4), parts.end());
    const std::string text = parts[0] + "," + parts[1] + ",," + parts[2] + "," + parts[3];
    RC_ASSERT(Parse(text + AnyOf({"", ",", ", \r\n"})) == expected);
  });
}

TEST(Options, AreSaneOrRefusedInOneLineWhateverTheText) {
  ExpectProperty([] {
    const std::string text =
        AnyMixOf({"interval", "intervalMax", "alloc", "depth", "event", "file", "=", ",", "+", "1",
                  "1e99", ".", "-", "ms", "k", "cpu", "\n", "'"});
    Options options;
    RC_ASSERT(IsOneCleanLine(RefusalOf([&] { options = Parse(text); })));
    RC_ASSERT(!options.events.empty() && options.depth > 0 &&
              options.IntervalOf(Event::kAlloc) >= 0);
    RC_ASSERT(100us <= options.interval_min && options.interval_min <= options.interval_max);
  });
}

TEST(Options, AreAllInTheDocs) {
  const std::string docs = ReadFile("docs/options.md");
  for (const OptionSpec& spec : OptionTable()) {
    EXPECT_THAT(docs, HasSubstr("`" + std::string(spec.name)));
    for (const std::string_view alias : Split(spec.aliases, " ")) {
      EXPECT_THAT(docs, HasSubstr("`" + std::string(alias)));
    }
  }
}

TEST(Commands, MeanTheSameInAnyCaseAndSpacing) {
  ExpectProperty([] {
    const auto gap = [] { return AnyOf({" ", "  ", "\t"}); };
    const std::string request = AnyOf({"", " ", "\xef\xbb\xbf"}) + InAnyCase("token") + gap() +
                                "S3cret" + gap() + InAnyCase("dump") + gap() + "file=A b" +
                                AnyOf({"", " ", "\r"});
    const Command command = ParseCommand(request, "S3cret");
    RC_ASSERT(command.verb == Command::Verb::kDump && command.argument == "file=A b");
  });
}

TEST(Commands, NeverPassWithoutTheTokenAndAreRefusedInOneLine) {
  ExpectProperty([] {
    const std::string request = AnyMixOf(
        {"token ", "S3cre", "s3cret", "S3cretS3cret", " ", "stop", "set ", "interval ", "5", "="});
    RC_PRE(request.find(" S3cret ") == std::string::npos);
    RC_ASSERT(!RefusalOf([&] { ParseCommand(request, "S3cret"); }).empty());
    RC_ASSERT(IsOneCleanLine(RefusalOf([&] { ApplySet(ParseCommand(request, "").argument, {}); })));
  });
}

TEST(Commands, SetSortsTheBounds) {
  const auto after = [](const char* argument) {
    return GetSetting("interval", ApplySet(argument, {}), "");
  };
  EXPECT_EQ(after("interval 20 5"), "5 20");
  EXPECT_EQ(after("interval 5 ms  20 ms"), "5 20");
  EXPECT_EQ(after("interval = 0.5"), "0.5 0.5");
  EXPECT_EQ(after("intervalMin 3"), "3 10");
  EXPECT_EQ(after("INTERVALMAX 3"), "3 10");
}

TEST(Commands, NameWhatIsWrong) {
  const auto refusal = [](const char* request) {
    return RefusalOf([&] { ParseCommand(request, ""); });
  };
  EXPECT_THAT(refusal("stpo"), HasSubstr("the nearest is 'stop'"));
  EXPECT_THAT(refusal("stop now"), HasSubstr("takes nothing"));
  EXPECT_THAT(refusal("get"), HasSubstr("needs a setting"));
  EXPECT_THAT(refusal("  "), HasSubstr("empty request"));
}

}  // namespace
}  // namespace candor
