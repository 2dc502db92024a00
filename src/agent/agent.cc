#include "src/agent/agent.h"

#include <unistd.h>

#include <chrono>
#include <stdexcept>

#include "src/control/files.h"
#include "src/formats/safe_text.h"

namespace candor {
namespace {

// Kubernetes kills a process 30 s after asking it to end.
constexpr std::chrono::seconds kLongestExitDelay(25);

// The JVM may have stopped at a safepoint for good, and then no profile can be written.
constexpr std::chrono::seconds kLongestAbruptExitDelay(3);

}  // namespace

Agent::Agent(JavaVM* vm, jvmtiEnv* jvmti, const Options& options)
    : jvmti_(jvmti),
      options_(options),
      log_(ExpandPath(options.log, {getpid(), std::time(nullptr), 0}), options.log_level),
      recorder_(vm, jvmti, log_),
      session_(options, recorder_, log_),
      token_(options.token_file.empty() ? "" : ReadToken(options.token_file)) {
  const std::string why_not = recorder_.WhyNot(options.events.front());
  if (options.events.size() == 1 && !why_not.empty()) throw std::runtime_error(why_not);
  if (options.port) {
    server_.emplace(options.host, *options.port, !token_.empty());
    log_.Write(LogLevel::kInfo, "the controller listens on " + options.host + " port " +
                                    std::to_string(server_->Port()));
  } else if (!options.start) {
    log_.Write(LogLevel::kWarning, "with start=0 and no port, nothing can start a recording");
  }
}

void Agent::OnVmInit(JNIEnv* jni) {
  log_.Guard([&] {
    recorder_.Prepare(jni);
    if (options_.start) log_.Guard([&] { session_.Start(); });
    control_thread_.emplace(jvmti_, jni, "candor-control", [this](JNIEnv*) { RunControlThread(); });
  });
}

void Agent::OnVmDeath() { EndThreads(kLongestExitDelay); }

// A forked child has none of our threads.
void Agent::OnProcessExit() {
  if (getpid() == pid_ && control_thread_) EndThreads(kLongestAbruptExitDelay);
}

// The JVM's exit would wait 300 ms for any thread that is still in native code.
void Agent::EndThreads(std::chrono::seconds patience) {
  if (exiting_.exchange(true)) return;
  doorbell_.Ring();
  if (server_) server_->Interrupt();
  if (!control_thread_) {
    log_.Guard([&] { session_.Stop(); });
  } else if (!control_thread_->AwaitEnd(patience)) {
    log_.Write(LogLevel::kError, "gave up waiting for the profile to be written");
  }
  recorder_.Shutdown();
}

void Agent::RunControlThread() {
  while (!exiting_) {
    RunAsOwn([&](JvmRecorder&) { AwaitWork(); });
    const std::optional<Session::Clock::time_point> deadline = session_.Deadline();
    if (deadline && Session::Clock::now() >= *deadline) log_.Guard([&] { session_.Stop(); });
  }
  log_.Guard([&] { session_.Stop(); });
}

void Agent::AwaitWork() {
  const auto now = Session::Clock::now();
  const auto until = std::max(now, session_.Deadline().value_or(now + std::chrono::hours(24)));
  if (server_) {
    server_->Serve(until, [this](std::string_view request) { return Answer(request); });
  } else {
    doorbell_.Wait(until - now);
  }
}

std::string Agent::Answer(std::string_view request) {
  try {
    return session_.Execute(ParseCommand(request, token_));
  } catch (const std::exception& error) {
    log_.Write(LogLevel::kDebug, std::string("refused a request: ") + error.what());
    return "error: " + SafeText(error.what()) + '\n';
  }
}

}  // namespace candor
