#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "src/options/options.h"
#include "src/processor/query.h"
#include "src/profile/profile.h"

// The session's one seam to the JVM. Called from one thread at a time.
namespace candor {

// The samples of one recording, for as long as it lives. Several can run at once: each gets its
// own events, for its own span.
class Capture {
 public:
  struct Refusal {
    Event event;
    std::string why;
  };

  // It stops, if it runs.
  virtual ~Capture() = default;

  // Starts those of the events that the JVM can give, and returns the others. After a Stop the
  // samples add to the profile so far. If it throws, or can give none, nothing has started.
  // kPeriodTap is open if the options write in pieces.
  virtual std::vector<Refusal> Start(const Options& options) = 0;
  virtual void Stop() = 0;

  // Its ledger lists the events that were recorded and are wanted, in the order of the options.
  virtual Profile Snapshot(const Query& query) = 0;

  // Takes out of kPeriodTap what its last snapshot held.
  virtual void ConsumePeriod() = 0;

  virtual TapId OpenTap() = 0;
  virtual void CloseTap(TapId tap) = 0;
};

class Recorder {
 public:
  virtual ~Recorder() = default;

  virtual std::unique_ptr<Capture> NewCapture() = 0;

  // For calling right after a capture starts, and then as soon again as it says, if it does.
  virtual std::optional<std::chrono::nanoseconds> Tick() = 0;

  // To a file that does not exist yet.
  virtual void DumpHeap(const std::string& path) = 0;
};

// The least that a format needs.
inline Query::Detail DetailFor(Format format) {
  const bool is_timeless =
      format == Format::kCollapsed || format == Format::kTree || format == Format::kTreePage;
  return is_timeless ? Query::Detail::kStacks : Query::Detail::kTimes;
}

}  // namespace candor
