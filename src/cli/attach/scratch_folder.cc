#include "src/cli/attach/scratch_folder.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/statvfs.h>

#include <algorithm>
#include <random>
#include <vector>

#include "src/cli/attach/held_folders.h"
#include "src/cli/attach/request.h"

namespace candor {
namespace {

constexpr const char* kScratchPrefix = ".candor-heap-";

uint64_t FreeBytes(const Descriptor& folder) {
  struct statvfs mount {};
  return fstatvfs(folder.Get(), &mount) == 0 ? uint64_t{mount.f_bavail} * mount.f_frsize : 0;
}

bool IsAtPath(const Descriptor& file, const std::string& path) {
  struct stat opened {};
  struct stat named {};
  return fstat(file.Get(), &opened) == 0 && stat(path.c_str(), &named) == 0 &&
         opened.st_dev == named.st_dev && opened.st_ino == named.st_ino;
}

// The best first.
std::vector<RootFolder::Place> ScratchPlaces(const RootFolder& root, const std::string& preferred) {
  std::vector<RootFolder::Place> places;
  for (const char* name : {"/tmp", "/var/tmp", "."}) {
    RootFolder::Place place = root.Find(name);
    // In whole GiB, so that folders on one busy disk keep this order.
    const uint64_t room = FreeBytes(place.file) >> 30;
    const auto smaller = std::ranges::find_if(
        places, [&](const RootFolder::Place& other) { return FreeBytes(other.file) >> 30 < room; });
    places.insert(smaller, std::move(place));
  }
  if (RootFolder::Place place = root.Find(preferred); IsAtPath(place.file, preferred)) {
    places.insert(places.begin(), std::move(place));
  }
  return places;
}

}  // namespace

ScratchFolder::ScratchFolder(const ProcEntry& process, const RootFolder& root,
                             const std::string& preferred)
    : owner_(process.Owner()), name_(kScratchPrefix + std::to_string(std::random_device()())) {
  constexpr size_t kRoomForNames = 64;
  for (RootFolder::Place& place : ScratchPlaces(root, preferred)) {
    if (place.path.size() + kRoomForNames > kLongestAttachArgument) continue;
    const ActingAs owner(owner_);
    for (const std::string& name : NamesIn(place.file)) {
      if (name.starts_with(kScratchPrefix) && IsAbandoned(place.file, name))
        RemoveWithFiles(place.file, name);
    }
    if (mkdirat(place.file.Get(), name_.c_str(), 0700) != 0) continue;
    parent_ = std::move(place);
    folder_ = HoldFolder(parent_.file, name_);
    return;
  }
  throw process.Error("can write neither to /tmp, /var/tmp nor its working folder; give it one");
}

ScratchFolder::~ScratchFolder() {
  const ActingAs owner(owner_);
  RemoveWithFiles(parent_.file, name_);
}

Descriptor ScratchFolder::Open(const std::string& name) const {
  const ActingAs owner(owner_);
  Descriptor file(
      openat(folder_.Get(), name.c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC));
  struct stat facts {};
  return fstat(file.Get(), &facts) == 0 && S_ISREG(facts.st_mode) ? std::move(file) : Descriptor();
}

}  // namespace candor
