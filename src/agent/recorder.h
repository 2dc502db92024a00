#pragma once

#include <string>
#include <vector>

#include "src/control/options.h"
#include "src/profile/profile.h"

namespace candor {

// The session's one seam to the JVM. Called from one thread at a time.
class Recorder {
 public:
  struct Refusal {
    Event event;
    std::string why;
  };

  virtual ~Recorder() = default;

  // Starts those of the events that the JVM can give, and returns the others. With `resume` the
  // samples add to the profile so far. If it throws, or can give none, nothing has started.
  virtual std::vector<Refusal> Start(const Options& options, bool resume) = 0;
  virtual void Stop() = 0;

  // Its ledger lists the events that were recorded, in the order asked for.
  virtual Profile Snapshot() = 0;
};

}  // namespace candor
