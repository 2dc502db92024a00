#include "src/agent/own_packages.h"

#include <unistd.h>

#include <algorithm>

#include "src/analysis/methods/names.h"
#include "src/analysis/methods/user_code.h"
#include "src/jvm/owners.h"
#include "src/options/text.h"

namespace candor {

void OwnPackages::LookForMainClass(JNIEnv* jni) {
  const LocalFrame frame(jni);
  jclass launcher = tables_.FindBootClass(jni, "sun/launcher/LauncherHelper");
  jint status = 0;
  // Asking for a field would run the class's initializer.
  if (launcher != nullptr) jvmti_->GetClassStatus(launcher, &status);
  jfieldID field = (status & JVMTI_CLASS_STATUS_INITIALIZED) == 0
                       ? nullptr
                       : jni->GetStaticFieldID(launcher, "appClass", "Ljava/lang/Class;");
  jni->ExceptionClear();
  jobject main = field == nullptr ? nullptr : jni->GetStaticObjectField(launcher, field);
  const std::string signature =
      main == nullptr ? "" : SignatureOf(jvmti_, static_cast<jclass>(main));
  if (signature.empty()) return;
  has_main_ = true;
  const std::string_view name = std::string_view(signature).substr(1);
  if (!IsOthersCode(name)) own_.emplace(RootPackageOf(name));
}

std::set<std::string> OwnPackages::With(JNIEnv* jni, const Profile& profile,
                                        std::string_view class_path) {
  constexpr size_t kMostPackages = 256;
  const std::lock_guard lock(mutex_);
  if (!has_main_) LookForMainClass(jni);
  std::vector<std::string_view> folders = Split(class_path, ":");
  std::erase_if(folders, [](std::string_view entry) { return entry.ends_with(".jar"); });
  for (const Function& function : profile.functions) {
    const std::string& name = function.name;
    if (folders.empty() || looked_for_.size() == kMostPackages) break;
    if (!IsJavaMethod(name, FrameKind::kJava) || IsStandardLibrary(name) ||
        function.signature.empty() || name.find("$$") != std::string::npos ||
        !looked_for_.emplace(RootPackageOf(name)).second)
      continue;
    const std::string file = "/" + name.substr(0, name.rfind('.')) + ".class";
    const auto holds_it = [&](std::string_view folder) {
      return access((std::string(folder) + file).c_str(), F_OK) == 0;
    };
    if (std::ranges::any_of(folders, holds_it)) own_.emplace(RootPackageOf(name));
  }
  return own_;
}

}  // namespace candor
