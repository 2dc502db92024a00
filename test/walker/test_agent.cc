#include "test/walker/test_agent.h"

#include <cerrno>
#include <csignal>
#include <ctime>

#include "src/base/clock.h"
#include "src/jvm/class_primer.h"
#include "src/jvm/java_threads.h"
#include "src/jvm/owners.h"
#include "src/jvm/read_vm_layout.h"
#include "src/jvm/vm_flags.h"
#include "src/walker/asgct.h"
#include "src/walker/tables.h"

namespace candor {
namespace {

const VmTables* tables;
StubNames* stubs;
ClassPrimer* primer;
DecodeCache cache;
Walkers walkers;
timer_t timer;
constexpr itimerspec kSoon{{}, {0, 200'000}};

void Handle(int, siginfo_t*, void* context) {
  const int saved_errno = errno;
  OnSignal(walkers, *static_cast<ucontext_t*>(context));
  timer_settime(timer, 0, &kSoon, nullptr);
  errno = saved_errno;
}

void Begin(jvmtiEnv* jvmti, JNIEnv* jni, jthread) {
  const size_t jni_env = JavaThreads(jvmti, jni, *tables).JniEnvOffset();
  walkers = {ReadVmLayout(*tables, *stubs, JdkVersion(jvmti), jni_env), &cache,
             tables->Symbol("AsyncGetCallTrace"), jni};
  const auto ignore = [](auto&&...) {};
  primer = new ClassPrimer(jvmti, jni, {ignore, ignore});
  primer->Configure(ClassPrimer::Walkers::kMostlyAsgct, size_t{1} << 30);
  for (const auto event : {JVMTI_EVENT_CLASS_LOAD, JVMTI_EVENT_CLASS_PREPARE}) {
    SetEvent(jvmti, event, true);
  }
  primer->PrimeLoadedClasses(jni);

  struct sigaction action {};
  action.sa_sigaction = Handle;
  action.sa_flags = SA_SIGINFO | SA_RESTART;
  sigaction(SIGPROF, &action, nullptr);
  sigevent event{};
  event.sigev_notify = SIGEV_THREAD_ID;
  event.sigev_signo = SIGPROF;
  event._sigev_un._tid = CurrentTid();
  timer_create(CLOCK_MONOTONIC, &event, &timer);
  timer_settime(timer, 0, &kSoon, nullptr);
}

}  // namespace

Walk Walkers::Tables(const ucontext_t& context, std::span<RawFrame> frames) const {
  return WalkWithTables(layout, *cache, jni, &context, frames);
}

Walk Walkers::Asgct(ucontext_t& context, std::span<RawFrame> frames) const {
  return WalkWithAsgct(async_get_call_trace, jni, &context, frames);
}

}  // namespace candor

extern "C" JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM* vm, char*, void*) {
  using namespace candor;
  tables = new VmTables(vm);
  stubs = new StubNames;
  EnableDebugNonSafepoints(*tables);
  jvmtiEnv* jvmti = nullptr;
  vm->GetEnv(reinterpret_cast<void**>(&jvmti), JVMTI_VERSION_1_2);
  jvmtiCapabilities wanted{};
  wanted.can_get_bytecodes = wanted.can_get_constant_pool = 1;
  jvmti->AddCapabilities(&wanted);
  jvmtiEventCallbacks on{};
  on.VMInit = Begin;
  on.VMDeath = Report;
  on.ThreadEnd = [](jvmtiEnv*, JNIEnv* jni, jthread) {
    if (jni == walkers.jni) std::signal(SIGPROF, SIG_IGN);
  };
  on.ClassLoad = [](jvmtiEnv*, JNIEnv*, jthread, jclass) {};
  on.ClassPrepare = [](jvmtiEnv*, JNIEnv* jni, jthread, jclass type) { primer->Prime(jni, type); };
  on.DynamicCodeGenerated = [](jvmtiEnv*, const char* name, const void* start, jint size) {
    stubs->Add(name, reinterpret_cast<uintptr_t>(start), size);
  };
  jvmti->SetEventCallbacks(&on, sizeof(on));
  for (const auto event : {JVMTI_EVENT_VM_INIT, JVMTI_EVENT_VM_DEATH, JVMTI_EVENT_THREAD_END,
                           JVMTI_EVENT_DYNAMIC_CODE_GENERATED}) {
    SetEvent(jvmti, event, true);
  }
  return JNI_OK;
}
