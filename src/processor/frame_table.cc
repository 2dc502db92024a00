#include "src/processor/frame_table.h"

#include <utility>

#include "src/jvm/names.h"

namespace candor {

size_t FrameTable::Hash::operator()(const Site& site) const {
  return MixBits{}((uint64_t{site.symbol} << 32) | static_cast<uint32_t>(site.place));
}

size_t FrameTable::Hash::operator()(const RawKey& key) const {
  return MixBits{}(key.first ^ (static_cast<uint64_t>(key.second) << 47));
}

size_t FrameTable::Hash::operator()(const Function& function) const {
  return std::hash<std::string>{}(function.name) ^ std::hash<std::string>{}(function.signature);
}

FrameTable::FrameTable(const MethodDirectory& methods) : methods_(methods) {
  Marker("unknown_method");
}

FrameId FrameTable::Java(const RawFrame& frame) {
  const RawKey key{frame.method, frame.bci};
  if (const auto known = by_raw_frame_.find(key); known != by_raw_frame_.end())
    return known->second;
  const FrameId id = Resolve(frame);
  // An unknown method may be primed later.
  if (id != kUnknownMethod) by_raw_frame_.emplace(key, id);
  return id;
}

FrameId FrameTable::Resolve(const RawFrame& frame) {
  const std::optional<MethodDirectory::Entry> entry = methods_.Find(frame.method);
  if (!entry) return kUnknownMethod;
  if (entry->names == nullptr) {
    return sites_.Intern(
        {deferred_methods_.Intern(frame.method), frame.bci, FrameKind::kJava, true});
  }
  MethodNames names = entry->names->Unpack(entry->index);
  return Named({std::move(names.name), std::move(names.signature)}, LineAt(names.lines, frame.bci),
               FrameKind::kJava);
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

FrameId FrameTable::Marker(std::string_view reason) {
  return Named({std::string("[").append(reason).append("]")}, 0, FrameKind::kMarker);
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

void FrameTable::Export(const MethodDescriber& describe, Profile& profile) {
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
    if (site.deferred) {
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
         text_size_ + described_.size() * sizeof(Described) +
         by_raw_frame_.bucket_count() * kBucket;
}

}  // namespace candor
