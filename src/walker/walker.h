#pragma once

#include <jni.h>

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

  // The rest is async-signal-safe. `jni` is the interrupted thread's own, or null if it has none.
  Walk Run(JNIEnv* jni, void* context, History& history, std::span<RawFrame> frames) const;

  // From another thread, which keeps this one from ending. These three need tables.
  Look LookAt(JNIEnv* jni, std::span<RawFrame> frames) const;
  bool RunsJava(JNIEnv* jni) const;

  // A number that changes once the JVM has freed the thread, and is safe to ask for even then.
  uintptr_t Identify(JNIEnv* jni) const;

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
};

}  // namespace candor
