#pragma once

#include <sys/types.h>

#include <functional>
#include <string>

#include "src/base/descriptor.h"
#include "src/cli/attach/proc_entry.h"
#include "src/cli/attach/root_folder.h"

namespace candor {

// A running HotSpot JVM, perhaps another user's or in a container. It never comes to mean a later
// process with the same pid.
//
// Callable from any thread. Every wait but that for a heap dump is bounded, and every error is a
// std::runtime_error of one line that says what to do.
class JvmProcess {
 public:
  // Only reads. Throws unless this is a HotSpot JVM that the caller may look into.
  explicit JvmProcess(pid_t pid);

  pid_t Pid() const { return process_.Pid(); }
  pid_t InnerPid() const { return inner_pid_; }  // in its own pid namespace
  uid_t Uid() const { return process_.Owner().uid; }
  bool IsAlive() const { return process_.IsAlive(); }

  // Its /tmp, which stays usable after the process and its namespace have gone. Others can write
  // there, so open what is in it with O_NOFOLLOW.
  const Descriptor& Tmp() const { return tmp_; }

  // Connects, as the JVM's user, to a Unix socket in its /tmp. The result blocks, and is closed if
  // nothing listens there. Throws if another process does.
  Descriptor ConnectInTmp(const std::string& name) const;

  // Has the JVM call Agent_OnAttach with `options`, 1,024 bytes at most, and waits for the result.
  // `library` is a path of the caller's. If the JVM has a libcandor.so already, that one is called.
  void LoadAgent(const std::string& library, const std::string& options) const;

  // Has the JVM dump its live objects, if it can then inside `near`, an absolute folder of the
  // caller's. `take` gets the whole dump, which is removed afterwards. `while_waiting` is called
  // several times a second, and gives up by throwing.
  void DumpHeap(const std::string& near, const std::function<void()>& while_waiting,
                const std::function<void(const Descriptor&)>& take) const;

 private:
  ProcEntry process_;
  pid_t inner_pid_;
  RootFolder root_;
  Descriptor tmp_;
};

}  // namespace candor
