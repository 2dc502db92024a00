#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <map>
#include <system_error>

#include "src/cli/agent_options.h"
#include "src/cli/commands.h"
#include "src/cli/destinations.h"
#include "src/cli/target.h"
#include "src/cli/terminal.h"
#include "src/control/text.h"
#include "src/formats/read/read_profile.h"
#include "src/profile/edit/edit.h"

namespace candor {
namespace {

namespace fs = std::filesystem;

// Every JVM reads this variable, and children inherit it.
void PutAgentInEnvironment(const Arguments& arguments, const std::string& folder) {
  const std::string library = AgentLibrary();
  const std::string agent = "-agentpath:" + library + "=" + RecordingOptions(arguments) +
                            OptionText("file", WithoutFields(folder) + "/%p-%t.pb.gz") +
                            "optional,loglevel=error";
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

// The processes that the command left running, such as Gradle's daemon.
std::vector<std::string> Survivors(const std::string& folder) {
  std::vector<std::string> pids;
  for (const fs::directory_entry& entry : fs::directory_iterator("/proc")) {
    std::ifstream environment(entry.path() / "environ");
    for (std::string variable; std::getline(environment, variable, '\0');) {
      if (variable.find(WithoutFields(folder)) != std::string::npos)
        pids.push_back(entry.path().filename());
    }
  }
  return pids;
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
  // A JVM's first file has the shortest name.
  std::map<std::string, std::multimap<size_t, fs::path>> files_of_jvm;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    const std::string name = entry.path().filename();
    if (name.ends_with(".pb.gz"))
      files_of_jvm[name.substr(0, name.find('.'))].emplace(name.size(), entry.path());
  }
  std::optional<Profile> all;
  for (const auto& [jvm, files] : files_of_jvm) {
    Profile profile = ReadProfile(files.begin()->second);
    for (auto file = std::next(files.begin()); file != files.end(); ++file)
      Merge(profile, ReadProfile(file->second));
    if (all) {
      Merge(*all, profile);
    } else {
      all = std::move(profile);
    }
  }
  if (files_of_jvm.size() > 1)
    Say("merged the profiles of " + std::to_string(files_of_jvm.size()) + " JVMs");
  return all;
}

}  // namespace

int Run(const Arguments& arguments) {
  const Destinations destinations(arguments, Destinations::kUsualPage, getpid());
  const std::string folder = MakeTemporaryFolder();
  PutAgentInEnvironment(arguments, folder);
  const int code = RunToEnd(arguments.program);

  std::signal(SIGPIPE, SIG_IGN);
  // A JVM that was put in the background a moment ago has no agent yet.
  if (!Survivors(folder).empty()) usleep(700'000);
  const std::vector<std::string> survivors = Survivors(folder);
  for (const std::string& pid : survivors) StopIfRecorded(pid);
  try {
    if (const std::optional<Profile> profile = ReadAll(folder)) {
      destinations.Present(*profile, fs::path(arguments.program[0]).filename(), false);
    } else if (code != 126 && code != 127) {
      Say(survivors.empty() ? "no profile: the command started no JVM, or its JVM was killed, "
                              "could not load Candor or lacked JAVA_TOOL_OPTIONS"
                            : "no profile yet: process " + survivors.front() +
                                  " runs on, and JVMs that it starts will write to " + folder);
    }
  } catch (const std::exception& error) {
    Say(std::string(error.what()) + "; the JVMs' own files are in " + folder);
    return code != 0 ? code : kExitTrouble;
  }
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) fs::remove(entry);
  // A JVM that a survivor starts later has the agent too, and would not start without the folder.
  if (survivors.empty()) fs::remove(folder);
  return code;
}

}  // namespace candor
