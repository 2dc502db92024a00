#include "src/jvm/heap_dump.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <random>
#include <stdexcept>
#include <system_error>

#include "src/jvm/boot_class.h"
#include "src/jvm/owners.h"

namespace candor {
namespace {

// Where the JVM writes. It would garble a name that its locale cannot spell, so it gets one in
// ASCII that leads through an open descriptor of the folder.
class DumpDraft {
 public:
  explicit DumpDraft(const std::filesystem::path& folder)
      : name_(".candor-" + std::to_string(std::random_device()()) + ".hprof"),
        folder_(open(folder.empty() ? "." : folder.c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC)) {
    if (folder_ < 0) throw std::system_error(errno, std::generic_category());
  }
  ~DumpDraft() {
    unlinkat(folder_, name_.c_str(), 0);
    close(folder_);
  }
  DumpDraft(const DumpDraft&) = delete;
  DumpDraft& operator=(const DumpDraft&) = delete;

  std::string Path() const { return "/proc/self/fd/" + std::to_string(folder_) + "/" + name_; }

 private:
  const std::string name_;
  const int folder_;
};

// What that method of the object returns. Empty, with the exception pending, if it throws.
std::string TextFrom(JNIEnv* jni, jobject object, const char* method) {
  jmethodID id = jni->GetMethodID(jni->GetObjectClass(object), method, "()Ljava/lang/String;");
  if (id == nullptr) return "";
  jobject result = jni->CallObjectMethod(object, id);
  return jni->ExceptionCheck() == JNI_TRUE ? "" : TextOf(jni, result);
}

void ThrowPendingException(JNIEnv* jni, const std::string& advice = "") {
  if (jni->ExceptionCheck() == JNI_FALSE) return;
  jthrowable thrown = jni->ExceptionOccurred();
  jni->ExceptionClear();
  const std::string description = TextFrom(jni, thrown, "toString");
  jni->ExceptionClear();
  throw std::runtime_error((description.empty() ? "the JVM gave no reason" : description) + advice);
}

jobject DiagnosticBean(JNIEnv* jni) {
  jclass type = jni->FindClass("com/sun/management/HotSpotDiagnosticMXBean");
  ThrowPendingException(jni, "; without the module jdk.management, use `candor heapdump` instead");
  jclass factory = jni->FindClass("java/lang/management/ManagementFactory");
  ThrowPendingException(jni);
  jmethodID find =
      jni->GetStaticMethodID(factory, "getPlatformMXBean",
                             "(Ljava/lang/Class;)Ljava/lang/management/PlatformManagedObject;");
  ThrowPendingException(jni);
  jobject bean = jni->CallStaticObjectMethod(factory, find, type);
  ThrowPendingException(jni);
  if (bean == nullptr) throw std::runtime_error("the JVM has no HotSpotDiagnosticMXBean");
  return bean;
}

// False too if this JVM has no such flag.
bool IsFlagOn(JNIEnv* jni, jobject bean, const char* flag) {
  jmethodID find = jni->GetMethodID(jni->GetObjectClass(bean), "getVMOption",
                                    "(Ljava/lang/String;)Lcom/sun/management/VMOption;");
  ThrowPendingException(jni);
  jstring name = jni->NewStringUTF(flag);
  ThrowPendingException(jni);
  jobject option = jni->CallObjectMethod(bean, find, name);
  if (jni->ExceptionCheck() == JNI_TRUE) {
    jni->ExceptionClear();
    return false;
  }
  const std::string value = TextFrom(jni, option, "getValue");
  ThrowPendingException(jni);
  return value == "true";
}

void RunDumper(JNIEnv* jni, const std::string& ascii_path) {
  constexpr size_t kReferences = 16;
  LocalFrame frame(jni);
  frame.Expect(kReferences);
  jobject bean = DiagnosticBean(jni);
  // These two walk the heap from its roots, so they meet no garbage. Their threads have stopped by
  // VMDeath, when ZGC would wait for ever for a collection, from JDK 21 on.
  const bool collects_first =
      !IsFlagOn(jni, bean, "UseZGC") && !IsFlagOn(jni, bean, "UseShenandoahGC");
  jmethodID dump =
      jni->GetMethodID(jni->GetObjectClass(bean), "dumpHeap", "(Ljava/lang/String;Z)V");
  ThrowPendingException(jni);
  jstring name = jni->NewStringUTF(ascii_path.c_str());
  ThrowPendingException(jni);
  jni->CallVoidMethod(bean, dump, name, static_cast<jboolean>(collects_first));
  ThrowPendingException(jni);
}

}  // namespace

void DumpHeap(JNIEnv* jni, const std::string& path) {
  try {
    struct stat facts {};
    if (lstat(path.c_str(), &facts) == 0) throw std::system_error(EEXIST, std::generic_category());
    const DumpDraft draft(std::filesystem::path(path).parent_path());
    RunDumper(jni, draft.Path());
    if (std::rename(draft.Path().c_str(), path.c_str()) != 0) {
      throw std::system_error(errno, std::generic_category());
    }
  } catch (const std::runtime_error& error) {
    throw std::runtime_error("cannot dump the heap to '" + path + "': " + error.what());
  }
}

}  // namespace candor
