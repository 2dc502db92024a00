#include "src/cli/run_folder.h"

#include <fcntl.h>

#include <filesystem>
#include <fstream>

#include "src/cli/attach/held_folders.h"
#include "src/cli/attach/system.h"
#include "src/cli/destinations.h"

namespace candor {
namespace {

constexpr const char* kRunPrefix = "candor-run-";

Descriptor OpenTemporaryFiles() {
  std::error_code missing;
  const std::string path = std::filesystem::temp_directory_path(missing);
  return Descriptor(open(path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
}

// They have its name in JAVA_TOOL_OPTIONS.
std::vector<std::string> UsersOf(std::string_view name) {
  std::vector<std::string> pids;
  for (const auto& entry : std::filesystem::directory_iterator("/proc")) {
    std::ifstream environment(entry.path() / "environ");
    for (std::string variable; std::getline(environment, variable, '\0');) {
      if (variable.find(name) != std::string::npos) pids.push_back(entry.path().filename());
    }
  }
  return pids;
}

}  // namespace

RunFolder::RunFolder()
    : path_(MakeTemporaryFolder(kRunPrefix)), held_(HoldFolder(Descriptor(), path_)) {}

RunFolder::~RunFolder() {
  for (const std::string& file : NamesIn(held_)) unlinkat(held_.Get(), file.c_str(), 0);
  if (Users().empty()) rmdir(path_.c_str());
}

std::vector<std::string> RunFolder::Users() const { return UsersOf(BaseName(path_)); }

void RunFolder::RemoveAbandoned() {
  const Descriptor parent = OpenTemporaryFiles();
  for (const std::string& name : NamesIn(parent)) {
    if (name.starts_with(kRunPrefix) && IsAbandoned(parent, name) && UsersOf(name).empty())
      RemoveWithFiles(parent, name);
  }
}

}  // namespace candor
