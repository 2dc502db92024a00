#include "src/jvm/method_finder.h"

#include <optional>
#include <stdexcept>

#include "src/jvm/owners.h"

namespace candor {
namespace {

constexpr const char* kUnfamiliarClasses = "this JVM's classes are unfamiliar";

uintptr_t Required(std::optional<uintptr_t> found) {
  if (!found) throw std::runtime_error(kUnfamiliarClasses);
  return *found;
}

// A Class object holds its Klass in a field that JNI has no name for.
uintptr_t KlassOf(JNIEnv* jni, const VmTables& tables, jclass type) {
  constexpr std::string_view kWhat = "tell where a class lies";
  const jlong offset =
      Peek<int32_t>(Required(tables.StaticAddress({"java_lang_Class"}, {"_klass_offset"})));
  const LocalFrame frame(jni);
  jclass unsafe = jni->FindClass("jdk/internal/misc/Unsafe");
  CheckNoException(jni, kWhat);
  jfieldID instance = jni->GetStaticFieldID(unsafe, "theUnsafe", "Ljdk/internal/misc/Unsafe;");
  CheckNoException(jni, kWhat);
  jmethodID get = jni->GetMethodID(unsafe, "getLong", "(Ljava/lang/Object;J)J");
  CheckNoException(jni, kWhat);
  const jlong klass =
      jni->CallLongMethod(jni->GetStaticObjectField(unsafe, instance), get, type, offset);
  CheckNoException(jni, kWhat);
  return static_cast<uintptr_t>(klass);
}

}  // namespace

MethodFinder::MethodFinder(JNIEnv* jni, const VmTables& tables, jclass holder)
    : holder_(KlassOf(jni, tables, holder)),
      methods_(Required(tables.Offset({"InstanceKlass"}, {"_methods"}))),
      ids_(Required(tables.Offset({"InstanceKlass"}, {"_methods_jmethod_ids"}))),
      array_length_(Required(tables.Offset({"Array<Klass*>"}, {"_length"}))),
      array_items_(Required(tables.Offset({"Array<Method*>"}, {"_data"}))),
      const_method_(Required(tables.Offset({"Method"}, {"_constMethod"}))),
      idnum_(Required(tables.Offset({"ConstMethod"}, {"_method_idnum"}))) {}

uintptr_t MethodFinder::Find(jmethodID id) const {
  const auto methods = Peek<uintptr_t>(holder_ + methods_);
  // The array of ids starts with its length.
  const auto ids = Peek<uintptr_t>(holder_ + ids_);
  for (size_t i = 0; ids != 0 && i < Peek<uint32_t>(methods + array_length_); ++i) {
    const auto method = Peek<uintptr_t>(methods + array_items_ + i * sizeof(void*));
    const size_t number = Peek<uint16_t>(Peek<uintptr_t>(method + const_method_) + idnum_);
    if (number < Peek<size_t>(ids) && Peek<jmethodID>(ids + (number + 1) * sizeof(void*)) == id)
      return method;
  }
  throw std::runtime_error(kUnfamiliarClasses);
}

}  // namespace candor
