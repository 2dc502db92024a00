#include <set>

#include "test/api/api_program.h"

namespace candor {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Key;

void ExpectOnly(const Profile& profile, const std::string& method, const std::string& labels) {
  EXPECT_THAT(ByLabels(profile, method), ElementsAre(Key(labels))) << method;
}

void ExpectTrueSplit(const ApiProgram& program, const std::string& event, const std::string& file,
                     double error) {
  auto seen = ByLabels(program.Read(file));
  const double pay = program.Truth(event + "/pay");
  const double both = pay + program.Truth(event + "/browse");
  const double seen_both = seen["endpoint=/pay"] + seen["endpoint=/browse"];
  EXPECT_NEAR(seen["endpoint=/pay"] / seen_both, pay / both, error) << event;
  EXPECT_NEAR(seen_both / both, 1, 0.15) << event;
}

class LabelledSamples : public OnEachJdk {};
RUN_ON_JDKS_FROM(LabelledSamples, 8);

TEST_P(LabelledSamples, SplitCpuAllocationAndWaitingAsTheProgramMeasured) {
  const bool has_alloc = GetParam() >= 11;
  ApiProgram program(GetParam(), {AgentFlag(std::string("cpu,interval=1ms,wall=2ms") +
                                            (has_alloc ? ",alloc=16k" : "")),
                                  "Endpoints"});
  program.Finish();
  ExpectTrueSplit(program, "cpu", "app.pb.gz", PerfEventsAllowed() ? 0.03 : 0.08);
  if (has_alloc) ExpectTrueSplit(program, "alloc", "app.alloc.pb.gz", 0.03);
  auto asleep = ByLabels(program.Read("app.wall.pb.gz"), "Endpoints.sleep");
  EXPECT_EQ(asleep.size(), 2);
  for (const std::string endpoint : {"/pay", "/browse"})
    EXPECT_NEAR(asleep["endpoint=" + endpoint] / program.Truth("wall" + endpoint), 1, 0.3);
}

TEST(LabelRules, NestAndSurviveEveryWayOfClosing) {
  ApiProgram program(kUsualJdk, {AgentFlag("interval=1ms"), "Nesting"});
  const Profile profile = program.Finish().Read();
  ExpectOnly(profile, "Nesting.nested", "a=1 b=é😀");
  ExpectOnly(profile, "Nesting.overridden", "a=2 b=é😀");
  ExpectOnly(profile, "Nesting.restored", "a=1 b=é😀");
  ExpectOnly(profile, "Nesting.outOfOrder", "b=é😀");
  ExpectOnly(profile, "Nesting.closedTwice", "c=3");
  ExpectOnly(profile, "Nesting.closedElsewhere", "d=4");
  ExpectOnly(profile, "Nesting.carried", "c=3");
  ExpectOnly(profile, "Nesting.afterCarried", "own=5");
  ExpectOnly(profile, "Nesting.afterLeaks", "own=leak99");
  ExpectOnly(profile, "Nesting.none", "");
  EXPECT_THAT(Sentences(profile.ledger.warnings), Contains(HasSubstr("too many labels open")));
}

TEST(LabelRules, CapABusyKeyAndLeaveRoomForTheOthers) {
  ApiProgram program(kUsualJdk, {AgentFlag("interval=1ms,alloc=1k"), "Flood"});
  const Profile profile = program.Finish().Read();
  ExpectOnly(profile, "Flood.late", "endpoint=/new user=[other]");
  ExpectOnly(profile, "Flood.longValue", "text=" + std::string(128, 'x'));
  EXPECT_THAT(Sentences(profile.ledger.warnings), Contains(HasSubstr("some read [other]")));
  std::set<std::string> users;
  for (const Labels& labels : profile.labels) {
    if (labels.contains("user")) users.insert(labels.at("user"));
  }
  EXPECT_LE(users.size(), 513);
}

class VirtualThreadLabels : public OnEachJdk {
 protected:
  static void ExpectOwnLabels(const Profile& profile) {
    ExpectOnly(profile, "Hopping.red", "colour=red");
    ExpectOnly(profile, "Hopping.blue", "colour=blue");
    ExpectOnly(profile, "Hopping.plain", "");
  }

  const std::string carriers_ = "-Djdk.virtualThreadScheduler.parallelism=3";
};
RUN_ON_JDKS_FROM(VirtualThreadLabels, 21);

TEST_P(VirtualThreadLabels, FollowTheThreadAndLeaveTheCarrier) {
  ApiProgram program(GetParam(),
                     {carriers_, AgentFlag("cpu,interval=1ms,wall=2ms,alloc=64k"), "Hopping"});
  EXPECT_GT(program.Finish().Truth("hops"), 0);
  for (const char* file : {"app.pb.gz", "app.wall.pb.gz", "app.alloc.pb.gz"})
    ExpectOwnLabels(program.Read(file));
  ExpectOnly(program.Read("app.wall.pb.gz"), "java/util/concurrent/ForkJoinPool.awaitWork", "");
}

TEST_P(VirtualThreadLabels, CountOnAThreadThatWasMountedBeforeTheAgentCame) {
  ApiProgram program(GetParam(), {carriers_, LibraryFlag(), "Hopping", "interval=1ms"});
  const Profile profile = program.Finish().Read("own.pb.gz");
  ExpectOwnLabels(profile);
  ExpectOnly(profile, "Hopping.steady", "colour=green");
}

}  // namespace
}  // namespace candor
