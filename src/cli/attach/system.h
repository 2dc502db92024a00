#pragma once

#include <sys/types.h>

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <thread>
#include <vector>

#include "src/base/descriptor.h"

// Small tools over system calls, for this folder.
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

// A path that leads to what is open, wherever that is mounted.
std::string PathTo(const Descriptor& file);

// Up to 64 MiB. Nothing if the file is closed or reading fails.
std::optional<std::string> ReadToEnd(const Descriptor& file);

// Empty if it is not a link.
std::string ReadLink(const Descriptor& folder, const std::string& name);

std::vector<std::string> NamesIn(const Descriptor& folder);
std::string_view BaseName(std::string_view path);
std::string_view FolderOf(std::string_view path);

// The number that `text` starts with, or zero.
uint64_t LeadingNumber(std::string_view text, int base = 10);

// Returns false if the time runs out. Looks often at first, when the answer usually comes.
template <typename Condition>
bool PollUntil(std::chrono::milliseconds patience, Condition holds) {
  using std::chrono::microseconds;
  const auto start = std::chrono::steady_clock::now();
  while (!holds()) {
    const auto waited = std::chrono::steady_clock::now() - start;
    if (waited >= patience) return false;
    std::this_thread::sleep_for(microseconds(waited < microseconds(100'000) ? 200 : 5'000));
  }
  return true;
}

}  // namespace candor
