// What needs a real JVM. bench/clinic.py counts the verdicts on all of the clinic's services.
#include <nlohmann/json.hpp>

#include "src/formats/read/read_profile.h"
#include "test/cli/candor_command.h"

namespace candor {
namespace {

using testing::HasSubstr;

struct Patient {
  explicit Patient(const std::string& service, int jdk = kUsualJdk,
                   const std::string& collector = "-XX:+UseG1GC")
      : process({JdkHome(jdk) + "/bin/java", "-Xmx512m", collector, "-cp",
                 Runfile("test/explain/clinic.jar"), "Clinic", service},
                folder / "") {
    process.AwaitOutput("started");
  }

  Candor Explain(std::vector<std::string> flags) const {
    flags.insert(flags.begin(), {"explain", std::to_string(process.Pid()), "-o", "app.jfr"});
    return {folder, std::move(flags)};
  }

  const Folder folder;
  Process process;
};

nlohmann::json FindingIn(const Candor& run, const std::string& code) {
  for (const nlohmann::json& finding :
       nlohmann::json::parse(run.out).at("findings").get<std::vector<nlohmann::json>>()) {
    if (finding.at("code") == code) return finding;
  }
  return nlohmann::json::object();
}

TEST(Clinic, AHeapLeakIsProvedWithoutAFullCollection) {
  const Patient patient("heapLeak", Jdks().back());
  const Candor run = patient.Explain({"-d", "10", "--json", "--fail-on", "problem"});
  EXPECT_EQ(run.code, 1) << run.err;
  const nlohmann::json leak = FindingIn(run, "heap_leak");
  EXPECT_EQ(leak.value("severity", ""), "problem") << run.out;
  EXPECT_EQ(leak.value("command", ""),
            "candor report app.jfr -e live --callers MemoryFaults.openSession");
  const Profile profile = ReadProfile(patient.folder / "app.jfr");
  EXPECT_THAT(profile.jvms.back().own_packages, testing::ElementsAre("<unnamed>"));
  for (const Span& pause : profile.timeline.spans)
    EXPECT_THAT(pause.name, testing::Not(testing::StartsWith("full")));
  EXPECT_EQ(Candor(patient.folder, {"explain", "app.jfr", "--json"}).out, run.out);
}

TEST(Clinic, ABoundedCacheIsNoLeak) {
  const Candor run = Patient("boundedCache").Explain({"-d", "8", "--json"});
  EXPECT_NE(FindingIn(run, "heap_leak").value("severity", ""), "problem") << run.out;
}

TEST(Clinic, ACollectorThatWouldStopTheProgramIsNotAsked) {
  const Patient patient("idle", kUsualJdk, "-XX:+UseSerialGC");
  const Candor run = patient.Explain({"-d", "2", "--fail-on", "problem"});
  EXPECT_EQ(run.code, 0) << run.err;
  EXPECT_THAT(run.out, HasSubstr("No problem was found."));
  for (const Span& pause : ReadProfile(patient.folder / "app.jfr").timeline.spans)
    EXPECT_THAT(pause.name, testing::Not(testing::ContainsRegex("full|Candor")));
}

TEST(Clinic, APoolsQueueIsReadOnOldAndNewJdks) {
  for (const int jdk : {Jdks(11).front(), Jdks().back()}) {
    const nlohmann::json pool =
        FindingIn(Patient("smallPool", jdk).Explain({"-d", "3", "--json"}), "exhausted_pool");
    // Twelve clients, of which two are being served.
    EXPECT_NEAR(pool.value("/evidence/figures/queued_tasks"_json_pointer, 0.0), 9, 1.5) << jdk;
  }
}

TEST(Clinic, RareSlowCallsHaveTheirCause) {
  const Candor run =
      Patient("rareSlowCall").Explain({"-d", "8", "--trace", "WaitingFaults.handle"});
  EXPECT_THAT(run.out, HasSubstr("because of WaitingFaults.refreshToken"));
}

TEST(Clinic, RecordEndsWithTheTopProblem) {
  const Patient patient("deadlock");
  const Candor run(patient.folder,
                   {"record", std::to_string(patient.process.Pid()), "-d", "2", "-e", "holder"});
  EXPECT_THAT(run.out, HasSubstr("\n1. Threads are in a deadlock, in WaitingFaults.transfer."));
}

}  // namespace
}  // namespace candor
