#include "src/classfile/constant_pool.h"

#include <array>

namespace candor::classfile {
namespace {

enum Tag : uint8_t {
  kUtf8 = 1,
  kLongConstant = 5,
  kDoubleConstant = 6,
  kClass = 7,
  kFieldRef = 9,
  kMethodRef = 10,
  kInterfaceMethodRef = 11,
  kNameAndType = 12,
};

// By tag; zero where there is no such tag, or no fixed size.
constexpr std::array<uint8_t, 21> kConstantSizes = {0, 0, 0, 4, 4, 8, 8, 2, 2, 4, 4,
                                                    4, 4, 0, 0, 3, 2, 4, 4, 2, 2};

}  // namespace

ConstantPool::ConstantPool(Reader& in) {
  const uint16_t count = in.U2();
  const std::string_view start = in.Rest();
  while (constants_.size() < count) {
    const std::string_view at = in.Rest();
    const uint8_t tag = in.U1();
    if (tag != kUtf8 && (tag >= kConstantSizes.size() || kConstantSizes.at(tag) == 0))
      throw Unfit("has a kind of constant that is unknown");
    in.Take(tag == kUtf8 ? in.U2() : kConstantSizes.at(tag));
    constants_.push_back(in.Since(at));
    if (tag == kLongConstant || tag == kDoubleConstant) constants_.emplace_back();
  }
  RequireSound(constants_.size() == count);
  read_ = in.Since(start);
}

Reader ConstantPool::BodyAt(uint16_t index, uint8_t tag) const {
  RequireSound(index < constants_.size());
  Reader in(constants_[index]);
  const uint8_t found = in.U1();
  RequireSound(found == tag || (tag == kMethodRef && found == kInterfaceMethodRef));
  return in;
}

std::string_view ConstantPool::TextAt(uint16_t index) const {
  return BodyAt(index, kUtf8).Rest().substr(2);
}

std::string_view ConstantPool::ClassAt(uint16_t index) const {
  return TextAt(BodyAt(index, kClass).U2());
}

ConstantPool::Member ConstantPool::MethodAt(uint16_t index) const {
  Reader in = BodyAt(index, kMethodRef);
  return {ClassAt(in.U2()), TextAt(BodyAt(in.U2(), kNameAndType).U2())};
}

uint16_t ConstantPool::FieldNamed(std::string_view name) const {
  for (size_t index = 1; index < constants_.size(); ++index) {
    if (constants_[index].empty() || constants_[index][0] != kFieldRef) continue;
    Reader in = BodyAt(index, kFieldRef);
    in.U2();
    if (TextAt(BodyAt(in.U2(), kNameAndType).U2()) == name) return index;
  }
  return 0;
}

uint16_t ConstantPool::Text(std::string_view text) {
  return Add(Writer().U1(kUtf8).U2(text.size()).Raw(text));
}

uint16_t ConstantPool::Class(std::string_view name) {
  return Add(Writer().U1(kClass).U2(Text(name)));
}

uint16_t ConstantPool::Method(std::string_view holder, std::string_view name,
                              std::string_view descriptor) {
  const uint16_t type = Add(Writer().U1(kNameAndType).U2(Text(name)).U2(Text(descriptor)));
  return Add(Writer().U1(kMethodRef).U2(Class(holder)).U2(type));
}

uint16_t ConstantPool::Add(const Writer& constant) {
  if (const auto known = numbers_.find(constant.bytes); known != numbers_.end())
    return known->second;
  const size_t number = constants_.size() + numbers_.size();
  if (number >= UINT16_MAX) throw Unfit("is in a class with too many constants");
  added_.Raw(constant.bytes);
  return numbers_[constant.bytes] = static_cast<uint16_t>(number);
}

void ConstantPool::WriteTo(Writer& out) const {
  out.U2(constants_.size() + numbers_.size()).Raw(read_).Raw(added_.bytes);
}

}  // namespace candor::classfile
