#include "src/jvm/agent_thread.h"

#include <pthread.h>

#include <ctime>
#include <utility>

#include "src/jvm/owners.h"

namespace candor {

AgentThread::AgentThread(jvmtiEnv* jvmti, JNIEnv* jni, const char* name,
                         std::function<void(JNIEnv*)> body)
    : name_(name), body_(std::move(body)) {
  constexpr std::string_view kWhat = "start a thread";
  const LocalFrame frame(jni);
  // In the JVM's own group: programs wait for the main group's count to fall to one.
  JvmtiArray<jthreadGroup> groups(jvmti);
  Check(jvmti->GetTopThreadGroups(groups.CountOut(), groups.Out()), kWhat);
  jclass type = jni->FindClass("java/lang/Thread");
  CheckNoException(jni, kWhat);
  jmethodID constructor =
      jni->GetMethodID(type, "<init>", "(Ljava/lang/ThreadGroup;Ljava/lang/String;)V");
  CheckNoException(jni, kWhat);
  jstring java_name = jni->NewStringUTF(name);
  CheckNoException(jni, kWhat);
  jthread thread = jni->NewObject(type, constructor, groups.Items().front(), java_name);
  CheckNoException(jni, kWhat);
  Check(jvmti->RunAgentThread(thread, Run, this, JVMTI_THREAD_NORM_PRIORITY), kWhat);
}

void AgentThread::Run(jvmtiEnv* /*jvmti*/, JNIEnv* jni, void* argument) {
  AgentThread& self = *static_cast<AgentThread*>(argument);
  pthread_setname_np(pthread_self(), self.name_);
  clockid_t clock = 0;
  pthread_getcpuclockid(pthread_self(), &clock);
  self.cpu_clock_ = clock;
  self.body_(jni);
  self.cpu_clock_ = 0;
  self.end_.set_value();
}

bool AgentThread::AwaitEnd(std::chrono::nanoseconds timeout) const {
  return ended_.wait_for(timeout) == std::future_status::ready;
}

int64_t AgentThread::CpuTimeNs() const {
  timespec spent{};
  if (const clockid_t clock = cpu_clock_; clock != 0) clock_gettime(clock, &spent);
  return spent.tv_sec * 1'000'000'000 + spent.tv_nsec;
}

}  // namespace candor
