#include "src/formats/read/jfr_jvms.h"

#include <algorithm>
#include <set>
#include <sstream>
#include <string>

#include "src/formats/read/limits.h"
#include "src/jvm/launch.h"

namespace candor {
namespace {

int64_t AmountOrZero(const JfrValue& value) { return std::max<int64_t>(value.Integer(), 0); }

// jdk.JVMInformation has the arguments too, but joined with spaces, where a part of a secret can
// pass for a flag. These events have each -XX flag by itself, and -Xmx as MaxHeapSize.
void ReadForeignFlags(const JfrChunk& chunk, Jvm& jvm) {
  std::set<std::string> flags;
  const auto add_if_given = [&](const JfrValue& event, const std::string& flag) {
    const std::string origin = event["origin"].Text();
    if (origin == "Command line" || origin == "Environment variable" || origin == "Config file")
      flags.insert(FlagWithoutSecrets("-XX:" + flag));
    kTableLimit.Check(flags.size());
  };
  std::set<std::string, std::less<>> switched_on;
  chunk.ForEachEvent("jdk.BooleanFlag", [&](const JfrValue& event) {
    const std::string name = event["name"].Text();
    const bool is_on = event["value"].Integer() != 0;
    if (is_on && name.ends_with("GC")) switched_on.insert(name);
    kTableLimit.Check(switched_on.size());
    add_if_given(event, (is_on ? '+' : '-') + name);
  });
  for (const char* const type :
       {"jdk.IntFlag", "jdk.UnsignedIntFlag", "jdk.LongFlag", "jdk.UnsignedLongFlag"}) {
    chunk.ForEachEvent(type, [&](const JfrValue& event) {
      add_if_given(event, event["name"].Text() + '=' + std::to_string(event["value"].Integer()));
    });
  }
  jvm.flags.assign(flags.begin(), flags.end());
  jvm.collector = CollectorName([&](std::string_view flag) { return switched_on.contains(flag); });
}

void ReadForeignLimits(const JfrChunk& chunk, Jvm& jvm) {
  chunk.ForEachEvent("jdk.ContainerConfiguration", [&](const JfrValue& event) {
    const int64_t quota = AmountOrZero(event["cpuQuota"]);
    const int64_t period = AmountOrZero(event["cpuSlicePeriod"]);
    if (period > 0 && quota < INT64_MAX / 1000) jvm.cpu_limit_millicores = quota * 1000 / period;
    jvm.memory_limit_bytes = AmountOrZero(event["memoryLimit"]);
  });
}

// The JDK has "OpenJDK 64-Bit Server VM (17.0.9+9) for linux-amd64 ...", and async-profiler only
// what is in the brackets.
std::string VmVersionIn(const std::string& description) {
  const std::string rest = description.substr(description.find('(') + 1);
  return rest.substr(0, rest.find(')'));
}

}  // namespace

std::vector<uint32_t> ReadOwnJvms(const JfrChunk& chunk, BoundedBuilder& builder) {
  std::vector<uint32_t> ids = {0};
  chunk.ForEachEvent(jfr::kJvmType, [&](const JfrValue& event) {
    Jvm jvm{.host = event["host"].Text(),
            .pid = AmountOrZero(event["pid"]),
            .start_ns = AmountOrZero(event["jvmStartTime"]),
            .main = event["main"].Text(),
            .version = event["version"].Text(),
            .collector = event["collector"].Text(),
            .cpu_limit_millicores = AmountOrZero(event["cpuLimit"]),
            .memory_limit_bytes = AmountOrZero(event["memoryLimit"])};
    std::istringstream flags(event["flags"].Text());
    for (std::string flag; std::getline(flags, flag);) {
      kTableLimit.Check(jvm.flags.size());
      jvm.flags.push_back(flag);
    }
    std::istringstream packages(event["ownPackages"].Text());
    for (std::string package; std::getline(packages, package);) {
      kTableLimit.Check(jvm.own_packages.size());
      jvm.own_packages.insert(package);
    }
    kJvmLimit.Check(ids.size());
    ids.push_back(builder.AddJvm(jvm));
  });
  return ids;
}

std::optional<uint32_t> ReadForeignJvm(const JfrChunk& chunk, BoundedBuilder& builder) {
  JfrValue information;
  chunk.ForEachEvent("jdk.JVMInformation", [&](const JfrValue& event) { information = event; });
  if (information.IsNull()) return std::nullopt;
  std::string class_path;
  chunk.ForEachEvent("jdk.InitialSystemProperty", [&](const JfrValue& event) {
    if (event["key"].Text() == "java.class.path") class_path = event["value"].Text();
  });
  constexpr int64_t kNsPerMs = 1'000'000;
  const int64_t start_ms = AmountOrZero(information["jvmStartTime"]);
  Jvm jvm{.pid = AmountOrZero(information["pid"]),
          .start_ns = start_ms < kEndOfTimeNs / kNsPerMs ? start_ms * kNsPerMs : 0,
          .main = MainName(information["javaArguments"].Text(), class_path),
          .version = JavaVersion(VmVersionIn(information["jvmVersion"].Text()))};
  ReadForeignFlags(chunk, jvm);
  ReadForeignLimits(chunk, jvm);
  return builder.AddJvm(jvm);
}

}  // namespace candor
