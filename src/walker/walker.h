#pragma once

#include <jni.h>

#include <atomic>
#include <span>

#include "src/jvm/vm_layout.h"
#include "src/walker/decode_cache.h"
#include "src/walker/walk.h"

namespace candor {

// Finds the Java stack of a thread that a signal has interrupted, with the walker that suits it.
class Walker {
 public:
  enum class Choice : uint8_t { kAuto, kAsgct, kTables };

  // What one thread's earlier walks have shown.
  struct History {
    RawFrame root{};  // of its last whole stack
    bool was_deep = false;
    bool needed_names = false;    // which only the tables can copy
    bool may_be_carrier = false;  // of virtual threads
  };

  explicit Walker(void* async_get_call_trace) : async_get_call_trace_(async_get_call_trace) {}

  // Neither while a walk can run. Without tables, AsyncGetCallTrace walks everything.
  void UseTables(const VmLayout& layout, DecodeCache& cache) {
    layout_ = layout;
    cache_ = &cache;
  }
  void Choose(Choice choice) { choice_ = choice; }

  // Compilations up to this number are coarse: they tell their methods and lines only at
  // safepoints. Needs tables, and is not for while a walk can run.
  void MarkCoarseUpTo(int32_t compile_id) { last_coarse_id_ = compile_id; }

  // When a signal last landed in one of those, by NowNs; zero if never.
  int64_t LastInCoarseCodeNs() const { return in_coarse_code_ns_; }

  // The rest is async-signal-safe. `jni` is the interrupted thread's own, or null if it has none.
  Walk Run(JNIEnv* jni, void* context, History& history, std::span<RawFrame> frames) const;

  // For a thread that is in a callback or a native method, and not in a handler. Needs tables.
  Walk FromOwnAnchor(JNIEnv* jni, std::span<RawFrame> frames) const;

  // For an id that JVMTI gave for a frame of the caller's own stack. Before JDK 23 that can be
  // garbage: the JVM frees a redefined class's array of ids while other threads read it.
  bool IsTrueId(jmethodID id) const;

  // For a thread that is anywhere in native code, with the registers of one of its own frames.
  Walk FromContext(JNIEnv* jni, const void* context, std::span<RawFrame> frames) const;

  // From another thread, which keeps this one from ending. These need tables.
  Look LookAt(JNIEnv* jni, std::span<RawFrame> frames) const;
  bool RunsJava(JNIEnv* jni) const;
  bool RunsNative(JNIEnv* jni) const;
  bool RunsJvm(JNIEnv* jni) const {
    return Peek<int32_t>(layout_.ThreadOf(jni) + layout_.thread.state) == layout_.thread.in_vm;
  }

  // A number that changes once the JVM has freed the thread, and is safe to ask for even then.
  uintptr_t Identify(JNIEnv* jni) const;

  const VmLayout& Layout() const { return layout_; }
  bool HasTables() const { return cache_ != nullptr; }

  // Empty without tables.
  const AddressRange& CodeCache() const { return layout_.code_cache; }

 private:
  bool MayHoldCarrier(const Walk& walk, std::span<const RawFrame> frames) const;
  Walk RunTables(JNIEnv* jni, void* context, History& history, std::span<RawFrame> frames) const;
  Walk RunAsgctAlone(JNIEnv* jni, void* context, History& history,
                     std::span<RawFrame> frames) const;

  void* const async_get_call_trace_;
  Choice choice_ = Choice::kAuto;
  DecodeCache* cache_ = nullptr;
  VmLayout layout_;
  int32_t last_coarse_id_ = 0;
  mutable std::atomic<int64_t> in_coarse_code_ns_{0};
};

}  // namespace candor
