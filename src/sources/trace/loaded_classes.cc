#include "src/sources/trace/loaded_classes.h"

#include <algorithm>

#include "src/jvm/names.h"
#include "src/options/text.h"
#include "src/sources/trace/untraceable.h"

namespace candor {
namespace {

std::string_view LastPart(std::string_view name) { return name.substr(name.rfind('.') + 1); }

}  // namespace

std::string WithDots(std::string_view internal_name) {
  std::string name = FromModifiedUtf8(internal_name);
  std::ranges::replace(name, '/', '.');
  return name;
}

LoadedClasses::LoadedClasses(jvmtiEnv* jvmti, JNIEnv* jni) : jvmti_(jvmti) {
  LocalFrame frame(jni);
  JvmtiArray<jclass> all(jvmti);
  Check(jvmti->GetLoadedClasses(all.CountOut(), all.Out()), "list its classes");
  frame.Expect(all.Items().size());
  for (jclass type : all.Items()) {
    JvmtiString signature(jvmti);
    jobject loader = nullptr;
    if (jvmti->GetClassSignature(type, signature.Out(), nullptr) != JVMTI_ERROR_NONE ||
        !signature.Text().starts_with('L') || IsHiddenClass(signature.Text()) ||
        jvmti->GetClassLoader(type, &loader) != JVMTI_ERROR_NONE) {
      continue;
    }
    if (loader != nullptr) jni->DeleteLocalRef(loader);
    std::string name = WithDots(signature.Text().substr(1, signature.Text().size() - 2));
    if (IsOutOfBounds(name)) continue;
    references_.emplace_back(jni->NewGlobalRef(type),
                             [jni](jobject held) { jni->DeleteGlobalRef(held); });
    classes_.push_back(
        {static_cast<jclass>(references_.back().get()), std::move(name), loader == nullptr});
  }
}

bool LoadedClasses::ForEachMethod(
    const Class& type, const std::function<void(const classfile::Method&)>& visit) const {
  JvmtiArray<jmethodID> methods(jvmti_);
  if (jvmti_->GetClassMethods(type.reference, methods.CountOut(), methods.Out()) !=
      JVMTI_ERROR_NONE)
    return false;
  for (jmethodID method : methods.Items()) {
    JvmtiString name(jvmti_);
    JvmtiString descriptor(jvmti_);
    jint access = 0;
    if (jvmti_->GetMethodName(method, name.Out(), descriptor.Out(), nullptr) == JVMTI_ERROR_NONE &&
        jvmti_->GetMethodModifiers(method, &access) == JVMTI_ERROR_NONE) {
      visit({name.Text(), descriptor.Text(), static_cast<uint16_t>(access)});
    }
  }
  return true;
}

std::string LoadedClasses::NearestTo(std::string_view pattern) const {
  const auto named = [&](std::string_view simple_name) {
    // The program's own class is the likelier of two with one name.
    return std::ranges::min_element(classes_, {}, [&](const Class& one) {
      return std::pair(LastPart(one.name) != simple_name,
                       IsOfTheJdk(one.name, one.has_boot_loader));
    });
  };
  const std::string_view method = LastPart(pattern);
  if (classes_.empty()) return "";
  if (const auto type = named(method); LastPart(type->name) == method) return type->name + ".*";
  const std::string_view wanted = LastPart(pattern.substr(0, pattern.rfind('.')));
  if (wanted.find('*') != std::string_view::npos) return "";

  std::vector<std::string_view> simple_names;
  simple_names.reserve(classes_.size());
  for (const Class& one : classes_) simple_names.push_back(LastPart(one.name));
  const Class& type = *named(Nearest(wanted, simple_names));
  std::vector<std::pair<std::string, std::string>> methods;
  ForEachMethod(type, [&](const classfile::Method& one) {
    if ((one.access & (classfile::kAbstract | classfile::kNative)) == 0)
      methods.emplace_back(FromModifiedUtf8(one.name), FromModifiedUtf8(one.descriptor));
  });
  if (methods.empty()) return "";
  if (method == "*") return type.name + ".*";
  std::vector<std::string_view> names;
  names.reserve(methods.size());
  for (const auto& one : methods) names.push_back(one.first);
  const auto& [name, descriptor] = *std::ranges::find(methods, Nearest(method, names),
                                                      [](const auto& one) { return one.first; });
  // Then it was the signature that did not match.
  const std::string nearest = type.name + "." + name;
  return nearest == pattern ? nearest + descriptor : nearest;
}

}  // namespace candor
