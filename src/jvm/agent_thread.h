#pragma once

#include <jvmti.h>

#include <atomic>
#include <chrono>
#include <functional>
#include <future>

namespace candor {

// A daemon thread of ours that may call JVMTI. It must outlive the thread.
class AgentThread {
 public:
  // `body` must not throw.
  AgentThread(jvmtiEnv* jvmti, JNIEnv* jni, const char* name, std::function<void(JNIEnv*)> body);

  // False if `body` was still running at the timeout.
  bool AwaitEnd(std::chrono::nanoseconds timeout) const;

  // Zero before it starts and once it has ended.
  int64_t CpuTimeNs() const;

 private:
  static void JNICALL Run(jvmtiEnv* jvmti, JNIEnv* jni, void* argument);

  const char* const name_;
  const std::function<void(JNIEnv*)> body_;
  std::atomic<clockid_t> cpu_clock_{0};
  std::promise<void> end_;
  const std::future<void> ended_ = end_.get_future();
};

}  // namespace candor
