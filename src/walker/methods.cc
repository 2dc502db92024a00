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
  if (cache_.Find(address | kMethodKey, known) == known.size() &&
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
  const auto id_at = [&](size_t field) {
    const size_t number = memory_.Read<uint16_t>(const_method + field);
    return number < Follow(ids, 0) ? Follow(ids, (number + 1) * kWord) : 0;
  };
  method.id = id_at(fields.idnum);
  if (method.id == 0) {
    // A version that a redefinition has made obsolete has a new number, and no id.
    const uintptr_t first_id = id_at(fields.first_idnum);
    const uintptr_t successor = Follow(Follow(first_id, 0), fields.const_method);
    if (successor != 0 && NameOf(successor) == NameOf(const_method)) method.id = first_id;
    return method;
  }

  const uintptr_t current = Follow(method.id, 0);
  if (current == address) {
    cache_.Add(address | kMethodKey, std::array{method.id, code, method.bytecodes.end});
    return method;
  }
  // After a redefinition the id belongs to the new version, while the old one runs on.
  if (HolderOf(Follow(current, fields.const_method)) == holder) return method;
  return std::nullopt;
}

uintptr_t Methods::NameOf(uintptr_t const_method) {
  const auto& fields = layout_.method;
  const size_t index = memory_.Read<uint16_t>(const_method + fields.name_index);
  return Follow(Follow(const_method, fields.constants), fields.pool_entries + index * kWord);
}

bool Methods::IsNamed(uintptr_t address, std::string_view name) {
  const auto& fields = layout_.method;
  const uintptr_t symbol = NameOf(Follow(address, fields.const_method));
  if (memory_.Read<uint16_t>(symbol + fields.symbol_length) != name.size()) return false;
  return memory_.Holds(symbol + fields.symbol_body, name);
}

}  // namespace candor
