#include "test/attach/idle_jvm.h"

#include <sys/stat.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <stdexcept>

namespace candor {
namespace {

Words Prepare(int jdk, const IdleLaunch& launch, const Folder& folder) {
  chmod(folder.Path().c_str(), 0755);
  WriteFile(folder / "idle.jar", Built("idle.jar"));
  WriteFile(folder / "libcandor.so", Built("libcounter.so"));
  for (const auto& [name, text] : launch.files) WriteFile(folder / name, text);
  Words command = launch.wrapper;
  command.insert(command.end(), {JdkHome(jdk) + "/bin/java", "-Xmx32m", "-XX:+UseSerialGC"});
  command.insert(command.end(), launch.flags.begin(), launch.flags.end());
  command.insert(command.end(), {"-cp", "idle.jar", "attach.Idle", "one", "two"});
  return command;
}

}  // namespace

IdleJvm::IdleJvm(int jdk, const IdleLaunch& launch)
    : process(Prepare(jdk, launch, folder), folder.Path()) {
  if (launch.wait) process.AwaitOutput("ready\n");
}

// Killed, it would leave its files in /tmp.
IdleJvm::~IdleJvm() {
  if (process.Pid() > 0) ErrorOf([&] { process.Wait(); });
}

pid_t IdleJvm::Pid() const {
  const std::string pid = std::to_string(process.Pid());
  if (ReadFile("/proc/" + pid + "/comm") != "unshare\n") return process.Pid();
  for (const auto& entry : std::filesystem::directory_iterator("/proc")) {
    std::ifstream stat(entry.path() / "stat");
    pid_t child = 0;
    std::string name, state, parent;
    if (stat >> child >> name >> state >> parent && parent == pid) return child;
  }
  throw std::runtime_error("unshare has no child");
}

std::string IdleJvm::Finish() {
  EXPECT_EQ(process.Wait(), 0) << process.Err();
  std::string out = process.Out();
  return out.erase(out.find("ready\n"), 6);
}

std::vector<int> Jdks() {
  std::vector<int> found;
  for (int version = 8; version < 100; ++version) {
    if (!JdkHome(version).empty()) found.push_back(version);
  }
  return found;
}

std::string JdkHome(int version) {
  const char* const home = std::getenv(("CANDOR_JDK_" + std::to_string(version)).c_str());
  return home == nullptr ? "" : home;
}

std::string Built(const std::string& name) { return ReadFile("test/attach/" + name); }

std::string ErrorOf(const std::function<void()>& action) {
  try {
    action();
  } catch (const std::runtime_error& error) {
    EXPECT_EQ(std::string_view(error.what()).find('\n'), std::string_view::npos) << error.what();
    return error.what();
  }
  return "no error";
}

}  // namespace candor
