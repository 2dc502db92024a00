// Holds OwnStack against GetStackTrace, in each callback for a sampled allocation or a monitor that
// was contended. Its option is the depth.

#include "src/sources/own_stack.h"

#include <algorithm>
#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <vector>

#include "src/jvm/method_directory.h"
#include "src/jvm/owners.h"
#include "src/sources/jvm_traits.h"

namespace candor {
namespace {

JvmTraits* jvm;
int depth;
std::atomic<int> taken, walked, different, misjudged_ids;
alignas(8) std::array<std::byte, 16 << 20> names_storage;
Doorbell doorbell;
Ring names_ring(names_storage, doorbell);
std::mutex names_mutex;
MethodDirectory& fed_names = *new MethodDirectory;

// Where a method had no id when the walker first met it, the walker's key for it is another.
std::string NameOf(jvmtiEnv* jvmti, JNIEnv* jni, uintptr_t method) {
  const std::lock_guard lock(names_mutex);
  names_ring.Drain(names_ring.Head(), [](Ring::Bytes record) { fed_names.AddFromFeed(record); });
  if (!NameFeed::IsId(method)) {
    const MethodNames* const names = fed_names.Find(method);
    return names == nullptr ? "?" : names->name + names->signature;
  }
  const auto names = DescribeMethod(jvmti, jni, reinterpret_cast<jmethodID>(method));
  return names ? names->name + names->signature : "";
}

void Print(jvmtiEnv* jvmti, JNIEnv* jni, uintptr_t method, int64_t bci) {
  std::printf(" %s@%ld", NameOf(jvmti, jni, method).c_str(), bci);
}

// What a freed array of ids holds: a block's size, and addresses of other memory.
void JudgeIds(std::span<const jvmtiFrameInfo> truth) {
  const Walker& walker = jvm->TheWalker();
  for (const jvmtiFrameInfo& frame : truth) misjudged_ids += walker.IsTrueId(frame.method) ? 0 : 1;
  if (!walker.Layout().method.id_points_to_it) return;
  for (const uintptr_t garbage :
       {uintptr_t{0x51}, reinterpret_cast<uintptr_t>(&jvm), reinterpret_cast<uintptr_t>(&truth)}) {
    misjudged_ids += walker.IsTrueId(reinterpret_cast<jmethodID>(garbage)) ? 1 : 0;
  }
}

void Compare(jvmtiEnv* jvmti, JNIEnv* jni, jthread thread) {
  // First, as it makes the ids by which the two are compared.
  std::vector<jvmtiFrameInfo> truth(depth + 1);
  jint count = 0;
  if (jvmti->GetStackTrace(thread, 0, depth + 1, truth.data(), &count) != JVMTI_ERROR_NONE) return;
  truth.resize(std::min(count, depth));
  JudgeIds(truth);
  const OwnStack stack(jvmti, jvm->TheWalker(), jni, thread, depth);
  ++taken;
  walked += stack.WasWalked() ? 1 : 0;
  const auto is_same = [&](const RawFrame& own, const jvmtiFrameInfo& given) {
    const auto id = reinterpret_cast<uintptr_t>(given.method);
    return own.bci == given.location &&
           (own.method == id || NameOf(jvmti, jni, own.method) == NameOf(jvmti, jni, id));
  };
  if (std::ranges::equal(stack.Frames(), truth, is_same) &&
      stack.TheOutcome() == (count > depth ? Outcome::kTruncated : Outcome::kWhole)) {
    return;
  }
  if (++different > 3) return;
  std::printf("walked:");
  for (const RawFrame& frame : stack.Frames()) Print(jvmti, jni, frame.method, frame.bci);
  std::printf("\ngiven:");
  for (const jvmtiFrameInfo& frame : truth)
    Print(jvmti, jni, reinterpret_cast<uintptr_t>(frame.method), frame.location);
  std::puts("");
}

void Listen(jvmtiEnv* jvmti, JNIEnv* jni, jthread) {
  jvm->Learn(jni, *new JavaThreads(jvmti, jni, jvm->Tables()), false);
  jvmtiCapabilities wanted{};
  wanted.can_generate_monitor_events = 1;
  wanted.can_generate_sampled_object_alloc_events = jvm->Jdk() >= 11 ? 1 : 0;
  Check(jvmti->AddCapabilities(&wanted), "sample");
  SetEvent(jvmti, JVMTI_EVENT_MONITOR_CONTENDED_ENTERED, true);
  if (jvm->Jdk() < 11) return;
  jvmti->SetHeapSamplingInterval(16 << 10);
  SetEvent(jvmti, JVMTI_EVENT_SAMPLED_OBJECT_ALLOC, true);
}

}  // namespace
}  // namespace candor

extern "C" JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM* vm, char* options, void*) {
  using namespace candor;
  depth = static_cast<int>(std::strtol(options, nullptr, 10));
  jvmtiEnv* jvmti = nullptr;
  vm->GetEnv(reinterpret_cast<void**>(&jvmti), JVMTI_VERSION_1_2);
  TheNameFeed().Connect(names_ring);
  jvm = new JvmTraits(vm, jvmti);
  jvmtiEventCallbacks on{};
  on.VMInit = Listen;
  on.VMDeath = [](jvmtiEnv*, JNIEnv*) {
    std::printf("truth taken %d\ntruth walked %d\ntruth different %d\n", taken.load(),
                walked.load(), different.load());
    std::printf("truth misjudged_ids %d\n", misjudged_ids.load());
    std::fflush(stdout);
  };
  on.DynamicCodeGenerated = [](jvmtiEnv*, const char* name, const void* start, jint size) {
    jvm->OnStub(name, reinterpret_cast<uintptr_t>(start), size);
  };
  on.SampledObjectAlloc = [](jvmtiEnv* own, JNIEnv* jni, jthread thread, jobject, jclass, jlong) {
    Compare(own, jni, thread);
  };
  on.MonitorContendedEntered = [](jvmtiEnv* own, JNIEnv* jni, jthread thread, jobject) {
    Compare(own, jni, thread);
  };
  jvmti->SetEventCallbacks(&on, sizeof(on));
  for (const auto event :
       {JVMTI_EVENT_VM_INIT, JVMTI_EVENT_VM_DEATH, JVMTI_EVENT_DYNAMIC_CODE_GENERATED}) {
    SetEvent(jvmti, event, true);
  }
  return JNI_OK;
}
