#include "src/walker/sites.h"

#include <cstring>

#include "src/arch/arch.h"

namespace candor {
namespace {

constexpr int32_t kNoScope = 0;

RawKind KindOfTier(int32_t tier) {
  constexpr int32_t kC2Tier = 4;
  return tier == 0 ? RawKind::kJava : tier < kC2Tier ? RawKind::kC1 : RawKind::kC2;
}

}  // namespace

const Site* Sites::Look(uintptr_t pc) {
  return_address_ = UINTPTR_MAX;
  const size_t words = cache_.Find(methods_.CacheKey(pc), site_.words_);
  if (words > Site::kHeadWords) {
    std::memcpy(&site_.head_, site_.words_.data(), sizeof(Site::Head));
    site_.count_ = words - Site::kHeadWords;
    if (IsStillCompilation(layout_, site_.head_.blob, site_.head_.compile_id)) {
      return_address_ = pc;
      return &site_;
    }
  }

  const Blob blob = FindBlob(layout_, pc);
  if (!blob.IsMethod()) return nullptr;
  const Site::Role role = RoleOf(blob, pc);
  if (!Decode(blob, role == Site::Role::kDeoptimized ? kNoScope : ScopeFrom(blob, pc))) {
    return nullptr;
  }
  site_.head_.role = role;
  std::memcpy(site_.words_.data(), &site_.head_, sizeof(Site::Head));
  if (are_names_sent_)
    cache_.Add(methods_.CacheKey(pc), {site_.words_.data(), Site::kHeadWords + site_.count_});
  return_address_ = pc;
  return &site_;
}

const Site* Sites::AtInstruction(const Blob& nmethod, uintptr_t pc, bool has_frame) {
  return_address_ = UINTPTR_MAX;
  int32_t scope = kNoScope;
  if (has_frame) {
    // Each descriptor is at the end of the instructions that it describes. What follows the last
    // has none, so there the instruction that has just ended tells the place.
    scope = ScopeFrom(nmethod, pc + 1);
    if (scope == kNoScope) scope = ScopeFrom(nmethod, pc);
  }
  return Decode(nmethod, scope) ? &site_ : nullptr;
}

Site::Role Sites::RoleOf(const Blob& nmethod, uintptr_t pc) {
  const auto& fields = layout_.nmethod;
  if (fields.tier.In(nmethod.address) == 0) {
    // A wrapper of a native method. Only this one calls Java code.
    return methods_.IsNamed(Peek<uintptr_t>(nmethod.address + fields.method), "enterSpecial")
               ? Site::Role::kEntersContinuation
               : Site::Role::kOther;
  }
  if (pc == fields.deopt_handler.In(nmethod.address) ||
      pc == fields.deopt_method_handle_handler.In(nmethod.address)) {
    return Site::Role::kDeoptimized;
  }
  const std::optional<arch::Call> call = arch::CallBefore(pc);
  return call && call->MayEnterJava(layout_.code_cache) ? Site::Role::kCallsJava
                                                        : Site::Role::kOther;
}

// Since JDK 23 the debug information lies outside the code cache.
template <typename T>
T Sites::Read(const Blob& nmethod, uintptr_t address) {
  const AddressRange inside{nmethod.address, nmethod.code.end - sizeof(T) + 1};
  return inside.Contains(address) ? Peek<T>(address) : memory_.Read<T>(address);
}

// The scope of the first descriptor at or after `pc`.
int32_t Sites::ScopeFrom(const Blob& nmethod, uintptr_t pc) {
  const auto& desc = layout_.pc_desc;
  const uintptr_t first = layout_.nmethod.pc_descs.In(nmethod.address);
  const uintptr_t end = layout_.nmethod.pc_descs_end.In(nmethod.address);
  if (end <= first) return kNoScope;
  const auto wanted = static_cast<int32_t>(pc - nmethod.code.begin);
  const size_t count = (end - first) / desc.size;
  size_t low = 0;
  for (size_t high = count; low < high;) {
    const size_t middle = (low + high) / 2;
    if (Read<int32_t>(nmethod, first + middle * desc.size + desc.pc_offset) < wanted) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low == count ? kNoScope : Read<int32_t>(nmethod, first + low * desc.size + desc.scope);
}

bool Sites::Decode(const Blob& nmethod, int32_t scope) {
  const auto& fields = layout_.nmethod;
  if (nmethod.frame_size / kWord > UINT16_MAX) return false;
  site_.head_ = {nmethod.address, fields.compile_id.In(nmethod.address),
                 static_cast<uint16_t>(nmethod.frame_size / kWord),
                 KindOfTier(fields.tier.In(nmethod.address)), Site::Role::kOther};
  site_.count_ = 0;
  are_names_sent_ = true;
  if (scope != kNoScope) return DecodeScopes(nmethod, scope);
  return AddMethod(Peek<uintptr_t>(nmethod.address + fields.method), -1);
}

// A scope is its caller's scope, its method's place in the metadata from one, and its bci plus one.
bool Sites::DecodeScopes(const Blob& nmethod, int32_t scope) {
  const auto& fields = layout_.nmethod;
  const AddressRange scopes{fields.scopes.In(nmethod.address),
                            fields.scopes_end.In(nmethod.address)};
  const AddressRange metadata{fields.metadata.In(nmethod.address),
                              fields.metadata_end.In(nmethod.address)};
  while (scope != kNoScope) {
    uintptr_t cursor = scopes.begin + scope;
    if (!scopes.Contains(cursor)) return false;
    scope = static_cast<int32_t>(ReadNumber(nmethod, cursor));
    const uintptr_t entry = metadata.begin + (ReadNumber(nmethod, cursor) - size_t{1}) * kWord;
    const auto bci = static_cast<int32_t>(ReadNumber(nmethod, cursor) - 1);
    if (!metadata.Contains(entry) || !AddMethod(Read<uintptr_t>(nmethod, entry), bci)) return false;
  }
  return true;
}

bool Sites::AddMethod(uintptr_t address, int32_t bci) {
  const std::optional<Methods::Method> method = methods_.At(address);
  if (!method || site_.count_ == Site::kMostMethods) return false;
  are_names_sent_ &= method->is_sent;
  site_.words_[Site::kHeadWords + site_.count_++] =
      method->id << 16 | (bci < 0 ? UINT16_MAX : static_cast<uint16_t>(bci));
  return true;
}

// Pack200's UNSIGNED5: up to five bytes, each worth 64 times the one before; those from 192 go on.
uint32_t Sites::ReadNumber(const Blob& nmethod, uintptr_t& cursor) {
  uint32_t sum = 0;
  for (int shift = 0; shift <= 24; shift += 6) {
    const uint32_t byte = Read<uint8_t>(nmethod, cursor++);
    sum += (byte - layout_.nmethod.excluded_byte_values) << shift;
    if (byte < 192) break;
  }
  return sum;
}

}  // namespace candor
