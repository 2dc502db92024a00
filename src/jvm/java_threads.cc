#include "src/jvm/java_threads.h"

#include <sys/syscall.h>
#include <unistd.h>

#include <unordered_set>

#include "src/jvm/boot_class.h"
#include "src/jvm/names.h"
#include "src/jvm/owners.h"

namespace candor {

JavaThreads::JavaThreads(jvmtiEnv* jvmti, JNIEnv* jni, const VmTables& tables) : jvmti_(jvmti) {
  const auto os_thread = tables.Offset({"JavaThread", "Thread"}, {"_osthread"});
  const auto thread_id = tables.Offset({"OSThread"}, {"_thread_id"});
  const auto allocated = tables.Offset({"Thread"}, {"_allocated_bytes"});
  const auto tlab = tables.Offset({"Thread"}, {"_tlab"});
  const auto start = tables.Offset({"ThreadLocalAllocBuffer"}, {"_start"});
  const auto top = tables.Offset({"ThreadLocalAllocBuffer"}, {"_top"});
  const auto size = tables.SizeOf({"JavaThread"});
  if (!os_thread || !thread_id || !allocated || !tlab || !start || !top || !size) return;

  const LocalFrame frame(jni);
  jthread current = nullptr;
  Check(jvmti->GetCurrentThread(&current), "name the current thread");
  jfieldID eetop = jni->GetFieldID(jni->FindClass("java/lang/Thread"), "eetop", "J");
  jni->ExceptionClear();
  jfieldID id = jni->GetFieldID(jni->FindClass("java/lang/Thread"), "tid", "J");
  jni->ExceptionClear();
  jfieldID name = JdkVersion(jvmti) == 8 ? nullptr
                                         : jni->GetFieldID(jni->FindClass("java/lang/Thread"),
                                                           "name", "Ljava/lang/String;");
  jni->ExceptionClear();
  if (eetop == nullptr || id == nullptr) return;
  // A thread's JNIEnv is a field of its JavaThread.
  const size_t jni_env = reinterpret_cast<uintptr_t>(jni) - jni->GetLongField(current, eetop);
  if (jni_env >= *size) return;
  layout_ = {eetop,      id,         name,           jni_env,     *os_thread,
             *thread_id, *allocated, *tlab + *start, *tlab + *top};
}

std::string JavaThreads::Name(JNIEnv* jni, jthread thread) const {
  const LocalFrame frame(jni);
  // GetThreadInfo holds up the mounting of virtual threads.
  if (thread != nullptr && layout_ && layout_->name != nullptr) {
    return FromModifiedUtf8(TextOf(jni, jni->GetObjectField(thread, layout_->name)));
  }
  jvmtiThreadInfo info{};
  if (jvmti_->GetThreadInfo(thread, &info) != JVMTI_ERROR_NONE) return "";
  JvmtiString name(jvmti_);
  *name.Out() = info.name;
  return FromModifiedUtf8(name.Text());
}

void JavaThreads::ForEach(JNIEnv* jni, const std::function<void(const Info&)>& visit) {
  const std::lock_guard lock(mutex_);
  VisitLiving(jni, [&](jthread thread, uintptr_t java_thread) {
    const auto os_thread = Peek<uintptr_t>(java_thread + layout_->os_thread);
    // One whose end came before ThreadEnd was on can be freed at any time.
    if (os_thread == 0 || !IsAlive(jni, thread)) return;
    const auto tid = Peek<pid_t>(os_thread + layout_->thread_id);
    // A thread with no id yet has its ThreadStart to come.
    if (tid <= 0 || !IsAlive(jni, thread)) return;
    visit({tid, reinterpret_cast<JNIEnv*>(java_thread + layout_->jni_env), Name(jni, thread),
           thread});
  });
}

// The query makes the JVM set up the state that the event depends on.
void JavaThreads::EnsureEndEvent(jthread thread) const {
  void* unused = nullptr;
  if (JdkVersion(jvmti_) >= 21) jvmti_->GetThreadLocalStorage(thread, &unused);
}

// Not in JVMTI's thread-local storage: up to JDK 17, reading that races with the thread's exit.
void JavaThreads::NoteEnd(JNIEnv* jni, jthread thread) {
  if (!layout_) return;
  const int64_t id = Id(jni, thread);
  const std::lock_guard lock(mutex_);
  allocated_by_ended_ += AllocatedByCurrent(jni);
  if (ended_.size() >= prune_ended_at_) {
    const pid_t pid = getpid();
    std::erase_if(ended_,
                  [&](const auto& ended) { return syscall(SYS_tgkill, pid, ended.first, 0) != 0; });
    prune_ended_at_ = 2 * ended_.size() + 64;
  }
  ended_[static_cast<pid_t>(syscall(SYS_gettid))] = id;
}

std::optional<int64_t> JavaThreads::AllocatedBytes(JNIEnv* jni) {
  if (!layout_) return std::nullopt;
  const std::lock_guard lock(mutex_);
  int64_t sum = allocated_by_ended_;
  VisitLiving(jni, [&](jthread, uintptr_t java_thread) { sum += AllocatedBy(java_thread); });
  return sum;
}

void JavaThreads::VisitLiving(JNIEnv* jni,
                              const std::function<void(jthread, uintptr_t)>& visit) const {
  if (!layout_) return;
  LocalFrame frame(jni);
  JvmtiArray<jthread> threads(jvmti_);
  Check(jvmti_->GetAllThreads(threads.CountOut(), threads.Out()), "list its threads");
  frame.Expect(threads.Items().size());
  std::unordered_set<int64_t> ended_ids;
  for (const auto& [tid, id] : ended_) ended_ids.insert(id);
  for (jthread thread : threads.Items()) {
    if (ended_ids.contains(Id(jni, thread))) continue;
    const auto java_thread = static_cast<uintptr_t>(jni->GetLongField(thread, layout_->eetop));
    if (java_thread != 0) visit(thread, java_thread);
  }
}

int64_t JavaThreads::AllocatedBy(uintptr_t java_thread) const {
  const auto start = Peek<int64_t>(java_thread + layout_->tlab_start);
  const auto top = Peek<int64_t>(java_thread + layout_->tlab_top);
  // The thread may be changing buffers between the two reads.
  const bool consistent =
      start != 0 && top >= start && start == Peek<int64_t>(java_thread + layout_->tlab_start);
  return Peek<int64_t>(java_thread + layout_->allocated_bytes) + (consistent ? top - start : 0);
}

}  // namespace candor
