#include "src/sources/walker_check.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <stdexcept>
#include <string>
#include <string_view>
#include <thread>

#include "src/jvm/boot_class.h"
#include "src/jvm/method_finder.h"
#include "src/jvm/owners.h"
#include "src/jvm/vm_flags.h"
#include "src/walker/code_cache.h"
#include "src/walker/name_reader.h"
#include "src/walker/tables.h"

namespace candor {
namespace {

using namespace std::string_view_literals;

// For the JIT, which may have a queue of other work.
constexpr std::chrono::seconds kLongestCheck(3);
constexpr int kCallsBetweenWalks = 200;
constexpr jint kOwnFrames = 3;

//   final class CandorCheck {
//     static void outer(long trial) { inner(trial); }
//     static void inner(long trial) { walk(trial); }
//     static native void walk(long trial);
//   }
//
// `outer` starts with no-ops, so that its bci takes two bytes in the JIT's debug information.
std::string CheckClass() {
  constexpr size_t kNoOps = 200;
  // clang-format off
  return std::string(
      "\xca\xfe\xba\xbe\0\0\0\x32\0\x0e"  // version 50, 13 constants
      "\x01\0\x0b" "CandorCheck" "\x07\0\x01"
      "\x01\0\x10" "java/lang/Object" "\x07\0\x03"
      "\x01\0\x05" "outer" "\x01\0\x05" "inner" "\x01\0\x04" "walk"
      "\x01\0\x04" "(J)V" "\x01\0\x04" "Code"
      "\x0c\0\x06\0\x08" "\x0a\0\x02\0\x0a" "\x0c\0\x07\0\x08" "\x0a\0\x02\0\x0c"
      "\0\x30\0\x02\0\x04\0\0\0\0\0\x03"          // no interfaces or fields, three methods
      "\0\x08\0\x05\0\x08\0\x01\0\x09\0\0\0\xd9"  // outer
      "\0\x02\0\x02\0\0\0\xcd"sv)
    .append(kNoOps, '\0')
    .append(
      "\x1e\xb8\0\x0b\xb1" "\0\0\0\0"             // lload_0, invokestatic, return
      "\0\x08\0\x06\0\x08\0\x01\0\x09\0\0\0\x11"  // inner
      "\0\x02\0\x02\0\0\0\x05" "\x1e\xb8\0\x0d\xb1" "\0\0\0\0"
      "\x01\x08\0\x07\0\x08\0\0"                  // walk
      "\0\0"sv);
  // clang-format on
}

[[noreturn]] void FailCheck(std::string_view why) {
  throw std::runtime_error("it failed its self-check: " + std::string(why));
}

void CheckKnownCode(const VmTables& tables, const VmLayout& layout) {
  const auto expect_stub = [&](uintptr_t pc, const std::string& name) {
    const Blob blob = FindBlob(layout, pc);
    if (!blob || blob.is_nmethod) FailCheck(name + " is not found in the code cache");
  };
  expect_stub(layout.interpreter.begin, "the interpreter");
  expect_stub(layout.interpreter.end - 1, "the interpreter");
  expect_stub(layout.call_stub_return, "the call stub");
  if (IsFlagOn(tables, "VMContinuations", true))
    expect_stub(layout.thaw_return, "the stub that resumes virtual threads");
}

struct Trial {
  jvmtiEnv* jvmti;
  const VmLayout& layout;
  DecodeCache& cache;
  const char* fault = nullptr;
  RawKind outer_kind = RawKind::kInterpreted;
};

// CandorCheck.walk
void WalkOwnStack(JNIEnv* jni, jclass /*holder*/, jlong address) {
  if (address == 0) return;
  Trial& trial = *reinterpret_cast<Trial*>(address);
  // This also gives the methods their ids.
  std::array<jvmtiFrameInfo, kOwnFrames> truth{};
  jint count = 0;
  trial.jvmti->GetStackTrace(nullptr, 0, kOwnFrames, truth.data(), &count);

  std::array<RawFrame, kOwnFrames + 1> frames{};
  const Look look = LookWithTables(trial.layout, trial.cache, jni, frames);
  const auto agree = [](const jvmtiFrameInfo& told, const RawFrame& found) {
    const bool is_native = told.location < 0;
    return found.method == reinterpret_cast<uintptr_t>(told.method) &&
           (is_native || found.bci == told.location);
  };
  if (look.result != Look::Result::kSeen || !look.is_in_native) {
    trial.fault = "a thread's state was misread";
  } else if (look.walk.outcome == Outcome::kBroken || look.walk.frame_count != kOwnFrames) {
    trial.fault = "the walk of a known stack broke off";
  } else if (!std::equal(truth.begin(), truth.end(), frames.begin(), agree)) {
    trial.fault = "the walk of a known stack differs from the JVM's";
  }
  trial.outer_kind = frames[kOwnFrames - 1].kind;
}

// For once the walks have shown that the way from a method to its class is right.
void CheckNames(const VmLayout& layout, uintptr_t outer) {
  const auto const_method = Peek<uintptr_t>(outer + layout.method.const_method);
  const auto constants = Peek<uintptr_t>(const_method + layout.method.constants);
  Memory memory;
  const NameFeed::Names names =
      NameReader(layout, memory)
          .NamesOf(const_method, Peek<uintptr_t>(constants + layout.method.pool_holder));
  const auto is = [](Ring::Bytes read, std::string_view text) {
    return std::ranges::equal(read, std::as_bytes(std::span(text)));
  };
  if (!is(names.holder, "CandorCheck") || !is(names.name, "outer") || !is(names.signature, "(J)V"))
    FailCheck("a known method's name was misread");
}

}  // namespace

void CheckTableWalker(jvmtiEnv* jvmti, JNIEnv* jni, const VmTables& tables, const VmLayout& layout,
                      DecodeCache& cache) {
  CheckKnownCode(tables, layout);

  constexpr std::string_view kWhat = "run the table walker's self-check";
  const LocalFrame frame(jni);
  const std::string code = CheckClass();
  jclass holder = DefineBootClass(jni, "CandorCheck", code, kWhat);
  const JNINativeMethod walk{const_cast<char*>("walk"), const_cast<char*>("(J)V"),
                             reinterpret_cast<void*>(WalkOwnStack)};
  jni->RegisterNatives(holder, &walk, 1);
  CheckNoException(jni, kWhat);
  jmethodID outer = jni->GetStaticMethodID(holder, "outer", "(J)V");
  CheckNoException(jni, kWhat);
  const auto call = [&](Trial* trial) {
    jni->CallStaticVoidMethod(holder, outer, reinterpret_cast<jlong>(trial));
    CheckNoException(jni, kWhat);
  };

  const bool has_jit = IsFlagOn(tables, "UseCompiler", true);
  const auto deadline = std::chrono::steady_clock::now() + kLongestCheck;
  for (Trial trial{jvmti, layout, cache};;) {
    call(&trial);
    if (trial.fault != nullptr) FailCheck(trial.fault);
    if (!has_jit || trial.outer_kind != RawKind::kInterpreted) break;
    if (std::chrono::steady_clock::now() > deadline) FailCheck("the JIT compiled nothing to try");
    for (int i = 0; i < kCallsBetweenWalks; ++i) call(nullptr);
    std::this_thread::sleep_for(std::chrono::microseconds(200));
  }
  CheckNames(layout, MethodFinder(jni, tables, holder).Find(outer));
}

}  // namespace candor
