// The input is a class file. What the rewriter writes, it must be able to rewrite again.

#include "src/classfile/bytes.h"
#include "src/classfile/class_rewriter.h"
#include "test/fuzz/require.h"

namespace candor {
namespace {

void FuzzClass(std::string_view file) {
  const auto every = [](const classfile::Method&) { return std::optional<uint32_t>(7); };
  classfile::NameOfClass(file);
  classfile::Rewritten once;
  try {
    once = classfile::RewriteClass(file, "Hooks", every);
  } catch (const classfile::Unfit&) {
    return;
  }
  if (once.bytes.empty()) return;
  const classfile::Rewritten twice = classfile::RewriteClass(once.bytes, "Hooks", every);
  Require(twice.outcomes.size() == once.outcomes.size(), "no method comes or goes");
  Require(classfile::NameOfClass(once.bytes) == classfile::NameOfClass(file), "the name stays");
}

}  // namespace
}  // namespace candor

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  candor::FuzzClass({data, size});
  return 0;
}
