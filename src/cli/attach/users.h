#pragma once

#include <sys/types.h>

#include <optional>
#include <string>
#include <vector>

namespace candor {

struct Identity {
  uid_t uid = 0;
  gid_t gid = 0;
  std::vector<gid_t> groups;
};

// While it lives, the calling thread alone has the rights of that user: what a JVM's user has
// planted can then lead only where that user could go. Does nothing unless the caller is root.
class ActingAs {
 public:
  explicit ActingAs(const Identity& user);
  ~ActingAs();
  ActingAs(const ActingAs&) = delete;
  ActingAs& operator=(const ActingAs&) = delete;

 private:
  std::optional<Identity> before_;
};

// The name, or else the number.
std::string UserName(uid_t uid);

}  // namespace candor
