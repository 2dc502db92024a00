#include "src/sources/watch/roster.h"

#include <chrono>
#include <utility>

namespace candor {
namespace {

// A debugger can suspend a thread within its call to the JVM.
constexpr std::chrono::seconds kPatienceForReference(1);

}  // namespace

Member* Roster::FindInChain(pid_t chain, pid_t owner) const {
  Member* member = chains_.at(static_cast<size_t>(chain) % kChains);
  while (member != nullptr && member->tid != owner) member = member->next_in_chain_;
  return member;
}

Member& Roster::Add(JNIEnv* jni, const JavaThreads::Info& thread) {
  const int64_t id = jvm_.Threads().Id(jni, thread.thread);
  const bool is_carrier = jvm_.IsCarrier(jni, thread.thread);
  const Walker& walker = jvm_.TheWalker();
  const uintptr_t identity =
      thread.jni != jni && walker.HasTables() ? walker.Identify(thread.jni) : 0;
  // Otherwise that may be the identity of freed memory.
  const bool is_alive = thread.jni == jni || jvm_.Threads().IsAlive(jni, thread.thread);
  std::unique_lock adding(adding_);
  Member* member = Find(thread.tid);
  if (member != nullptr && member->id == id && member->jni == thread.jni) return *member;
  if (member == nullptr) member = FindInChain(thread.tid, 0);
  if (member == nullptr) {
    std::atomic<Member*>& chain = chains_.at(static_cast<size_t>(thread.tid) % kChains);
    member = new Member;
    member->next_in_chain_ = chain;
    member->next_ = first_;
    first_ = chain = member;
  }
  {
    const std::lock_guard lock(member->mutex_);
    member->identity_ = identity;
    member->jni = is_alive ? thread.jni : nullptr;
    member->id = id;
    member->is_chosen = false;
    member->is_carrier = is_carrier;
    member->lock_wait.charged_until_ns = member->io_wait.charged_until_ns = 0;
    member->tid = thread.tid;
  }
  adding.unlock();
  Refer(jni, *member, thread.thread);
  return *member;
}

void Roster::Remove(JNIEnv* jni, Member& member) {
  Refer(jni, member, nullptr);
  const std::lock_guard lock(member.mutex_);
  member.jni = nullptr;
  member.tid = 0;
}

void Roster::Clear(JNIEnv* jni) {
  ForEach([&](Member& member) { Remove(jni, member); });
}

void Roster::Refer(JNIEnv* jni, Member& member, jthread thread) {
  const std::unique_lock lock(member.reference_mutex_, kPatienceForReference);
  if (!lock) return;
  jweak earlier = std::exchange(member.thread_, thread ? jni->NewWeakGlobalRef(thread) : nullptr);
  if (earlier != nullptr) jni->DeleteWeakGlobalRef(earlier);
}

jthread Roster::ThreadOf(JNIEnv* jni, Member& member) {
  const std::unique_lock lock(member.reference_mutex_, std::try_to_lock);
  return lock && member.thread_ != nullptr ? jni->NewLocalRef(member.thread_) : nullptr;
}

Member* Roster::WithId(int64_t id) const {
  Member* found = nullptr;
  ForEach([&](Member& member) { found = member.id == id ? &member : found; });
  return found;
}

bool Roster::IsReadable(Member& member) const {
  const Walker& walker = jvm_.TheWalker();
  JNIEnv* const jni = member.jni;
  if (jni == nullptr || !walker.HasTables()) return false;
  if (member.identity_ == 0) return true;
  if (walker.Identify(jni) != member.identity_) return false;
  // With Java frames, it has its ThreadEnd to come.
  const VmLayout& layout = walker.Layout();
  const uintptr_t anchor = layout.ThreadOf(jni) + layout.thread.anchor;
  const bool has_frames = walker.RunsJava(jni) || Peek<uintptr_t>(anchor + layout.anchor.sp) != 0;
  if (has_frames && walker.Identify(jni) == member.identity_) member.identity_ = 0;
  return true;
}

}  // namespace candor
