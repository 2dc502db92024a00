#include "src/sources/jvm_traits.h"

#include <stdexcept>

#include "src/base/clock.h"
#include "src/jvm/exiting_thread.h"
#include "src/jvm/owners.h"
#include "src/jvm/read_vm_layout.h"
#include "src/sources/walker_check.h"
#include "src/walker/code_cache.h"
#include "src/walker/memory.h"

namespace candor {
namespace {

// The table walker has to prove itself on any later one.
constexpr int kNewestTestedJdk = 27;

void* FindAsyncGetCallTrace(const VmTables& tables) {
  void* const function = tables.Symbol("AsyncGetCallTrace");
  if (function == nullptr)
    throw std::runtime_error("this JVM has no AsyncGetCallTrace; Candor needs HotSpot");
  return function;
}

}  // namespace

JvmTraits::JvmTraits(JavaVM* vm, jvmtiEnv* jvmti)
    : jvmti_(jvmti),
      jdk_version_(JdkVersion(jvmti)),
      tables_(vm),
      heap_(tables_, jdk_version_),
      debug_info_(EnableDebugNonSafepoints(tables_)),
      walker_(FindAsyncGetCallTrace(tables_)) {}

void JvmTraits::Learn(JNIEnv* jni, JavaThreads& threads, bool is_attach) {
  is_attached_ = is_attach;
  threads_ = &threads;
  if (is_attach) ReplayStubs();
  FindCarrierClass(jni);
  try {
    StartTableWalker(jni, threads);
  } catch (const std::runtime_error& error) {
    why_no_tables_ = error.what();
  }
}

void JvmTraits::StartTableWalker(JNIEnv* jni, const JavaThreads& threads) {
  if (!threads.CanList()) throw std::runtime_error("its threads are unfamiliar");
  if (!Memory::CanProbe()) throw std::runtime_error("the kernel does not tell what is readable");
  const VmLayout layout = ReadVmLayout(tables_, stubs_, jdk_version_, threads.JniEnvOffset());
  auto& cache = *reinterpret_cast<DecodeCache*>(decode_cache_.Bytes().data());
  if (jdk_version_ > kNewestTestedJdk) CheckTableWalker(jvmti_, jni, tables_, layout, cache);
  walker_.UseTables(layout, cache);
  if (debug_info_ == DebugInfo::kOff) {
    walker_.MarkCoarseUpTo(INT32_MAX);
  } else if (debug_info_ == DebugInfo::kFromNowOn && is_attached_) {
    walker_.MarkCoarseUpTo(NewestCompileId(layout));
  }
}

void JvmTraits::FindCarrierClass(JNIEnv* jni) {
  if (jdk_version_ < 21) return;
  try {
    virtual_class_.emplace(jni, tables_, "java/lang/BaseVirtualThread");
    carrier_class_.emplace(jni, tables_, "jdk/internal/misc/CarrierThread");
  } catch (const std::runtime_error&) {
    return;  // a later JDK's virtual threads then pass for platform threads
  }
}

// The first virtual thread to start makes the first carrier. Events that told more would slow every
// virtual thread.
bool JvmTraits::HasRunVirtualThreads() const {
  jint status = 0;
  if (carrier_class_) jvmti_->GetClassStatus(carrier_class_->Type(), &status);
  return (status & JVMTI_CLASS_STATUS_INITIALIZED) != 0;
}

bool JvmTraits::MustStopAtEndOf(JNIEnv* jni, jthread thread) const {
  return jdk_version_ >= 26 && threads_ != nullptr &&
         IsEndingTheJvm(jvmti_, jni, tables_, threads_->Name(jni, thread));
}

void JvmTraits::ReplayStubs() {
  // Switching the event on can crash a running JDK 8 (JDK-8212155), so its stubs go unnamed.
  if (jdk_version_ == 8) return;
  SetEvent(jvmti_, JVMTI_EVENT_DYNAMIC_CODE_GENERATED, true);
  replaying_thread_ = CurrentTid();
  jvmti_->GenerateEvents(JVMTI_EVENT_DYNAMIC_CODE_GENERATED);
  replaying_thread_ = 0;
}

void JvmTraits::OnStub(const char* name, uintptr_t start, jint size) {
  if (replaying_thread_ == CurrentTid()) {
    stubs_.AddUnlessKnown(name, start, size);
  } else {
    stubs_.Add(name, start, size);
  }
}

}  // namespace candor
