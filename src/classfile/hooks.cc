#include "src/classfile/hooks.h"

#include "src/classfile/class_rewriter.h"
#include "src/classfile/constant_pool.h"
#include "src/classfile/instructions.h"

namespace candor::classfile {

std::string HookClass(std::string_view name, uint32_t probe_id) {
  constexpr uint16_t kPublicStatic = 0x9;
  constexpr uint16_t kPublicFinal = 0x31;
  constexpr uint16_t kLastVersionWithoutStackMaps = 49;
  ConstantPool pool;
  Writer body;
  body.U2(kPublicFinal).U2(pool.Class(name)).U2(pool.Class("java/lang/Object")).U2(0).U2(0).U2(6);
  const auto add = [&](std::string_view method, std::string_view type, const Writer& code) {
    const bool is_native = code.bytes.empty();
    body.U2(kPublicStatic | (is_native ? kNative : 0)).U2(pool.Text(method)).U2(pool.Text(type));
    body.U2(1);
    if (is_native) {
      // So that a stack which overflows in a hook does not show it. JDK 13 renamed the annotation.
      Writer hidden;
      hidden.U2(2).U2(pool.Text("Ljdk/internal/vm/annotation/Hidden;")).U2(0);
      hidden.U2(pool.Text("Ljava/lang/invoke/LambdaForm$Hidden;")).U2(0);
      body.Attribute(pool.Text("RuntimeVisibleAnnotations"), hidden.bytes);
      return;
    }
    body.Attribute(pool.Text("Code"),
                   Writer().U2(1).U2(1).U4(code.bytes.size()).Raw(code.bytes).U2(0).U2(0).bytes);
  };
  add(kEnter, kEnterType, {});
  for (const std::string_view hook : {kExit, kThrew, kConstructed}) add(hook, kTokenHookType, {});
  add("probe", "()V", Writer().U1(kReturn));
  Writer loop;
  loop.U1(kInvokestatic).U2(pool.Method(name, "probe", "()V")).U1(kIinc).U1(0).U1(-1).U1(kIload0);
  const size_t back = -loop.bytes.size();
  add("repeat", "(I)V", loop.U1(kIfgt).U2(back).U1(kReturn));

  Writer file;
  file.U4(kMagic).U4(kLastVersionWithoutStackMaps);
  pool.WriteTo(file);
  file.Raw(body.bytes).U2(0);
  const auto choose = [&](const Method& method) {
    return method.name == "probe" ? std::optional(probe_id) : std::nullopt;
  };
  return RewriteClass(file.bytes, name, choose).bytes;
}

}  // namespace candor::classfile
