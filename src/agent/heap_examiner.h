#pragma once

#include <jvmti.h>

#include <list>

#include "src/agent/pause_watch.h"
#include "src/jvm/agent_thread.h"
#include "src/sources/jvm_traits.h"

namespace candor {

// Has the collector mark the whole heap beside the running program, as it does of its own accord
// now and then, so that `live` can tell a leak from old garbage. For the session's thread.
class HeapExaminer {
 public:
  HeapExaminer(jvmtiEnv* jvmti, JvmTraits& jvm, PauseWatch& pauses)
      : jvmti_(jvmti), jvm_(jvm), pauses_(pauses) {}

  // Waits up to five seconds for the cycle. Does nothing if the collector would stop the program
  // for all of it, or if the heap is large or nearly full.
  void Examine(JNIEnv* jni);

 private:
  bool CanRunBesideProgram() const;
  void Collect(JNIEnv* jni);

  jvmtiEnv* const jvmti_;
  JvmTraits& jvm_;
  PauseWatch& pauses_;
  std::list<AgentThread> threads_;  // the last two, as one may still be on its way out
};

}  // namespace candor
