#include "src/jvm/boot_class.h"

#include <stdexcept>

#include "src/jvm/owners.h"

namespace candor {

template <typename Found>
Found BootClass::Require(JNIEnv* jni, Found found, const char* member) const {
  jni->ExceptionClear();
  if (found == nullptr)
    throw std::runtime_error(std::string("this JDK has no ").append(name_).append(" ") + member);
  return found;
}

BootClass::BootClass(JNIEnv* jni, const VmTables& tables, const char* name) : name_(name) {
  const LocalFrame frame(jni);
  type_ = static_cast<jclass>(
      jni->NewGlobalRef(Require(jni, tables.FindBootClass(jni, name), "class")));
}

jfieldID BootClass::Field(JNIEnv* jni, const char* name, const char* signature) const {
  return Require(jni, jni->GetFieldID(type_, name, signature), name);
}

jmethodID BootClass::Method(JNIEnv* jni, const char* name, const char* signature) const {
  return Require(jni, jni->GetMethodID(type_, name, signature), name);
}

jobject BootClass::Static(JNIEnv* jni, const char* name, const char* signature) const {
  return jni->GetStaticObjectField(
      type_, Require(jni, jni->GetStaticFieldID(type_, name, signature), name));
}

std::optional<jint> BootClass::Constant(JNIEnv* jni, const char* name) const {
  jfieldID field = jni->GetStaticFieldID(type_, name, "I");
  jni->ExceptionClear();
  return field == nullptr ? std::nullopt : std::optional(jni->GetStaticIntField(type_, field));
}

jclass DefineBootClass(JNIEnv* jni, const char* name, std::string_view file,
                       std::string_view what) {
  jclass type = jni->DefineClass(name, nullptr, reinterpret_cast<const jbyte*>(file.data()),
                                 static_cast<jsize>(file.size()));
  CheckNoException(jni, what);
  return type;
}

std::string TextOf(JNIEnv* jni, jobject string) {
  if (string == nullptr) return "";
  auto* const text = static_cast<jstring>(string);
  std::string bytes(jni->GetStringUTFLength(text), '\0');
  jni->GetStringUTFRegion(text, 0, jni->GetStringLength(text), bytes.data());
  return bytes;
}

}  // namespace candor
