#include "src/native/library.h"

#include <sys/auxv.h>
#include <unistd.h>

#include <cinttypes>
#include <climits>
#include <cstdio>
#include <memory>

namespace candor {
namespace {

constexpr char kExecutable[] = "/proc/self/exe";

std::string FileName(const std::string& path) { return path.substr(path.rfind('/') + 1); }

std::string ExecutableName() {
  constexpr std::string_view kDeleted = " (deleted)";
  char target[PATH_MAX];
  const ssize_t size = readlink(kExecutable, target, sizeof target);
  if (size <= 0) return "[executable]";
  std::string path(target, size);
  if (path.ends_with(kDeleted)) path.resize(path.size() - kDeleted.size());
  return FileName(path);
}

std::string PathOf(const std::string& loader_name) {
  // A descriptor's number may stand for another file by now, and closing that file would drop the
  // program's locks on it.
  if (loader_name.starts_with("/proc/") || loader_name.starts_with("/dev/fd/")) return "";
  if (loader_name.starts_with('/')) return loader_name;
  char folder[PATH_MAX];
  return getcwd(folder, sizeof folder) != nullptr ? folder + ("/" + loader_name) : "";
}

// Or 0. The device is left out, since overlayfs and btrfs report another one here than to stat.
uint64_t MappedInode(uintptr_t address) {
  const auto close = [](FILE* file) { std::fclose(file); };
  const std::unique_ptr<FILE, decltype(close)> maps(std::fopen("/proc/self/maps", "re"), close);
  uintptr_t start = 0;
  uintptr_t end = 0;
  uint64_t inode = 0;
  while (maps && std::fscanf(maps.get(), "%" SCNxPTR "-%" SCNxPTR " %*s %*s %*s %" SCNu64 "%*[^\n]",
                             &start, &end, &inode) == 3) {
    if (address < end) return address >= start ? inode : 0;
  }
  return 0;
}

}  // namespace

Library Library::Inspect(std::string loader_name, uintptr_t bias, const LoadedImage& image) {
  Library library;
  library.loader_name = std::move(loader_name);
  library.build_id = image.BuildId();
  library.fingerprint = image.Fingerprint();
  library.unwind_index = image.Segment(PT_GNU_EH_FRAME).start;
  if (bias + image.Segment(PT_LOAD).start == getauxval(AT_SYSINFO_EHDR)) {
    library.name = "[vdso]";
  }
  return library;
}

void Library::Locate(uintptr_t code) {
  if (!name.empty()) return;
  path = loader_name.empty() ? kExecutable : PathOf(loader_name);
  name = loader_name.empty() ? ExecutableName() : FileName(loader_name);
  if (!build_id.empty()) return;
  stamp = FileStamp::Of(path);
  if (stamp && stamp->inode != MappedInode(code)) stamp.reset();
}

}  // namespace candor
