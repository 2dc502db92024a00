// An event needs only its row to come out right in every format. made_up.h has the figures.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <fstream>
#include <regex>

#include "src/analysis/diff/diff.h"
#include "src/formats/collapsed.h"
#include "src/formats/jfr/write_jfr.h"
#include "src/formats/ledger_json.h"
#include "src/formats/ledger_metrics.h"
#include "src/formats/ledger_text.h"
#include "src/formats/pprof/write_pprof.h"
#include "src/formats/read/read_profile.h"
#include "src/formats/text/diff_text.h"
#include "src/formats/text/report.h"
#include "test/events/made_up.h"
#include "test/formats/profiles.h"
#include "test/support/java.h"

namespace candor {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using By = ReportOptions::By;

std::string Written(const std::function<void(const Sink&)>& write) {
  std::string text;
  write([&](std::string_view part) { text += part; });
  return text;
}

std::string OnOneLine(const std::string& text) {
  return std::regex_replace(text, std::regex("\\s+"), " ");
}

std::string ReportOn(const Profile& profile, const char* event, const ReportOptions& options = {}) {
  return OnOneLine(
      Written([&](const Sink& out) { WriteReport(profile, Named(event), options, out); }));
}

std::string InJfr(const std::vector<Profile>& periods) {
  return Written([&](const Sink& out) {
    JfrWriter writer;
    for (const Profile& period : periods) writer.WriteChunk(period, out);
  });
}

std::string JfrTool(const Folder& folder, std::vector<std::string> words, int jdk = kUsualJdk) {
  words.insert(words.begin(), {JdkHome(jdk) + "/bin/jfr"});
  Process tool(words, folder.Path());
  EXPECT_EQ(tool.Wait(), 0) << tool.Err();
  return OnOneLine(tool.Out());
}

TEST(NewEvent, ReportsCountsAsCountsWithTheRowsNouns) {
  EXPECT_THAT(ReportOn(MadeUp(), "tickets"),
              AllOf(HasSubstr("Tickets: 1,500 in 1,500 samples over 2.00 s"),
                    HasSubstr("self tickets total tickets method 80.0% 1,200 80.0% 1,200 "
                              "app/Gate.open"),
                    HasSubstr("share tickets queue 80.0% 1,200 north gate 13.3% 200 /var/a b;c")));
  EXPECT_THAT(ReportOn(MadeUp(), "tickets", {.by = By::kSite}),
              HasSubstr("Tickets, by site rank self accum tickets samples queue and trace "
                        "1 80.0% 80.0% 1,200 1,200 north gate app/Gate.open"));
}

TEST(NewEvent, GivesACountMarginsOnlyIfItWasSampled) {
  Profile profile = MadeUp();
  profile.ledger.events[0].interval = 100;
  for (Sample& sample : profile.samples) {
    if (sample.event == Named("tickets")) sample.count /= 100;
  }
  // 12 samples of 15: 1.96 sqrt(0.8 * 0.2 / 15) is 20 points.
  EXPECT_THAT(ReportOn(profile, "tickets"), HasSubstr("80.0% ±20."));
}

TEST(NewEvent, IsGroupedOnlyByItsOwnSubject) {
  EXPECT_THAT(ReportOn(MadeUp(), "tickets", {.by = By::kClass, .subject = "queue"}),
              HasSubstr("6.7% 100 db.example.Org:5432"));
  EXPECT_EQ(ErrorOf([] { ReportOn(MadeUp(), "alloc", {.by = By::kClass, .subject = "queue"}); }),
            "the alloc event has no queues; tickets does");
}

TEST(NewEvent, ShowsAGaugeBesideItsOwnOrigin) {
  EXPECT_THAT(ReportOn(MadeUp(), "tiles", {.by = By::kSite}),
              AllOf(HasSubstr("accum kept tiles laid tiles trace"),
                    HasSubstr("1.95 KiB 20 7.81 KiB 80 app/Gate.open")));
  EXPECT_THAT(ReportOn(MadeUp(), "live", {.by = By::kSite}),
              HasSubstr("KiB 10 4.88 KiB 50 byte[]"));

  const Profile heap = ParseProfile(
      Written([](const Sink& out) { WriteHeapPprof(MadeUp(), Named("floor"), out); }), "in");
  ASSERT_EQ(heap.ledger.events.size(), 2);
  EXPECT_EQ(heap.ledger.Find(Named("floor"))->sampled_total, 2000);
  EXPECT_EQ(heap.ledger.Find(Named("tiles"))->sampled_total, 8000);
}

TEST(NewEvent, ChargesADurationToTheProgram) {
  EXPECT_THAT(ReportOn(MadeUp(), "naps", {.by = By::kSite}),
              HasSubstr("accum time naps trace 1 100.0% 100.0% 300 ms 2 app/Gate.pay"));
}

TEST(NewEvent, KeepsItsUnitAndSubjectsInCollapsedStacks) {
  const auto collapsed = [](const char* event) {
    return Written([&](const Sink& out) { WriteCollapsed(MadeUp(), Named(event), {}, out); });
  };
  EXPECT_EQ(collapsed("tickets"),
            "app/Gate.open;north gate 1200\napp/Gate.pay;/var/a b|c 200\n"
            "app/Gate.pay;db.example.Org:5432 100\n");
  const Profile tickets = ParseProfile(collapsed("tickets"), "app.tickets.collapsed");
  EXPECT_THAT(ReportOn(tickets, "tickets"),
              AllOf(HasSubstr("20.0% 300 20.0% 300 app/Gate.pay"),
                    HasSubstr("1,200 north gate 13.3% 200 /var/a b|c 6.7% 100 db.example.Org:5432"),
                    HasSubstr("taken to be tickets")));
  EXPECT_THAT(ReportOn(ParseProfile(collapsed("naps"), "app.naps.collapsed"), "naps"),
              HasSubstr("Napping: 300 ms"));
  EXPECT_THAT(ReportOn(ParseProfile(collapsed("tiles"), "app.tiles.collapsed"), "tiles"),
              HasSubstr("Tiles laid: 7.81 KiB"));
}

TEST(NewEvent, ComesBackExactlyFromPprofAndJfr) {
  const Profile profile = MadeUp();
  const Profile from_jfr = ParseProfile(InJfr({profile}), "in");
  for (const EventLedger& entry : profile.ledger.events) {
    const auto facts = Facts(profile, entry.event);
    EXPECT_EQ(Facts(ParseProfile(Pprof(profile, entry.event), "in"), entry.event), facts);
    EXPECT_EQ(Facts(from_jfr, entry.event), facts);
  }
}

TEST(NewEvent, DoesNotAddUpAGaugeOverTheChunksOfAJfrFile) {
  const Ledger ledger = ParseProfile(InJfr({MadeUp(), MadeUp()}), "in").ledger;
  EXPECT_EQ(ledger.Find(Named("tiles"))->sampled_total, 16000);
  EXPECT_EQ(ledger.Find(Named("floor"))->sampled_total, 2000);
  EXPECT_EQ(ledger.Find(Named("live"))->sampled_total, 1000);
}

TEST(NewEvent, HasAJfrTypeThatTheJdkShows) {
  const Folder folder;
  std::ofstream(folder / "a.jfr") << InJfr({MadeUp()});
  EXPECT_THAT(
      JfrTool(folder, {"print", "--events", "candor.Tickets,candor.Naps,candor.Tiles", "a.jfr"}),
      AllOf(HasSubstr("weight = 200 samples = 200 subject = \"/var/a b;c\" "
                      "eventThread = \"clerk\" (javaThreadId = 7) "
                      "stackTrace = [ app.Gate.pay() ]"),
            HasSubstr("duration = 150 ms weight = 150 ms samples = 1"),
            HasSubstr("weight = 7.8 kB samples = 8")));
}

TEST(NewEvent, SurvivesJfrScrub) {
  if (Jdks(21).empty()) GTEST_SKIP() << "jfr scrub came after JDK 17";
  const Folder folder;
  std::ofstream(folder / "a.jfr") << InJfr({MadeUp()});
  JfrTool(folder, {"scrub", "a.jfr", "b.jfr"}, Jdks(21).front());
  const Profile profile = ReadProfile(folder / "b.jfr");
  EXPECT_EQ(profile.ledger.Find(Named("naps"))->engine, "imported");
  EXPECT_THAT(ReportOn(profile, "tickets"), HasSubstr("80.0% 1,200 north gate"));
  EXPECT_THAT(ReportOn(profile, "naps"), HasSubstr("Napping: 300 ms in 2 samples"));
}

TEST(NewEvent, IsKnownToTheCommandAndItsCompletion) {
  const Folder folder;
  std::ofstream(folder / "a.jfr") << InJfr({MadeUp()});
  std::ofstream(folder / "bare") << "app/Gate.open;10.0.0.1:80 3\n";
  const auto run = [&](const std::string& script) {
    Process shell({"/bin/bash", "-c", R"(candor=$0; source "$1"
        offer() { COMP_WORDS=(candor report "$@") COMP_CWORD=3; _candor "$candor"; echo "${COMPREPLY[*]}"; }
        )" + script,
                   Runfile("test/events/candor"), Runfile("src/cli/completion.bash")},
                  folder.Path());
    EXPECT_EQ(shell.Wait(), 0) << shell.Err();
    return OnOneLine(shell.Out());
  };
  EXPECT_THAT(
      run("$candor convert a.jfr -o a.pb.gz && $candor report a.pb.gz -e tickets --by queue"),
      HasSubstr("share tickets queue 80.0% 1,200 north gate"));
  EXPECT_THAT(run("$candor report a.pb.gz -e floor --by site"), HasSubstr("kept tiles laid tiles"));
  EXPECT_THAT(run("$candor report bare -e tickets --by queue"), HasSubstr("100.0% 3 10.0.0.1:80"));
  EXPECT_EQ(run("offer --by q; offer --by m; offer -e cpu+tic"), "queue method cpu+tickets ");
}

TEST(NewEvent, IsRefusedInPlainWordsByAReleaseThatLacksIt) {
  const Folder folder;
  std::ofstream(folder / "a.jfr") << InJfr({MadeUp()});
  std::ofstream(folder / "a.pb.gz") << Pprof(MadeUp(), Named("tickets"));
  for (const char* const file : {"a.jfr", "a.pb.gz"}) {
    Process report({Runfile("src/cli/candor"), "report", file}, folder.Path());
    EXPECT_NE(report.Wait(), 0);
    EXPECT_THAT(report.Err(), HasSubstr("this release does not know"));
  }
}

TEST(NewEvent, IsComparedInItsUnit) {
  const auto diff = [](const DiffOptions& options) {
    return OnOneLine(Written([&](const Sink& out) {
      WriteDiff(Compare(MadeUp(), MadeUp(2700), Named("tickets"), options), false, out);
    }));
  };
  EXPECT_THAT(diff({}), HasSubstr("Tickets: 1,500 before, 3,000 after"));
  EXPECT_THAT(diff({.operations = {{6000, 6000}}}), AllOf(HasSubstr("0.250 before, 0.500 after"),
                                                          HasSubstr("0.200 0.450 app/Gate.open")));
}

TEST(NewEvent, IsAccountedForInItsUnit) {
  const Ledger ledger = MadeUp().ledger;
  EXPECT_EQ(EventSummary(ledger.events[0]),
            "tickets (test): 1500 samples, 1500 whole, 0 dropped; they stand for 1,500 tickets");
  EXPECT_EQ(LedgerFile(LedgerJson(ledger)).Text("/events/tickets/unit"), "count");
  EXPECT_THAT(
      LedgerMetrics(ledger, true, false),
      AllOf(HasSubstr("\ncandor_sampled_count_total{event=\"tickets\"} 1500\n"),
            HasSubstr("\ncandor_sampled_seconds_total{event=\"naps\"} 0.3\n"),
            HasSubstr("\ncandor_floor_bytes 2000\n"), HasSubstr("\ncandor_live_bytes 1000\n"),
            Not(HasSubstr("_total{event=\"floor\"}"))));
}

}  // namespace
}  // namespace candor
