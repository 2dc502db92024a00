#pragma once

#include <jvmti.h>
#include <sys/types.h>

#include <cstdint>
#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <unordered_map>

#include "src/jvm/vm_tables.h"

namespace candor {

// What JVMTI does not tell about a Java thread: its kernel id, its JNIEnv and how much it has
// allocated. Callable from any Java thread.
class JavaThreads {
 public:
  struct Info {
    pid_t tid;
    JNIEnv* jni;
    std::string name;
    jthread thread;
  };

  JavaThreads(jvmtiEnv* jvmti, JNIEnv* jni, const VmTables& tables);

  // False on a JVM whose tables we do not understand: ForEach then visits nothing.
  bool CanList() const { return layout_.has_value(); }

  // Where a JavaThread keeps its JNIEnv. Needs CanList.
  size_t JniEnvOffset() const { return layout_->jni_env; }

  std::string Name(JNIEnv* jni, jthread thread) const;

  // As Thread.getId gives it; zero for null.
  int64_t Id(JNIEnv* jni, jthread thread) const {
    return thread == nullptr || !layout_ ? 0 : jni->GetLongField(thread, layout_->id);
  }

  // The JVM frees a thread only after this has turned false, so true vouches for earlier reads.
  bool IsAlive(JNIEnv* jni, jthread thread) const {
    return jni->GetLongField(thread, layout_->eetop) != 0;
  }

  // Visits the living threads. None of them gets past NoteEnd meanwhile, so enable ThreadEnd first.
  void ForEach(JNIEnv* jni, const std::function<void(const Info&)>& visit);

  // JDK 21 forgets to announce the end of a carrier that was mounted when ThreadEnd was enabled.
  void EnsureEndEvent(jthread thread) const;

  // For the ThreadEnd callback.
  void NoteEnd(JNIEnv* jni, jthread thread);

  // The JVM's own count, summed over the living threads and those whose end was noted.
  std::optional<int64_t> AllocatedBytes(JNIEnv* jni);

  // The same for the calling thread alone. Needs CanList.
  int64_t AllocatedByCurrent(JNIEnv* jni) const {
    return AllocatedBy(reinterpret_cast<uintptr_t>(jni) - layout_->jni_env);
  }

  // HotSpot keeps a thread's allocation sampler right after that count. Needs CanList.
  uintptr_t HeapSamplerOf(JNIEnv* jni) const {
    return reinterpret_cast<uintptr_t>(jni) - layout_->jni_env + layout_->allocated_bytes +
           sizeof(jlong);
  }

 private:
  struct Layout {
    jfieldID eetop;  // java.lang.Thread's pointer to HotSpot's JavaThread
    jfieldID id;
    jfieldID name;  // null on JDK 8, where it need not be a string
    size_t jni_env, os_thread, thread_id, allocated_bytes, tlab_start, tlab_top;
  };

  // Calls `visit(thread, JavaThread*)`. Needs `mutex_`.
  void VisitLiving(JNIEnv* jni, const std::function<void(jthread, uintptr_t)>& visit) const;
  int64_t AllocatedBy(uintptr_t java_thread) const;

  jvmtiEnv* const jvmti_;
  std::optional<Layout> layout_;
  std::mutex mutex_;
  int64_t allocated_by_ended_ = 0;
  // Java's ids by the kernel's, for the threads that the JVM may still list after their end.
  std::unordered_map<pid_t, int64_t> ended_;
  size_t prune_ended_at_ = 0;
};

}  // namespace candor
