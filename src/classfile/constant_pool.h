#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "src/classfile/bytes.h"

namespace candor::classfile {

// A class's constants. They keep their numbers, and new ones go at the end.
class ConstantPool {
 public:
  struct Member {
    std::string_view holder, name;
  };

  ConstantPool() = default;
  explicit ConstantPool(Reader& in);

  // Of the constants that were read.
  std::string_view TextAt(uint16_t index) const;
  std::string_view ClassAt(uint16_t index) const;
  Member MethodAt(uint16_t index) const;
  uint16_t FieldNamed(std::string_view name) const;  // the first reference to one, or zero

  // Each adds a constant once, and throws Unfit if there is no room.
  uint16_t Text(std::string_view text);
  uint16_t Class(std::string_view name);
  uint16_t Method(std::string_view holder, std::string_view name, std::string_view descriptor);

  void WriteTo(Writer& out) const;

 private:
  Reader BodyAt(uint16_t index, uint8_t tag) const;
  uint16_t Add(const Writer& constant);

  std::string_view read_;
  std::vector<std::string_view> constants_{std::string_view()};  // each with its tag
  std::map<std::string, uint16_t> numbers_;                      // of the added ones
  Writer added_;
};

}  // namespace candor::classfile
