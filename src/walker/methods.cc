#include "src/walker/methods.h"

#include <array>

namespace candor {
namespace {

// Keeps a method's key apart from any return address's.
constexpr uint64_t kMethodKey = uint64_t{1} << 63;

}  // namespace

// A jmethodID points to a slot that is never freed, and that points to the method while it lives.
std::optional<Methods::Method> Methods::At(uintptr_t address) {
  if (address == 0 || address % kWord != 0) return std::nullopt;
  std::array<uint64_t, 3> known{};
  if (cache_.Find(CacheKey(address) | kMethodKey, known) == known.size() &&
      Peek<uintptr_t>(known[0]) == address) {
    return Method{known[0], {known[1], known[2]}};
  }
  return Decode(address);
}

std::optional<Methods::Method> Methods::Decode(uintptr_t address) {
  const auto& fields = layout_.method;
  const uintptr_t const_method = Follow(address, fields.const_method);
  const uintptr_t holder = HolderOf(const_method);
  if (holder == 0 || !memory_.CanRead(holder + fields.jmethod_ids, kWord)) return std::nullopt;

  const uintptr_t code = const_method + fields.bytecodes;
  Method method{0, {code, code + memory_.Read<uint16_t>(const_method + fields.code_size)}};
  // The class's array of ids starts with its length.
  const uintptr_t ids = Follow(holder, fields.jmethod_ids);
  const size_t number = memory_.Read<uint16_t>(const_method + fields.idnum);
  method.id = number < Follow(ids, 0) ? Follow(ids, (number + 1) * kWord) : 0;
  const uintptr_t current = Follow(method.id, 0);
  if (current != address) {
    // It has no id, or a redefinition gave that to the new version while this one runs on.
    method.id = names_.MakeUpKey(const_method, holder);
    if (method.id == 0) return std::nullopt;
  }
  method.is_sent = names_.Send(method.id, const_method, holder);
  if (current == address && method.is_sent)
    cache_.Add(CacheKey(address) | kMethodKey, std::array{method.id, code, method.bytecodes.end});
  return method;
}

bool Methods::IsNamed(uintptr_t address, std::string_view name) {
  const Ring::Bytes own = names_.NameOf(Follow(address, layout_.method.const_method));
  return own.size() == name.size() && memory_.Holds(reinterpret_cast<uintptr_t>(own.data()), name);
}

}  // namespace candor
