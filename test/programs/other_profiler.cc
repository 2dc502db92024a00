// An agent that has SIGPROF before Candor does, and prints whose signals it is given.

#include <jvmti.h>
#include <unistd.h>

#include <csignal>
#include <string_view>
#include <tuple>

namespace {

void Report(int /*number*/, siginfo_t* info, void* /*context*/) {
  const std::string_view line = info->si_code == SI_USER ? "own signal\n" : "foreign signal\n";
  std::ignore = write(STDOUT_FILENO, line.data(), line.size());
}

}  // namespace

extern "C" JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM* /*vm*/, char* /*options*/,
                                               void* /*reserved*/) {
  struct sigaction action {};
  action.sa_sigaction = Report;
  action.sa_flags = SA_SIGINFO | SA_RESTART;
  return sigaction(SIGPROF, &action, nullptr);
}
