// Which files a command reads, what it takes them for, and that it leaves them as they are.
#include <filesystem>

#include "test/cli/candor_command.h"

namespace candor {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::Not;

class InputFiles : public testing::Test {
 protected:
  InputFiles() {
    CopySaved("format1.pb.gz", "a.pb.gz");
    CopySaved("format1.alloc.pb.gz", "a.alloc.pb.gz");
    WriteFile(here_ / "waits.collapsed", "App.main;App.pay;java.lang.Object 500481096\n");
  }

  void CopySaved(const std::string& saved, const std::string& name) const {
    WriteFile(here_ / name, ReadFile(Runfile("test/formats/saved/" + saved)));
  }

  Candor Do(const std::vector<std::string>& arguments) const { return {here_, arguments}; }

  // What the script prints, and then its exit code. `$0` is the command.
  std::string InShell(const std::string& script) const {
    WriteFile(here_ / "script", "{ " + script + "; } >said 2>&1; echo $? >>said");
    const std::string command =
        "cd '" + here_.Path() + "' && sh -c '. ./script' '" + CandorPath() + "'";
    EXPECT_EQ(std::system(command.c_str()), 0);
    return ReadFile(here_ / "said");
  }

  const Folder here_;
};

TEST_F(InputFiles, AreNotOverwrittenByAnyName) {
  fs::create_symlink("a.pb.gz", here_ / "link.pb.gz");
  fs::create_hard_link(here_ / "a.pb.gz", here_ / "hard.pb.gz");
  fs::create_directory_symlink(".", here_ / "again");
  fs::create_symlink("a.pb.gz", here_ / "b.alloc.pb.gz");
  fs::create_symlink("a.pb.gz", here_ / "diff.txt");
  const std::string cpu = ReadFile(here_ / "a.pb.gz");
  const std::string alloc = ReadFile(here_ / "a.alloc.pb.gz");
  const std::vector<std::vector<std::string>> commands = {
      {"convert", "a.pb.gz", "--include", "nomatch", "-o", "a.pb.gz"},
      {"convert", "a.pb.gz", "-e", "alloc", "-o", "a.pb.gz"},
      {"convert", "a.pb.gz", "-o", "new.html", "-o", "again/./a.pb.gz"},
      {"convert", "a.pb.gz", "-o", "link.pb.gz"},
      {"convert", "link.pb.gz", "-o", "a.pb.gz"},
      {"convert", "a.pb.gz", "-o", "hard.pb.gz"},
      {"convert", "a.pb.gz", "-o", "a.alloc.pb.gz"},
      {"convert", "a.alloc.pb.gz", "-o", "a.pb.gz"},
      {"convert", "a.pb.gz", "-e", "cpu,alloc", "-o", "b.pb.gz"},
      {"convert", "a.pb.gz", "-o", "new.html", "--ledger", "a.pb.gz"},
      {"diff", "a.pb.gz", "a.pb.gz", "-o", "diff.txt"}};
  for (const std::vector<std::string>& command : commands) {
    const Candor run = Do(command);
    EXPECT_EQ(run.code, 2) << testing::PrintToString(command);
    EXPECT_THAT(run.err, HasSubstr("would destroy"));
  }
  EXPECT_THAT(InShell("\"$0\" convert - -o a.pb.gz <a.pb.gz"), HasSubstr("would destroy"));
  EXPECT_THAT(InShell("\"$0\" convert a.pb.gz >>a.pb.gz"), HasSubstr("would destroy"));
  EXPECT_EQ(ReadFile(here_ / "a.pb.gz"), cpu);
  EXPECT_EQ(ReadFile(here_ / "a.alloc.pb.gz"), alloc);
  EXPECT_FALSE(fs::exists(here_ / "new.html"));
}

TEST_F(InputFiles, FindTheOtherEventsOfTheirOwnRecordingOnly) {
  EXPECT_THAT(Do({"report", "a.pb.gz", "-e", "alloc"}).out, HasSubstr("Allocation: 1.50 MiB"));
  EXPECT_THAT(Do({"convert", "a.pb.gz"}).err, HasSubstr("a.alloc.pb.gz is left out"));

  CopySaved("format1.timed.pb.gz", "a.pb.gz");
  for (const Candor& run : {Do({"report", "a.pb.gz", "-e", "alloc"}),
                            Do({"diff", "a.pb.gz", "a.pb.gz", "-e", "alloc"})}) {
    EXPECT_EQ(run.code, 2);
    EXPECT_THAT(run.err, HasSubstr("a.alloc.pb.gz was not written with it"));
  }
  EXPECT_EQ(Do({"convert", "a.pb.gz"}).err, "");
  EXPECT_EQ(Do({"report", "a.pb.gz", "a.alloc.pb.gz", "-e", "alloc"}).code, 0);
}

TEST_F(InputFiles, OfCollapsedStacksBelongTogetherIfWrittenTogether) {
  ASSERT_EQ(Do({"convert", "a.pb.gz", "-e", "cpu,alloc", "-o", "c.collapsed"}).code, 0);
  EXPECT_THAT(Do({"report", "c.collapsed", "-e", "alloc"}).out, HasSubstr("Allocation: 1.50 MiB"));
  fs::last_write_time(here_ / "c.alloc.collapsed",
                      fs::last_write_time(here_ / "c.collapsed") - std::chrono::seconds(1));
  EXPECT_THAT(Do({"report", "c.collapsed", "-e", "alloc"}).err, HasSubstr("not written with it"));
}

TEST_F(InputFiles, OfBytesAreNotTakenForTheWaitsOfAnEarlierRecording) {
  WriteFile(here_ / "x.lock.collapsed", "App.main;App.pay;java.lang.Object 1000000000\n");
  WriteFile(here_ / "x.collapsed", "App.main;App.fill;byte[] 23100000\n");
  fs::last_write_time(here_ / "x.lock.collapsed",
                      fs::last_write_time(here_ / "x.collapsed") - std::chrono::seconds(2));
  EXPECT_THAT(Do({"report", "x.collapsed", "-e", "lock"}).err, HasSubstr("not written with it"));
}

TEST_F(InputFiles, OfCollapsedStacksAreOfNoEventUntilToldSo) {
  for (const char* by : {"method", "site"}) {
    const std::string guessed = Do({"report", "waits.collapsed", "--by", by}).out;
    EXPECT_THAT(guessed, HasSubstr("Total: 500,481,096\n"));
    for (const char* claim : {"CPU", "lloc", "samples", "MiB", "±"})
      EXPECT_THAT(guessed, Not(HasSubstr(claim)));
  }
  EXPECT_THAT(Do({"diff", "waits.collapsed", "waits.collapsed"}).out,
              HasSubstr("Total: 500,481,096 before"));
  EXPECT_THAT(Do({"report", "waits.collapsed", "-e", "lock"}).out,
              HasSubstr("Waiting for locks: 500 ms\n"));
  EXPECT_THAT(Do({"report", "waits.collapsed", "-e", "wall"}).out,
              HasSubstr("Wall time: 500,481,096\n"));
  ASSERT_EQ(Do({"convert", "waits.collapsed", "-o", "w.pb.gz"}).code, 0);
  EXPECT_THAT(Do({"report", "w.pb.gz"}).out, HasSubstr("Total: 500,481,096\n"));
  EXPECT_THAT(Do({"report", "w.pb.gz", "-e", "lock"}).out, HasSubstr("500 ms"));
}

TEST_F(InputFiles, OfWaitsAreNotAddedToTheBytesBesideThem) {
  WriteFile(here_ / "waits.alloc.collapsed", "App.main;App.fill;byte[] 1048576\n");
  EXPECT_THAT(Do({"report", "waits.collapsed", "-e", "alloc"}).out,
              HasSubstr("Allocation: 1.00 MiB"));
  const std::string both = Do({"report", "waits.collapsed", "waits.alloc.collapsed"}).out;
  EXPECT_THAT(both, HasSubstr("Total: 500,481,096\n"));
  EXPECT_THAT(both, HasSubstr("Allocation: 1.00 MiB"));
}

TEST_F(InputFiles, ThatAreTooLargeForTheMemoryGetASentence) {
  std::string stacks;
  for (int i = 0; i < 60'000; ++i) stacks += "App.main;App.m" + std::to_string(i) + " 1\n";
  WriteFile(here_ / "large.collapsed", stacks);
  // Up to the first limit that is enough, so that some run out after the file is read.
  int refusals = 0;
  for (int mebibytes = 16; mebibytes < 200; mebibytes += 4, ++refusals) {
    const std::string said = InShell("(ulimit -v " + std::to_string(mebibytes << 10) +
                                     "; \"$0\" report large.collapsed --by site >/dev/null)");
    if (said == "0\n") break;
    EXPECT_THAT(said, HasSubstr("not enough memory")) << mebibytes;
  }
  EXPECT_GT(refusals, 0);
}

}  // namespace
}  // namespace candor
