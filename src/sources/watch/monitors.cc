#include "src/sources/watch/monitors.h"

#include "src/jvm/vm_flags.h"

namespace candor {
namespace {

constexpr uintptr_t kAnonymousOwner = 1;

}  // namespace

Monitors::Monitors(const JvmTraits& jvm, const Roster& roster)
    : roster_(roster),
      layout_(jvm.TheWalker().Layout()),
      has_weak_handle_(jvm.Jdk() >= 16),
      object_(jvm.Tables().Offset({"ObjectMonitor"}, {"_object"})),
      owner_(jvm.Tables().Offset({"ObjectMonitor"}, {"_owner"})),
      stack_locker_(jvm.Tables().Offset({"ObjectMonitor"}, {"_stack_locker"})),
      owner_id_(jvm.Tables().Offset({"JavaThread"}, {"_monitor_owner_id"})),
      waiting_(jvm.Tables().Offset({"JavaThread", "Thread"}, {"_current_waiting_monitor"})),
      lock_stack_(jvm.Tables().Offset({"JavaThread"}, {"_lock_stack"})),
      lock_stack_top_(jvm.Tables().Offset({"LockStack"}, {"_top"})),
      lock_stack_base_(jvm.Tables().Offset({"LockStack"}, {"_base[0]"})),
      has_compact_headers_(IsFlagOn(jvm.Tables(), "UseCompactObjectHeaders")),
      has_narrow_classes_(IsFlagOn(jvm.Tables(), "UseCompressedClassPointers", true)),
      class_base_at_(jvm.Tables().StaticAddress({"CompressedKlassPointers", "Universe"},
                                                {"_base", "_narrow_klass._base"})),
      class_shift_at_(jvm.Tables().StaticAddress({"CompressedKlassPointers", "Universe"},
                                                 {"_shift", "_narrow_klass._shift"})) {
  if (IsFlagOn(jvm.Tables(), "UseZGC")) LearnColours(jvm.Tables(), jvm.Jdk());
}

void Monitors::LearnColours(const VmTables& tables, int jdk) {
  is_coloured_ = true;
  const bool is_generational = IsFlagOn(tables, "ZGenerational", jdk >= 24);
  const std::string_view type =
      jdk >= 21 && !is_generational ? "XGlobalsForVMStructs" : "ZGlobalsForVMStructs";
  const auto globals = tables.StaticAddress({type}, {"_instance_p"});
  const auto address_in = [&](VmTables::Names fields) {
    const auto offset = tables.Offset({type}, fields);
    return globals && offset ? Peek<uintptr_t>(Peek<uintptr_t>(*globals) + *offset) : 0;
  };
  bad_colours_at_ = address_in({"_ZPointerLoadBadMask", "_XAddressBadMask", "_ZAddressBadMask"});
  if (is_generational) colour_shift_at_ = address_in({"_ZPointerLoadShift"});
}

uintptr_t Monitors::PendingOf(JNIEnv* jni) const {
  return Peek<uintptr_t>(layout_.ThreadOf(jni) + layout_.thread.pending_monitor);
}

bool Monitors::IsInObjectWait(JNIEnv* jni) const {
  return waiting_ && Peek<uintptr_t>(layout_.ThreadOf(jni) + *waiting_) != 0;
}

uintptr_t Monitors::ObjectOf(Memory& memory, uintptr_t monitor) const {
  if (!object_) return 0;
  auto pointer = memory.Read<uintptr_t>(monitor + *object_);
  if (has_weak_handle_) pointer = memory.Read<uintptr_t>(pointer);
  if (!is_coloured_) return pointer;
  if (bad_colours_at_ == 0 || (pointer & Peek<uintptr_t>(bad_colours_at_)) != 0) return 0;
  return colour_shift_at_ == 0 ? pointer : pointer >> Peek<size_t>(colour_shift_at_);
}

std::string Monitors::SignatureOf(uintptr_t monitor) const {
  constexpr int kClassInCompactHeader = 42;
  constexpr size_t kLongestName = 1000;
  Memory memory;
  const uintptr_t object = ObjectOf(memory, monitor);
  if (object == 0 || !class_base_at_ || !class_shift_at_) return std::string(kUnknownClass);
  auto type = memory.Read<uintptr_t>(has_compact_headers_ ? object : object + kWord);
  if (has_narrow_classes_) {
    const uintptr_t narrow =
        has_compact_headers_ ? type >> kClassInCompactHeader : type & UINT32_MAX;
    type = Peek<uintptr_t>(*class_base_at_) + (narrow << Peek<int32_t>(*class_shift_at_));
  }
  const auto symbol = memory.Read<uintptr_t>(type + layout_.names.class_name);
  const size_t length = memory.Read<uint16_t>(symbol + layout_.method.symbol_length);
  std::string name;
  while (name.size() < std::min(length, kLongestName))
    name += memory.Read<char>(symbol + layout_.method.symbol_body + name.size());
  // A collection may have moved it.
  if (name.empty() || name.find('\0') != std::string::npos || ObjectOf(memory, monitor) != object)
    return std::string(kUnknownClass);
  return name.starts_with('[') ? name : 'L' + name + ';';
}

Monitors::Claim Monitors::ClaimOf(uintptr_t monitor) const {
  Memory memory;
  const uintptr_t word = owner_ ? memory.Read<uintptr_t>(monitor + *owner_) : kAnonymousOwner;
  return {word, word == kAnonymousOwner ? ObjectOf(memory, monitor) : 0};
}

// The word is the owner's id from JDK 24. Before, it is its JavaThread or an address on its stack.
bool Monitors::Fits(const Claim& claim, Member& member) const {
  bool fits = false;
  roster_.While(member, [&](JNIEnv* jni) {
    const uintptr_t thread = layout_.ThreadOf(jni);
    if (claim.word != kAnonymousOwner) {
      fits = (owner_id_ ? Peek<uintptr_t>(thread + *owner_id_) : thread) == claim.word ||
             layout_.StackOf(thread).Contains(claim.word);
    } else if (claim.object != 0 && lock_stack_ && lock_stack_top_ && lock_stack_base_) {
      constexpr size_t kMostLocks = 8;
      const uintptr_t base = thread + *lock_stack_ + *lock_stack_base_;
      const uintptr_t top = thread + Peek<uint32_t>(thread + *lock_stack_ + *lock_stack_top_);
      for (uintptr_t at = base; at < std::min(top, base + kMostLocks * kWord); at += kWord)
        fits |= Peek<uintptr_t>(at) == claim.object;
    }
  });
  return fits;
}

Monitors::Owner Monitors::OwnerOf(uintptr_t monitor) const {
  Claim claim = ClaimOf(monitor);
  if (claim.word == 0) return {.is_free = true};
  Owner owner{.id = owner_id_ && claim.word != kAnonymousOwner ? static_cast<int64_t>(claim.word)
                                                               : 0};
  if (claim.word == kAnonymousOwner && stack_locker_) {
    if (const auto locker = Memory().Read<uintptr_t>(monitor + *stack_locker_)) claim.word = locker;
  }
  roster_.ForEach([&](Member& member) {
    if (owner.member == nullptr && Fits(claim, member)) owner.member = &member;
  });
  return owner;
}

bool Monitors::IsStillOwnedBy(uintptr_t monitor, const Owner& owner) const {
  const Claim claim = ClaimOf(monitor);
  if (owner.id != 0) return claim.word == static_cast<uintptr_t>(owner.id);
  // Only its owner can give a monitor a name.
  return owner.member != nullptr && (claim.word == kAnonymousOwner || Fits(claim, *owner.member));
}

}  // namespace candor
