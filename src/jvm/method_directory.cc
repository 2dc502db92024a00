#include "src/jvm/method_directory.h"

#include <cstring>
#include <utility>

namespace candor {
namespace {

constexpr size_t kHashNodeSize = 40;

}  // namespace

size_t PreparedClass::MemorySize() const {
  size_t size = methods.size() * sizeof(uintptr_t);
  for (const MethodNames& method : names) size += method.MemorySize();
  return size;
}

const MethodNames* MethodDirectory::Shelf::Put(uintptr_t key, MethodNames&& names) {
  const auto [entry, is_new] = by_key.try_emplace(key, std::move(names));
  if (is_new) size += kHashNodeSize + entry->second.MemorySize();
  return &entry->second;
}

void MethodDirectory::SetDescriber(Describer describe, bool takes_any_id) {
  describe_ = std::move(describe);
  takes_any_id_ = takes_any_id;
}

void MethodDirectory::Add(PreparedClass prepared) {
  for (size_t i = 0; i < prepared.methods.size(); ++i) {
    const auto id = reinterpret_cast<uintptr_t>(prepared.methods[i]);
    if (!prepared.names.empty()) {
      if (prepared_.size < generation_limit_) prepared_.Put(id, std::move(prepared.names[i]));
    } else {
      permanent_ids_[id / kIdsInBlock].set(id % kIdsInBlock);
    }
  }
}

void MethodDirectory::AddFromFeed(Ring::Bytes record) {
  NameFeed::Head head{};
  const auto take = [&](size_t size) {
    return std::exchange(record, record.subspan(size)).first(size);
  };
  std::memcpy(&head, take(sizeof(head)).data(), sizeof(head));
  current_.Put(head.key, Spell({take(head.holder_size), take(head.name_size),
                                take(head.signature_size), record, head.line_format}));
}

const MethodNames* MethodDirectory::Find(uintptr_t key) {
  for (const Shelf* shelf : {&current_, &previous_, &prepared_}) {
    if (const auto found = shelf->by_key.find(key); found != shelf->by_key.end())
      return &found->second;
  }
  if (!MayAskAbout(key)) return nullptr;
  std::optional<MethodNames> names = describe_(reinterpret_cast<jmethodID>(key));
  return names ? current_.Put(key, std::move(*names)) : nullptr;
}

bool MethodDirectory::MayAskAbout(uintptr_t key) const {
  if (!describe_ || !NameFeed::IsId(key)) return false;
  const auto block = permanent_ids_.find(key / kIdsInBlock);
  return takes_any_id_ || (block != permanent_ids_.end() && block->second[key % kIdsInBlock]);
}

// Going by age too lets go of classes that are gone, and renews the lines of redefined ones.
bool MethodDirectory::TurnOverIfDue(int64_t now_ns, bool is_forced) {
  constexpr int64_t kMinuteNs = 60'000'000'000;
  if (current_.by_key.empty()) turned_over_ns_ = now_ns;
  if (!is_forced && current_.size < generation_limit_ && now_ns - turned_over_ns_ < kMinuteNs)
    return false;
  turned_over_ns_ = now_ns;
  previous_ = std::exchange(current_, {});
  TheNameFeed().BeginGeneration();
  return true;
}

size_t MethodDirectory::MemorySize() const {
  return current_.size + previous_.size + prepared_.size +
         permanent_ids_.size() * (kHashNodeSize + kIdsInBlock / 8);
}

}  // namespace candor
