// Profilers that record nothing, whose cost is the kernel's and the JVM's alone.
//
// As an agent, it switches on the JVMTI event that its option names, if any. The class Floor loads
// it to switch empty samplers on and off.

#include <fcntl.h>
#include <jvmti.h>
#include <linux/perf_event.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <csignal>
#include <ctime>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace {

std::vector<int> perf_events;

jvmtiEnv* EnvironmentOf(JavaVM* vm) {
  static jvmtiEnv* jvmti = nullptr;
  if (jvmti != nullptr) return jvmti;
  vm->GetEnv(reinterpret_cast<void**>(&jvmti), JVMTI_VERSION_1_2);
  jvmtiEventCallbacks on{};
  on.ThreadStart = on.ThreadEnd = [](jvmtiEnv*, JNIEnv*, jthread) {};
  on.ClassLoad = on.ClassPrepare = [](jvmtiEnv*, JNIEnv*, jthread, jclass) {};
  on.SampledObjectAlloc = [](jvmtiEnv*, JNIEnv*, jthread, jobject, jclass, jlong) {};
  jvmti->SetEventCallbacks(&on, sizeof(on));
  return jvmti;
}

jvmtiEnv* EnvironmentOf(JNIEnv* jni) {
  JavaVM* vm = nullptr;
  jni->GetJavaVM(&vm);
  return EnvironmentOf(vm);
}

void Switch(jvmtiEnv* jvmti, jvmtiEvent event, bool is_on) {
  jvmti->SetEventNotificationMode(is_on ? JVMTI_ENABLE : JVMTI_DISABLE, event, nullptr);
}

void SignalEvery(pid_t tid, jlong period_ns) {
  perf_event_attr attributes{};
  attributes.size = sizeof(attributes);
  attributes.type = PERF_TYPE_SOFTWARE;
  attributes.config = PERF_COUNT_SW_CPU_CLOCK;
  attributes.sample_period = period_ns;
  const int fd = static_cast<int>(syscall(SYS_perf_event_open, &attributes, tid, -1, -1, 0));
  if (fd < 0) return;
  const f_owner_ex owner{F_OWNER_TID, tid};
  fcntl(fd, F_SETOWN_EX, &owner);
  fcntl(fd, F_SETSIG, SIGPROF);
  fcntl(fd, F_SETFL, O_ASYNC);
  perf_events.push_back(fd);
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): JNI's names
extern "C" {

JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM* vm, char* option, void*) {
  const std::map<std::string, jvmtiEvent> events = {{"ThreadStart", JVMTI_EVENT_THREAD_START},
                                                    {"ThreadEnd", JVMTI_EVENT_THREAD_END},
                                                    {"ClassLoad", JVMTI_EVENT_CLASS_LOAD},
                                                    {"ClassPrepare", JVMTI_EVENT_CLASS_PREPARE}};
  jvmtiEnv* const jvmti = EnvironmentOf(vm);
  if (option != nullptr) Switch(jvmti, events.at(option), true);
  return JNI_OK;
}

// Zero switches these two off.
JNIEXPORT void JNICALL Java_Floor_sampleCpu(JNIEnv*, jclass, jlong period_ns) {
  std::signal(SIGPROF, [](int) {});
  for (const int fd : perf_events) close(fd);
  perf_events.clear();
  if (period_ns == 0) return;
  for (const auto& task : std::filesystem::directory_iterator("/proc/self/task"))
    SignalEvery(std::stoi(task.path().filename()), period_ns);
}

JNIEXPORT void JNICALL Java_Floor_sampleAllocations(JNIEnv* jni, jclass, jint interval) {
  jvmtiEnv* const jvmti = EnvironmentOf(jni);
  jvmtiCapabilities wanted{};
  wanted.can_generate_sampled_object_alloc_events = 1;
  jvmti->AddCapabilities(&wanted);
  if (interval != 0) jvmti->SetHeapSamplingInterval(interval);
  Switch(jvmti, JVMTI_EVENT_SAMPLED_OBJECT_ALLOC, interval != 0);
}

JNIEXPORT void JNICALL Java_Floor_watchThreads(JNIEnv* jni, jclass, jboolean is_on) {
  for (const jvmtiEvent event : {JVMTI_EVENT_THREAD_START, JVMTI_EVENT_THREAD_END})
    Switch(EnvironmentOf(jni), event, is_on == JNI_TRUE);
}

JNIEXPORT jlong JNICALL Java_Floor_processCpuNs(JNIEnv*, jclass) {
  timespec now{};
  clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
  return now.tv_sec * 1'000'000'000 + now.tv_nsec;
}
}
// NOLINTEND(readability-identifier-naming)
