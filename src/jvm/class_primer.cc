#include "src/jvm/class_primer.h"

#include <algorithm>
#include <memory>
#include <utility>

#include "src/jvm/names.h"
#include "src/jvm/owners.h"

namespace candor {

ClassPrimer::ClassPrimer(jvmtiEnv* jvmti, JNIEnv* jni, Listener listener)
    : jvmti_(jvmti), listener_(std::move(listener)) {
  constexpr std::string_view kWhat = "find the system class loader";
  const LocalFrame frame(jni);
  jclass type = jni->FindClass("java/lang/ClassLoader");
  CheckNoException(jni, kWhat);
  jmethodID system =
      jni->GetStaticMethodID(type, "getSystemClassLoader", "()Ljava/lang/ClassLoader;");
  CheckNoException(jni, kWhat);
  jfieldID parent = jni->GetFieldID(type, "parent", "Ljava/lang/ClassLoader;");
  CheckNoException(jni, kWhat);
  jobject loader = jni->CallStaticObjectMethod(type, system);
  CheckNoException(jni, kWhat);
  for (; loader != nullptr; loader = jni->GetObjectField(loader, parent)) {
    permanent_loaders_.push_back(jni->NewGlobalRef(loader));
  }
}

void ClassPrimer::Prime(JNIEnv* jni, jclass prepared) {
  // An array has no methods, and a class that is not prepared yet will have its event.
  JvmtiArray<jmethodID> methods(jvmti_);
  JvmtiString signature(jvmti_);
  if (jvmti_->GetClassMethods(prepared, methods.CountOut(), methods.Out()) != JVMTI_ERROR_NONE ||
      methods.Items().empty() ||
      jvmti_->GetClassSignature(prepared, signature.Out(), nullptr) != JVMTI_ERROR_NONE) {
    return;
  }
  PreparedClass notice{{methods.Items().begin(), methods.Items().end()}, nullptr};
  std::ranges::sort(notice.methods);
  if (!IsHiddenClass(signature.Text()) && HasPermanentLoader(jni, prepared)) {
    listener_.prepared(std::move(notice));
    return;
  }
  jmethodID first_method = notice.methods.front();
  if (IsWatched(first_method)) return;
  notice.names = std::make_unique<CopiedNames>(jvmti_, signature.Text(), notice.methods);
  listener_.prepared(std::move(notice));
  Watch(jni, prepared, first_method);
}

void ClassPrimer::PrimeLoadedClasses(JNIEnv* jni) {
  LocalFrame frame(jni);
  JvmtiArray<jclass> classes(jvmti_);
  Check(jvmti_->GetLoadedClasses(classes.CountOut(), classes.Out()), "list its classes");
  frame.Expect(classes.Items().size());
  for (jclass loaded : classes.Items()) Prime(jni, loaded);
}

bool ClassPrimer::HasPermanentLoader(JNIEnv* jni, jclass prepared) const {
  const LocalFrame frame(jni);
  jobject loader = nullptr;
  if (jvmti_->GetClassLoader(prepared, &loader) != JVMTI_ERROR_NONE) return false;
  return loader == nullptr || std::ranges::any_of(permanent_loaders_, [&](jobject permanent) {
           return jni->IsSameObject(loader, permanent) == JNI_TRUE;
         });
}

bool ClassPrimer::IsWatched(jmethodID first_method) {
  const std::lock_guard lock(mutex_);
  return watched_ids_.contains(first_method);
}

void ClassPrimer::Watch(JNIEnv* jni, jclass prepared, jmethodID first_method) {
  jweak holder = jni->NewWeakGlobalRef(prepared);
  CheckNoException(jni, "refer to a class");
  std::vector<Watched> to_check;
  {
    const std::lock_guard lock(mutex_);
    watched_.push_back({holder, first_method});
    watched_ids_.insert(first_method);
    // Looking for unloaded classes each time that the number has grown by a quarter costs a few
    // checks for each class loaded, and nothing while none is.
    if (watched_.size() >= next_check_at_) to_check.swap(watched_);
  }
  if (!to_check.empty()) ReportUnloaded(jni, std::move(to_check));
}

void ClassPrimer::ReportUnloaded(JNIEnv* jni, std::vector<Watched> watched) {
  UnloadedClasses unloaded;
  std::erase_if(watched, [&](const Watched& entry) {
    if (jni->IsSameObject(entry.holder, nullptr) == JNI_FALSE) return false;
    jni->DeleteWeakGlobalRef(entry.holder);
    unloaded.first_methods.push_back(entry.first_method);
    return true;
  });
  {
    const std::lock_guard lock(mutex_);
    watched_.insert(watched_.end(), watched.begin(), watched.end());
    for (jmethodID first_method : unloaded.first_methods) watched_ids_.erase(first_method);
    next_check_at_ = watched_.size() + watched_.size() / 4 + 256;
  }
  if (!unloaded.first_methods.empty()) listener_.unloaded(std::move(unloaded));
}

}  // namespace candor
