#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <tuple>
#include <vector>

namespace candor {

// What is known of a JVM that was recorded; what is not is empty or zero. Profiles are passed
// around, so nothing here may hold a secret: see src/jvm/launch.h.
struct Jvm {
  // Equal in all recordings of one JVM. A pid alone comes again, in time or in another container.
  auto Identity() const { return std::tuple(host, pid, start_ns); }

  bool operator==(const Jvm&) const = default;

  std::string host{};
  int64_t pid = 0;       // as the JVM sees it
  int64_t start_ns = 0;  // since 1970
  std::string main{};    // a class, a module and its class, a jar or a source file
  std::string version{};
  std::string collector{};
  std::vector<std::string> flags{};
  int64_t cpu_limit_millicores = 0;  // this and the next are its container's
  int64_t memory_limit_bytes = 0;
  std::set<std::string> own_packages{};  // of the user's code, as RootPackageOf gives them
};

}  // namespace candor
