#pragma once

#include <jni.h>

#include <map>
#include <optional>
#include <string>

#include "src/jvm/boot_class.h"
#include "src/sources/watch/roster.h"

namespace candor {

// Reads how many tasks wait in the queues of ThreadPoolExecutors, which it finds through their
// workers. It reads fields only, so it takes none of the program's locks. For one Java thread at a
// time.
class TaskQueues {
 public:
  // Throws std::runtime_error if this JDK's classes are not as expected.
  TaskQueues(JNIEnv* jni, const VmTables& tables, int jdk);

  // By the name of the pool. Of many threads it looks at the first thousand only.
  std::map<std::string, int64_t> Read(JNIEnv* jni, const Roster& roster) const;

 private:
  jobject TaskOf(JNIEnv* jni, jthread thread) const;
  std::optional<int64_t> LengthOf(JNIEnv* jni, jobject queue) const;

  const BootClass worker_, linked_queue_, array_queue_;
  jfieldID holder_ = nullptr;
  jfieldID task_, name_, pool_, queue_, linked_count_, array_count_, value_;
};

}  // namespace candor
