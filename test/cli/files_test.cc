#include <regex>

#include "test/cli/candor_command.h"

namespace candor {
namespace {

using testing::HasSubstr;
using testing::Not;

class Files : public testing::Test {
 protected:
  Files() {
    WriteFile(here_ / "a.collapsed",
              "my/App.main;my/App.parse;java/util/HashMap.put 3000\r\nmy/App.main;my/App.draw "
              "2500\r\nmy/App.main;my/App.load 2500\r\nmy/App.main;my/App.save 2000\r\n");
    WriteFile(here_ / "b.collapsed",
              "my/App.main;my/App.parse;java/util/HashMap.put 6000\nmy/App.main;my/App.draw "
              "9000\nmy/App.main;my/App.load 5000\nmy/App.main;my/App.save 4000\n");
  }
  Candor Do(const std::vector<std::string>& arguments) const { return {here_, arguments}; }

  const Folder here_;
};

TEST_F(Files, ConvertMergesFiltersAndReverses) {
  ASSERT_EQ(Do({"convert", "a.collapsed", "b.collapsed", "-o", "c.pb.gz", "-o", "c.html"}).code, 0);
  EXPECT_THAT(ReadFile(here_ / "c.html"), HasSubstr("App.draw"));
  EXPECT_EQ(Do({"convert", "c.pb.gz", "--include", "java.util.*.put", "--reverse"}).out,
            "java/util/HashMap.put;my/App.parse;my/App.main 9000\n");
  EXPECT_EQ(Stacks(Do({"convert", "a.collapsed", "--exclude", "draw", "--exclude", "App.save"}).out)
                .Total(),
            5500);
}

TEST_F(Files, ConvertKeepsWhatCollapsedStacksShow) {
  const std::string stacks = "[main tid=12];my/A.b:3_[j];my/C.d_[i] 5\n";
  WriteFile(here_ / "c.collapsed", stacks);
  EXPECT_EQ(Do({"convert", "c.collapsed"}).out, stacks);
}

TEST_F(Files, ReportChargesLibrariesToTheApplication) {
  EXPECT_THAT(Do({"report", "a.collapsed", "-n", "1"}).out, HasSubstr("HashMap.put"));
  const std::string own = Do({"report", "a.collapsed", "-n", "1", "--app", "my"}).out;
  EXPECT_THAT(own, HasSubstr("App.parse"));
  EXPECT_THAT(own, Not(HasSubstr("HashMap.put")));
}

TEST_F(Files, DiffNamesWhatChangedAndSetsTheExitCode) {
  const Candor slower = Do({"diff", "a.collapsed", "b.collapsed", "--per", "100,200",
                            "--fail-above", "5%", "-o", "d.html"});
  EXPECT_EQ(slower.code, 1) << slower.err;
  EXPECT_THAT(slower.out, HasSubstr("App.draw"));
  EXPECT_THAT(slower.out, Not(HasSubstr("App.load")));
  EXPECT_THAT(ReadFile(here_ / "d.html"), HasSubstr("App.draw"));
  EXPECT_EQ(Do({"diff", "a.collapsed", "b.collapsed"}).code, 0);
  EXPECT_EQ(Do({"diff", "a.collapsed", "a.collapsed", "--fail-above", "5"}).code, 0);
}

TEST_F(Files, BadInputGetsOneLineThatNamesTheCause) {
  WriteFile(here_ / "bad.collapsed", "a 1\nb\n");
  WriteFile(here_ / "c.cpu.collapsed", "a 1\n");
  const std::vector<std::pair<std::vector<std::string>, std::string>> cases = {
      {{"recrod"}, "the nearest is 'record'"},
      {{"report", "missing"}, "missing"},
      {{"report", "bad.collapsed"}, "2"},
      {{"report", "c.cpu.collapsed", "-e", "alloc"}, "holds no 'alloc'"},
      {{"report", "a.collapsed", "--by", "colour"}, "--by"},
      {{"convert", "a.collapsed", "-o", "a.svg"}, "end the name in .html"},
      {{"convert", "a.collapsed", "-o", "no/a.html"}, "No such file"},
      {{"diff", "a.collapsed", "b.collapsed", "--per", "1,000,2,000"}, "two numbers"},
      {{"diff", "a.collapsed", "b.collapsed", "--fail-above", "0.05"}, "end it in %"},
      {{"record", "1", "-i", "fast"}, "interval=fast"},
      {{"record", std::to_string(getpid())}, "JVM"}};
  for (const auto& [arguments, cause] : cases) {
    const Candor run = Do(arguments);
    EXPECT_EQ(run.code, 2) << cause;
    EXPECT_THAT(run.err, HasSubstr(cause));
    EXPECT_EQ(CountOf("\n", run.err), 1) << run.err;
  }
}

TEST_F(Files, TheVersionAndTheManPageAreThoseOfTheCommand) {
  EXPECT_EQ(Do({"--version"}).out, "candor " + ReadFile(Runfile("VERSION")));
  const std::string page =
      std::regex_replace(ReadFile(Runfile("docs/candor.1")), std::regex(R"(\\-)"), "-");
  const std::regex flag("--[a-z][-a-z]+");
  for (const char* command : {"list", "explain", "record", "run", "top", "start", "stop", "status",
                              "dump", "report", "convert", "diff"}) {
    EXPECT_THAT(page, HasSubstr(std::string(".B ") + command));
    std::string help = Do({command, "--help"}).out;
    help.resize(std::min(help.size(), help.find("Agent options")));
    for (std::sregex_iterator found(help.begin(), help.end(), flag), end; found != end; ++found) {
      EXPECT_THAT(page, HasSubstr(found->str()));
    }
  }
}

}  // namespace
}  // namespace candor
