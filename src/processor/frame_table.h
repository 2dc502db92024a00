#pragma once

#include <tsl/robin_map.h>

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "src/jvm/method_directory.h"
#include "src/jvm/stub_names.h"
#include "src/native/native_unwinder.h"
#include "src/processor/nameless_frames.h"
#include "src/profile/profile.h"
#include "src/record/sample.h"

namespace candor {

// What knows the names of frames.
struct Symbols {
  MethodDirectory& methods;
  const StubNames& stubs;
  NativeUnwinder& native;
};

// How a frame that is no function is spelt.
std::string InBrackets(std::string_view name);

// Numbers the frames of one recording. A method is named as its first sample is added, so that the
// ledger knows whether it has a name; native frames by whoever first gets them in an export.
class FrameTable {
 public:
  explicit FrameTable(const Symbols& symbols);

  // Markers that every table has. Java returns the first for a method without a known name.
  enum : FrameId { kUnknownMethod, kWaiting, kBlocked, kFolded, kDropped };

  // A method or a stub.
  FrameId Java(const RawFrame& frame);
  FrameId Native(const NativeFrame& frame);
  FrameId Kernel(uint64_t address);
  FrameId Subject(Leaf leaf, std::string_view subject);
  FrameId VirtualThreadRoot();
  FrameId Marker(std::string_view name);
  FrameId CopyFrom(const FrameTable& other, FrameId frame);

  // Lets go of methods' keys, which pile up as classes come and go. Frames keep their numbers.
  void ForgetIds() { by_raw_frame_.clear(); }

  // Gives the profile these frames, in this order, and the functions of all but those returned.
  NamelessFrames Export(std::span<const FrameId> frames, Profile& profile) const;

  // Keeps names for later exports, by when the library may be gone from memory and from disk.
  void Learn(std::span<const NamedNativeFrame> names);

  // Neither is known of a native frame.
  std::string_view NameOf(FrameId frame) const;
  int LineOf(FrameId frame) const { return sites_[frame].line; }
  // Empty if the frame is no sample's subject.
  std::string_view SubjectOf(FrameId frame) const;
  size_t MemorySize() const;

 private:
  static constexpr uint32_t kUnnamed = UINT32_MAX;

  // A frame, named or yet to be.
  struct Site {
    uint32_t symbol;  // in `native_frames_` if it is of that kind, else in `functions_`
    int32_t line;
    FrameKind kind;
    bool operator==(const Site&) const = default;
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

  FrameId Named(const Function& function, int32_t line, FrameKind kind);
  uint32_t FunctionId(const Function& function);

  const Symbols symbols_;
  Interner<Site, Hash> sites_;
  Interner<Function, Hash> functions_;
  Interner<NativeFrame, Hash> native_frames_;
  std::vector<Frame> native_names_;
  tsl::robin_map<RawKey, FrameId, Hash> by_raw_frame_;
  tsl::robin_map<std::string, FrameId, std::hash<std::string_view>, std::equal_to<>>
      by_class_signature_;
  size_t pointed_to_size_ = 0;
};

}  // namespace candor
