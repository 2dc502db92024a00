#include "src/walker/methods.h"

#include <array>
#include <bit>
#include <span>

namespace candor {
namespace {

// Keeps a method's key apart from any return address's.
constexpr uint64_t kMethodKey = uint64_t{1} << 63;

}  // namespace

std::optional<Methods::Method> Methods::At(uintptr_t address) {
  if (address == 0 || address % kWord != 0) return std::nullopt;
  KnownWords words{};
  const bool is_cached = cache_.Find(CacheKey(address) | kMethodKey, words) != 0;
  const auto known = std::bit_cast<Known>(words);
  if (is_cached && StillLivesAt(address, known)) return Method{known.id, known.bytecodes};
  return Decode(address);
}

// Once a class has been unloaded or redefined, another method can come to lie at the same address.
bool Methods::StillLivesAt(uintptr_t address, const Known& known) {
  const auto& fields = layout_.method;
  // Such an id points to a slot that is never freed, and that points to the method while it lives.
  if (fields.id_points_to_it) return Peek<uintptr_t>(known.id) == address;
  // A class forgets its array of ids before that is freed, and no id is given twice. So the first
  // read, which alone costs a system call, vouches for the others.
  if (Follow(known.holder, fields.jmethod_ids) != known.ids ||
      known.number >= PeekGuess<size_t>(known.ids) ||
      PeekGuess<uintptr_t>(known.ids + (known.number + 1) * kWord) != known.id) {
    return false;
  }
  const auto methods = PeekGuess<uintptr_t>(known.holder + fields.class_methods);
  return methods != 0 &&
         PeekGuess<uintptr_t>(methods + fields.array_items + known.number * kWord) == address;
}

// A class numbers its methods by their places in it, and obsolete versions past those.
uintptr_t Methods::MethodNumbered(uintptr_t holder, size_t number) {
  const auto& fields = layout_.method;
  const uintptr_t methods = Follow(holder, fields.class_methods);
  if (number >= memory_.Read<uint32_t>(methods + fields.array_length)) return 0;
  return Follow(methods, fields.array_items + number * kWord);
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
  const uintptr_t current = fields.id_points_to_it || method.id == 0
                                ? Follow(method.id, 0)
                                : MethodNumbered(holder, number);
  if (current != address) {
    // It has no id, or a redefinition gave that to the new version while this one runs on.
    method.id = names_.MakeUpKey(const_method, holder);
    if (method.id == 0) return std::nullopt;
    if (MethodNumbered(holder, number) != address) method.id |= NameFeed::kOldVersion;
  }
  method.is_sent = names_.Send(method.id, const_method, holder);
  if (current == address && method.is_sent) {
    const auto words =
        std::bit_cast<KnownWords>(Known{method.id, method.bytecodes, holder, ids, number});
    const size_t needed = fields.id_points_to_it ? offsetof(Known, holder) : sizeof(Known);
    cache_.Add(CacheKey(address) | kMethodKey, std::span(words).first(needed / kWord));
  }
  return method;
}

bool Methods::IsNamed(uintptr_t address, std::string_view name) {
  const Ring::Bytes own = names_.NameOf(Follow(address, layout_.method.const_method));
  return own.size() == name.size() && memory_.Holds(reinterpret_cast<uintptr_t>(own.data()), name);
}

}  // namespace candor
