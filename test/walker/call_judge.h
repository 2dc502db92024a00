#pragma once

#include <jvmti.h>

#include <array>
#include <span>

#include "src/record/sample.h"

namespace candor {

// Holds stacks against the bytecode: the instruction at a caller's bci must name its callee.
class CallJudge {
 public:
  // In the signal handler.
  void Add(std::span<const RawFrame> stack);

  // Prints `truth NAME.judged N`, `truth NAME.impossible N` and some of those calls. No class may
  // have been unloaded.
  void Report(const char* name, jvmtiEnv* jvmti, JNIEnv* jni) const;

 private:
  struct Call {
    uintptr_t caller, callee;
    int32_t bci;
    int samples;
  };
  static constexpr size_t kSlots = 1 << 18;

  std::array<Call, kSlots> calls_{};
  size_t used_ = 0;
};

}  // namespace candor
