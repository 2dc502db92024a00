#include "src/classfile/throwable.h"

#include "src/classfile/class_rewriter.h"
#include "src/classfile/constant_pool.h"
#include "src/classfile/instructions.h"

namespace candor::classfile {

std::string MadeClass() {
  constexpr uint16_t kFinal = 0x30;
  constexpr uint16_t kVersion = 50;
  ConstantPool pool;
  Writer body;
  body.U2(kFinal).U2(pool.Class(kMadeClass)).U2(pool.Class("java/lang/Object")).U2(0).U2(0).U2(1);
  body.U2(kStatic | kNative).U2(pool.Text(kMade)).U2(pool.Text(kMadeType)).U2(0);
  Writer file;
  file.U4(kMagic).U4(kVersion);
  pool.WriteTo(file);
  return file.Raw(body.bytes).U2(0).bytes;
}

std::string RewriteThrowable(std::string_view file) {
  Reader in(file);
  Writer out{std::string(in.Take(8))};
  ConstantPool pool(in);
  const std::string store =
      Writer().U1(kAload0).U1(kAload0).U1(kPutfield).U2(pool.FieldNamed("cause")).bytes;
  const std::string call = Writer()
                               .U1(kAload0)
                               .U1(kAload0)
                               .U1(kInvokestatic)
                               .U2(pool.Method(kMadeClass, kMade, kMadeType))
                               .bytes;
  std::string body(in.Rest());
  size_t at = body.find(store);
  if (at == std::string::npos) throw Unfit("has unfamiliar constructors");
  for (; at != std::string::npos; at = body.find(store, at + call.size()))
    body.replace(at, call.size(), call);
  pool.WriteTo(out);
  return out.Raw(body).bytes;
}

}  // namespace candor::classfile
