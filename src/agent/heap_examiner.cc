#include "src/agent/heap_examiner.h"

#include <utility>

#include "src/base/clock.h"
#include "src/jvm/vm_flags.h"

namespace candor {
namespace {

constexpr const char* kConcurrentFlag = "ExplicitGCInvokesConcurrent";

}  // namespace

bool HeapExaminer::CanRunBesideProgram() const {
  const VmTables& tables = jvm_.Tables();
  if (IsFlagOn(tables, "DisableExplicitGC") || !FindVmFlag(tables, kConcurrentFlag)) return false;
  return IsFlagOn(tables, "UseG1GC") || IsFlagOn(tables, "UseZGC") ||
         (IsFlagOn(tables, "UseShenandoahGC") && IsFlagOn(tables, kConcurrentFlag));
}

// With that flag G1 answers System.gc() with a concurrent cycle, and returns at its end.
void HeapExaminer::Collect(JNIEnv* jni) {
  jclass system = jni->FindClass("java/lang/System");
  jmethodID collect = system == nullptr ? nullptr : jni->GetStaticMethodID(system, "gc", "()V");
  if (collect != nullptr) {
    bool& is_concurrent = *static_cast<bool*>(FindVmFlag(jvm_.Tables(), kConcurrentFlag)->value);
    const bool was_concurrent = std::exchange(is_concurrent, true);
    const int64_t start_ns = NowNs();
    pauses_.BeginExamination();
    jni->CallStaticVoidMethod(system, collect);
    pauses_.EndExamination(jni->ExceptionCheck() == JNI_FALSE ? start_ns : 0);
    is_concurrent = was_concurrent;
  }
  jni->ExceptionClear();
}

void HeapExaminer::Examine(JNIEnv* jni) {
  constexpr int64_t kMostBytes = int64_t{4} << 30;
  if (!CanRunBesideProgram() || !jvm_.TheHeap().HasRoom() ||
      jvm_.TheHeap().UsedBytes() > kMostBytes)
    return;
  if (!threads_.empty() && !threads_.back().AwaitEnd({})) return;
  if (threads_.size() > 1) threads_.pop_front();
  threads_.emplace_back(jvmti_, jni, "candor-examine", [this](JNIEnv* own) { Collect(own); })
      .AwaitEnd(std::chrono::seconds(5));
}

}  // namespace candor
