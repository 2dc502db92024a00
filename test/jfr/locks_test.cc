#include <thread>

#include "src/analysis/edit/edit.h"
#include "src/formats/read/read_profile.h"
#include "test/jfr/jdk_tools.h"

namespace candor {
namespace {

using namespace std::chrono_literals;

// On a busy machine a thread is also late to park, and to run again.
void ExpectTheLocksAlone(const Profile& profile, const Java& java) {
  const Stacks stacks = CollapsedOf(profile, Event::kLock);
  ASSERT_EQ(java.Truth().size(), 6);
  double in_locks = 0;
  for (const auto& [method, waited_ns] : java.Truth()) {
    EXPECT_NEAR(stacks.Under(method) / waited_ns, 1, 0.25) << method;
    in_locks += stacks.Under(method);
  }
  EXPECT_LT(stacks.Holding("Synchronizers.lambda$waiter") - in_locks, 200e6);
}

using Locks = OnEachJdk;
RUN_ON_JDKS_FROM(Locks, 8);

TEST_P(Locks, AreTheSameToTheAgentAndInTheJdksRecording) {
  const Folder folder;
  WriteFile(folder / "a.jfc", "<configuration version='2.0'>" +
                                  Enabled("JavaMonitorEnter", "stackTrace", "true") +
                                  Enabled("ThreadPark", "stackTrace", "true") + "</configuration>");
  Java java(GetParam(), {"Synchronizers"},
            {.agent = "event=lock,file=a.jfr",
             .flags = {"-XX:StartFlightRecording=filename=jdk.jfr,settings=" + folder / "a.jfc"}});
  const Profile own = ReadProfile(java.Finish().folder / "a.jfr");
  ExpectTheLocksAlone(own, java);
  ExpectTheLocksAlone(ReadProfile(java.folder / "jdk.jfr"), java);

  Totals seen = TotalsOf(kUsualJdk, java.folder);
  for (const auto& [method, waited_ns] : java.Truth()) {
    const std::string type = method.ends_with("monitor") ? "JavaMonitorEnter/" : "ThreadPark/";
    EXPECT_EQ(seen[type + method], CollapsedOf(own, Event::kLock).Under(method)) << method;
  }
}

TEST(AWait, CountsFromTheRecordingsStartAndIsCutToASlice) {
  Java java(kUsualJdk, {"Synchronizers", "held"}, {.agent = "start=0,port=0"});
  java.process.AwaitOutput("held");
  ASSERT_EQ(java.Ask("start event=lock,file=a.jfr"), "");
  std::this_thread::sleep_for(1s);
  java.process.Type("");
  const Profile whole = ReadProfile(java.Finish().folder / "a.jfr");
  const auto waited_ns = [](const Profile& profile) {
    return CollapsedOf(profile, Event::kLock).Under("Synchronizers.monitor");
  };
  EXPECT_GE(waited_ns(whole), 1e9);
  EXPECT_LE(waited_ns(whole), java.Truth().at("Synchronizers.monitor") - 0.5e9);
  const int64_t end_ns = whole.timeline.moments.back().time_ns;
  EXPECT_EQ(waited_ns(Slice(whole, end_ns - 700'000'000, end_ns - 200'000'000)), 0.5e9);
}

}  // namespace
}  // namespace candor
