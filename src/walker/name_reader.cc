#include "src/walker/name_reader.h"

#include <algorithm>

namespace candor {
namespace {

uint64_t MixIn(uint64_t sum, uint64_t word) {
  sum = (sum ^ word) * 0x9e3779b97f4a7c15;
  return sum ^ (sum >> 29);
}

// By aligned words, which cannot reach into a page that the text does not.
uint64_t MixIn(uint64_t sum, Ring::Bytes text) {
  const auto begin = reinterpret_cast<uintptr_t>(text.data());
  const uintptr_t end = begin + text.size();
  for (uintptr_t at = begin & -kWord; at < end; at += kWord) {
    auto word = PeekGuess<uint64_t>(at);
    if (end - at < kWord) word &= (uint64_t{1} << (8 * (end - at))) - 1;
    if (at < begin) word >>= 8 * (begin - at);
    sum = MixIn(sum, word);
  }
  return sum;
}

bool AreComplete(const NameFeed::Names& names) {
  return !names.holder.empty() && !names.name.empty() && !names.signature.empty();
}

}  // namespace

uintptr_t NameReader::MakeUpKey(uintptr_t const_method, uintptr_t holder) {
  // Only a class is the holder of its own constants.
  const auto constants = memory_.Read<uintptr_t>(holder + layout_.names.class_constants);
  if (memory_.Read<uintptr_t>(constants + layout_.method.pool_holder) != holder) return 0;
  const NameFeed::Names names = NamesOf(const_method, holder);
  if (!AreComplete(names)) return 0;
  uint64_t sum =
      MixIn(const_method, memory_.Read<uint16_t>(const_method + layout_.method.code_size));
  for (const Ring::Bytes text : {names.holder, names.name, names.signature}) sum = MixIn(sum, text);
  return NameFeed::MadeUp(sum) & ~NameFeed::kOldVersion;
}

bool NameReader::Send(uintptr_t key, uintptr_t const_method, uintptr_t holder) {
  if (TheNameFeed().Has(key)) return true;
  NameFeed::Names names = NamesOf(const_method, holder);
  names.lines = LinesOf(const_method);
  return AreComplete(names) && TheNameFeed().Send(key, names);
}

NameFeed::Names NameReader::NamesOf(uintptr_t const_method, uintptr_t holder) {
  using enum NameFeed::LineFormat;
  return {TextOf(memory_.Read<uintptr_t>(holder + layout_.names.class_name)),
          NameOf(const_method),
          Constant(const_method, layout_.names.signature_index),
          {},
          layout_.nmethod.excluded_byte_values == 0 ? kPacked : kPackedWithoutZeros};
}

// The table follows the bytecodes. Only unpacking it tells where it ends, and the others begin.
Ring::Bytes NameReader::LinesOf(uintptr_t const_method) {
  constexpr size_t kMostBytes = 128 << 10;
  const auto& fields = layout_.names;
  if ((memory_.Read<uint16_t>(const_method + fields.flags) & fields.has_lines) == 0) return {};
  const size_t start =
      layout_.method.bytecodes + memory_.Read<uint16_t>(const_method + layout_.method.code_size);
  const size_t end = memory_.Read<uint32_t>(const_method + fields.const_method_words) * kWord;
  if (end <= start) return {};
  return Readable(const_method + start, std::min(end - start, kMostBytes));
}

Ring::Bytes NameReader::Constant(uintptr_t const_method, size_t index_field) {
  const auto pool = memory_.Read<uintptr_t>(const_method + layout_.method.constants);
  const size_t index = memory_.Read<uint16_t>(const_method + index_field);
  return TextOf(memory_.Read<uintptr_t>(pool + layout_.method.pool_entries + index * kWord));
}

Ring::Bytes NameReader::TextOf(uintptr_t symbol) {
  return Readable(symbol + layout_.method.symbol_body,
                  memory_.Read<uint16_t>(symbol + layout_.method.symbol_length));
}

Ring::Bytes NameReader::Readable(uintptr_t address, size_t size) {
  if (size == 0 || !memory_.CanRead(address, size)) return {};
  return {reinterpret_cast<const std::byte*>(address), size};
}

}  // namespace candor
