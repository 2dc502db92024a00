#include "src/cli/attach/listener.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "src/cli/attach/java_command.h"
#include "src/cli/attach/mappings.h"
#include "src/cli/attach/perf_data.h"
#include "src/options/text.h"

namespace candor {
namespace {

using namespace std::chrono_literals;

constexpr auto kStartPatience = 5000ms;
constexpr auto kSignalPatience = 10'000ms;
constexpr auto kOtherClientPatience = 300ms;
constexpr auto kUsualStartTime = 500ms;

bool Exists(const Descriptor& folder, const std::string& name, struct stat& facts) {
  return fstatat(folder.Get(), name.c_str(), &facts, AT_SYMLINK_NOFOLLOW) == 0;
}

class Handshake {
 public:
  Handshake(const JvmProcess& jvm, const ProcEntry& process, const RootFolder& root)
      : jvm_(jvm),
        process_(process),
        root_(root),
        socket_name_(".java_pid" + std::to_string(jvm.InnerPid())),
        trigger_name_(".attach_pid" + std::to_string(jvm.InnerPid())) {}

  Descriptor Run() {
    const bool started = PollUntil(kStartPatience, [&] { return HasStarted(); });
    if (Connect()) return std::move(socket_);
    CheckAttachIsEnabled();
    if (!started) {
      throw process_.Error("has not finished starting, or waits for a debugger; try again later");
    }
    if (WaitForOtherClient()) return std::move(socket_);
    if (HasListener()) {
      if (AwaitSocket(kOtherClientPatience)) return std::move(socket_);
      CheckListenerCanRestart();
    }
    if (!process_.Status().catches_quit) {
      if (AwaitSocket(kOtherClientPatience)) return std::move(socket_);
      throw process_.Error(
          "has no attach socket and does not handle SIGQUIT (-Xrs), so it cannot "
          "make one; restart it with /tmp writable, or with -agentpath");
    }
    Signal();
    return std::move(socket_);
  }

 private:
  bool Connect() {
    socket_ = jvm_.ConnectInTmp(socket_name_);
    return socket_.IsOpen();
  }

  bool AwaitSocket(std::chrono::milliseconds patience) {
    return PollUntil(patience, [&] {
      if (Connect()) return true;
      if (!process_.IsAlive()) throw process_.Error("ended during the attach; see its output");
      return false;
    });
  }

  // Early on, SIGQUIT kills a JVM or is lost, and an agent would find it half made.
  bool HasStarted() {
    const ProcStatus status = process_.Status();
    if (status.HasEnded()) throw process_.Error("has ended; see `candor list`");
    mappings_ = ReadMappings(process_).value_or(Mappings());
    counters_ = ReadPerfData(root_, mappings_);
    if (counters_) return counters_->started;
    if (mappings_.jvm.path.empty() || status.threads < 4) return false;
    if (const auto age = process_.Age(); age >= 0ms && age < kUsualStartTime) return false;
    // JDK 8, whose library is in lib/ARCH/server, does not name its threads. Later ones may catch
    // SIGQUIT long before they can act on it. This thread follows the one that acts.
    if (BaseName(FolderOf(FolderOf(mappings_.jvm.path))) == "lib") {
      return process_.HasThread("Service Thread");
    }
    return status.catches_quit || HasListener() || Disabled(ReadJavaCommand(process_, root_));
  }

  static bool Disabled(const std::optional<JavaCommand>& command) {
    return command && command->TurnsOn("DisableAttachMechanism");
  }

  void CheckAttachIsEnabled() const {
    const auto disabled = [&] {
      return process_.Error(
          "runs with -XX:+DisableAttachMechanism; restart it without that, or "
          "with -agentpath");
    };
    if (counters_) {
      if (counters_->started && !counters_->can_attach) throw disabled();
      return;
    }
    const std::optional<JavaCommand> command = ReadJavaCommand(process_, root_);
    if (Disabled(command)) throw disabled();
    if ((command && command->unread_file.empty()) || HasListener()) return;
    throw process_.Error("may have attaching turned off: it has no hsperfdata file, and " +
                         (command
                              ? "its options in " + Quoted(command->unread_file) + " cannot be read"
                              : "its launcher does not show its options") +
                         "; if attaching is on, run `jcmd " + std::to_string(process_.Pid()) +
                         " VM.version` once and try again");
  }

  // A trigger file means that jcmd or the like is at work, or was killed at it.
  bool WaitForOtherClient() {
    const RootFolder::Place in_working_folder = root_.Find(trigger_name_);
    const RootFolder::Place in_tmp = root_.Find("/tmp/" + trigger_name_);
    // The JVM judges by the first that it finds, in this order.
    const RootFolder::Place& first = in_working_folder.file.IsOpen() ? in_working_folder : in_tmp;
    struct stat facts {};
    if (fstat(first.file.Get(), &facts) != 0) return false;
    if (AwaitSocket(kOtherClientPatience)) return true;
    if (facts.st_uid != jvm_.Uid()) throw InTheWay(first.path);
    return false;
  }

  std::runtime_error InTheWay(const std::string& path) const {
    return process_.Error("cannot be attached to while its " + Quoted(path) +
                          " is in the way; remove that file");
  }

  // The kernel remembers the name that a socket was bound to, even once the file has gone.
  bool HasListener() const {
    const std::string sockets = process_.Read("net/unix").value_or("");
    const std::string bound_name = "/" + socket_name_ + ".tmp";
    std::vector<std::string> links;
    for (const std::string_view line : Split(sockets, "\n")) {
      if (!line.ends_with(bound_name)) continue;
      const std::vector<std::string_view> fields = Split(line, " ");
      if (fields.size() > 6) links.push_back("socket:[" + std::string(fields[6]) + "]");
    }
    // Containers can share a network and have the same pids.
    return !links.empty() &&
           std::ranges::any_of(NamesIn(process_.Open("fd", O_RDONLY)), [&](const auto& number) {
             return std::ranges::count(links, process_.Link("fd/" + number)) != 0;
           });
  }

  // Later JVMs, and some updates of 8 and 11, make a new socket if theirs has gone. The others
  // print a thread dump. Only the library tells which this is.
  void CheckListenerCanRestart() const {
    struct stat facts {};
    if (Exists(jvm_.Tmp(), socket_name_, facts)) throw InTheWay("/tmp/" + socket_name_);
    const std::string library =
        mappings_.jvm.deleted ? "" : root_.Read(root_.Inside(mappings_.jvm.path)).value_or("");
    if (library.find("Restart Attach Listener") != std::string::npos ||
        library.find("AttachListener17check_socket_file") != std::string::npos ||
        (counters_ && LeadingNumber(counters_->version) >= 17)) {
      return;
    }
    throw process_.Error("has lost its attach socket /tmp/" + socket_name_ +
                         " and cannot make another; restart it, and keep whatever cleans /tmp "
                         "away from .java_pid*");
  }

  // It belongs to the JVM's user, because JDK 8 accepts nobody else's.
  void CreateTrigger() const {
    const ActingAs owner(process_.Owner());
    const int tmp = jvm_.Tmp().Get();
    struct stat facts {};
    // The JVM could not rename its socket over another user's file.
    if (Exists(jvm_.Tmp(), socket_name_, facts) && facts.st_uid != jvm_.Uid() && jvm_.Uid() != 0) {
      throw InTheWay("/tmp/" + socket_name_);
    }
    if (Exists(jvm_.Tmp(), trigger_name_, facts)) {
      if (S_ISREG(facts.st_mode) && facts.st_uid == jvm_.Uid()) return;
      throw InTheWay("/tmp/" + trigger_name_);
    }
    const Descriptor file(
        openat(tmp, trigger_name_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600));
    if (!file.IsOpen()) {
      const std::string reason = std::strerror(errno);
      throw process_.Error("cannot make its attach socket in its /tmp (" + reason +
                           "); give it a writable /tmp, or start it with -agentpath");
    }
    if (fstat(file.Get(), &facts) == 0 && facts.st_uid == jvm_.Uid()) return;
    RemoveTrigger();
    throw process_.Error(
        "has a /tmp that does not keep the owners of files; give it another, or "
        "start it with -XX:+StartAttachListener");
  }

  void RemoveTrigger() const {
    const ActingAs owner(process_.Owner());
    unlinkat(jvm_.Tmp().Get(), trigger_name_.c_str(), 0);
  }

  void Signal() {
    CreateTrigger();
    try {
      if (!process_.Status().quit_is_pending) process_.SendQuit();
      AwaitSocket(kSignalPatience);
    } catch (...) {
      RemoveTrigger();
      throw;
    }
    // Without the file, a frozen JVM would print a thread dump when it thaws.
    if (!socket_.IsOpen() && process_.Status().quit_is_pending) {
      throw process_.Error("is frozen, as in a paused container; resume it and try again");
    }
    RemoveTrigger();
    if (socket_.IsOpen()) return;
    throw process_.Error(
        "did not open its attach socket within 10 s; it may be hung or in a long "
        "pause, so try again later");
  }

  const JvmProcess& jvm_;
  const ProcEntry& process_;
  const RootFolder& root_;
  const std::string socket_name_;
  const std::string trigger_name_;
  Mappings mappings_;
  std::optional<PerfData> counters_;
  Descriptor socket_;
};

}  // namespace

Descriptor ConnectToListener(const JvmProcess& jvm, const ProcEntry& process,
                             const RootFolder& root) {
  return Handshake(jvm, process, root).Run();
}

}  // namespace candor
