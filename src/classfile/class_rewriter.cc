#include "src/classfile/class_rewriter.h"

#include <algorithm>

#include "src/classfile/code_rewriter.h"

namespace candor::classfile {
namespace {

constexpr uint16_t kNewestVersion = 71;  // JDK 27's

void SkipElement(Reader& in, int depth);

// Returns its type's constant.
uint16_t SkipAnnotation(Reader& in, int depth) {
  const uint16_t type = in.U2();
  for (size_t left = in.U2(); left > 0; --left) {
    in.U2();
    SkipElement(in, depth + 1);
  }
  return type;
}

void SkipElement(Reader& in, int depth) {
  constexpr int kDeepest = 32;
  RequireSound(depth < kDeepest);
  const uint8_t tag = in.U1();
  if (tag == '@') {
    SkipAnnotation(in, depth);
  } else if (tag == '[') {
    for (size_t left = in.U2(); left > 0; --left) SkipElement(in, depth + 1);
  } else {
    in.Take(tag == 'e' ? 4 : 2);
  }
}

std::vector<std::string_view> AnnotationsIn(std::string_view attribute, const ConstantPool& pool) {
  std::vector<std::string_view> types;
  Reader in(attribute);
  for (size_t left = in.U2(); left > 0; --left) types.push_back(pool.TextAt(SkipAnnotation(in, 0)));
  return types;
}

void CopyMethod(Reader& in, Holder& holder,
                const std::function<std::optional<uint32_t>(const Method&)>& choose, Writer& out,
                std::vector<Rewritten::Outcome>& outcomes) {
  const std::string_view start = in.Rest();
  const uint16_t access = in.U2();
  Method method{holder.pool.TextAt(in.U2()), holder.pool.TextAt(in.U2()), access};
  std::optional<std::string_view> code;
  for (size_t left = in.U2(); left > 0; --left) {
    const std::string_view name = holder.pool.TextAt(in.U2());
    const std::string_view body = in.Take(in.U4());
    if (name == "Code") code = body;
    if (name == "RuntimeVisibleAnnotations") method.annotations = AnnotationsIn(body, holder.pool);
  }
  const std::string_view whole = in.Since(start);
  if (const std::optional<uint32_t> id = choose(method)) {
    try {
      if (!code) throw Unfit((access & kNative) != 0 ? "is native" : "is abstract");
      const std::string new_code = RewriteCode(*code, holder, method, *id);
      const size_t at = code->data() - whole.data();
      out.Raw(whole.substr(0, at - 4)).U4(new_code.size()).Raw(new_code);
      out.Raw(whole.substr(at + code->size()));
      return outcomes.push_back({*id, ""});
    } catch (const Unfit& why) {
      outcomes.push_back({*id, why.what()});
    }
  }
  out.Raw(whole);
}

}  // namespace

Rewritten RewriteClass(std::string_view file, std::string_view hook_class,
                       const std::function<std::optional<uint32_t>(const Method&)>& choose) {
  Reader in(file);
  RequireSound(in.U4() == kMagic);
  in.U2();
  const uint16_t version = in.U2();
  if (version > kNewestVersion) throw Unfit("was compiled for a newer Java than Candor knows");
  Writer head{std::string(in.Since(file))};
  Holder holder{ConstantPool(in), hook_class, version};

  const std::string_view after_pool = in.Rest();
  in.U2();
  holder.name = holder.pool.ClassAt(in.U2());
  if (const uint16_t super = in.U2(); super != 0) holder.super_name = holder.pool.ClassAt(super);
  in.Take(size_t{2} * in.U2());
  for (size_t fields = in.U2(); fields > 0; --fields) {
    in.Take(6);
    for (size_t attributes = in.U2(); attributes > 0; --attributes) {
      in.U2();
      in.Take(in.U4());
    }
  }
  size_t methods = in.U2();
  Writer body{std::string(in.Since(after_pool))};
  Rewritten rewritten;
  for (; methods > 0; --methods) CopyMethod(in, holder, choose, body, rewritten.outcomes);
  if (std::ranges::none_of(rewritten.outcomes, [](const auto& one) { return one.why_not.empty(); }))
    return rewritten;
  holder.pool.WriteTo(head);
  rewritten.bytes = std::move(head.Raw(body.bytes).Raw(in.Rest()).bytes);
  return rewritten;
}

std::string_view NameOfClass(std::string_view file) try {
  Reader in(file);
  in.Take(8);
  const ConstantPool pool(in);
  in.U2();
  return pool.ClassAt(in.U2());
} catch (const Unfit&) {
  return "";
}

}  // namespace candor::classfile
