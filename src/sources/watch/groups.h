#pragma once

#include <map>
#include <mutex>
#include <string>

#include "src/signal/thread_filter.h"
#include "src/sources/source_host.h"

namespace candor {

// Gives tids to what is no single platform thread, such as the virtual threads with like names.
// Thread-safe, and never calls the JVM.
class Groups {
 public:
  static constexpr const char* kUnnamed = "virtual threads";

  explicit Groups(SourceHost& host) : host_(host) {}

  void Choose(ThreadFilter filter);

  // Zero if the filter leaves that name out.
  pid_t Of(const std::string& name);

 private:
  SourceHost& host_;
  std::mutex mutex_;
  ThreadFilter filter_;
  std::map<std::string, pid_t> tids_;
};

}  // namespace candor
