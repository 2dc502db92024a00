#include "test/unit/session_fixture.h"

namespace candor {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;

using ClientFiles = SessionTest;

TEST_F(ClientFiles, NeverReplaceWhatIsNoProfile) {
  const std::map<std::string, std::string> files = {
      {"app.jar", std::string("PK\3\4\0", 5)},
      {"index.html", "<!doctype html>\n<html lang=\"en\">"},
      {"ages.txt", "alice 30\nbob 41\n"},
      {"settings.json", "{\n  \"port\": 80\n}\n"},
      {"jdk.jfr", std::string("FLR\0\0\2\0\0", 8)},
      {"App.java", "int a = 1;\nint b = 2;\n"},
      {"app.lock", ""}};
  Launch("a.collapsed");
  Do({"start", "stop"});
  for (const auto& [name, text] : files) {
    WriteFile(folder_ / name, text);
    for (const char* request :
         {"set logPath ", "start file=", "start ledger=", "dump file=", "dump ledger="}) {
      EXPECT_THAT(Ask(request + name), HasSubstr("not a Candor profile")) << request << name;
    }
    EXPECT_EQ(ReadFile(folder_ / name), text);
  }
}

TEST_F(ClientFiles, NeverReplaceWhatLiesBesideTheNameOrAppearsLater) {
  Launch("a.collapsed,alloc");
  WriteFile(folder_ / "b.alloc.txt", "notes\n");
  WriteFile(folder_ / "c.checkpoint.txt", "notes\n");
  for (const char* request : {"start collapsed,file=b.txt", "start file=c.txt"})
    EXPECT_THAT(Ask(request), HasSubstr("not a Candor profile"));
  Do({"start file=d.jfr"});
  WriteFile(folder_ / "d.jfr", "notes\n");
  Pass(6s);
  EXPECT_THAT(Ask("stop"), HasSubstr("not a Candor profile"));
  EXPECT_EQ(ReadFile(folder_ / "d.jfr"), "notes\n");
}

TEST_F(ClientFiles, DoReplaceProfilesOfEveryFormat) {
  Launch("a.collapsed,alloc");
  WriteFile(folder_ / "b.collapsed", "");
  Do({"start"});
  for (int round = 0; round < 2; ++round) {
    Do({"dump file=b.collapsed,ledger=l.json", "dump file=b.pb.gz", "dump file=b.jfr",
        "dump file=b.html", "dump file=b.txt", "dump file=b.hpl", "dump file=b.otlp",
        "dump file=b.tree", "dump file=b.tree.html"});
  }
}

}  // namespace
}  // namespace candor
