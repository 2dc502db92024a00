#include "src/sources/lock/lock_reader.h"

#include <algorithm>

#include "src/jvm/names.h"
#include "src/jvm/owners.h"
#include "src/profile/locks.h"
#include "src/profile/markers.h"

namespace candor {
namespace {

// For a monitor whose waiter has come before the recording, or from Object.wait.
constexpr uintptr_t kSomeMonitor = 1;

}  // namespace

LockReader::LockReader(JNIEnv* jni, SourceHost& host)
    : jvm_(host.Traits()),
      watch_(host.TheWatch()),
      ownable_(jni, jvm_.Tables(), "java/util/concurrent/locks/AbstractOwnableSynchronizer"),
      stamped_(jni, jvm_.Tables(), "java/util/concurrent/locks/StampedLock"),
      blocker_(BootClass(jni, jvm_.Tables(), "java/lang/Thread")
                   .Field(jni, "parkBlocker", "Ljava/lang/Object;")),
      owner_(ownable_.Field(jni, "exclusiveOwnerThread", "Ljava/lang/Thread;")) {}

void LockReader::NoteMonitorOf(JNIEnv* jni, jthread thread, bool is_waiting) {
  const int64_t id = jvm_.Threads().Id(jni, thread);
  Note& note = NoteFor(id);
  if (!is_waiting && note.thread_id != id) return;
  note.thread_id = id;
  note.monitor = is_waiting && watch_.monitors ? watch_.monitors->PendingOf(jni) : 0;
}

Party LockReader::PartyOn(JNIEnv* jni, Member& member) const {
  const VirtualThreads* const threads = member.is_carrier ? watch_.survey.Threads(jni) : nullptr;
  if (jthread mounted = threads ? threads->MountedOn(jni, member) : nullptr)
    return {&member, mounted, true};
  return {&member, Roster::ThreadOf(jni, member)};
}

Party LockReader::PartyOf(JNIEnv* jni, jthread thread) const {
  if (!jvm_.IsVirtual(jni, thread))
    return {watch_.roster.WithId(jvm_.Threads().Id(jni, thread)), thread};
  const VirtualThreads* const threads = watch_.survey.Threads(jni);
  return threads ? Party{threads->CarrierOf(jni, thread), thread, true} : Party();
}

std::optional<Wanted> LockReader::WantedBy(JNIEnv* jni, const Party& party) {
  if (party.thread == nullptr) return std::nullopt;
  uintptr_t monitor = 0;
  if (party.member != nullptr) {
    watch_.roster.While(*party.member,
                        [&](JNIEnv* its) { monitor = watch_.monitors->PendingOf(its); });
  } else if (party.is_virtual && watch_.survey.Threads(jni)->StateOf(jni, party.thread) ==
                                     VirtualThreads::State::kBlocked) {
    const int64_t id = jvm_.Threads().Id(jni, party.thread);
    const Note& note = NoteFor(id);
    monitor = std::max(note.thread_id == id ? note.monitor.load() : 0, kSomeMonitor);
  }
  if (monitor != 0) return Wanted{.monitor = monitor};
  jobject blocker = BlockerOf(jni, party.thread);
  if (blocker != nullptr && IsLock(jni, blocker)) return Wanted{.blocker = blocker};
  jni->DeleteLocalRef(blocker);
  return std::nullopt;
}

// Another thread's methods cannot be asked for cheaply, so one that is not named as a lock is one
// while it has an owner.
bool LockReader::IsLock(JNIEnv* jni, jobject blocker) {
  constexpr size_t kMostKnown = 16;
  const LocalFrame frame(jni);
  jclass type = jni->GetObjectClass(blocker);
  auto known = std::ranges::find_if(
      known_, [&](const KnownClass& one) { return jni->IsSameObject(one.type, type) == JNI_TRUE; });
  if (known == known_.end()) {
    if (known_.size() == kMostKnown) {
      jni->DeleteWeakGlobalRef(known_.back().type);
      known_.pop_back();
    }
    const std::string name = TypeName(candor::SignatureOf(jvm_.Jvmti(), type));
    known = known_.insert(known_.begin(), {jni->NewWeakGlobalRef(type),
                                           IsLockWait(name, [] { return std::string(); })});
  }
  return known->is_named_as_lock || OwnerOf(jni, blocker) != nullptr;
}

jthread LockReader::OwnerOf(JNIEnv* jni, jobject blocker) const {
  return ownable_.HasInstance(jni, blocker) ? jni->GetObjectField(blocker, owner_) : nullptr;
}

std::string LockReader::SignatureOf(JNIEnv* jni, const Wanted& lock) const {
  if (lock.blocker != nullptr)
    return candor::SignatureOf(jvm_.Jvmti(), jni->GetObjectClass(lock.blocker));
  return watch_.monitors ? watch_.monitors->SignatureOf(lock.monitor)
                         : std::string(Monitors::kUnknownClass);
}

LockReader::Holder LockReader::HolderOf(JNIEnv* jni, const Wanted& lock) const {
  Holder holder;
  if (lock.blocker != nullptr) {
    jthread owner = OwnerOf(jni, lock.blocker);
    if (owner == nullptr) {
      const bool is_exclusive = SignatureOf(jni, lock).find("/ReentrantLock$") != std::string::npos;
      return {is_exclusive ? kChangingHands : kNoSingleHolder};
    }
    holder.party = PartyOf(jni, owner);
  } else if (lock.monitor != kSomeMonitor) {
    holder.owner = watch_.monitors->OwnerOf(lock.monitor);
    if (holder.owner.is_free) return {kChangingHands};
    const VirtualThreads* const threads = watch_.survey.Threads(jni);
    if (holder.owner.member != nullptr) {
      holder.party = PartyOn(jni, *holder.owner.member);
    } else if (jthread owner = threads && holder.owner.id != 0
                                   ? threads->WithId(jni, holder.owner.id)
                                   : nullptr) {
      holder.party = PartyOf(jni, owner);
    }
  }
  // A thread can end without having let go.
  if (holder.party.thread == nullptr ||
      (holder.party.member == nullptr && !holder.party.is_virtual))
    holder.why_none = kUnknownHolder;
  return holder;
}

bool LockReader::StillHolds(JNIEnv* jni, const Wanted& lock, const Holder& holder) const {
  if (lock.blocker == nullptr) return watch_.monitors->IsStillOwnedBy(lock.monitor, holder.owner);
  return jni->IsSameObject(jni->GetObjectField(lock.blocker, owner_), holder.party.thread) ==
         JNI_TRUE;
}

}  // namespace candor
