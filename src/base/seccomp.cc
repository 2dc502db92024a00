#include "src/base/seccomp.h"

#include <fcntl.h>
#include <gnu/libc-version.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <cstring>
#include <map>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace candor {
namespace {

// Filters can be added at any time, and to some threads only. Zero before Linux 5.9.
std::optional<long> FilterCount() {
  const std::string path = "/proc/self/task/" + std::to_string(syscall(SYS_gettid)) + "/status";
  const int fd = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (fd < 0) return std::nullopt;
  std::string status(4096, '\0');
  const ssize_t size = read(fd, status.data(), status.size());
  close(fd);
  constexpr std::string_view kField = "Seccomp_filters:";
  const size_t field = size > 0 ? status.find(kField) : std::string::npos;
  return field == std::string::npos ? 0 : std::strtol(&status[field + kField.size()], nullptr, 10);
}

struct Trial {
  std::span<const TrialCall> calls;
  volatile bool can_wait = false;
  volatile bool has_survived = false;
};

[[gnu::no_sanitize_address]] int RunTrial(void* argument) {
  Trial& trial = *static_cast<Trial*>(argument);
  syscall(SYS_wait4, -1, nullptr, WNOHANG, nullptr);
  trial.can_wait = true;
  for (const auto& [number, with] : trial.calls)
    syscall(number, with[0], with[1], with[2], with[3], with[4]);
  trial.has_survived = true;
  return 0;
}

// The child shares our memory, since copying a large heap's page tables would stall the program.
// Its end sends no SIGCHLD, and no wait of the program's sees it.
Verdict AskChild(std::span<const TrialCall> calls) {
  // An older clone would overwrite this thread's cached ids.
  if (strverscmp(gnu_get_libc_version(), "2.25") < 0) return Verdict::kUnknown;
  std::vector<std::byte> stack(64 << 10);
  Trial trial{calls};

  // A core dump of the child would hold the whole heap, and before Linux 5.16 end us too.
  const int dumpable = prctl(PR_GET_DUMPABLE);
  if (dumpable < 0 || dumpable > 1 || prctl(PR_SET_DUMPABLE, 0) != 0) return Verdict::kUnknown;
  // None of the program's handlers may run there; a trap then kills.
  sigset_t all;
  sigset_t earlier;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &earlier);
  const pid_t child =
      clone(RunTrial, stack.data() + stack.size(), CLONE_VM | CLONE_VFORK | CLONE_FILES, &trial);
  prctl(PR_SET_DUMPABLE, dumpable);
  if (child > 0 && trial.can_wait) waitpid(child, nullptr, static_cast<int>(__WCLONE));
  pthread_sigmask(SIG_SETMASK, &earlier, nullptr);

  if (!trial.can_wait) return Verdict::kUnknown;
  return trial.has_survived ? Verdict::kHarmless : Verdict::kFatal;
}

struct Verdicts {
  std::mutex mutex;
  long filters = 0;  // when they could last be counted
  std::map<std::vector<long>, Verdict> by_filters_and_calls;
};

}  // namespace

Verdict TryOut(std::initializer_list<TrialCall> calls) {
  if (prctl(PR_GET_SECCOMP) == 0) return Verdict::kHarmless;
  const std::optional<long> filters = FilterCount();
  static Verdicts& verdicts = *new Verdicts;
  const std::lock_guard lock(verdicts.mutex);
  verdicts.filters = filters.value_or(verdicts.filters);
  std::vector<long> key = {verdicts.filters};
  for (const auto& [number, arguments] : calls) {
    key.push_back(number);
    key.insert(key.end(), arguments.begin(), arguments.end());
  }
  const auto [entry, is_new] =
      verdicts.by_filters_and_calls.try_emplace(std::move(key), Verdict::kUnknown);
  if (is_new) entry->second = AskChild(calls);
  return entry->second;
}

}  // namespace candor
