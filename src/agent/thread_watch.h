#pragma once

#include <atomic>
#include <mutex>
#include <optional>
#include <string>
#include <unordered_map>

#include "src/agent/source_set.h"
#include "src/jvm/java_threads.h"
#include "src/jvm/native_hook.h"
#include "src/processor/processor.h"
#include "src/signal/thread_filter.h"
#include "src/sources/watch/roster.h"

namespace candor {

// Tells the sources and the processor of Java threads as they come, go and change their names, and
// decides by those names which are recorded. For any Java thread.
class ThreadWatch {
 public:
  // Thread.setNativeName, which a thread calls when it renames itself.
  using RenameFunction = void (*)(JNIEnv*, jobject thread, jstring name);

  ThreadWatch(jvmtiEnv* jvmti, JavaThreads& threads, Processor& processor, const SourceSet& sources,
              Roster& roster)
      : jvmti_(jvmti),
        threads_(threads),
        processor_(processor),
        sources_(sources),
        roster_(roster) {}

  // One thread at a time, while the sources run. `rename` must call Rename and then OnRenamed.
  // With a filter, Start returns why renamings are seen only by Refresh, if so.
  std::string Start(JNIEnv* jni, const VmTables& tables, RenameFunction rename,
                    const ThreadFilter& filter);
  void Stop(JNIEnv* jni);

  // Reads every thread's name, as nothing tells when one thread renames another.
  void Refresh(JNIEnv* jni);

  void OnStart(JNIEnv* jni, jthread thread);
  void OnEnd(JNIEnv* jni, jthread thread);
  void Rename(JNIEnv* jni, jobject thread, jstring name) const;
  void OnRenamed(JNIEnv* jni, jthread thread);

  // On a virtual thread, whether its carrier is.
  bool IsCurrentChosen() const;

 private:
  struct Choice {
    JNIEnv* jni;
    bool is_chosen;
    std::string name;
    uint64_t named_at;  // by `namings_`
  };

  void Add(JNIEnv* jni, const JavaThreads::Info& thread);
  void ForgetCurrent(JNIEnv* jni);
  void NoteName(pid_t tid, const std::string& name, uint64_t read_at);

  jvmtiEnv* const jvmti_;
  JavaThreads& threads_;
  Processor& processor_;
  const SourceSet& sources_;
  Roster& roster_;
  std::optional<NativeHook> hook_;

  std::atomic<bool> is_choosy_{false};
  std::atomic<uint64_t> version_{1};  // rises with each choice
  std::atomic<uint64_t> namings_{0};
  mutable std::mutex mutex_;  // never held across a call into the JVM
  bool hears_ends_ = false;
  ThreadFilter filter_;
  std::unordered_map<pid_t, Choice> choices_;
};

}  // namespace candor
