#pragma once

#include <chrono>
#include <string>

#include "src/cli/piece_stack.h"
#include "src/cli/target.h"

namespace candor {

// A recording that runs in the JVM for as long as this command stays connected, beside any other.
// It arrives a second at a time, so little is lost if the JVM dies.
class OwnRecording {
 public:
  // The agent has a duration too, `longest` or that of the flags, in case this program is
  // suspended.
  OwnRecording(Target& target, const Arguments& arguments, const std::string& longest);

  // False once it has ended, or the JVM has gone.
  bool IsRunning() const { return is_connected_ && !pieces_.IsComplete(); }

  bool HasFinished() const { return pieces_.IsComplete(); }

  // Takes what has arrived, after waiting that long for something. An interrupt ends the wait.
  void Listen(std::chrono::nanoseconds patience);

  // The last few seconds. Throws if the JVM has gone.
  Profile Recent(int seconds);

  // Stops it, unless something else has.
  Profile Finish();

 private:
  void Receive();

  Target& target_;
  const Descriptor connection_;
  bool is_connected_ = true;
  std::string failure_;
  std::string unread_;
  PieceStack pieces_;
};

// For 30 s unless the flags say otherwise, or until an interrupt, and shows its progress.
Profile RecordToEnd(Target& target, const Arguments& arguments);

}  // namespace candor
