#include "test/support/java.h"

namespace candor {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::Not;

TEST(Budgets, LengthenTheIntervalOfDeepStacksAndKeepTheTotals) {
  const std::map<std::string, std::string> options = {
      {"alloc", "event=alloc,alloc=32k"},
      {"cpu", "interval=100us,depth=16384"},
      {"wall", "event=wall,wall=100us,depth=16384"}};
  for (const auto& [event, own] : options) {
    SCOPED_TRACE(event);
    // Interpreted frames are the slowest for a signal to walk.
    Java java(kUsualJdk, {"DeepWork", "16000"},
              {.agent = "threads,total," + own, .flags = {event == "alloc" ? "-Xmixed" : "-Xint"}});
    const double sampled = java.Finish().Profile().Holding("[diver tid=");
    EXPECT_NEAR(sampled / java.Truth().at(event), 1, event == "alloc" ? 0.35 : 0.1);
    EXPECT_THAT(java.Ledger().Warnings(),
                Contains(HasSubstr("made '" + event + "' samples costly")));
  }
}

TEST(Budgets, LeaveAnOrdinaryProgramAlone) {
  Java java(kUsualJdk, {"DeepWork", "30"}, {.agent = "event=alloc+cpu+wall+live"});
  const LedgerFile ledger = java.Finish().Ledger();
  EXPECT_NEAR(ledger.Number("/events/alloc/taken") * (512 << 10) / java.Truth().at("alloc"), 1,
              0.15);
  EXPECT_THAT(ledger.Warnings(), Not(Contains(HasSubstr("costly"))));
}

TEST(Restarts, LoseNoWallTime) {
  Java java(kUsualJdk, {"Puppet"}, {.agent = "start=0,port=0,event=wall,wall=1s,threads,total"});
  for (int round = 0; round < 5; ++round) {
    EXPECT_EQ(java.Ask("start"), "");
    java.Do("sleep 100");
    EXPECT_EQ(java.Ask("stop"), "");
  }
  const double sampled = java.Finish().Profile().Holding("[main tid=");
  EXPECT_NEAR(sampled / java.Ledger().Number("/duration_ns"), 1, 0.25);
}

}  // namespace
}  // namespace candor
