#include "src/cli/agent_options.h"
#include "src/cli/destinations.h"
#include "src/cli/own_recording.h"
#include "src/cli/subcommands.h"

namespace candor {
namespace {

int Record(const Arguments& arguments) {
  Target target(arguments);
  const Destinations destinations(arguments, Destinations::kUsualPage, target.PidOrPort());
  destinations.Present(RecordToEnd(target, arguments), arguments.target, true);
  return 0;
}

}  // namespace

void AddRecord(CommandLine& line) {
  const Flags flags = line.Add("record", "Profile a running JVM, for 30 s unless told", Record);
  AddTargetFlags(flags);
  AddOutputFlag(flags, "candor-PID-TIME.html");
  AddAllAgentFlags(flags, Purpose::kRecord);
  AddAppFlag(flags);
}

}  // namespace candor
