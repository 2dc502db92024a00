#pragma once

#include <jni.h>

#include <optional>
#include <string>

#include "src/sources/jvm_traits.h"
#include "src/sources/watch/roster.h"
#include "src/walker/memory.h"

namespace candor {

// Reads HotSpot's ObjectMonitors, by their addresses. JVMTI tells a monitor's owner only at a
// safepoint, and what a thread waits for only to an agent that asked at launch.
//
// A monitor can be freed at any time, so the kernel is asked before each page is read. For any
// thread; it never calls the JVM. Needs the table walker.
class Monitors {
 public:
  struct Owner {
    bool operator==(const Owner&) const = default;

    bool is_free = false;
    Member* member = nullptr;  // the owner or its carrier, if that is known
    int64_t id = 0;            // Java's, if the monitor tells: from JDK 24
  };

  Monitors(const JvmTraits& jvm, const Roster& roster);

  // Of a thread that cannot end meanwhile; zero if there is none.
  uintptr_t PendingOf(JNIEnv* jni) const;
  bool IsInObjectWait(JNIEnv* jni) const;

  // Of its object's class.
  static constexpr std::string_view kUnknownClass = "Lunknown;";
  std::string SignatureOf(uintptr_t monitor) const;

  Owner OwnerOf(uintptr_t monitor) const;
  bool IsStillOwnedBy(uintptr_t monitor, const Owner& owner) const;

 private:
  // Whatever the monitor says of its owner.
  struct Claim {
    uintptr_t word = 0;
    uintptr_t object = 0;  // if the owner had locked it before there was a monitor
  };

  uintptr_t ObjectOf(Memory& memory, uintptr_t monitor) const;
  Claim ClaimOf(uintptr_t monitor) const;
  bool Fits(const Claim& claim, Member& member) const;
  void LearnColours(const VmTables& tables, int jdk);

  const Roster& roster_;
  const VmLayout& layout_;
  const bool has_weak_handle_;
  const std::optional<size_t> object_, owner_, stack_locker_, owner_id_, waiting_;
  const std::optional<size_t> lock_stack_, lock_stack_top_, lock_stack_base_;
  const bool has_compact_headers_, has_narrow_classes_;
  const std::optional<uintptr_t> class_base_at_, class_shift_at_;
  // Under ZGC, where a pointer with a bad colour may point to where its object was.
  bool is_coloured_ = false;
  uintptr_t bad_colours_at_ = 0;
  uintptr_t colour_shift_at_ = 0;
};

}  // namespace candor
