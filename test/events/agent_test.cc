// One source file, one row and one registry line take an event from a JVM to every output.
#include <regex>

#include "test/support/java.h"

namespace candor {
namespace {

using testing::AllOf;
using testing::HasSubstr;

class NewEventInAJvm : public testing::Test {
 protected:
  NewEventInAJvm() { java_.process.AwaitOutput("drawn"); }

  // On one line.
  std::string Candor(std::vector<std::string> words) const {
    words.insert(words.begin(), Runfile("test/events/candor"));
    Process candor(words, java_.folder.Path());
    EXPECT_EQ(candor.Wait(), 0) << candor.Err();
    return std::regex_replace(candor.Out(), std::regex("\\s+"), " ");
  }

  Java java_{kUsualJdk,
             {"Tickets"},
             {.other_agent = "test/events/libtickets.so=event=tickets,port=0,http=0,window=1m,"
                             "file=app.collapsed,ledger=ledger.json"}};
};

TEST_F(NewEventInAJvm, IsCountedInCollapsedStacksAndTheLedger) {
  const Stacks stacks = java_.Finish().Profile();
  EXPECT_EQ(stacks.Under("Tickets.open;java/lang/Object.wait;north gate"), 120);
  EXPECT_EQ(stacks.Under("Tickets.pay;java/lang/Object.wait;south"), 30);
  EXPECT_EQ(stacks.Total(), 150);
  EXPECT_EQ(java_.Ledger().Text("/events/tickets/unit"), "count");
  for (const std::string field : {"taken", "sampled_total", "metered_total"})
    EXPECT_EQ(java_.Ledger().Number("/events/tickets/" + field), 150) << field;
}

TEST_F(NewEventInAJvm, IsReportedFromEachSavedFormat) {
  for (const std::string file : {"a.jfr", "a.pb.gz", "a.tickets.collapsed"}) {
    ASSERT_EQ(java_.Ask("dump file=" + file), "");
    EXPECT_THAT(Candor({"report", file}),
                AllOf(HasSubstr("Tickets: 150"), HasSubstr("80.0% 120 north gate 20.0% 30 south")))
        << file;
  }
  EXPECT_THAT(Candor({"diff", "a.jfr", "a.pb.gz"}), HasSubstr("Tickets: 150 before, 150 after"));
}

TEST_F(NewEventInAJvm, IsServedOverHttp) {
  const auto get = [&](const std::string& path) {
    return Client(java_.Port("HTTP")).Send("GET " + path + " HTTP/1.0\r\n\r\n").Reply();
  };
  EXPECT_THAT(get("/metrics"), HasSubstr("\ncandor_sampled_count_total{event=\"tickets\"} 150\n"));
  const std::string reply = get("/debug/pprof/tickets");
  WriteFile(java_.folder / "served.pb.gz", reply.substr(reply.find("\r\n\r\n") + 4));
  EXPECT_THAT(Candor({"report", "served.pb.gz"}), HasSubstr("80.0% 120 north gate"));
}

}  // namespace
}  // namespace candor
