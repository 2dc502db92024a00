// The input is a flag, a command and a version; and, cut at each NUL, the files of a control group.

#include <algorithm>

#include "src/agent/container_limits.h"
#include "src/jvm/launch.h"
#include "test/fuzz/require.h"

namespace candor {
namespace {

void FuzzLaunch(std::string_view text) {
  const std::string input(text);
  JavaVersion(text);
  FlagWithoutSecrets(text);
  Require(FlagWithoutSecrets("-Dkey=" + input) == "-Dkey=...", "no property keeps its value");
  Require(FlagWithoutSecrets("-agentlib:a=" + input) == "-agentlib:a=...", "no agent has options");
  Require(MainName("Main " + input, "classes") == "Main", "no argument is kept");

  const auto next = [&] {
    const std::string_view part = text.substr(0, text.find('\0'));
    text.remove_prefix(std::min(part.size() + 1, text.size()));
    return std::string(part);
  };
  MainName(input, input.substr(0, input.size() / 2));
  const ContainerLimits limits = ReadContainerLimits([&](const std::string&) { return next(); });
  Require(limits.millicores >= 0 && limits.memory_bytes >= 0, "no limit is negative");
}

}  // namespace
}  // namespace candor

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  candor::FuzzLaunch({data, size});
  return 0;
}
