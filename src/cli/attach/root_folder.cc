#include "src/cli/attach/root_folder.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <utility>
#include <vector>

namespace candor {

RootFolder::RootFolder(const ProcEntry& process)
    : owner_(process.Owner()),
      root_(process.Open("root", O_PATH | O_DIRECTORY)),
      shown_root_(process.Link("root")),
      working_folder_(Inside(process.Link("cwd"))) {}

RootFolder::Place RootFolder::Find(const std::string& path) const {
  constexpr int kMostLinks = 40;  // as in the kernel
  const ActingAs owner(owner_);
  std::vector<Place> trail;
  trail.push_back({Descriptor(fcntl(root_.Get(), F_DUPFD_CLOEXEC, 0)), ""});
  std::string rest = path.starts_with('/') ? path : working_folder_ + "/" + path;
  for (int links = 0; !rest.empty();) {
    const std::string name = rest.substr(0, rest.find('/'));
    rest.erase(0, name.size() + 1);
    if (name == ".." && trail.size() > 1) trail.pop_back();
    if (name.empty() || name == "." || name == "..") continue;

    const Place& folder = trail.back();
    if (const std::string link = ReadLink(folder.file, name); !link.empty()) {
      if (++links > kMostLinks) return {Descriptor(), ""};
      if (link.starts_with('/')) trail.erase(trail.begin() + 1, trail.end());
      rest.insert(0, link + "/");
      continue;
    }
    Descriptor next(openat(folder.file.Get(), name.c_str(), O_PATH | O_NOFOLLOW | O_CLOEXEC));
    if (!next.IsOpen()) return {Descriptor(), ""};
    trail.push_back({std::move(next), folder.path + "/" + name});
  }
  return std::move(trail.back());
}

Descriptor RootFolder::Open(const std::string& path, mode_t type) const {
  const ActingAs owner(owner_);
  const Place place = Find(path);
  struct stat facts {};
  if (fstat(place.file.Get(), &facts) != 0 || (facts.st_mode & S_IFMT) != type) return Descriptor();
  return Descriptor(open(PathTo(place.file).c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
}

std::optional<std::string> RootFolder::Read(const std::string& path) const {
  return ReadToEnd(Open(path, S_IFREG));
}

std::string RootFolder::Inside(const std::string& shown) const {
  if (shown == shown_root_) return "/";
  return shown.starts_with(shown_root_ + "/") ? shown.substr(shown_root_.size()) : shown;
}

}  // namespace candor
