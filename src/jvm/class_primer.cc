#include "src/jvm/class_primer.h"

#include <algorithm>
#include <utility>

#include "src/jvm/names.h"
#include "src/jvm/owners.h"

namespace candor {

ClassPrimer::ClassPrimer(jvmtiEnv* jvmti, JNIEnv* jni, Listener listener)
    : jvmti_(jvmti), jdk_version_(JdkVersion(jvmti)), listener_(std::move(listener)) {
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

void ClassPrimer::Configure(Walkers walkers, size_t memory) {
  // JDK 8 goes through all the ids of a loader to make one more (JDK-8062116).
  walkers_ = walkers == Walkers::kEither && jdk_version_ == 8 ? Walkers::kTables : walkers;
  most_id_bytes_ = jdk_version_ > 25             ? SIZE_MAX
                   : walkers == Walkers::kEither ? memory / 16
                                                 : memory * 2;
}

void ClassPrimer::Prime(JNIEnv* jni, jclass prepared, bool is_new) {
  JvmtiString signature(jvmti_);
  if (jvmti_->GetClassSignature(prepared, signature.Out(), nullptr) != JVMTI_ERROR_NONE ||
      signature.Text().starts_with('[')) {
    return;
  }
  listener_.seen(jni, {prepared, signature.Text(), is_new});
  const Walkers walkers = walkers_;
  if (walkers == Walkers::kTables) return;
  const bool can_unload = IsHiddenClass(signature.Text()) || !HasPermanentLoader(jni, prepared);
  if (can_unload && id_bytes_ >= most_id_bytes_) return;
  // A class that is not prepared yet will have its event.
  JvmtiArray<jmethodID> methods(jvmti_);
  if (jvmti_->GetClassMethods(prepared, methods.CountOut(), methods.Out()) != JVMTI_ERROR_NONE ||
      methods.Items().empty()) {
    return;
  }
  if (!can_unload) return listener_.prepared({{methods.Items().begin(), methods.Items().end()}});

  // Each recording sweeps the same classes again, which must not use up what the names depend on.
  constexpr size_t kIdBytesOfClass = 128;
  if (is_new || walkers == Walkers::kEither)
    id_bytes_ += kIdBytesOfClass + methods.Items().size_bytes();
  if (walkers == Walkers::kOnlyAsgct && jdk_version_ < kFirstJdkToTakeStaleIds)
    CopyNames(jni, methods.Items());
}

// Nobody else can, while the class is certainly alive.
void ClassPrimer::CopyNames(JNIEnv* jni, std::span<const jmethodID> methods) const {
  PreparedClass notice;
  for (jmethodID method : methods) {
    std::optional<MethodNames> names = DescribeMethod(jvmti_, jni, method);
    if (!names) continue;
    notice.methods.push_back(method);
    notice.names.push_back(std::move(*names));
  }
  listener_.prepared(std::move(notice));
}

void ClassPrimer::PrimeLoadedClasses(JNIEnv* jni) {
  LocalFrame frame(jni);
  JvmtiArray<jclass> classes(jvmti_);
  Check(jvmti_->GetLoadedClasses(classes.CountOut(), classes.Out()), "list its classes");
  frame.Expect(classes.Items().size());
  for (jclass loaded : classes.Items()) Prime(jni, loaded, false);
}

bool ClassPrimer::HasPermanentLoader(JNIEnv* jni, jclass prepared) const {
  const LocalFrame frame(jni);
  jobject loader = nullptr;
  if (jvmti_->GetClassLoader(prepared, &loader) != JVMTI_ERROR_NONE) return false;
  return loader == nullptr || std::ranges::any_of(permanent_loaders_, [&](jobject permanent) {
           return jni->IsSameObject(loader, permanent) == JNI_TRUE;
         });
}

}  // namespace candor
