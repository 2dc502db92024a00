#include "src/cli/attach/users.h"

#include <pwd.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdlib>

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

}  // namespace candor
