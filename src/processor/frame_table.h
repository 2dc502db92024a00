#pragma once

#include <tsl/robin_map.h>

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "src/jvm/method_directory.h"
#include "src/jvm/stub_names.h"
#include "src/native/native_unwinder.h"
#include "src/profile/profile.h"
#include "src/record/sample.h"

namespace candor {

// Names a method of a class that never unloads.
using MethodDescriber = std::function<std::optional<MethodNames>(jmethodID)>;

// What knows the names of frames.
struct Symbols {
  const MethodDirectory& methods;
  const StubNames& stubs;
  NativeUnwinder& native;
};

// Numbers the frames of one profile. Only Export calls the JVM, since such calls wait at
// safepoints.
class FrameTable {
 public:
  explicit FrameTable(const Symbols& symbols);

  // What Java returns for a method that was never primed.
  static constexpr FrameId kUnknownMethod = 0;

  // A method or a stub.
  FrameId Java(const RawFrame& frame);
  FrameId Native(const NativeFrame& frame);
  FrameId AllocatedClass(std::string_view signature);
  FrameId VirtualThreadRoot();
  FrameId Marker(std::string_view reason);

  // Lets go of method ids, which pile up as classes come and go. Frames keep their numbers.
  void ForgetIds() { by_raw_frame_.clear(); }

  void Export(const MethodDescriber& describe, Profile& profile);
  size_t MemorySize() const;

 private:
  // A frame, named or yet to be.
  struct Site {
    uint32_t
        symbol;     // if deferred, in `native_frames_` or `deferred_methods_`; else in `functions_`
    int32_t place;  // a bytecode index if deferred, else a line
    FrameKind kind;
    bool deferred;
    bool operator==(const Site&) const = default;
  };
  struct Described {
    uint32_t function;
    std::vector<LineEntry> lines;
  };
  struct RawKey {
    uintptr_t method;
    int32_t bci;
    RawKind kind;
    bool operator==(const RawKey&) const = default;
  };
  struct Hash {
    size_t operator()(const Site& site) const;
    size_t operator()(const RawKey& key) const;
    size_t operator()(const NativeFrame& frame) const;
    size_t operator()(const Function& function) const;
  };

  FrameId Resolve(const RawFrame& frame);
  FrameId Named(const Function& function, int32_t line, FrameKind kind);
  uint32_t FunctionId(const Function& function);
  void NameNativeFrames();

  const Symbols symbols_;
  Interner<Site, Hash> sites_;
  Interner<Function, Hash> functions_;
  Interner<uint64_t, MixBits> deferred_methods_;
  std::vector<Described> described_;  // the first of `deferred_methods_`
  Interner<NativeFrame, Hash> native_frames_;
  std::vector<Frame> named_native_frames_;  // the first of `native_frames_`
  tsl::robin_map<RawKey, FrameId, Hash> by_raw_frame_;
  tsl::robin_map<std::string, FrameId> by_class_signature_;
  size_t text_size_ = 0;
};

}  // namespace candor
