#pragma once

#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "src/cli/attach/jvm_process.h"
#include "src/cli/command_line.h"
#include "src/profile/profile.h"
#include "src/server/command.h"

namespace candor {

// TARGET and --tokenfile.
void AddTargetFlags(const Flags& flags);

// The controller of one JVM: on a port, or on the local socket that attaching opens.
class Target {
 public:
  struct State {
    bool IsOfAnotherCommand() const { return path == kClientsOwn; }

    bool is_recording;
    std::string path;
  };

  // Finds the JVM, and leaves it alone so far.
  explicit Target(const Arguments& arguments);

  // Null for a port.
  JvmProcess* Process() { return process_ ? &*process_ : nullptr; }
  const std::string& Name() const { return name_; }
  int PidOrPort() const { return number_; }

  // False for a JVM that Candor has never been loaded into.
  bool HasAgent();

  // Waits a moment, for a JVM that is exiting. False for a port.
  bool HasEnded() const;

  // These attach if need be.
  std::string Ask(const std::string& request);
  State AskState();

  // For a request whose reply comes bit by bit. Receive waits for more of it, and is false at its
  // end. CheckReply throws the Refusal that it begins with, if any.
  Descriptor Send(const std::string& request);
  bool Receive(const Descriptor& connection, std::string& reply) const;
  void CheckReply(std::string_view reply) const;

  // `last` is as the option of that name, or empty for all.
  Profile AskProfile(const std::string& last = "");

  // As much as has times: the window, if the recording has one.
  Profile AskWindow() { return Fetch("window"); }

 private:
  Profile Fetch(const std::string& what);
  Descriptor Connect();

  std::string name_;
  int number_ = 0;
  std::string host_;
  std::string token_;
  std::optional<JvmProcess> process_;
};

// The agent that was installed with this program.
std::string AgentLibrary();

}  // namespace candor
