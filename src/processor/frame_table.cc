#include "src/processor/frame_table.h"

#include <utility>

#include "src/jvm/names.h"

namespace candor {
namespace {

FrameKind KindOf(RawKind kind) {
  switch (kind) {
    case RawKind::kInterpreted:
      return FrameKind::kInterpreted;
    case RawKind::kC1:
      return FrameKind::kC1;
    case RawKind::kC2:
      return FrameKind::kC2;
    case RawKind::kInlined:
      return FrameKind::kInlined;
    case RawKind::kStub:
      return FrameKind::kStub;
    case RawKind::kJava:
      break;
  }
  return FrameKind::kJava;
}

// With the allocator's header and rounding.
size_t HeapSize(size_t size) { return size == 0 ? 0 : size + 16; }

}  // namespace

std::string InBrackets(std::string_view name) {
  return name.starts_with('[') ? std::string(name) : std::string("[").append(name).append("]");
}

size_t FrameTable::Hash::operator()(const Site& site) const {
  return MixBits{}((uint64_t{site.symbol} << 32) | static_cast<uint32_t>(site.line));
}

size_t FrameTable::Hash::operator()(const RawKey& key) const {
  return MixBits{}(key.method ^ (static_cast<uint64_t>(key.bci) << 47) ^
                   static_cast<uint8_t>(key.kind));
}

size_t FrameTable::Hash::operator()(const NativeFrame& frame) const {
  return MixBits{}(frame.offset ^ (uint64_t{frame.library} << 40));
}

size_t FrameTable::Hash::operator()(const Function& function) const {
  return std::hash<std::string>{}(function.name) ^ std::hash<std::string>{}(function.signature);
}

FrameTable::FrameTable(const Symbols& symbols) : symbols_(symbols) {
  for (const char* name : {"unknown_method", "waiting", "blocked", "folded", "dropped"})
    Marker(name);
}

FrameId FrameTable::Java(const RawFrame& frame) {
  if (frame.kind == RawKind::kStub) {
    const std::string_view name = symbols_.stubs.At(frame.method);
    return Named({name.empty() ? "[stub]" : std::string(name)}, 0, FrameKind::kStub);
  }
  const RawKey key{frame.method, frame.bci, frame.kind};
  if (const auto known = by_raw_frame_.find(key); known != by_raw_frame_.end())
    return known->second;
  const MethodNames* const names = symbols_.methods.Find(frame.method);
  // Its names may come later.
  if (names == nullptr) return kUnknownMethod;
  const FrameId id =
      Named({names->name, names->signature}, LineAt(names->lines, frame.bci), KindOf(frame.kind));
  by_raw_frame_.emplace(key, id);
  return id;
}

FrameId FrameTable::Native(const NativeFrame& frame) {
  const uint32_t index = native_frames_.Intern(frame);
  if (index == native_names_.size()) native_names_.push_back({kUnnamed, 0, FrameKind::kNative});
  return sites_.Intern({index, 0, FrameKind::kNative});
}

FrameId FrameTable::Kernel(uint64_t address) {
  const std::string_view name = symbols_.native.KernelName(address);
  return Named({name.empty() ? "kernel" : std::string(name)}, 0, FrameKind::kKernel);
}

FrameId FrameTable::Subject(Leaf leaf, std::string_view subject) {
  if (leaf == Leaf::kText)
    return Named({std::string(subject.empty() ? "unknown" : subject)}, 0, FrameKind::kClass);
  if (const auto known = by_class_signature_.find(subject); known != by_class_signature_.end())
    return known->second;
  // Generated classes would fill it without end.
  constexpr size_t kMostSignatures = 8192;
  if (by_class_signature_.size() >= kMostSignatures) by_class_signature_.clear();
  const FrameId id = Named({TypeName(subject)}, 0, FrameKind::kClass);
  by_class_signature_.emplace(subject, id);
  return id;
}

FrameId FrameTable::VirtualThreadRoot() {
  return Named({"jdk/internal/vm/Continuation.enter", "(Ljdk/internal/vm/Continuation;Z)V"}, 0,
               FrameKind::kJava);
}

FrameId FrameTable::Marker(std::string_view name) {
  return Named({InBrackets(name)}, 0, FrameKind::kMarker);
}

FrameId FrameTable::Named(const Function& function, int32_t line, FrameKind kind) {
  return sites_.Intern({FunctionId(function), line, kind});
}

uint32_t FrameTable::FunctionId(const Function& function) {
  const size_t known = functions_.Size();
  const uint32_t id = functions_.Intern(function);
  if (id == known)
    pointed_to_size_ += HeapSize(function.name.size()) + HeapSize(function.signature.size());
  return id;
}

FrameId FrameTable::CopyFrom(const FrameTable& other, FrameId frame) {
  Site site = other.sites_[frame];
  const auto copy_function = [&](uint32_t& function) {
    if (function != kUnnamed) function = FunctionId(other.functions_[function]);
  };
  if (site.kind != FrameKind::kNative) {
    copy_function(site.symbol);
  } else {
    Frame name = other.native_names_[site.symbol];
    site.symbol = native_frames_.Intern(other.native_frames_[site.symbol]);
    if (site.symbol == native_names_.size()) {
      copy_function(name.function);
      native_names_.push_back(name);
    }
  }
  return sites_.Intern(site);
}

NamelessFrames FrameTable::Export(std::span<const FrameId> frames, Profile& profile) const {
  NamelessFrames nameless;
  Interner<uint64_t, MixBits> used_functions;
  profile.frames.reserve(frames.size());
  for (const FrameId id : frames) {
    const Site& site = sites_[id];
    Frame frame = site.kind == FrameKind::kNative ? native_names_[site.symbol]
                                                  : Frame{site.symbol, site.line, site.kind};
    if (frame.kind == FrameKind::kMarker)
      frame.reason = ReasonOfMarker(functions_[frame.function].name);
    if (frame.function == kUnnamed) {
      nameless.frames.push_back(native_frames_[site.symbol]);
      nameless.places.push_back(profile.frames.size());
    } else {
      frame.function = used_functions.Intern(frame.function);
    }
    profile.frames.push_back(frame);
  }
  profile.functions.reserve(used_functions.Size());
  for (const uint64_t function : used_functions.Values())
    profile.functions.push_back(functions_[function]);
  nameless.describe = symbols_.native.DescribeLater(nameless.frames);
  return nameless;
}

void FrameTable::Learn(std::span<const NamedNativeFrame> names) {
  for (const auto& [frame, name, kind] : names) {
    // It may have been folded away meanwhile.
    if (const uint32_t index = native_frames_.Find(frame); index < native_names_.size())
      native_names_[index] = {FunctionId({name}), 0, kind};
  }
}

std::string_view FrameTable::NameOf(FrameId frame) const {
  const Site& site = sites_[frame];
  return site.kind == FrameKind::kNative ? std::string_view() : functions_[site.symbol].name;
}

std::string_view FrameTable::SubjectOf(FrameId frame) const {
  const Site& site = sites_[frame];
  return site.kind == FrameKind::kClass ? functions_[site.symbol].name : std::string_view();
}

size_t FrameTable::MemorySize() const {
  constexpr size_t kBucket = 32;
  constexpr size_t kPerSignature = 160;
  return sites_.MemorySize() + functions_.MemorySize() + native_frames_.MemorySize() +
         native_names_.size() * sizeof(Frame) + pointed_to_size_ +
         by_raw_frame_.bucket_count() * kBucket + by_class_signature_.size() * kPerSignature;
}

}  // namespace candor
