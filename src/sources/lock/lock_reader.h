#pragma once

#include <jvmti.h>

#include <atomic>
#include <optional>
#include <string>
#include <vector>

#include "src/jvm/boot_class.h"
#include "src/record/zeroed_pages.h"
#include "src/sources/watch/watch.h"

namespace candor {

// A Java thread, as another one sees it. References are local.
struct Party {
  Member* member = nullptr;  // itself or its carrier; null for a virtual thread that is not mounted
  jthread thread = nullptr;
  bool is_virtual = false;
};

// A lock that someone waits for: a monitor, or an object of java.util.concurrent's.
struct Wanted {
  bool IsSame(JNIEnv* jni, const Wanted& other) const {
    return monitor == other.monitor && jni->IsSameObject(blocker, other.blocker) == JNI_TRUE;
  }

  uintptr_t monitor = 0;
  jobject blocker = nullptr;
};

// Tells which lock another thread waits for, and who holds it. It needs the table walker for
// monitors. For the Lookout's jobs, unless a method says otherwise.
class LockReader {
 public:
  struct Holder {
    std::string_view why_none{};  // a marker; empty if there is a party
    Party party{};
    Monitors::Owner owner{};
  };

  LockReader(JNIEnv* jni, SourceHost& host);

  // On a virtual thread, from JDK 24, as it begins to wait for a monitor and as it has entered it.
  void NoteMonitorOf(JNIEnv* jni, jthread thread, bool is_waiting);

  // For any Java thread.
  jobject BlockerOf(JNIEnv* jni, jthread thread) const {
    return jni->GetObjectField(thread, blocker_);
  }
  bool MayBeLock(JNIEnv* jni, jobject blocker) const {
    return ownable_.HasInstance(jni, blocker) || stamped_.HasInstance(jni, blocker);
  }

  // Of what runs on that platform thread.
  Party PartyOn(JNIEnv* jni, Member& member) const;
  Party PartyOf(JNIEnv* jni, jthread thread) const;

  std::optional<Wanted> WantedBy(JNIEnv* jni, const Party& party);
  std::string SignatureOf(JNIEnv* jni, const Wanted& lock) const;

  Holder HolderOf(JNIEnv* jni, const Wanted& lock) const;
  bool StillHolds(JNIEnv* jni, const Wanted& lock, const Holder& holder) const;

 private:
  struct KnownClass {
    jweak type;
    bool is_named_as_lock;
  };

  struct Note {
    std::atomic<int64_t> thread_id;
    std::atomic<uintptr_t> monitor;
  };
  static constexpr size_t kNotes = 1 << 16;

  Note& NoteFor(int64_t id) const {
    return reinterpret_cast<Note*>(notes_.Bytes().data())[id % kNotes];
  }
  bool IsLock(JNIEnv* jni, jobject blocker);
  jthread OwnerOf(JNIEnv* jni, jobject blocker) const;

  const JvmTraits& jvm_;
  Watch& watch_;
  const BootClass ownable_, stamped_;
  jfieldID blocker_, owner_;
  std::vector<KnownClass> known_;
  ZeroedPages notes_{kNotes * sizeof(Note)};
};

}  // namespace candor
