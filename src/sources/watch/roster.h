#pragma once

#include <jni.h>
#include <sys/types.h>

#include <array>
#include <atomic>
#include <mutex>

#include "src/base/clock.h"
#include "src/jvm/java_threads.h"
#include "src/sources/jvm_traits.h"

namespace candor {

// Of a carrier, for a virtual thread.
inline pid_t OwnTid() {
  thread_local pid_t tid = 0;
  return tid != 0 ? tid : tid = CurrentTid();
}

// A wait that is under way. Its thread begins and ends it, and OpenWaits charges parts meanwhile.
struct OpenWait {
  std::atomic<int64_t> since_ns{0};
  std::atomic<int64_t> charged_until_ns{0};  // zero if there is none
  std::atomic<bool> is_older{false};         // than the hooks, which may not see it end
};

// A platform thread. It is never freed, but passes to another thread once its own has ended.
class Member {
 public:
  std::atomic<pid_t> tid{0};          // zero: free
  std::atomic<int64_t> id{0};         // Java's
  std::atomic<JNIEnv*> jni{nullptr};  // for others to read through only within Roster::While
  std::atomic<bool> is_chosen{false};
  std::atomic<bool> is_carrier{false};
  OpenWait lock_wait, io_wait;
  std::atomic<int> io_descriptor{-1};

 private:
  friend class Roster;

  std::mutex mutex_;  // keeps the thread from ending; never held across a call into the JVM
  std::timed_mutex reference_mutex_;
  jweak thread_ = nullptr;
  uintptr_t identity_ = 0;  // while it may have been past its ThreadEnd when it was added
  Member* next_in_chain_ = nullptr;
  Member* next_ = nullptr;
};

// The platform threads of the JVM while any recording runs, for sources that look at other threads.
// Thread-safe. Find and ForEach take no lock; only what takes a JNIEnv calls the JVM.
class Roster {
 public:
  explicit Roster(const JvmTraits& jvm) : jvm_(jvm) {}

  Member& Add(JNIEnv* jni, const JavaThreads::Info& thread);  // if it is new, as not chosen
  void Remove(JNIEnv* jni, Member& member);
  void Clear(JNIEnv* jni);

  Member* Find(pid_t tid) const { return FindInChain(tid, tid); }
  Member* Own() const { return Find(OwnTid()); }
  Member* WithId(int64_t id) const;

  template <typename Visitor>
  void ForEach(Visitor visit) const {
    for (Member* member = first_; member != nullptr; member = member->next_) {
      if (member->tid != 0) visit(*member);
    }
  }

  // Calls `read` with the thread's JNIEnv while it cannot end, unless it has, or the table walker
  // is off. `read` must not call the JVM.
  template <typename Reader>
  void While(Member& member, Reader read) const {
    const std::lock_guard lock(member.mutex_);
    if (IsReadable(member)) read(member.jni.load());
  }

  // A local reference, or null.
  static jthread ThreadOf(JNIEnv* jni, Member& member);

 private:
  static constexpr size_t kChains = 1024;

  Member* FindInChain(pid_t chain, pid_t owner) const;
  bool IsReadable(Member& member) const;
  static void Refer(JNIEnv* jni, Member& member, jthread thread);

  const JvmTraits& jvm_;
  std::mutex adding_;
  std::array<std::atomic<Member*>, kChains> chains_{};
  std::atomic<Member*> first_{nullptr};
};

}  // namespace candor
