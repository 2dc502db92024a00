#include <regex>

#include "test/causes/causes.h"

namespace candor {
namespace {

RUN_ON_OUTERMOST_JDKS(Exceptions, 8);
RUN_ON_OUTERMOST_JDKS(Safepoints, 8);
RUN_ON_OUTERMOST_JDKS(AllEvents, 8);

TEST_P(Exceptions, AreCountedByClassAndStackAtFullSpeed) {
  Java java(GetParam(), {"Throws", "2500"}, {.agent = "event=exception"});
  const Stacks stacks = java.Finish().Profile();
  std::map<std::string, double> truth = java.Truth();
  EXPECT_EQ(truth.extract("causes").mapped(), 1);
  for (const auto& [frames, count] : truth) ExpectWithin(0.05, stacks.Under(frames), count, frames);
  EXPECT_EQ(stacks.Holding("<init>;java.lang.IllegalStateException"), 0);
}

TEST_P(Exceptions, InARunningJvmThoseWithoutATraceNeedForce) {
  for (const bool is_forced : {false, true}) {
    Java java(GetParam(), {"Throws", "600", "wait"}, {.agent = "start=0,port=0"});
    java.process.AwaitOutput("waiting");
    java.Ask(is_forced ? "start event=exception,exception=force" : "start event=exception");
    const Stacks stacks = java.Finish().Profile();
    constexpr const char* kTraced = "Throws.validate;java.lang.IllegalStateException";
    ExpectWithin(0.1, stacks.Under(kTraced), java.Truth().at(kTraced), kTraced);
    EXPECT_EQ(stacks.Under("Throws$Traceless") > 0, is_forced);
    EXPECT_EQ(java.Ledger().Text("/events/exception/engine"),
              is_forced ? "bytecode" : "stack traces");
  }
}

struct Logged {
  double reaching_ns = 0;
  double total_ns = 0;
};

Logged SumOfLog(const std::string& log) {
  Logged sum;
  const std::regex old_line("were stopped: ([0-9.]+) seconds, Stopping threads took: ([0-9.]+)");
  const std::regex new_line("Reaching safepoint: ([0-9]+) ns.*Total: ([0-9]+) ns");
  for (std::sregex_iterator line(log.begin(), log.end(), old_line), end; line != end; ++line)
    sum = {sum.reaching_ns + 1e9 * std::stod((*line)[2]),
           sum.total_ns + 1e9 * std::stod((*line)[1])};
  for (std::sregex_iterator line(log.begin(), log.end(), new_line), end; line != end; ++line)
    sum = {sum.reaching_ns + std::stod((*line)[1]), sum.total_ns + std::stod((*line)[2])};
  return sum;
}

TEST_P(Safepoints, TheLateCodeIsChargedAndPausesHaveItsTimeAndTheirCause) {
  for (const auto& [asker, cause] :
       {std::pair("gc", "full, System.gc()"), std::pair("dumps", "no collection")}) {
    Java java(GetParam(), {"Late", "150000000", asker},
              {.agent = "event=safepoint,file=app.pb.gz",
               .flags = WithCounters(
                   {"-XX:+UseSerialGC", "-XX:-TieredCompilation", "-Xbatch",
                    GetParam() == 8 ? "-XX:+PrintGCApplicationStoppedTime" : "-Xlog:safepoint"})});
    const Logged logged = SumOfLog(java.Finish().process.Out());
    ASSERT_GT(logged.reaching_ns, 0.3e9);
    const Stacks late(Candor(java.folder, {"convert", "app.pb.gz", "-o", "-", "--collapsed"}).out);
    ExpectWithin(0.15, late.Under("Late.crunch"), logged.reaching_ns, asker);
    EXPECT_LT(late.Under("Thread.getAllStackTraces"), 0.05 * late.Total());
    const Profile profile = ReadProfile(java.folder / "app.pb.gz");
    // The late thread ends just after its last wait.
    for (const Thread& thread : profile.threads) EXPECT_NE(thread.name, "unnamed thread");
    Logged paused;
    for (const Span& pause : profile.timeline.spans) {
      if (pause.name == cause)
        paused = {paused.reaching_ns + pause.inner_ns, paused.total_ns + pause.duration_ns};
    }
    ExpectWithin(0.15, paused.reaching_ns, logged.reaching_ns, cause);
    ExpectWithin(0.15, paused.total_ns, logged.total_ns, cause);
    EXPECT_THAT(Candor(java.folder, {"report", "app.pb.gz"}).out,
                testing::AllOf(HasSubstr("the JVM stood still for"), HasSubstr(cause)));
  }
}

TEST(Pauses, AreOnlyThoseWithinTheRecording) {
  Java java(kUsualJdk, {"Puppet"},
            {.agent = "start=0,port=0", .flags = WithCounters({"-XX:+UseSerialGC"})});
  const auto record = [&](const std::string& options) {
    EXPECT_EQ(java.Ask("start oneoff,file=a.pb.gz," + options), "");
    EXPECT_EQ(java.Ask("stop"), "");
    const Profile profile = ReadProfile(java.folder / "a.pb.gz");
    int64_t paused_ns = 0;
    for (const Span& pause : profile.timeline.SpansIf(&Span::IsPause))
      paused_ns += pause.duration_ns;
    EXPECT_LE(paused_ns, profile.ledger.duration_ns) << options;
  };
  java.Do("hoard 100");
  for (const char* options : {"event=cpu", "event=wall", "event=cpu", "trace=java.util.Array*.*"}) {
    java.Do("collect 10");
    record(options);
  }
  // And while the JVM hardly runs between its pauses.
  java.process.Type("collect 100");
  for (int round = 0; round < 3; ++round) record("event=cpu");
}

TEST(Safepoint, IsRefusedByNameWithoutTheJvmsCounters) {
  Java java(kUsualJdk, {"Puppet", "first 50"}, {.agent = "event=cpu+safepoint"});
  EXPECT_THAT(java.Finish().Ledger().Warnings(),
              testing::Contains(HasSubstr("'safepoint' needs the counters")));
}

TEST_P(AllEvents, AreThoseThatTheJvmCanGiveAndTheJdkReadsTheirFile) {
  Java java(GetParam(), {"Exchanges", "peers", "platform", "500"},
            {.agent = "event=all,file=app.jfr", .flags = WithCounters()});
  EXPECT_THAT(java.Finish().Ledger().Warnings(), Not(testing::Contains(HasSubstr("needs"))));
  const Profile profile = ReadProfile(java.folder / "app.jfr");
  EXPECT_EQ(profile.ledger.events.size(), GetParam() == 8 ? 9 : GetParam() < 21 ? 11 : 12);
  EXPECT_EQ(profile.ledger.Find(Event::kTrace), nullptr);

  Process print({JdkHome(kUsualJdk) + "/bin/jfr", "print", "--stack-depth", "1", "app.jfr"},
                java.folder.Path());
  EXPECT_EQ(print.Wait(), 0) << print.Err();
  EXPECT_THAT(print.Out(),
              ContainsRegex("jdk.SocketRead \\{[^}]*address = \"127.0.0.1\"[^}]*port = [1-9]"));
  EXPECT_THAT(print.Out(), ContainsRegex("jdk.FileRead \\{[^}]*orders.fifo"));
}

TEST(JdkRecording, GivesItsSocketsExceptionsAndPinning) {
  const int jdk = Jdks().back();
  if (jdk < 24) GTEST_SKIP();
  const auto recorded = [&](const std::vector<std::string>& program, const std::string& settings,
                            const std::string& event) {
    auto java = std::make_unique<Java>(
        jdk, program,
        Launch{.agent = "start=0",
               .flags = {"-XX:StartFlightRecording:filename=jdk.jfr," + settings}});
    const Stacks stacks(
        Candor(java->Finish().folder, {"convert", "jdk.jfr", "-e", event, "-o", "-", "--collapsed"})
            .out);
    return std::pair(stacks, java->Truth());
  };
  const auto [calls, peers] =
      recorded({"Exchanges", "peers", "platform", "700"},
               "jdk.SocketRead#threshold=0ms,jdk.SocketRead#throttle=off", "io");
  for (const auto& [peer, truth] : peers) {
    if (!peer.starts_with('/')) ExpectWithin(0.1, calls.Under(peer), truth, peer);
  }
  const auto [made, counts] = recorded(
      {"Throws", "20"}, "jdk.JavaExceptionThrow#enabled=true,jdk.JavaExceptionThrow#throttle=off",
      "exception");
  constexpr const char* kMade = "Throws.validate;java.lang.IllegalStateException";
  EXPECT_EQ(made.Under(kMade), counts.at(kMade));
  const auto [pinned, times] =
      recorded({"Queues", "pinned", "virtual", "1200"}, "settings=default", "pinned");
  ExpectWithin(0.1, pinned.Under("Queues.inInitializer"), times.at("Queues.inInitializer"),
               "pinned");
}

}  // namespace
}  // namespace candor
