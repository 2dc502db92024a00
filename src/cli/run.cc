#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <set>
#include <system_error>

#include "src/base/clock.h"
#include "src/cli/agent_options.h"
#include "src/cli/destinations.h"
#include "src/cli/piece_stack.h"
#include "src/cli/run_folder.h"
#include "src/cli/subcommands.h"
#include "src/cli/target.h"
#include "src/cli/terminal.h"
#include "src/options/text.h"

namespace candor {
namespace {

namespace fs = std::filesystem;

// Every JVM reads this variable, and children inherit it.
void PutAgentInEnvironment(const Arguments& arguments, const std::string& folder) {
  const std::string library = AgentLibrary();
  const std::string agent = "-agentpath:" + library + "=" + RecordingOptions(arguments) +
                            OptionText("file", WithoutFields(folder) + "/%p-%t.pieces") +
                            "stream,optional,loglevel=error";
  if (library.find('=') != std::string::npos || agent.find('"') != std::string::npos) {
    throw std::runtime_error("a JVM cannot be given " + Quoted(agent) + ", with = or \" in a path");
  }
  const std::string quote = agent.find_first_of(" \t'") == std::string::npos ? "" : "\"";
  const char* const others = std::getenv("JAVA_TOOL_OPTIONS");
  const std::string all =
      (others == nullptr ? "" : others + std::string(" ")) + quote + agent + quote;
  setenv("JAVA_TOOL_OPTIONS", all.c_str(), 1);
}

// Returns its status as a shell would give it. Signals stay blocked afterwards, so that a second
// Ctrl-C does not lose the profile.
int RunToEnd(std::vector<std::string> program) {
  sigset_t watched;
  sigset_t before;
  sigemptyset(&watched);
  for (const int number : {SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2})
    sigaddset(&watched, number);
  std::signal(SIGCHLD, SIG_DFL);
  sigprocmask(SIG_BLOCK, &watched, &before);

  std::vector<char*> words;
  words.reserve(program.size() + 1);
  for (std::string& word : program) words.push_back(word.data());
  words.push_back(nullptr);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &before);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
  pid_t child = 0;
  int error = posix_spawnp(&child, words[0], nullptr, &attributes, words.data(), environ);
  if (error == ENOEXEC) {
    // A script without `#!`, which a shell would run.
    std::array<std::string, 3> shell = {"/bin/sh", "-c", R"(exec "$0" "$@")"};
    words.insert(words.begin(), {shell[0].data(), shell[1].data(), shell[2].data()});
    error = posix_spawn(&child, words[0], nullptr, &attributes, words.data(), environ);
  }
  if (error != 0) {
    Say("cannot run " + Quoted(program[0]) + ": " + std::generic_category().message(error));
    return error == ENOENT ? 127 : 126;
  }

  int status = 0;
  while (waitpid(child, &status, WNOHANG) == 0) {
    siginfo_t received{};
    const int number = sigwaitinfo(&watched, &received);
    // What the terminal sends has reached the child already.
    if (number > 0 && number != SIGCHLD && received.si_code != SI_KERNEL) kill(child, number);
  }
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

void StopIfRecorded(const std::string& pid) {
  Arguments survivor;
  survivor.target = pid;
  std::optional<Target> target;
  try {
    target.emplace(survivor);
    if (!target->HasAgent()) return;
    target->Ask("stop");
    Say(target->Name() + " runs on; its profile ends here");
  } catch (const std::exception& error) {
    // Most are no JVMs.
    if (target) Say(error.what());
  }
}

std::optional<Profile> ReadAll(const std::string& folder) {
  std::optional<Profile> all;
  size_t jvms = 0;
  for (const fs::path& file : std::set<fs::path>(fs::directory_iterator(folder), {})) {
    if (file.extension() != ".pieces") continue;
    const std::string name = file.filename();
    const std::string jvm = "JVM " + name.substr(0, name.find('-'));
    PieceStack pieces(jvm);
    std::ifstream stream(file, std::ios::binary);
    std::string bytes(std::istreambuf_iterator<char>(stream), {});
    try {
      pieces.TakeFrom(bytes);
      if (pieces.IsEmpty()) continue;
      if (!pieces.IsComplete()) Say(jvm + " was killed or crashed; its last second is missing");
      AddTo(all, pieces.All());
      ++jvms;
    } catch (const std::runtime_error& error) {
      Say(jvm + " is left out: " + error.what());
    }
  }
  if (jvms > 1) Say("merged the profiles of " + std::to_string(jvms) + " JVMs");
  return all;
}

// The JVMs' own durations add up to more than passed if they overlap, and to less if the command
// did other things too.
void CoverCommand(int64_t start_ns, int64_t end_ns, Profile& profile) {
  Timeline& times = profile.timeline;
  if (times.IsKnown()) {
    times.start_ns = start_ns = std::min(start_ns, times.start_ns);
    times.end_ns = end_ns = std::max(end_ns, times.end_ns);
  }
  if (end_ns > start_ns) profile.ledger.duration_ns = end_ns - start_ns;
}

// A JVM refuses every native agent while it writes an archive of classes. This flag only asks for a
// cache, so the program does the same without it.
std::vector<std::string> WithoutAutomaticArchive(std::vector<std::string> program) {
  const std::string flag = "-XX:+AutoCreateSharedArchive";
  if (std::erase(program, flag) > 0)
    Say("left out " + flag + ", as a JVM that writes an archive of classes accepts no profiler");
  return program;
}

void ExplainNoProfile(int code, const std::vector<std::string>& survivors) {
  if (!survivors.empty()) {
    return Say("no profile: process " + survivors.front() + " runs on, and has not been recorded");
  }
  Say("no profile: the command started no JVM, or its JVM was killed within a second, could not "
      "load Candor or lacked JAVA_TOOL_OPTIONS");
  if (code != 1) return;
  Say("a JVM that writes an archive of classes (\"CDS dumping\") accepts no profiler at launch: "
      "leave out -XX:ArchiveClassesAtExit and -XX:+AutoCreateSharedArchive for this run");
}

int Run(const Arguments& arguments, const std::vector<std::string>& program) {
  const Destinations destinations(arguments, Destinations::kUsualPage, getpid());
  RunFolder::RemoveAbandoned();
  RunFolder folder;
  PutAgentInEnvironment(arguments, folder.Path());
  const int64_t start_ns = ReadClockNs(CLOCK_REALTIME);
  const int code = RunToEnd(WithoutAutomaticArchive(program));
  const int64_t end_ns = ReadClockNs(CLOCK_REALTIME);

  std::signal(SIGPIPE, SIG_IGN);
  // A JVM that was put in the background a moment ago has no agent yet.
  if (!folder.Users().empty()) usleep(700'000);
  const std::vector<std::string> survivors = folder.Users();
  for (const std::string& pid : survivors) StopIfRecorded(pid);
  try {
    if (std::optional<Profile> profile = ReadAll(folder.Path())) {
      if (!OptionsOf(arguments).duration) {
        CoverCommand(start_ns, end_ns, *profile);
      } else if (profile->jvms.size() > 2) {
        // The command may have gone on long after the recordings.
        CoverCommand(profile->timeline.start_ns, profile->timeline.end_ns, *profile);
      }
      destinations.Present(*profile, fs::path(program[0]).filename(), false);
    } else if (code != 126 && code != 127) {
      ExplainNoProfile(code, survivors);
    }
  } catch (const std::exception& error) {
    Say(error.what());
    return code != 0 ? code : kExitTrouble;
  }
  return code;
}

}  // namespace

void AddRun(CommandLine& line) {
  const auto program = std::make_shared<std::vector<std::string>>();
  const Flags flags = line.Add(
      "run", "Profile the JVMs that a command starts",
      [program](const Arguments& shared) { return Run(shared, *program); },
      "put -- before the command to run");
  flags.Words("COMMAND", *program, "The command and its arguments, after --");
  AddOutputFlag(flags, "candor-PID-TIME.html");
  AddAllAgentFlags(flags, Purpose::kRecord);
  AddAppFlag(flags);
}

}  // namespace candor
