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

std::string InBrackets(std::string_view name) {
  return name.starts_with('[') ? std::string(name) : std::string("[").append(name).append("]");
}

}  // namespace

size_t FrameTable::Hash::operator()(const Site& site) const {
  return MixBits{}((uint64_t{site.symbol} << 32) | static_cast<uint32_t>(site.place));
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

FrameTable::FrameTable(const Symbols& symbols) : symbols_(symbols) { Marker("unknown_method"); }

FrameId FrameTable::Java(const RawFrame& frame) {
  if (frame.kind == RawKind::kStub) {
    const std::string_view name = symbols_.stubs.At(frame.method);
    return Named({name.empty() ? "[stub]" : std::string(name)}, 0, FrameKind::kStub);
  }
  const RawKey key{frame.method, frame.bci, frame.kind};
  if (const auto known = by_raw_frame_.find(key); known != by_raw_frame_.end())
    return known->second;
  const FrameId id = Resolve(frame);
  // An unknown method may be primed later.
  if (id != kUnknownMethod) by_raw_frame_.emplace(key, id);
  return id;
}

FrameId FrameTable::Resolve(const RawFrame& frame) {
  const std::optional<MethodDirectory::Entry> entry = symbols_.methods.Find(frame.method);
  if (!entry) return kUnknownMethod;
  if (entry->names == nullptr) {
    return sites_.Intern(
        {deferred_methods_.Intern(frame.method), frame.bci, KindOf(frame.kind), true});
  }
  MethodNames names = entry->names->Unpack(entry->index);
  return Named({std::move(names.name), std::move(names.signature)}, LineAt(names.lines, frame.bci),
               KindOf(frame.kind));
}

FrameId FrameTable::Native(const NativeFrame& frame) {
  return sites_.Intern({native_frames_.Intern(frame), 0, FrameKind::kNative, true});
}

FrameId FrameTable::AllocatedClass(std::string_view signature) {
  std::string key(signature);
  if (const auto known = by_class_signature_.find(key); known != by_class_signature_.end()) {
    return known->second;
  }
  // Generated classes would fill it without end.
  constexpr size_t kMostSignatures = 8192;
  if (by_class_signature_.size() >= kMostSignatures) by_class_signature_.clear();
  const FrameId id = Named({TypeName(signature)}, 0, FrameKind::kClass);
  by_class_signature_.emplace(std::move(key), id);
  return id;
}

FrameId FrameTable::VirtualThreadRoot() {
  return Named({"jdk/internal/vm/Continuation.enter", "(Ljdk/internal/vm/Continuation;Z)V"}, 0,
               FrameKind::kJava);
}

FrameId FrameTable::Marker(std::string_view reason) {
  return Named({InBrackets(reason)}, 0, FrameKind::kMarker);
}

FrameId FrameTable::Named(const Function& function, int32_t line, FrameKind kind) {
  return sites_.Intern({FunctionId(function), line, kind, false});
}

uint32_t FrameTable::FunctionId(const Function& function) {
  const size_t known = functions_.Size();
  const uint32_t id = functions_.Intern(function);
  if (id == known) text_size_ += function.name.size() + function.signature.size();
  return id;
}

void FrameTable::NameNativeFrames() {
  const auto unnamed = std::span(native_frames_.Values()).subspan(named_native_frames_.size());
  for (const NativeName& name : symbols_.native.Describe(unnamed)) {
    named_native_frames_.push_back(
        {FunctionId({name.function.empty() ? InBrackets(name.library) : name.function}), 0,
         name.library == "libjvm.so" ? FrameKind::kJvm : FrameKind::kNative});
  }
}

void FrameTable::Export(const MethodDescriber& describe, Profile& profile) {
  NameNativeFrames();
  while (described_.size() < deferred_methods_.Size()) {
    auto* const method = reinterpret_cast<jmethodID>(deferred_methods_[described_.size()]);
    if (std::optional<MethodNames> names = describe(method)) {
      described_.push_back({FunctionId({names->name, names->signature}), std::move(names->lines)});
    } else {
      described_.push_back({sites_[kUnknownMethod].symbol, {}});
    }
  }
  profile.functions = functions_.Values();
  profile.frames.reserve(sites_.Size());
  for (const Site& site : sites_.Values()) {
    if (site.deferred && site.kind == FrameKind::kNative) {
      profile.frames.push_back(named_native_frames_[site.symbol]);
    } else if (site.deferred) {
      const Described& method = described_[site.symbol];
      profile.frames.push_back({method.function, LineAt(method.lines, site.place), site.kind});
    } else {
      profile.frames.push_back({site.symbol, site.place, site.kind});
    }
  }
}

size_t FrameTable::MemorySize() const {
  constexpr size_t kBucket = 32;
  return sites_.MemorySize() + functions_.MemorySize() + deferred_methods_.MemorySize() +
         native_frames_.MemorySize() + text_size_ + described_.size() * sizeof(Described) +
         by_raw_frame_.bucket_count() * kBucket;
}

}  // namespace candor
