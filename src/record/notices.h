#pragma once

#include <sys/types.h>

#include <cstdint>
#include <string>

namespace candor {

// News of a thread, for the processor. It is posted before any sample that it bears on.
struct ThreadNotice {
  enum class Kind : uint8_t {
    kStarted,      // a Java thread; one tid can carry several in turn, as main and DestroyJavaVM
    kRenamed,      // its Java name now
    kFoundByScan,  // the kernel's name for it, which yields to a Java name
    kEnded,
  };

  Kind kind;
  pid_t tid;
  int64_t time_ns;
  std::string name;
};

}  // namespace candor
