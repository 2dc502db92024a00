#include <deque>
#include <nlohmann/json.hpp>
#include <thread>

#include "src/formats/read/read_profile.h"
#include "test/support/java.h"

namespace candor {
namespace {

using namespace std::chrono_literals;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

std::string Request(const std::string& path, const std::string& fields = "") {
  return "GET " + path + " HTTP/1.0\r\nHost: localhost\r\n" + fields + "\r\n";
}
std::string Get(int port, const std::string& path, const std::string& fields = "") {
  return Client(port).Send(Request(path, fields)).Reply();
}
std::string BodyOf(const std::string& reply) { return reply.substr(reply.find("\r\n\r\n") + 4); }

double SecondsUnder(const Profile& profile, const std::string& method) {
  double weight = 0;
  for (const Sample& sample : profile.samples) {
    for (const FrameId frame : profile.stacks.Frames(sample.stack)) {
      if (profile.functions[profile.frames[frame].function].name == method)
        weight += static_cast<double>(sample.weight);
    }
  }
  return weight / 1e9;
}

// Go's distribution carries Google's pprof.
std::string RunPprof(const std::string& arguments) {
  const Folder folder;
  Process pprof({"/bin/sh", "-c", "HOME=$PWD NO_PROXY=* go tool pprof " + arguments},
                folder.Path());
  pprof.Wait();
  return pprof.Out() + pprof.Err();
}

TEST(Scraping, PprofGetsGosTypesFromEachEndpoint) {
  const Folder secrets;
  WriteFile(secrets / "token", "sesame\n");
  Java java(kUsualJdk, {"Puppet", "hoard 30", "allocate 100", "collect 1", "first 60000"},
            {.agent = "event=cpu+alloc+live+lock,http=0,tokenfile=" + secrets / "token"});
  const std::string place = "127.0.0.1:" + std::to_string(java.Port("HTTP")) + "/debug/pprof/";
  const std::string url = " http://any:sesame@" + place;
  java.process.AwaitOutput("done\n", 3);
  EXPECT_THAT(RunPprof("-raw -seconds 1" + url + "profile"),
              AllOf(HasSubstr("PeriodType: cpu nanoseconds"),
                    HasSubstr("samples/count cpu/nanoseconds"), HasSubstr("Puppet.first"),
                    Not(HasSubstr("Puppet.allocate")), Not(HasSubstr("thread:"))));
  EXPECT_THAT(RunPprof("-raw" + url + "allocs"),
              AllOf(HasSubstr("PeriodType: space bytes"),
                    HasSubstr("alloc_objects/count alloc_space/bytes[dflt] inuse_objects/count "
                              "inuse_space/bytes")));
  EXPECT_THAT(RunPprof("-top" + url + "allocs"), HasSubstr("Puppet.allocate"));
  EXPECT_THAT(RunPprof("-top" + url + "heap"),
              AllOf(HasSubstr("Type: inuse_space"), HasSubstr("Puppet.hoard"),
                    Not(HasSubstr("Puppet.allocate"))));
  EXPECT_THAT(RunPprof("-raw" + url + "mutex"),
              AllOf(HasSubstr("PeriodType: contentions count"),
                    HasSubstr("contentions/count delay/nanoseconds")));
  EXPECT_THAT(RunPprof("-top -seconds 1" + url + "wall"),
              AllOf(HasSubstr("Type: wall"), HasSubstr("Puppet.first")));
  EXPECT_THAT(RunPprof("-top http://" + place + "heap"), HasSubstr("401"));
}

class Overlapping : public testing::TestWithParam<std::string> {};
INSTANTIATE_TEST_SUITE_P(With, Overlapping, testing::Values("start", "start=0"));

TEST_P(Overlapping, RequestsEachGetTheirWholeInterval) {
  Java java(kUsualJdk, {"Puppet"}, {.agent = "http=0,port=0,interval=2ms,total," + GetParam()});
  const int port = java.Port("HTTP");
  java.Do("sleep 1");
  const auto ask = [&](const Client& client, const char* seconds) {
    client.Send(Request(std::string("/debug/pprof/profile?seconds=") + seconds));
    ASSERT_THAT(Get(port, "/metrics"), StartsWith("HTTP/1.1 200"));
  };
  const Client outer(port);
  ask(outer, "4");
  java.Do("first 300");
  const Client inner(port);
  ask(inner, "2");
  ask(Client(port), "600");
  java.Do("second 300");
  const Profile short_one = ParseProfile(BodyOf(inner.Reply()), "inner");
  java.Do("first 300");
  const Profile long_one = ParseProfile(BodyOf(outer.Reply()), "outer");

  EXPECT_NEAR(static_cast<double>(short_one.ledger.duration_ns), 2.1e9, 0.15e9);
  EXPECT_NEAR(static_cast<double>(long_one.ledger.duration_ns), 4.1e9, 0.15e9);
  EXPECT_EQ(SecondsUnder(short_one, "Puppet.first"), 0);
  EXPECT_NEAR(SecondsUnder(short_one, "Puppet.second"), 0.3, 0.07);
  EXPECT_EQ(SecondsUnder(long_one, "Puppet.second"), SecondsUnder(short_one, "Puppet.second"));
  EXPECT_NEAR(SecondsUnder(long_one, "Puppet.first"), 0.6, 0.1);
  if (GetParam() == "start") {
    EXPECT_EQ(java.Finish().Profile().Under("Puppet.first") / 1e9,
              SecondsUnder(long_one, "Puppet.first"));
  } else {
    java.Do("second 100");
    EXPECT_LT(Stacks(java.Ask("dump")).Under("Puppet.second"), 0.37e9) << "it is still recording";
    EXPECT_THAT(java.Finish().folder.Names(), testing::IsEmpty());
  }
}

TEST(Scraping, ServesThePageAndRefusesWhatIsForeignOrTooMuch) {
  Java java(kUsualJdk, {"Puppet"}, {.agent = "http=0,port=0,window=1m"});
  const int port = java.Port("HTTP");
  java.Do("first 100");
  EXPECT_THAT(Get(port, "/"),
              AllOf(StartsWith("HTTP/1.1 200"), HasSubstr("text/html"), HasSubstr("<html")));
  EXPECT_THAT(Get(port, "/debug/pprof/profile?last=30s&debug=1"), HasSubstr("Meter.spin"));
  EXPECT_THAT(Get(port, "/debug/pprof/profile", "Sec-Fetch-Site: cross-site\r\n"),
              StartsWith("HTTP/1.1 403"));
  EXPECT_THAT(Get(port, "/debug/pprof/profile", "User-Agent: Mozilla/4.0\r\n"),
              StartsWith("HTTP/1.1 403"));
  EXPECT_THAT(Get(port, "/debug/pprof/profile?seconds=601"),
              AllOf(StartsWith("HTTP/1.1 400"), HasSubstr("1 to 600")));
  EXPECT_THAT(Get(port, "/debug/pprof/goroutine"), StartsWith("HTTP/1.1 404"));
  EXPECT_THAT(Get(port, "/" + std::string(20'000, 'a')), StartsWith("HTTP/1.1 431"));

  std::deque<Client> clients;
  for (int i = 0; i < 16; ++i)
    clients.emplace_back(port).Send(Request("/debug/pprof/profile?seconds=600"));
  for (int i = 0; i < 100; ++i) clients.emplace_back(port);
  EXPECT_THAT(Get(port, "/debug/pprof/profile"), StartsWith("HTTP/1.1 429"));
  EXPECT_EQ(java.Ask("stop"), "");
  EXPECT_THAT(clients.front().Reply(), StartsWith("HTTP/1.1 200"));
  java.Finish();
}

TEST(Scraping, PrometheusReadsTheLedger) {
  const char* const tools = std::getenv("CANDOR_PROMETHEUS");
  ASSERT_NE(tools, nullptr) << "run this through scripts/test";
  Java java(kUsualJdk, {"Puppet"}, {.agent = "event=cpu+alloc+live,http=0,port=0"});
  java.Do("first 500");
  java.Do("allocate 50");
  ASSERT_EQ(java.Ask("stop"), "");

  const Folder folder;
  WriteFile(folder / "metrics", BodyOf(Get(java.Port("HTTP"), "/metrics")));
  Process check({"/bin/sh", "-c", "\"$0\"/promtool check metrics <metrics", tools}, folder.Path());
  EXPECT_EQ(check.Wait(), 0) << check.Err();

  WriteFile(folder / "p.yml",
            "scrape_configs: [{job_name: candor, scrape_interval: 200ms, static_configs: "
            "[{targets: ['127.0.0.1:" +
                std::to_string(java.Port("HTTP")) + "']}]}]\n");
  const Process prometheus({std::string(tools) + "/prometheus", "--config.file=p.yml",
                            "--storage.tsdb.path=data", "--web.listen-address=127.0.0.1:0"},
                           folder.Path());
  prometheus.AwaitOutput("ready to receive");
  const std::string announcement = "\"Listening on\" address=127.0.0.1:";
  prometheus.AwaitOutput(announcement);
  const std::string log = prometheus.Err();
  const int port = std::stoi(log.substr(log.find(announcement) + announcement.size()));
  nlohmann::json result;
  for (int tries = 0; tries < 300 && result.empty(); ++tries) {
    std::this_thread::sleep_for(100ms);
    result = nlohmann::json::parse(
        BodyOf(Get(port, "/api/v1/query?query=candor_sampled_seconds_total")))["data"]["result"];
  }
  ASSERT_EQ(result.size(), 1);
  EXPECT_EQ(result[0]["metric"]["event"], "cpu");
  EXPECT_DOUBLE_EQ(std::stod(result[0]["value"][1].get<std::string>()),
                   java.Ledger().Number("/events/cpu/sampled_total") / 1e9);
}

}  // namespace
}  // namespace candor
