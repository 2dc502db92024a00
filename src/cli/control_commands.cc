// list, start, stop, status and dump.

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include "src/cli/agent_options.h"
#include "src/cli/attach/jvm_list.h"
#include "src/cli/commands.h"
#include "src/cli/destinations.h"
#include "src/cli/selection.h"
#include "src/cli/target.h"
#include "src/cli/terminal.h"
#include "src/formats/safe_text.h"
#include "src/options/text.h"
#include "src/output/files.h"

namespace candor {
namespace {

std::string Column(const std::string& text, size_t width) {
  return SafeText(text) + std::string(width - std::min(width - 1, text.size()), ' ');
}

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

}  // namespace

int List(const Arguments& /*arguments*/) {
  const std::vector<JvmInfo> jvms = ListJvms();
  if (jvms.empty()) {
    Say(geteuid() == 0 ? "no JVM is running" : "no JVM is running that this user can see");
    return 0;
  }
  const size_t width = TerminalRows() > 0 ? ReportFor(stdout).width : 160;
  Print("PID      USER         JDK          CANDOR  MAIN\n");
  for (const JvmInfo& jvm : jvms) {
    std::string line = Column(std::to_string(jvm.pid), 9) + Column(jvm.user, 13) +
                       Column(jvm.jdk.empty() ? "?" : jvm.jdk, 13) +
                       Column(jvm.has_candor ? "loaded" : "-", 8) + jvm.main;
    // The arguments fill what room is left.
    const size_t room = width - std::min(width, line.size() + 1);
    if (!jvm.arguments.empty() && room > 0) line += " " + jvm.arguments.substr(0, room);
    Print(SafeText(line) + '\n');
  }
  return 0;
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

int Stop(const Arguments& arguments) {
  Target target(arguments);
  NeedAgent(target);
  const Target::State state = target.AskState();
  if (arguments.outputs.empty() && arguments.agent_options.empty() && arguments.last.empty() &&
      state.path != kDiscard && !state.IsOfAnotherCommand()) {
    target.Ask("stop");
    Say("stopped; " + target.Name() + " has its profile in " + state.path);
    return 0;
  }
  if (!arguments.last.empty()) SetOption("last", arguments.last, Scope::kDump, {});
  const Destinations destinations(arguments, Destinations::kUsualPage, target.PidOrPort());
  // That command takes its profile with it.
  std::optional<Profile> profile;
  if (state.IsOfAnotherCommand()) profile = target.AskProfile(arguments.last);
  try {
    target.Ask("stop");
  } catch (const Target::Refusal& refusal) {
    // It has stopped, but could not write its own file.
    Say(refusal.what());
  }
  if (!profile) profile = target.AskProfile(arguments.last);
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

int Dump(const Arguments& arguments) {
  Target target(arguments);
  NeedAgent(target);
  const Destinations destinations(arguments, Destinations::kStandardOutput, target.PidOrPort());
  target.AskState();
  const bool needs_times = !arguments.from.empty() || !arguments.to.empty();
  const Profile profile =
      Select(needs_times && arguments.last.empty() ? target.AskWindow()
                                                   : target.AskProfile(arguments.last),
             arguments);
  destinations.Write(profile, ChosenEvents(arguments, profile), target.Name());
  return 0;
}

}  // namespace candor
