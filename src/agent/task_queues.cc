#include "src/agent/task_queues.h"

#include "src/analysis/methods/activity.h"
#include "src/jvm/owners.h"

namespace candor {

TaskQueues::TaskQueues(JNIEnv* jni, const VmTables& tables, int jdk)
    : worker_(jni, tables, "java/util/concurrent/ThreadPoolExecutor$Worker"),
      linked_queue_(jni, tables, "java/util/concurrent/LinkedBlockingQueue"),
      array_queue_(jni, tables, "java/util/concurrent/ArrayBlockingQueue") {
  const BootClass thread(jni, tables, "java/lang/Thread");
  if (jdk >= 19) holder_ = thread.Field(jni, "holder", "Ljava/lang/Thread$FieldHolder;");
  task_ = jdk >= 19 ? BootClass(jni, tables, "java/lang/Thread$FieldHolder")
                          .Field(jni, "task", "Ljava/lang/Runnable;")
                    : thread.Field(jni, "target", "Ljava/lang/Runnable;");
  name_ = thread.Field(jni, "name", "Ljava/lang/String;");
  pool_ = worker_.Field(jni, "this$0", "Ljava/util/concurrent/ThreadPoolExecutor;");
  queue_ = BootClass(jni, tables, "java/util/concurrent/ThreadPoolExecutor")
               .Field(jni, "workQueue", "Ljava/util/concurrent/BlockingQueue;");
  linked_count_ = linked_queue_.Field(jni, "count", "Ljava/util/concurrent/atomic/AtomicInteger;");
  array_count_ = array_queue_.Field(jni, "count", "I");
  value_ =
      BootClass(jni, tables, "java/util/concurrent/atomic/AtomicInteger").Field(jni, "value", "I");
}

jobject TaskQueues::TaskOf(JNIEnv* jni, jthread thread) const {
  jobject owner =
      thread != nullptr && holder_ != nullptr ? jni->GetObjectField(thread, holder_) : thread;
  return owner == nullptr ? nullptr : jni->GetObjectField(owner, task_);
}

std::optional<int64_t> TaskQueues::LengthOf(JNIEnv* jni, jobject queue) const {
  if (array_queue_.HasInstance(jni, queue)) return jni->GetIntField(queue, array_count_);
  jobject count =
      linked_queue_.HasInstance(jni, queue) ? jni->GetObjectField(queue, linked_count_) : nullptr;
  return count == nullptr ? std::nullopt : std::optional<int64_t>(jni->GetIntField(count, value_));
}

std::map<std::string, int64_t> TaskQueues::Read(JNIEnv* jni, const Roster& roster) const {
  constexpr size_t kMostPools = 16;
  int threads_left = 1000;
  std::map<std::string, int64_t> lengths;
  roster.ForEach([&](Member& member) {
    if (lengths.size() == kMostPools || threads_left-- <= 0) return;
    const LocalFrame frame(jni);
    jthread thread = Roster::ThreadOf(jni, member);
    jobject worker = TaskOf(jni, thread);
    if (!worker_.HasInstance(jni, worker)) return;
    if (const auto length =
            LengthOf(jni, jni->GetObjectField(jni->GetObjectField(worker, pool_), queue_))) {
      int64_t& longest = lengths[PoolNameOf(TextOf(jni, jni->GetObjectField(thread, name_)))];
      longest = std::max(longest, *length);
    }
  });
  return lengths;
}

}  // namespace candor
