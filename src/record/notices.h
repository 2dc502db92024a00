#pragma once

#include <sys/types.h>

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "src/profile/event.h"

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

// What a number in samples stands for. It is posted before any of them, and holds for good.
struct LabelsNotice {
  uint32_t number;
  std::map<std::string, std::string> labels;
};

// A sampled thing that a gauge still counts, such as an object that has outlived a collection, and
// what it stands for.
struct Survivor {
  Event event;
  uint32_t number;  // that of its sample; each event has its own
  double bytes;
  double objects;
  uint32_t labels = 0;
  int64_t born_ns = 0;
  bool is_proved = true;  // not so while it may be garbage that no collection has looked at
  std::shared_ptr<const std::string> holder{};  // a path to it from a root
};

// No Survivor of that event will have these numbers.
struct ForgottenObjects {
  Event event;
  std::vector<uint32_t> numbers;
};

}  // namespace candor
