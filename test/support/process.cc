#include "test/support/process.h"

#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <stdexcept>
#include <thread>
#include <utility>

namespace candor {
namespace {

template <typename Condition>
bool Await(Condition holds) {
  for (int attempt = 0; attempt < 9000; ++attempt) {
    if (holds()) return true;
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  return false;
}

void Filter(int system_call, uint32_t action) {
  std::array<sock_filter, 4> filter = {{
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, static_cast<uint32_t>(system_call), 0, 1),
      BPF_STMT(BPF_RET | BPF_K, action),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
  }};
  const sock_fprog program{filter.size(), filter.data()};
  prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
  prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program);
}

void Confine(const Confinement& confinement) {
  for (const auto& [resource, most] : confinement.limits) {
    const rlimit limit{most, most};
    setrlimit(resource, &limit);
  }
  for (const int number : confinement.ignored_signals) std::signal(number, SIG_IGN);
  for (const int number : confinement.denied_system_calls)
    Filter(number, SECCOMP_RET_ERRNO | EPERM);
  for (const int number : confinement.punished_system_calls) Filter(number, confinement.punishment);
}

}  // namespace

Process::Process(const std::vector<std::string>& command, const std::string& folder,
                 const Confinement& confinement) {
  WriteFile(streams_ / "out", "");
  WriteFile(streams_ / "err", "");
  std::vector<char*> arguments(command.size() + 1);
  for (size_t i = 0; i < command.size(); ++i) arguments[i] = const_cast<char*>(command[i].c_str());
  std::array<int, 2> input{};
  socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, input.data());
  pid_ = fork();
  if (pid_ == 0) {
    dup2(input[0], STDIN_FILENO);
    dup2(open((streams_ / "out").c_str(), O_WRONLY | O_CLOEXEC), STDOUT_FILENO);
    dup2(open((streams_ / "err").c_str(), O_WRONLY | O_CLOEXEC), STDERR_FILENO);
    Confine(confinement);
    if (chdir(folder.c_str()) == 0) execvp(arguments[0], arguments.data());
    _exit(127);
  }
  close(input[0]);
  input_ = input[1];
}

Process::~Process() {
  close(input_);
  if (pid_ <= 0) return;
  kill(pid_, SIGKILL);
  waitpid(pid_, nullptr, 0);
}

void Process::Type(const std::string& line) const {
  send(input_, (line + "\n").data(), line.size() + 1, MSG_NOSIGNAL);
}

void Process::AwaitOutput(const std::string& text, int times) const {
  if (!Await([&] { return CountOf(text, Out() + Err()) >= times; })) {
    throw std::runtime_error("no '" + text + "' in:\n" + Out() + Err());
  }
}

int Process::Wait() {
  close(std::exchange(input_, -1));
  int status = 0;
  if (!Await([&] { return waitpid(pid_, &status, WNOHANG) == pid_; })) {
    throw std::runtime_error("the process hung after:\n" + Out() + Err());
  }
  pid_ = 0;
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

int CountOf(const std::string& part, const std::string& text) {
  int count = 0;
  for (size_t at = text.find(part); at != std::string::npos; at = text.find(part, at + 1)) ++count;
  return count;
}

}  // namespace candor
