#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "src/classfile/constant_pool.h"

namespace candor::classfile {

// Writes a method's StackMapTable anew, with one more local, an int, in every frame.
class StackMap {
 public:
  StackMap(ConstantPool& pool, uint16_t new_local) : pool_(pool), new_local_(new_local) {}

  // The locals at the method's start. `receiver` is empty for a static method.
  void Begin(std::string_view receiver, bool is_constructor, std::string_view descriptor);

  // `moved` gives an instruction's new place. Before the old place `constructed_at`, and only
  // there, each frame must have an object under construction in local 0.
  void Copy(std::string_view table, const std::function<size_t(int64_t)>& moved,
            size_t constructed_at);

  // After the others, for a handler of any exception.
  void AddHandler(size_t place, bool is_under_construction);

  std::string Table() const { return Writer().U2(count_).Raw(frames_.bytes).bytes; }

 private:
  enum class Tag : uint8_t {
    kTop,
    kInt,
    kFloat,
    kDouble,
    kLong,
    kNull,
    kUninitializedThis,
    kObject,
    kUninitialized,
  };
  struct Type {
    Tag tag;
    uint16_t value = 0;       // a constant, or the place of a `new`
    std::string_view name{};  // of a class that has no constant yet
  };

  static void ReadTypes(Reader& in, size_t count, const std::function<size_t(int64_t)>& moved,
                        std::vector<Type>& types);
  void WriteTypes(const std::vector<Type>& types);
  void Write(size_t place, const std::vector<Type>& stack, bool has_same_locals);

  ConstantPool& pool_;
  const uint16_t new_local_;
  std::vector<Type> locals_;
  Writer frames_;
  size_t count_ = 0;
  size_t next_place_ = 0;
};

}  // namespace candor::classfile
