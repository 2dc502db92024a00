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
  walkers_ = walkers;
  budget_ = BudgetFor(walkers, memory);
}

// Up to JDK 25 the JVM never frees an id, so those of classes that can unload add up. JDK 8 also
// goes through all the ids of a loader to make one more (JDK-8062116), so there every class counts.
size_t ClassPrimer::BudgetFor(Walkers walkers, size_t memory) const {
  if (jdk_version_ > 25) return SIZE_MAX;
  if (walkers == Walkers::kOnlyAsgct) return memory * 2;
  if (jdk_version_ == 8) return walkers == Walkers::kMostlyAsgct ? memory / 256 : 0;
  return memory / 16;
}

void ClassPrimer::Prime(JNIEnv* jni, jclass prepared, bool is_new) {
  JvmtiString signature(jvmti_);
  if (jvmti_->GetClassSignature(prepared, signature.Out(), nullptr) != JVMTI_ERROR_NONE ||
      signature.Text().starts_with('[')) {
    return;
  }
  listener_.seen(jni, {prepared, signature.Text(), is_new});
  const bool can_unload = IsHiddenClass(signature.Text()) || !HasPermanentLoader(jni, prepared);
  const bool counts = can_unload || jdk_version_ == 8;
  if (counts && spent_ >= budget_) return;
  // A class that is not prepared yet will have its event.
  JvmtiArray<jmethodID> methods(jvmti_);
  if (jvmti_->GetClassMethods(prepared, methods.CountOut(), methods.Out()) != JVMTI_ERROR_NONE ||
      methods.Items().empty()) {
    return;
  }
  // Each recording sweeps the same classes again, which must not use up what names depend on.
  constexpr size_t kBytesOfClass = 128;
  const Walkers walkers = walkers_;
  if (counts && (is_new || walkers != Walkers::kOnlyAsgct))
    spent_ += kBytesOfClass + methods.Items().size_bytes();

  if (walkers != Walkers::kOnlyAsgct || jdk_version_ >= kFirstJdkToTakeStaleIds) return;
  if (can_unload) return CopyNames(jni, methods.Items());
  listener_.prepared({{methods.Items().begin(), methods.Items().end()}});
}

// Without the table walker, nobody else can while the class is certainly alive.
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
