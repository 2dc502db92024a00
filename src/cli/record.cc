#include <chrono>

#include "src/cli/agent_options.h"
#include "src/cli/destinations.h"
#include "src/cli/interrupts.h"
#include "src/cli/own_recording.h"
#include "src/cli/run_folder.h"
#include "src/cli/subcommands.h"
#include "src/cli/terminal.h"

namespace candor {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

std::string Seconds(Clock::duration time) {
  return std::to_string(std::chrono::round<std::chrono::seconds>(time).count());
}

void AwaitEnd(OwnRecording& recording, const std::string& name, Clock::duration duration) {
  constexpr int kBarWidth = 20;
  const Progress progress;
  const Clock::time_point start = Clock::now();
  for (Clock::duration passed{}; passed < duration && !WasInterrupted() && recording.IsRunning();
       passed = Clock::now() - start) {
    std::string bar(static_cast<size_t>(kBarWidth * (passed / 1.0s) / (duration / 1.0s)), '#');
    bar.resize(kBarWidth, '.');
    progress.Show(std::string("recording ").append(name).append(" [").append(bar).append("] ") +
                  Seconds(passed) + " of " + Seconds(duration) + " s; Ctrl-C ends early");
    recording.Listen(std::min<Clock::duration>(500ms, duration - passed));
  }
  const Clock::duration passed = Clock::now() - start;
  if (recording.HasFinished() && passed + 1s < duration) {
    progress.Show("");
    Say(name + " exited or was stopped after " + Seconds(passed) + " s");
  }
}

int Record(const Arguments& arguments) {
  const std::chrono::nanoseconds duration = OptionsOf(arguments).duration.value_or(30s);
  Target target(arguments);
  const Destinations destinations(arguments, Destinations::kUsualPage, target.PidOrPort());
  CatchInterrupts();
  RunFolder::RemoveAbandoned();
  OwnRecording recording(target, arguments, "30s");
  AwaitEnd(recording, target.Name(), duration);
  destinations.Present(recording.Finish(), arguments.target, true);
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
