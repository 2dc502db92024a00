// Where the JVM calls in.

#include "src/agent/entry_points.h"

#include <jvmti.h>

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <mutex>
#include <stdexcept>
#include <utility>

#include "src/agent/first_copy.h"
#include "src/base/scope_guard.h"
#include "src/formats/safe_text.h"
#include "src/jvm/attaching_threads.h"
#include "src/jvm/owners.h"
#include "src/native/own_exceptions.h"

namespace candor {
namespace {

Agent* agent = nullptr;
std::mutex making_agent;  // in a running JVM

JvmRecorder& TheRecorder() { return agent->TheRecorder(); }

void Rename(JNIEnv* jni, jobject thread, jstring name) {
  TheRecorder().Threads().Rename(jni, thread, name);
  TheRecorder().Own().RunBriefly([&] { TheRecorder().Threads().OnRenamed(jni, thread); });
}

// The sources add their own.
void SetCallbacks(jvmtiEnv* jvmti) {
  jvmtiEventCallbacks on{};
  on.VMInit = [](jvmtiEnv*, JNIEnv* jni, jthread) { agent->OnVmInit(jni); };
  on.VMDeath = [](jvmtiEnv*, JNIEnv* jni) { agent->OnVmDeath(jni); };
  on.ThreadStart = [](jvmtiEnv*, JNIEnv* jni, jthread thread) {
    TheRecorder().Own().RunBriefly([&] {
      TheRecorder().Sources().ForEach([&](EventSource& source) { source.OnThreadStart(jni); });
      TheRecorder().Threads().OnStart(jni, thread);
    });
  };
  on.ThreadEnd = [](jvmtiEnv*, JNIEnv* jni, jthread thread) {
    bool must_stop = false;
    TheRecorder().Own().RunBriefly([&] {
      TheRecorder().Threads().OnEnd(jni, thread);
      must_stop = TheRecorder().Traits().MustStopAtEndOf(jni, thread);
    });
    if (must_stop) agent->OnVmDeath(jni);
  };
  on.ClassPrepare = [](jvmtiEnv*, JNIEnv* jni, jthread, jclass prepared) {
    TheRecorder().Own().Run([&] { TheRecorder().Classes().Prime(jni, prepared); });
  };
  on.DynamicCodeGenerated = [](jvmtiEnv*, const char* name, const void* start, jint size) {
    TheRecorder().Own().Run(
        [&] { TheRecorder().Traits().OnStub(name, reinterpret_cast<uintptr_t>(start), size); });
  };
  on.GarbageCollectionStart = [](jvmtiEnv*) {
    TheRecorder().Own().Guard([] { TheRecorder().Pauses().OnGcStart(); });
  };
  on.GarbageCollectionFinish = [](jvmtiEnv*) {
    TheRecorder().Own().RunBriefly([] { TheRecorder().Pauses().OnGcFinish(); });
  };
  on.DataDumpRequest = [](jvmtiEnv*) { agent->OnDumpRequest(); };
  TheRecorder().Sources().ForEach([&](EventSource& source) { source.SetCallbacks(on); });
  Check(jvmti->SetEventCallbacks(&on, sizeof(on)), "take callbacks");
}

jvmtiEnv* MakeAgent(JavaVM* vm, const Options& options) {
  KeepExceptionsFromLoader();
  jvmtiEnv* jvmti = nullptr;
  WhileNoThreadAttaches(vm, [&] {
    if (vm->GetEnv(reinterpret_cast<void**>(&jvmti), JVMTI_VERSION_1_2) != JNI_OK)
      throw std::runtime_error("this JVM has no JVMTI");
  });
  const ScopeGuard give_back([jvmti] {
    if (agent == nullptr) jvmti->DisposeEnvironment();
  });
  agent = new Agent(vm, jvmti, options, Rename);
  SetCallbacks(jvmti);
  std::atexit([] {
    if (agent != nullptr) agent->OnProcessExit();
  });
  SetEvent(jvmti, JVMTI_EVENT_VM_DEATH, true);
  return jvmti;
}

void Load(JavaVM* vm, const Options& options) {
  if (agent != nullptr && agent->IsOptional()) {
    std::fputs("[candor] warning: this JVM loads Candor itself, and keeps its profile\n", stderr);
    std::exchange(agent, nullptr)->Withdraw();
  }
  if (agent != nullptr) {
    throw std::runtime_error("Candor is loaded twice; is it in JAVA_TOOL_OPTIONS too?");
  }
  if (options.help) {
    std::fputs(OptionsHelp().c_str(), stderr);
    std::_Exit(EXIT_SUCCESS);
  }
  jvmtiEnv* const jvmti = MakeAgent(vm, options);
  SetEvent(jvmti, JVMTI_EVENT_DYNAMIC_CODE_GENERATED, true);
  SetEvent(jvmti, JVMTI_EVENT_VM_INIT, true);
}

void Attach(JavaVM* vm, std::string_view option_text) {
  const std::lock_guard lock(making_agent);
  if (agent != nullptr) return agent->OnAttachAgain(option_text);
  const Options options = ParseOptions(option_text, Scope::kLaunch);
  if (options.help) throw std::runtime_error("'candor --help' lists the options");
  JNIEnv* jni = nullptr;
  vm->GetEnv(reinterpret_cast<void**>(&jni), JNI_VERSION_1_6);
  MakeAgent(vm, options);
  agent->OnFirstAttach(jni);
}

void Complain(const std::exception& error) {
  std::fprintf(stderr, "[candor] error: %s\n", SafeText(error.what()).c_str());
}

}  // namespace

Agent* TheAgent() { return std::atomic_ref(agent); }

void LoadForProgram(JavaVM* vm, JNIEnv* jni) {
  const std::lock_guard lock(making_agent);
  if (agent != nullptr) return agent->CheckNotBroken();
  MakeAgent(vm, ParseOptions("start=0,file=/dev/null,loglevel=off", Scope::kLaunch));
  agent->OnProgramLoads(jni);
}

}  // namespace candor

extern "C" JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM* vm, char* options, void* reserved) {
  if (auto* const earlier = candor::InEarlierCopy<decltype(Agent_OnLoad)>("Agent_OnLoad"))
    return earlier(vm, options, reserved);
  bool is_optional = false;
  try {
    const candor::Options parsed =
        candor::ParseOptions(options == nullptr ? "" : options, candor::Scope::kLaunch);
    is_optional = parsed.optional;
    candor::Load(vm, parsed);
    return JNI_OK;
  } catch (const std::exception& error) {
    candor::Complain(error);
    if (is_optional) return JNI_OK;
    // Given an error the JVM would exit too, after burying this line under its own on stdout.
    std::_Exit(EXIT_FAILURE);
  }
}

extern "C" JNIEXPORT jint JNICALL Agent_OnAttach(JavaVM* vm, char* options, void* reserved) {
  if (auto* const earlier = candor::InEarlierCopy<decltype(Agent_OnAttach)>("Agent_OnAttach"))
    return earlier(vm, options, reserved);
  try {
    candor::Attach(vm, options == nullptr ? "" : options);
    return JNI_OK;
  } catch (const std::exception& error) {
    candor::Complain(error);
    return JNI_ERR;
  }
}
