#include "src/cli/attach/proc_entry.h"

#include <fcntl.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <ctime>

#include "src/options/text.h"

namespace candor {
namespace {

constexpr long kPidfdSendSignal = 424;  // on every architecture; old headers lack it

bool HasQuit(std::string_view mask) { return (LeadingNumber(mask, 16) >> (SIGQUIT - 1) & 1) != 0; }

void ReadField(std::string_view key, std::string_view value, ProcStatus& status) {
  const std::vector<std::string_view> words = Split(value, " \t");
  if (words.empty()) return;
  if (key == "Name") status.name = value;
  if (key == "State") status.state = value[0];
  if (key == "Tgid") status.process = LeadingNumber(value);
  if (key == "NStgid") status.inner_pid = LeadingNumber(words.back());
  if (key == "Uid") status.owner.uid = LeadingNumber(words.at(1));
  if (key == "Gid") status.owner.gid = LeadingNumber(words.at(1));
  if (key == "Threads") status.threads = LeadingNumber(value);
  if (key == "SigCgt") status.catches_quit = HasQuit(value);
  if (key == "ShdPnd") status.quit_is_pending = HasQuit(value);
  if (key == "Groups") {
    for (const std::string_view group : words) status.owner.groups.push_back(LeadingNumber(group));
  }
}

}  // namespace

ProcEntry::ProcEntry(pid_t pid)
    : pid_(pid),
      folder_(open(("/proc/" + std::to_string(pid)).c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)) {
  owner_ = Status().owner;
}

ProcStatus ProcEntry::Status() const {
  ProcStatus status;
  const std::string text = Read("status").value_or("");
  for (const std::string_view line : Split(text, "\n")) {
    const auto [key, value] = Cut(line, ":");
    ReadField(key, value, status);
  }
  return status;
}

// In a container root often lacks CAP_SYS_PTRACE, and sees more as the owner than as itself.
Descriptor ProcEntry::Open(const std::string& name, int flags) const {
  Descriptor file(openat(folder_.Get(), name.c_str(), flags | O_CLOEXEC));
  if (file.IsOpen() || errno != EACCES) return file;
  const ActingAs owner(owner_);
  return Descriptor(openat(folder_.Get(), name.c_str(), flags | O_CLOEXEC));
}

std::string ProcEntry::Link(const std::string& name) const {
  std::string path = ReadLink(folder_, name);
  if (!path.empty()) return path;
  const ActingAs owner(owner_);
  return ReadLink(folder_, name);
}

std::optional<std::string> ProcEntry::Read(const std::string& name) const {
  return ReadToEnd(Open(name, O_RDONLY));
}

std::vector<std::string> ProcEntry::ReadList(const std::string& name) const {
  const std::string text = Read(name).value_or("");
  std::vector<std::string> items;
  for (size_t at = 0; at < text.size(); at += items.back().size() + 1) {
    items.emplace_back(text.c_str() + at);
  }
  return items;
}

bool ProcEntry::HasThread(std::string_view name) const {
  return std::ranges::any_of(NamesIn(Open("task", O_RDONLY)), [&](const std::string& thread) {
    return Trim(Read("task/" + thread + "/comm").value_or("")) == name.substr(0, 15);
  });
}

// Numbered as in proc(5), where the second is a name that may hold anything.
uint64_t ProcEntry::StatField(size_t number) const {
  const std::string text = Read("stat").value_or("");
  const auto fields = Split(std::string_view(text).substr(text.rfind(')') + 1), " ");
  return number - 3 < fields.size() ? LeadingNumber(fields[number - 3]) : 0;
}

bool ProcEntry::ForkedWithoutExec() const {
  constexpr uint64_t kForkNoExec = 0x40;
  return (StatField(9) & kForkNoExec) != 0;
}

std::chrono::milliseconds ProcEntry::Age() const {
  timespec now{};
  clock_gettime(CLOCK_BOOTTIME, &now);
  const int64_t start_ms = StatField(22) * 1000 / sysconf(_SC_CLK_TCK);
  return std::chrono::milliseconds(now.tv_sec * 1000 + now.tv_nsec / 1'000'000 - start_ms);
}

void ProcEntry::SendQuit() const {
  if (syscall(kPidfdSendSignal, folder_.Get(), SIGQUIT, nullptr, 0) == 0) return;
  // Before Linux 5.1, or under a seccomp filter as old.
  if (!IsAlive()) throw Error("has ended; see `candor list`");
  if (kill(pid_, SIGQUIT) == 0) return;
  const std::string reason = std::strerror(errno);
  throw Error("cannot be signalled (" + reason + "); run candor as its user or as root");
}

std::runtime_error ProcEntry::Error(const std::string& rest) const {
  return std::runtime_error("process " + std::to_string(pid_) + " " + rest);
}

}  // namespace candor
