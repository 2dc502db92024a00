#include <csignal>

#include "test/support/java.h"

namespace candor {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::HasSubstr;
using testing::Not;

TEST(SharedSignal, TimeWithoutItIsCountedAsLostUnderItsEvent) {
  for (const char* const meddling : {"take", "block"}) {
    for (const std::string event : {"cpu", "wall"}) {
      SCOPED_TRACE(event + " " + meddling);
      Java java(kUsualJdk, {"Signals", meddling},
                {.agent = "interval=5ms,total,threads,event=" + event,
                 .flags = {"-Dsignals=" + Runfile("test/programs/libsignals.so")}});
      double lost = 0;
      const Stacks stacks = java.Finish().Profile();
      for (const Stacks::Line& line : stacks.Lines()) {
        if (line.stack.starts_with("[main ") && line.frames.back() == "[lost_signal]")
          lost += line.value;
      }
      // The wall clock needs no signal for a thread that waits for a core in native code.
      const double seen = event == "wall" ? stacks.Under("Signals.after") : 0;
      EXPECT_NEAR((lost + seen) / java.Truth().at(event), 1, 0.25);
      EXPECT_GT(java.Ledger().Number("/events/" + event + "/incomplete/lost_signal"), 50);
      EXPECT_THAT(java.Ledger().Warnings(),
                  AllOf(Contains(HasSubstr(event + " samples were lost")),
                        Not(Contains(HasSubstr(event == "cpu" ? "wall" : "cpu")))));
    }
  }
}

TEST(SharedSignal, ChildrenInheritWhatTheyWouldWithoutTheAgent) {
  for (const std::vector<int>& ignored : {std::vector<int>{}, {SIGPROF}}) {
    Java java(Jdks().back(), {"Signals", "children"},
              {.agent = "start=0,port=0", .confinement = {.ignored_signals = ignored}});
    java.Do("");
    const std::string without = java.process.Out();
    ASSERT_THAT(without, HasSubstr("SigIgn"));
    for (const char* const request : {"start", "stop"}) {
      EXPECT_EQ(java.Ask(request), "");
      java.Do("");
    }
    EXPECT_EQ(CountOf(without, java.Finish().process.Out()), 3) << java.process.Out();
  }
}

}  // namespace
}  // namespace candor
