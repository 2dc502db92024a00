#include "test/support/java.h"

#include <linux/perf_event.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <nlohmann/json.hpp>
#include <sstream>

namespace candor {
namespace {

using Json = nlohmann::json;

// Set by scripts/emulate, whose JVMs need the libraries of that build.
const char* EmulatedBuild() { return std::getenv("CANDOR_EMULATED_BUILD"); }

std::vector<std::string> JavaCommand(int jdk, const std::vector<std::string>& program,
                                     const Launch& launch) {
  std::vector<std::string> command = {JdkHome(jdk) + "/bin/java", "-XX:-UsePerfData"};
  command.insert(command.end(), launch.flags.begin(), launch.flags.end());
  command.push_back("-agentpath:" +
                    (launch.other_agent.empty()
                         ? Runfile("src/agent/libcandor.so") +
                               "=file=app.collapsed,ledger=ledger.json," + launch.agent
                         : Runfile(launch.other_agent)));
  command.push_back("-Dguest=" + Runfile("test/programs/libguest.so"));
  command.insert(command.end(),
                 {"-cp", Runfile("test/programs/programs.jar") + ":/usr/share/java/h2.jar"});
  command.insert(command.end(), program.begin(), program.end());
  return command;
}

}  // namespace

double LedgerFile::Number(const std::string& field) const {
  const Json found = Json::parse(json_).value(Json::json_pointer(field), Json(0));
  double sum = 0;
  for (const Json& value : found) sum += value.get<double>();
  return sum;
}

std::string LedgerFile::Text(const std::string& field) const {
  return Json::parse(json_).at(Json::json_pointer(field));
}

std::vector<std::string> LedgerFile::Warnings() const { return Json::parse(json_).at("warnings"); }

Java::Java(int jdk, const std::vector<std::string>& program, const Launch& launch)
    : process(JavaCommand(jdk, program, launch), folder.Path(), launch.confinement) {}

Java& Java::Finish() {
  EXPECT_EQ(process.Wait(), 0) << process.Out() << process.Err();
  EXPECT_THAT(process.Err(), testing::Not(testing::HasSubstr("[candor] error")));
  return *this;
}

std::map<std::string, double> Java::Truth() const {
  std::map<std::string, double> truth;
  std::istringstream words(process.Out());
  for (std::string word, name; words >> word;) {
    if (word == "truth" && words >> name) words >> truth[name];
  }
  return truth;
}

int Java::Port(const std::string& listener) const {
  const std::string announcement = listener + " listens on 127.0.0.1 port ";
  process.AwaitOutput(announcement);
  const std::string log = process.Err();
  return std::stoi(log.substr(log.find(announcement) + announcement.size()));
}

void Java::Do(const std::string& order) {
  process.Type(order);
  process.AwaitOutput("done\n", ++orders_);
}

std::vector<int> Jdks(int oldest) {
  std::vector<int> found;
  for (int version = oldest; version < 100; ++version) {
    if (!JdkHome(version).empty()) found.push_back(version);
  }
  return found;
}

std::string JdkHome(int version) {
  const char* const home = std::getenv(("CANDOR_JDK_" + std::to_string(version)).c_str());
  return home == nullptr ? "" : home;
}

std::string Runfile(const std::string& path) {
  if (EmulatedBuild() != nullptr && path.ends_with(".so")) return EmulatedBuild() + ("/" + path);
  return std::filesystem::absolute(path);
}

bool PerfEventsAllowed() {
  if (EmulatedBuild() != nullptr) return false;
  perf_event_attr attributes{};
  attributes.size = sizeof(attributes);
  attributes.type = PERF_TYPE_SOFTWARE;
  return close(static_cast<int>(syscall(SYS_perf_event_open, &attributes, 0, -1, -1, 0))) == 0;
}

void ExpectNearTruth(const Stacks& stacks, const std::map<std::string, double>& truth,
                     double share_error, double total_error) {
  ASSERT_FALSE(truth.empty());
  double seen_sum = 0;
  double true_sum = 0;
  for (const auto& [method, amount] : truth) {
    seen_sum += stacks.Under(method);
    true_sum += amount;
  }
  EXPECT_NEAR(seen_sum / true_sum, 1, total_error);
  for (const auto& [method, amount] : truth) {
    EXPECT_NEAR(stacks.Under(method) / seen_sum, amount / true_sum, share_error) << method;
  }
}

}  // namespace candor
