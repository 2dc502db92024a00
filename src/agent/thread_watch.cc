#include "src/agent/thread_watch.h"

#include <stdexcept>

#include "src/base/clock.h"
#include "src/jvm/owners.h"
#include "src/labels/label_reader.h"

namespace candor {

using Kind = ThreadNotice::Kind;

// Each event is on before the sweep over what came before it.
std::string ThreadWatch::Start(JNIEnv* jni, const VmTables& tables, RenameFunction rename,
                               const ThreadFilter& filter) {
  SetEvent(jvmti_, JVMTI_EVENT_THREAD_END, true);
  {
    const std::lock_guard lock(mutex_);
    hears_ends_ = true;
    filter_ = filter;
    choices_.clear();
    is_choosy_ = !filter.globs.empty();
    ++version_;
  }
  SetEvent(jvmti_, JVMTI_EVENT_THREAD_START, true);
  // For a JVM whose threads cannot be listed: at launch this one is `main`.
  if (!threads_.CanList()) OnStart(jni, nullptr);
  threads_.ForEach(jni, [&](const JavaThreads::Info& thread) {
    threads_.EnsureEndEvent(thread.thread);
    Add(jni, thread);
  });
  try {
    if (!hook_) {
      hook_.emplace(
          jni, tables, JdkVersion(jvmti_),
          NativeHook::Method{"java/lang/Thread", "setNativeName", "(Ljava/lang/String;)V"});
    }
    hook_->Install(jni, reinterpret_cast<void*>(rename));
    return "";
  } catch (const std::runtime_error& error) {
    return is_choosy_ ? error.what() : "";
  }
}

void ThreadWatch::Stop(JNIEnv* jni) {
  Refresh(jni);
  {
    const std::lock_guard lock(mutex_);
    hears_ends_ = false;
    choices_ = {};
  }
  SetEvent(jvmti_, JVMTI_EVENT_THREAD_START, false);
  SetEvent(jvmti_, JVMTI_EVENT_THREAD_END, false);
  roster_.Clear(jni);
  if (hook_) hook_->Remove(jni);
}

void ThreadWatch::Refresh(JNIEnv* jni) {
  const uint64_t read_at = namings_;
  threads_.ForEach(
      jni, [&](const JavaThreads::Info& thread) { NoteName(thread.tid, thread.name, read_at); });
}

void ThreadWatch::OnStart(JNIEnv* jni, jthread thread) {
  Add(jni, {CurrentTid(), jni, threads_.Name(jni, thread), thread});
}

void ThreadWatch::Add(JNIEnv* jni, const JavaThreads::Info& thread) {
  TheLabelReader().Ids().Add(thread.jni, threads_.Id(jni, thread.thread));
  processor_.Post(ThreadNotice{Kind::kStarted, thread.tid, NowNs(), thread.name});
  Member& member = roster_.Add(jni, thread);
  std::unique_lock lock(mutex_);
  // A callback can outlast Stop. Nothing would then tell that this thread's memory is gone.
  if (!hears_ends_) {
    lock.unlock();
    return ForgetCurrent(jni);
  }
  const bool is_chosen = filter_.Accepts(thread.name);
  member.is_chosen = is_chosen;
  ++version_;
  choices_[thread.tid] = {thread.jni, is_chosen, thread.name, ++namings_};
  sources_.ForEach(
      [&](EventSource& source) { source.AddThread(thread.tid, thread.jni, is_chosen); });
}

void ThreadWatch::OnEnd(JNIEnv* jni, jthread thread) {
  const pid_t tid = CurrentTid();
  threads_.NoteEnd(jni, thread);
  NoteName(tid, threads_.Name(jni, thread), UINT64_MAX);
  {
    const std::lock_guard lock(mutex_);
    choices_.erase(tid);
  }
  sources_.ForEachBackwards([&](EventSource& source) { source.RemoveThread(tid); });
  ForgetCurrent(jni);
}

void ThreadWatch::ForgetCurrent(JNIEnv* jni) {
  const pid_t tid = CurrentTid();
  if (Member* const member = roster_.Find(tid)) roster_.Remove(jni, *member);
  TheLabelReader().Ids().Remove(jni);
  processor_.Post(ThreadNotice{Kind::kEnded, tid, NowNs(), ""});
}

void ThreadWatch::Rename(JNIEnv* jni, jobject thread, jstring name) const {
  if (hook_) hook_->Original<RenameFunction>()(jni, thread, name);
}

void ThreadWatch::OnRenamed(JNIEnv* jni, jthread thread) {
  if (jni->ExceptionCheck() == JNI_TRUE) return;
  const LocalFrame frame(jni);
  jthread current = nullptr;
  if (jvmti_->GetCurrentThread(&current) == JVMTI_ERROR_NONE &&
      jni->IsSameObject(current, thread) == JNI_TRUE) {
    NoteName(CurrentTid(), threads_.Name(jni, thread), UINT64_MAX);
  }
}

void ThreadWatch::NoteName(pid_t tid, const std::string& name, uint64_t read_at) {
  const std::lock_guard lock(mutex_);
  const auto found = choices_.find(tid);
  // It may have renamed itself since that name was read.
  if (found == choices_.end() || found->second.named_at > read_at || found->second.name == name)
    return;
  Choice& choice = found->second;
  choice.name = name;
  choice.named_at = ++namings_;
  const bool is_chosen = filter_.Accepts(name);
  // Its samples keep a name under which it was chosen.
  if (is_chosen) processor_.Post(ThreadNotice{Kind::kRenamed, tid, NowNs(), name});
  if (is_chosen == choice.is_chosen) return;
  choice.is_chosen = is_chosen;
  if (Member* const member = roster_.Find(tid)) member->is_chosen = is_chosen;
  ++version_;
  sources_.ForEach([&](EventSource& source) { source.ChooseThread(tid, choice.jni, is_chosen); });
}

bool ThreadWatch::IsCurrentChosen() const {
  if (!is_choosy_) return true;
  thread_local uint64_t known_at = 0;
  thread_local bool is_chosen = false;
  if (known_at != version_) {
    const std::lock_guard lock(mutex_);
    const auto found = choices_.find(CurrentTid());
    is_chosen = found != choices_.end() && found->second.is_chosen;
    known_at = version_;
  }
  return is_chosen;
}

}  // namespace candor
