#pragma once

#include <string>
#include <string_view>

#include "src/classfile/class_rewriter.h"
#include "src/classfile/constant_pool.h"

namespace candor::classfile {

// The class whose methods are being rewritten.
struct Holder {
  ConstantPool pool;
  std::string_view hook_class;
  uint16_t version;
  std::string_view name{};
  std::string_view super_name{};
};

// The body of a Code attribute, with hooks. Throws Unfit.
std::string RewriteCode(std::string_view attribute, Holder& holder, const Method& method,
                        uint32_t id);

}  // namespace candor::classfile
