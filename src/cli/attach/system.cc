#include "src/cli/attach/system.h"

#include <dirent.h>
#include <fcntl.h>
#include <pwd.h>
#include <sys/syscall.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <charconv>
#include <climits>
#include <cstdlib>
#include <memory>

namespace candor {
namespace {

// glibc's wrappers would change every thread.
bool SetUser(uid_t uid) { return syscall(SYS_setresuid, -1, uid, -1) == 0; }

void SetGroups(const Identity& user) {
  syscall(SYS_setgroups, user.groups.size(), user.groups.data());
  syscall(SYS_setresgid, -1, user.gid, -1);
}

}  // namespace

ActingAs::ActingAs(const Identity& user) {
  if (geteuid() != 0 || (user.uid == 0 && user.gid == getegid())) return;
  Identity before{0, getegid(), std::vector<gid_t>(std::max(getgroups(0, nullptr), 0))};
  before.groups.resize(std::max(getgroups(before.groups.size(), before.groups.data()), 0));
  before_ = std::move(before);
  SetGroups(user);
  SetUser(user.uid);  // LoadAgent checks that this works
}

ActingAs::~ActingAs() {
  if (!before_) return;
  const int error = errno;
  if (!SetUser(before_->uid)) std::abort();  // never go on as someone else
  SetGroups(*before_);
  errno = error;
}

std::string UserName(uid_t uid) {
  passwd entry{};
  passwd* found = nullptr;
  std::array<char, 4096> texts{};
  getpwuid_r(uid, &entry, texts.data(), texts.size(), &found);
  return found != nullptr ? found->pw_name : std::to_string(uid);
}

std::string PathTo(const Descriptor& file) { return "/proc/self/fd/" + std::to_string(file.Get()); }

std::optional<std::string> ReadToEnd(const Descriptor& file) {
  constexpr size_t kMostBytes = 64 << 20;
  std::string text;
  std::array<char, 16384> block{};
  while (text.size() <= kMostBytes) {
    const ssize_t size = TEMP_FAILURE_RETRY(read(file.Get(), block.data(), block.size()));
    if (size < 0) break;
    if (size == 0) return text;
    text.append(block.data(), size);
  }
  return std::nullopt;
}

std::string ReadLink(const Descriptor& folder, const std::string& name) {
  std::array<char, PATH_MAX> path{};
  const ssize_t size = readlinkat(folder.Get(), name.c_str(), path.data(), path.size());
  return size > 0 ? std::string(path.data(), size) : "";
}

std::vector<std::string> NamesIn(const Descriptor& folder) {
  std::vector<std::string> names;
  const auto finish = [](DIR* open) { closedir(open); };
  const std::unique_ptr<DIR, decltype(finish)> listing(opendir(PathTo(folder).c_str()));
  if (listing == nullptr) return names;
  while (const dirent* const entry = readdir(listing.get())) {
    const std::string_view name = entry->d_name;
    if (name != "." && name != "..") names.emplace_back(name);
  }
  return names;
}

std::string_view BaseName(std::string_view path) { return path.substr(path.rfind('/') + 1); }

std::string_view FolderOf(std::string_view path) {
  const size_t slash = path.rfind('/');
  return path.substr(0, slash == std::string_view::npos ? 0 : slash);
}

uint64_t LeadingNumber(std::string_view text, int base) {
  uint64_t number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number, base);
  return number;
}

}  // namespace candor
