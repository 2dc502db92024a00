#pragma once

#include <jvmti.h>

#include <atomic>
#include <string>

#include "src/jvm/boot_class.h"
#include "src/jvm/heap.h"
#include "src/jvm/java_threads.h"
#include "src/jvm/stub_names.h"
#include "src/jvm/vm_flags.h"
#include "src/record/zeroed_pages.h"
#include "src/walker/walker.h"

namespace candor {

// What this JVM is like, and how its stacks are walked.
class JvmTraits {
 public:
  // Throws if this JVM cannot be profiled.
  JvmTraits(JavaVM* vm, jvmtiEnv* jvmti);

  // Once the JVM is live. At a launch DynamicCodeGenerated is on already.
  void Learn(JNIEnv* jni, JavaThreads& threads, bool is_attach);
  void OnStub(const char* name, uintptr_t start, jint size);

  jvmtiEnv* Jvmti() const { return jvmti_; }
  int Jdk() const { return jdk_version_; }
  bool IsLive() const { return threads_ != nullptr; }
  bool IsAttached() const { return is_attached_; }
  DebugInfo TheDebugInfo() const { return debug_info_; }

  // Why the table walker is off; empty if it is on.
  const std::string& WhyNoTables() const { return why_no_tables_; }

  // These two are for after Learn.
  JavaThreads& Threads() const { return *threads_; }
  bool HasRunVirtualThreads() const;

  bool IsCarrier(JNIEnv* jni, jthread thread) const {
    return carrier_class_ && carrier_class_->HasInstance(jni, thread);
  }
  bool IsVirtual(JNIEnv* jni, jthread thread) const {
    return virtual_class_ && virtual_class_->HasInstance(jni, thread);
  }

  // For the ThreadEnd callback: whether to do now what is otherwise done at VMDeath. From JDK 26
  // the thread that ends the JVM goes on to switch all events off and wait for the callbacks under
  // way (JDK-8355631), in a state that holds up safepoints. If a collection is asked for then, the
  // callbacks wait for it, and the JVM stands still for a minute.
  bool MustStopAtEndOf(JNIEnv* jni, jthread thread) const;

  const VmTables& Tables() const { return tables_; }
  Heap& TheHeap() { return heap_; }
  const StubNames& Stubs() const { return stubs_; }
  Walker& TheWalker() { return walker_; }
  const Walker& TheWalker() const { return walker_; }
  size_t MemorySize() const { return decode_cache_.ResidentSize(); }

 private:
  void ReplayStubs();
  void StartTableWalker(JNIEnv* jni, const JavaThreads& threads);
  void FindCarrierClass(JNIEnv* jni);

  jvmtiEnv* const jvmti_;
  const int jdk_version_;
  const VmTables tables_;
  Heap heap_;
  const DebugInfo debug_info_;
  JavaThreads* threads_ = nullptr;
  bool is_attached_ = false;
  std::optional<BootClass> carrier_class_, virtual_class_;  // if this JVM has virtual threads
  std::atomic<pid_t> replaying_thread_{0};
  StubNames stubs_;
  ZeroedPages decode_cache_{sizeof(DecodeCache)};
  Walker walker_;
  std::string why_no_tables_;
};

}  // namespace candor
