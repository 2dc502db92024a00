#include "src/cli/attach/held_folders.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <ctime>

#include "src/cli/attach/system.h"

namespace candor {
namespace {

Descriptor OpenFolder(const Descriptor& parent, const std::string& name) {
  return Descriptor(
      openat(parent.Get(), name.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
}

}  // namespace

Descriptor HoldFolder(const Descriptor& parent, const std::string& name) {
  Descriptor folder = OpenFolder(parent, name);
  flock(folder.Get(), LOCK_SH);
  return folder;
}

bool IsAbandoned(const Descriptor& parent, const std::string& name) {
  constexpr std::time_t kSecondsToHold = 10;
  const Descriptor folder = OpenFolder(parent, name);
  struct stat facts {};
  if (fstat(folder.Get(), &facts) != 0 || facts.st_uid != geteuid()) return false;
  const bool is_new =
      std::time(nullptr) - facts.st_mtime < kSecondsToHold && NamesIn(folder).empty();
  return !is_new && flock(folder.Get(), LOCK_EX | LOCK_NB) == 0;
}

void RemoveWithFiles(const Descriptor& parent, const std::string& name) {
  const Descriptor folder = OpenFolder(parent, name);
  for (const std::string& file : NamesIn(folder)) unlinkat(folder.Get(), file.c_str(), 0);
  unlinkat(parent.Get(), name.c_str(), AT_REMOVEDIR);
}

}  // namespace candor
