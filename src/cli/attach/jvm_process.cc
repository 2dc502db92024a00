#include "src/cli/attach/jvm_process.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>

#include <cerrno>
#include <cstring>

#include "src/cli/attach/listener.h"
#include "src/cli/attach/load_request.h"
#include "src/cli/attach/mappings.h"
#include "src/cli/attach/request.h"
#include "src/cli/attach/scratch_folder.h"
#include "src/cli/attach/staged_library.h"
#include "src/options/text.h"

namespace candor {
namespace {

constexpr std::chrono::seconds kLauncherPatience{2};
constexpr std::chrono::seconds kTurnPatience{30};
constexpr timeval kConnectPatience{10, 0};

std::runtime_error NotAllowed(const ProcEntry& process) {
  const Identity& owner = process.Owner();
  if (geteuid() == 0) {
    return process.Error("is closed even to root here; run candor as its user " +
                         UserName(owner.uid) +
                         ", or with CAP_SYS_PTRACE, CAP_SETUID and CAP_SETGID");
  }
  if (owner.uid != geteuid()) {
    return process.Error("belongs to user " + UserName(owner.uid) +
                         "; run candor as that user, or with sudo");
  }
  return process.Error("has another group or more privileges than you; run candor with sudo");
}

// Throws unless it is a HotSpot JVM, or the launcher on its way to being one.
Mappings CheckIsJvm(const ProcEntry& process) {
  ProcStatus status;
  std::optional<Mappings> mappings;
  PollUntil(kLauncherPatience, [&] {
    mappings = ReadMappings(process);
    status = process.Status();
    return status.HasEnded() || status.name != "java" || !mappings || !mappings->jvm.path.empty();
  });
  if (status.state == 'Z') throw process.Error("has ended and is a zombie; see `candor list`");
  if (status.HasEnded()) throw process.Error("does not exist; see `candor list`");
  if (status.process != process.Pid()) {
    throw std::runtime_error(std::to_string(process.Pid()) + " is the thread " +
                             Quoted(status.name) + " of process " + std::to_string(status.process) +
                             "; give the pid of the process");
  }
  if (!mappings) throw NotAllowed(process);
  if (mappings->open_j9) throw process.Error("runs OpenJ9; run it on a HotSpot JVM to use Candor");
  if (mappings->jvm.path.empty()) {
    throw process.Error("is " + Quoted(status.name) + ", not a JVM; see `candor list`");
  }
  if (IsForkOfJvm(process, status, *mappings)) {
    throw process.Error("is a forked child of a JVM, not a JVM; see `candor list`");
  }
  return *mappings;
}

pid_t InnerPidOfJvm(const ProcEntry& process) {
  const Mappings mappings = CheckIsJvm(process);
  if (const pid_t pid = process.Status().inner_pid) return pid;
  // Before Linux 4.1.
  if (process.Link("ns/pid") == ReadLink(Descriptor(), "/proc/self/ns/pid")) return process.Pid();
  if (const pid_t pid = LeadingNumber(BaseName(mappings.perf_data.path))) return pid;
  throw process.Error("is in a container whose pids this kernel hides; run candor inside it");
}

void CheckCanActAsOwner(const ProcEntry& process) {
  bool can = false;
  {
    const ActingAs owner(process.Owner());
    can = geteuid() == process.Owner().uid && getegid() == process.Owner().gid;
  }
  if (!can) throw NotAllowed(process);
}

void CheckIsRunning(const ProcEntry& process) {
  // Under strace a process stops for a moment at each system call.
  const auto runs = [&] { return Lower(std::string(1, process.Status().state)) != "t"; };
  if (PollUntil(std::chrono::milliseconds(100), runs)) return;
  throw process.Error("is stopped; resume it with `kill -CONT " + std::to_string(process.Pid()) +
                      "` or from its debugger");
}

// Two clients at once would signal twice, or load two copies. A lock on /proc/PID leaves no file
// behind and ends with its holder.
Descriptor TakeTurn(const ProcEntry& process) {
  Descriptor lock = process.Open(".", O_RDONLY);
  const auto taken = [&] { return flock(lock.Get(), LOCK_EX | LOCK_NB) == 0 || errno != EAGAIN; };
  if (PollUntil(kTurnPatience, taken)) return lock;
  throw process.Error("has had another candor attaching to it for 30 s; end that one first");
}

// Names for which dlopen returns the library that is loaded. It knows one by its soname, by the
// path that it was loaded from, and by its inode. Once the file has been replaced, the path in
// /proc would load the new one if the old one came through a link, so the soname goes first.
std::vector<std::string> NamesOfLoaded(const MappedFile& library, const RootFolder& root) {
  if (library.deleted) return {"libcandor.so", root.Inside(library.path)};
  return {root.Inside(library.path), "libcandor.so"};
}

void CheckReply(const ProcEntry& process, const LoadReply& reply, const std::string& library) {
  if (reply.agent_result == 0) return;
  if (reply.agent_result) {
    throw process.Error("loaded the agent, but Agent_OnAttach returned " +
                        std::to_string(*reply.agent_result) + "; see the JVM's standard error");
  }
  if (reply.complaint.find("EnableDynamicAgentLoading") != std::string::npos) {
    throw process.Error(
        "does not let agents in while it runs; restart it with "
        "-XX:+EnableDynamicAgentLoading, or with -agentpath");
  }
  // The path comes up to twice before the reason, and would crowd it out.
  std::string reason = reply.complaint;
  for (const std::string& noise : {library + " was not loaded. ", library + ": "}) {
    if (reason.starts_with(noise)) reason.erase(0, noise.size());
  }
  throw process.Error("could not load " + Quoted(library) +
                      (reason.empty() ? "" : " (" + Quoted(reason) + ")") +
                      "; check that the library suits the JVM's processor and C library, and that "
                      "no security policy forbids it");
}

// The status is 0 even if the dump failed: only the last line tells.
void CheckDumpReply(const ProcEntry& process, std::string_view reply, const std::string& folder) {
  const std::vector<std::string_view> lines = Split(Cut(reply, "\n").second, "\n");
  const std::string_view last = lines.empty() ? "" : lines.back();
  if (last.starts_with("Heap dump file created")) return;
  throw process.Error("could not dump its heap in its " + Quoted(FolderOf(folder)) + " (" +
                      Quoted(last) + "); give -o a folder with room that it can write to");
}

}  // namespace

JvmProcess::JvmProcess(pid_t pid)
    : process_(pid),
      inner_pid_(InnerPidOfJvm(process_)),
      root_(process_),
      tmp_(root_.Open("/tmp", S_IFDIR)) {
  if (tmp_.IsOpen()) return;
  if (!IsAlive()) throw process_.Error("has ended; see `candor list`");
  throw process_.Error("has no /tmp that it can read; give it one, or start it with -agentpath");
}

Descriptor JvmProcess::ConnectInTmp(const std::string& name) const {
  const ActingAs owner(process_.Owner());
  const Descriptor file(openat(tmp_.Get(), name.c_str(), O_PATH | O_NOFOLLOW | O_CLOEXEC));
  struct stat facts {};
  if (fstat(file.Get(), &facts) != 0 || !S_ISSOCK(facts.st_mode)) return Descriptor();

  sockaddr_un address{};
  address.sun_family = AF_UNIX;
  PathTo(file).copy(address.sun_path, sizeof(address.sun_path) - 1);
  Descriptor connection(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0));
  const int fd = connection.Get();
  setsockopt(fd, SOL_SOCKET, SO_SNDTIMEO, &kConnectPatience, sizeof(kConnectPatience));
  if (TEMP_FAILURE_RETRY(connect(fd, reinterpret_cast<sockaddr*>(&address), sizeof(address)))) {
    if (errno == ECONNREFUSED) return Descriptor();
    const std::string reason = errno == EAGAIN ? "no answer in 10 s" : std::strerror(errno);
    throw process_.Error("cannot be reached at its " + Quoted("/tmp/" + name) + " (" + reason +
                         "); check that it is not hung, and that the file is its own");
  }
  const timeval no_limit{};
  setsockopt(fd, SOL_SOCKET, SO_SNDTIMEO, &no_limit, sizeof(no_limit));

  ucred peer{};
  socklen_t size = sizeof(peer);
  if (getsockopt(fd, SOL_SOCKET, SO_PEERCRED, &peer, &size) != 0 || peer.pid != Pid()) {
    throw process_.Error("does not own its " + Quoted("/tmp/" + name) + ": process " +
                         std::to_string(peer.pid) +
                         " listens there; end that one, or give each a /tmp of its own");
  }
  // If it is alive now, the pid was still its own above.
  return IsAlive() ? std::move(connection) : Descriptor();
}

void JvmProcess::LoadAgent(const std::string& library, const std::string& options) const {
  if (options.size() > kLongestAttachArgument || options.find('\0') != std::string::npos) {
    throw std::runtime_error(
        "a JVM takes at most 1024 bytes of agent options, none of them zero; "
        "shorten them");
  }
  CheckCanActAsOwner(process_);
  const Descriptor turn = TakeTurn(process_);
  const Mappings mappings = CheckIsJvm(process_);
  CheckIsRunning(process_);
  const auto load = [&](const std::string& name) {
    return RequestLoad(process_, ConnectToListener(*this, process_, root_), name, options);
  };

  if (!mappings.candor.path.empty()) {
    LoadReply reply;
    for (const std::string& name : NamesOfLoaded(mappings.candor, root_)) {
      if (!reply.agent_result) reply = load(name);
    }
    return CheckReply(process_, reply, mappings.candor.path);
  }
#ifdef __GLIBC__
  if (mappings.musl) {
    throw process_.Error(
        "uses musl, as on Alpine, and this Candor is built for glibc; run the "
        "JVM on an image with glibc");
  }
#endif
  const StagedLibrary staged(process_, root_, library);
  CheckReply(process_, load(staged.Path()), staged.Path());
}

void JvmProcess::DumpHeap(const std::string& near, const std::function<void()>& while_waiting,
                          const std::function<void(const Descriptor&)>& take) const {
  CheckCanActAsOwner(process_);
  Descriptor listener;
  {
    const Descriptor turn = TakeTurn(process_);
    CheckIsRunning(process_);
    listener = ConnectToListener(*this, process_, root_);
  }
  const std::string name = "heap.hprof";
  const ScratchFolder scratch(process_, root_, near);
  const std::string reply = AskListener(process_, std::move(listener), "dumpheap",
                                        {scratch.Path() + "/" + name, "-live", ""}, while_waiting);
  CheckDumpReply(process_, reply, scratch.Path());
  const Descriptor dump = scratch.Open(name);
  if (!dump.IsOpen()) throw process_.Error("dumped its heap, but the file has gone; try again");
  take(dump);
}

}  // namespace candor
