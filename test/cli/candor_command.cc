#include "test/cli/candor_command.h"

#include <filesystem>
#include <thread>

namespace candor {
namespace {

std::vector<std::string> WithFlags(std::vector<std::string> command,
                                   const std::vector<std::string>& flags) {
  command.insert(command.begin() + 1, flags.begin(), flags.end());
  return command;
}

}  // namespace

std::string CandorPath() {
  static const Folder prefix;
  std::string path = prefix / "my tools/bin/candor";
  if (std::filesystem::create_directories(prefix / "my tools/bin")) {
    std::filesystem::create_directory(prefix / "my tools/lib");
    std::filesystem::copy_file(Runfile("src/cli/candor"), path);
    std::filesystem::copy_file(Runfile("src/agent/libcandor.so"),
                               prefix / "my tools/lib/libcandor.so");
  }
  return path;
}

Candor::Candor(const Folder& folder, std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), CandorPath());
  Process process(arguments, folder.Path(), {});
  code = process.Wait();
  out = process.Out();
  err = process.Err();
}

void AwaitRecording(const Folder& folder, const std::string& target) {
  for (int tries = 0; tries < 500; ++tries) {
    if (Candor(folder, {"status", target}).out.starts_with("started")) return;
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
  FAIL() << "no recording began";
}

std::vector<std::string> PuppetCommand(int jdk) {
  return {JdkHome(jdk) + "/bin/java", "-cp", Runfile("test/programs/programs.jar"), "Puppet"};
}

PlainJvm::PlainJvm(int jdk, const std::vector<std::string>& flags)
    : process(WithFlags(PuppetCommand(jdk), flags), folder.Path(), {}) {
  process.Type("worker 1");
  process.AwaitOutput("done\n");
}

}  // namespace candor
