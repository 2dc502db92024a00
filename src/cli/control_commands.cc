// start, stop, status and dump.

#include <sys/stat.h>
#include <unistd.h>

#include <filesystem>

#include "src/cli/agent_options.h"
#include "src/cli/destinations.h"
#include "src/cli/selection.h"
#include "src/cli/subcommands.h"
#include "src/cli/target.h"
#include "src/cli/terminal.h"
#include "src/formats/safe_text.h"
#include "src/options/text.h"
#include "src/output/files.h"

namespace candor {
namespace {

// Whether a file that the JVM writes is the caller's, and where the caller sees it.
bool WritesAsTheCaller(Target& target) {
  if (target.Process() == nullptr || target.Process()->Uid() != geteuid()) return false;
  const std::string proc = "/proc/" + std::to_string(target.PidOrPort());
  std::error_code hidden;
  return std::filesystem::equivalent(proc + "/ns/mnt", "/proc/self/ns/mnt", hidden) &&
         std::filesystem::equivalent(proc + "/root", "/", hidden);
}

void NeedAgent(Target& target) {
  if (!target.HasAgent()) {
    throw std::runtime_error(target.Name() +
                             " has never been recorded; use 'candor start' or 'candor record'");
  }
}

int Start(const Arguments& arguments) {
  const View view = OptionsOf(arguments).view;
  Arguments absolute = arguments;
  Target target(arguments);
  for (const std::string& output : arguments.outputs)
    absolute.agent_options.emplace_back("file", output);
  for (auto& [name, value] : absolute.agent_options) {
    if (name != "file" && name != "ledger") continue;
    if (!WritesAsTheCaller(target) || arguments.outputs.size() > 1 || value == "-") {
      throw std::runtime_error(
          target.Name() +
          " cannot write that for you; start without it, and give it to 'candor stop'");
    }
    value = std::filesystem::path(WithoutFields(std::filesystem::current_path())) / value;
  }
  const std::string options = AllOptions(absolute);
  const Target::State state = target.AskState();
  const bool is_started = state.is_recording && !state.IsOfAnotherCommand();
  // With no file of its own the agent would add every recording to the last.
  const bool has_file = !arguments.outputs.empty() || Trim(target.Ask("get logPath")) != kDiscard;
  if (!has_file && (view.threads || view.lines || view.signatures || view.total)) {
    throw std::runtime_error("say how to show the profile to 'candor stop' or 'candor dump'");
  }
  const bool is_one_off = !is_started && (!has_file || !arguments.outputs.empty());
  target.Ask((is_one_off ? "start oneoff," : "start ") + options);
  Say((is_started ? "already recording " : "recording ") + target.Name() +
      (has_file ? (is_one_off ? " for " : ", adding to its profile for ") + target.AskState().path
                : "") +
      "; 'candor stop' ends it");
  return 0;
}

int Stop(const Arguments& arguments, const std::string& last) {
  Target target(arguments);
  NeedAgent(target);
  const Target::State state = target.AskState();
  if (arguments.outputs.empty() && arguments.agent_options.empty() && last.empty() &&
      state.path != kDiscard && !state.IsOfAnotherCommand()) {
    target.Ask("stop");
    Say("stopped; " + target.Name() + " has its profile in " + state.path);
    return 0;
  }
  if (!last.empty()) SetOption("last", last, Scope::kDump, {});
  const Destinations destinations(arguments, Destinations::kUsualPage, target.PidOrPort());
  // That command takes its profile with it.
  std::optional<Profile> profile;
  if (state.IsOfAnotherCommand()) profile = target.AskProfile(last);
  try {
    target.Ask("stop");
  } catch (const Refusal& refusal) {
    // It has stopped, but could not write its own file.
    Say(refusal.what());
  }
  if (!profile) profile = target.AskProfile(last);
  destinations.Write(*profile, ChosenEvents(arguments, *profile), target.Name());
  return 0;
}

int Status(const Arguments& arguments) {
  Target target(arguments);
  const Target::State state =
      target.HasAgent() ? target.AskState() : Target::State{false, std::string(kDiscard)};
  Print((state.is_recording ? "started" : "stopped") +
        (state.path == kDiscard || state.IsOfAnotherCommand() ? "" : "," + SafeText(state.path)) +
        '\n');
  return 0;
}

int Dump(const Arguments& arguments, const std::string& last) {
  Target target(arguments);
  NeedAgent(target);
  const Destinations destinations(arguments, Destinations::kStandardOutput, target.PidOrPort());
  target.AskState();
  const bool needs_times =
      !arguments.from.empty() || !arguments.to.empty() || !arguments.slower_than.empty();
  Profile whole = needs_times && last.empty() ? target.AskWindow() : target.AskProfile(last);
  if (last.empty()) SayIfWindowIsShort(whole.timeline, arguments);
  const Profile profile = Select(std::move(whole), arguments);
  destinations.Write(profile, ChosenEvents(arguments, profile), target.Name());
  return 0;
}

}  // namespace

void AddControlCommands(CommandLine& line) {
  const Flags start = line.Add("start", "Start recording, and leave it running", Start);
  AddTargetFlags(start);
  AddOutputFlag(start, "the agent's own file, or else wherever 'stop' says");
  AddAllAgentFlags(start, Purpose::kRecord, /*jvm_writes=*/true);

  const auto last = std::make_shared<std::string>();
  const auto add_last = [&](const Flags& flags) {
    flags.Value("--last", *last, "TIME", "Only that much of the past, such as 30s");
  };
  const Flags stop = line.Add("stop", "Stop recording, and write the profile",
                              [last](const Arguments& shared) { return Stop(shared, *last); });
  AddTargetFlags(stop);
  AddOutputFlag(stop, "the agent's own file, or else candor-PID-TIME.html");
  add_last(stop);
  AddAllAgentFlags(stop, Purpose::kShow);

  AddTargetFlags(line.Add("status", "Say whether a JVM is being recorded", Status));

  const Flags dump = line.Add("dump", "Write the profile so far; recording goes on",
                              [last](const Arguments& shared) { return Dump(shared, *last); });
  AddTargetFlags(dump);
  AddOutputFlag(dump, "collapsed stacks on standard output");
  add_last(dump);
  AddSelectionFlags(dump);
  AddAllAgentFlags(dump, Purpose::kShow);
}

}  // namespace candor
