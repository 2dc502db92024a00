#pragma once

#include <jvmti.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <optional>
#include <string>
#include <string_view>

#include "src/agent/jvm_recorder.h"
#include "src/agent/log.h"
#include "src/agent/session.h"
#include "src/control/tcp_server.h"
#include "src/record/clock.h"
#include "src/ringbuffer/doorbell.h"

namespace candor {

// Candor inside one JVM, from launch to exit. After VMInit only its control thread touches the
// session, so commands, `duration` and the exit cannot overlap. Never destroyed.
class Agent {
 public:
  // In Agent_OnLoad. Throws, with one line for the user, if the options cannot be carried out.
  Agent(JavaVM* vm, jvmtiEnv* jvmti, const Options& options);

  void OnVmInit(JNIEnv* jni);
  void OnVmDeath();

  // For an exit that no VMDeath announced, as when the heap is too full to end the JVM in order.
  void OnProcessExit();

  // Runs `action(recorder)`, counts its CPU time as ours, and lets no exception out.
  template <typename Action>
  void RunAsOwn(Action&& action) noexcept {
    const int64_t start_ns = ReadClockNs(CLOCK_THREAD_CPUTIME_ID);
    log_.Guard([&] { action(recorder_); });
    recorder_.AddOwnCpuTime(ReadClockNs(CLOCK_THREAD_CPUTIME_ID) - start_ns);
  }

 private:
  void EndThreads(std::chrono::seconds patience);
  void RunControlThread();
  void AwaitWork();
  std::string Answer(std::string_view request);

  const pid_t pid_ = getpid();
  jvmtiEnv* const jvmti_;
  const Options options_;
  const Log log_;
  JvmRecorder recorder_;
  Session session_;
  const std::string token_;
  std::optional<TcpServer> server_;
  Doorbell doorbell_;  // wakes the control thread where there is no server
  std::atomic<bool> exiting_{false};
  std::optional<AgentThread> control_thread_;
};

}  // namespace candor
