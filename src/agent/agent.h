#pragma once

#include <jvmti.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>

#include "src/agent/endpoints.h"
#include "src/agent/errand.h"
#include "src/agent/jvm_recorder.h"
#include "src/agent/log.h"
#include "src/agent/session.h"
#include "src/record/mailbox.h"
#include "src/ringbuffer/doorbell.h"
#include "src/server/server.h"

namespace candor {

// Candor inside one JVM, from launch or attach to exit. Once it runs, only its control thread
// touches the session, so commands, `duration` and the exit cannot overlap. Never destroyed.
class Agent {
 public:
  // Throws, with one line for the user, if the options cannot be carried out.
  Agent(JavaVM* vm, jvmtiEnv* jvmti, const Options& options, ThreadWatch::RenameFunction rename);

  bool IsOptional() const { return options_.optional; }

  // Before VMInit: makes room for another.
  void Withdraw() {
    endpoints_.reset();
    server_.reset();
    jvmti_->DisposeEnvironment();
  }

  void OnVmInit(JNIEnv* jni);

  // Both open the local socket, and throw with one line for the user. The text of a later attach is
  // `stop`, or options to start with.
  void OnFirstAttach(JNIEnv* jni);
  void OnAttachAgain(std::string_view text);

  // For the Java API. The request and the reply are the controller's, but a refusal is thrown.
  void OnProgramLoads(JNIEnv* jni);
  std::string OnProgramAsks(std::string_view request);

  // Throws if setting up has failed, as when the JVM could start no thread.
  void CheckNotBroken() const;

  // Also for an earlier notice of it. Each caller waits for the profile.
  void OnVmDeath(JNIEnv* jni);

  // For an exit that no VMDeath announced, as when the heap is too full to end the JVM in order.
  void OnProcessExit();

  // Returns at once, as the thread that it comes on also handles SIGTERM.
  void OnDumpRequest();

  JvmRecorder& TheRecorder() { return recorder_; }

 private:
  template <typename Action>
  void RunAsOwn(Action&& action) noexcept {
    recorder_.Own().Run(action);
  }

  void StartControlThread(JNIEnv* jni);
  void OnControlThread(std::function<void()> action);
  void Wake();
  void OpenLocalSocket();
  void EndThreads(std::chrono::seconds patience);
  void RunControlThread();
  void AwaitWork(Session::Clock::duration turn);
  std::optional<std::string> Answer(const Server::Request& request);
  void Listen(Origin origin, int port, const char* what);
  void Tick();
  void StopForExit();

  const pid_t pid_ = getpid();
  jvmtiEnv* const jvmti_;
  const LaunchOptions options_;
  const Log log_;
  JvmRecorder recorder_;
  Session session_;
  const std::string token_;
  std::mutex server_mutex_;  // for making it, and for reaching it from another thread
  std::optional<Server> server_;
  std::optional<Endpoints> endpoints_;
  std::string socket_path_;
  Mailbox<std::shared_ptr<Errand>> errands_;
  bool has_refused_stranger_ = false;
  Doorbell doorbell_;  // wakes the control thread where there is no server
  std::atomic<bool> is_dump_requested_{false};
  std::mutex death_mutex_;
  std::atomic<bool> exiting_{false};
  std::atomic<bool> is_broken_{false};
  std::optional<AgentThread> control_thread_;
};

}  // namespace candor
