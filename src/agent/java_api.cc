#include "src/agent/java_api.h"

#include <algorithm>
#include <array>
#include <future>
#include <stdexcept>
#include <string>

#include "src/agent/entry_points.h"
#include "src/agent/first_copy.h"
#include "src/base/refusal.h"
#include "src/base/scope_guard.h"
#include "src/formats/safe_text.h"
#include "src/jvm/boot_class.h"
#include "src/jvm/owners.h"
#include "src/options/jmh_protocol.h"

extern "C" JNIEXPORT void JNICALL Java_candor_Bridge_bind(JNIEnv* jni, jclass bridge);

namespace candor {
namespace {

std::string FromJava(JNIEnv* jni, jbyteArray array) {
  std::string bytes(jni->GetArrayLength(array), '\0');
  jni->GetByteArrayRegion(array, 0, static_cast<jsize>(bytes.size()),
                          reinterpret_cast<jbyte*>(bytes.data()));
  return bytes;
}

jbyteArray ToJava(JNIEnv* jni, std::string_view bytes) {
  const auto size = static_cast<jsize>(bytes.size());
  jbyteArray array = jni->NewByteArray(size);
  if (array != nullptr)
    jni->SetByteArrayRegion(array, 0, size, reinterpret_cast<const jbyte*>(bytes.data()));
  return array;
}

void ThrowToJava(JNIEnv* jni, const char* type_name, const std::exception& error) {
  if (jni->ExceptionCheck() == JNI_TRUE) return;
  std::string line = SafeText(error.what());
  // The JVM's modified UTF-8 has no characters of four bytes.
  for (size_t i = 0; i < line.size(); ++i) {
    if (static_cast<unsigned char>(line[i]) >= 0xf0) line.replace(i, 4, "?");
  }
  if (jclass type = jni->FindClass(type_name)) jni->ThrowNew(type, line.c_str());
}

template <typename Action>
auto Translating(JNIEnv* jni, Action action) -> decltype(action()) {
  try {
    return action();
  } catch (const std::exception& error) {
    ThrowToJava(jni,
                CodeOf(error) == ErrorCode::kBadOption ? "java/lang/IllegalArgumentException"
                                                       : "java/lang/IllegalStateException",
                error);
  }
  return decltype(action())();
}

// On a thread of its own: the caller may be virtual, and the agent's threads would inherit its
// class loader and hold it for good.
void LoadAgent(JNIEnv* jni, jclass /*bridge*/) {
  JavaVM* vm = nullptr;
  jni->GetJavaVM(&vm);
  const auto load = [vm] {
    void* own_jni = nullptr;
    JavaVMAttachArgs arguments{JNI_VERSION_1_6, const_cast<char*>("candor-load"), nullptr};
    if (vm->AttachCurrentThreadAsDaemon(&own_jni, &arguments) != JNI_OK)
      throw std::runtime_error("the JVM refused to start a thread");
    const ScopeGuard detach([vm] { vm->DetachCurrentThread(); });
    LoadForProgram(vm, static_cast<JNIEnv*>(own_jni));
  };
  Translating(jni, [&] { std::async(std::launch::async, load).get(); });
}

jbyteArray ExecuteRequest(JNIEnv* jni, jclass /*bridge*/, jbyteArray request) {
  return Translating(
      jni, [&] { return ToJava(jni, TheAgent()->OnProgramAsks(FromJava(jni, request))); });
}

// A benchmark may use candor.jar too, so it is not enough that JMH's classes are there.
bool IsCalledByJmh(JNIEnv* jni) try {
  const auto checked = [&](auto result) {
    CheckNoException(jni, "give a stack trace");
    return result;
  };
  jclass type = checked(jni->FindClass("java/lang/Throwable"));
  jobject here = checked(jni->NewObject(type, checked(jni->GetMethodID(type, "<init>", "()V"))));
  jobject frames = checked(jni->CallObjectMethod(
      here, checked(jni->GetMethodID(type, "getStackTrace", "()[Ljava/lang/StackTraceElement;"))));
  jclass arrays = checked(jni->FindClass("java/util/Arrays"));
  jmethodID print = checked(
      jni->GetStaticMethodID(arrays, "toString", "([Ljava/lang/Object;)Ljava/lang/String;"));
  const std::string text = TextOf(jni, checked(jni->CallStaticObjectMethod(arrays, print, frames)));
  return text.find("org.openjdk.jmh.profile.AsyncProfiler$JavaApi") != std::string::npos;
} catch (const std::exception&) {
  return false;
}

jstring AnswerJmh(JNIEnv* jni, jstring command) {
  const std::string request = RequestForJmh(TextOf(jni, command));
  // JMH's own JVM asks only this, and needs no agent.
  if (request.empty()) return jni->NewStringUTF("Candor");
  LoadAgent(jni, nullptr);
  if (jni->ExceptionCheck() == JNI_TRUE) return nullptr;
  // A profile without a file, such as the warm-up's, is not replaced until it has been fetched.
  if (request.starts_with("start") && TheAgent()->OnProgramAsks("status") == "stopped,/dev/null\n")
    TheAgent()->OnProgramAsks("dump");
  std::string reply = TheAgent()->OnProgramAsks(request);
  const auto is_unfit = [](unsigned char byte) { return byte == 0 || byte >= 0x80; };
  std::ranges::replace_if(reply, is_unfit, '?');
  return jni->NewStringUTF(reply.empty() ? "OK" : reply.c_str());
}

template <typename Action>
void WithLabels(Action action) {
  JvmRecorder& recorder = TheAgent()->TheRecorder();
  recorder.Own().RunBriefly([&] { action(recorder.Labels()); });
}

// These three serve Candor.label, which never throws.
jboolean AdoptBoard(JNIEnv* jni, jclass bridge, jobject board) {
  bool is_adopted = false;
  if (TheAgent() != nullptr)
    WithLabels([&](LabelKeeper& labels) { is_adopted = labels.Adopt(jni, bridge, board); });
  return is_adopted ? JNI_TRUE : JNI_FALSE;
}

jint DefineSet(JNIEnv* jni, jclass /*bridge*/, jbyteArray text) {
  uint32_t number = 0;
  WithLabels([&](LabelKeeper& labels) { number = labels.Define(FromJava(jni, text)); });
  return static_cast<jint>(number);
}

void FollowVirtualThreads(JNIEnv* jni, jclass /*bridge*/) {
  WithLabels([&](LabelKeeper& labels) { labels.FollowVirtualThreads(jni); });
}

template <typename Function>
JNINativeMethod NativeMethod(const char* name, const char* signature, Function* function) {
  return {const_cast<char*>(name), const_cast<char*>(signature), reinterpret_cast<void*>(function)};
}

// `bind` comes last, as the jar takes it for proof of the rest.
void Bind(JNIEnv* jni, jclass bridge) {
  const std::array methods = {NativeMethod("loadAgent", "()V", LoadAgent),
                              NativeMethod("execute", "([B)[B", ExecuteRequest),
                              NativeMethod("adopt", "(Ljava/nio/ByteBuffer;)Z", AdoptBoard),
                              NativeMethod("define", "([B)I", DefineSet),
                              NativeMethod("followVirtualThreads", "()V", FollowVirtualThreads),
                              NativeMethod("bind", "()V", Java_candor_Bridge_bind)};
  if (jni->RegisterNatives(bridge, methods.data(), methods.size()) != JNI_OK) jni->ExceptionClear();
}

}  // namespace

void BindJavaApi(JNIEnv* jni, jclass bridge) { Bind(jni, bridge); }

void CollectLabels(jvmtiEnv* jvmti, JNIEnv* jni, jclass bridge) {
  jint status = 0;
  jvmti->GetClassStatus(bridge, &status);
  if ((status & JVMTI_CLASS_STATUS_PREPARED) == 0) return;
  Bind(jni, bridge);
  if (jmethodID share = jni->GetStaticMethodID(bridge, "shareLabels", "()V"))
    jni->CallStaticVoidMethod(bridge, share);
  if (jni->ExceptionCheck() == JNI_TRUE) jni->ExceptionClear();
}

}  // namespace candor

extern "C" JNIEXPORT void JNICALL Java_candor_Bridge_bind(JNIEnv* jni, jclass bridge) {
  candor::Bind(jni, bridge);
}

// JMH's `-prof async` loads the library, and sends async-profiler's commands to this method.
extern "C" JNIEXPORT jstring JNICALL
Java_org_openjdk_jmh_profile_AsyncProfiler_00024JavaApi_execute0(JNIEnv* jni, jobject api,
                                                                 jstring command) {
  using Self = jstring(JNIEnv*, jobject, jstring);
  if (Self* const earlier = candor::InEarlierCopy<Self>(
          "Java_org_openjdk_jmh_profile_AsyncProfiler_00024JavaApi_execute0"))
    return earlier(jni, api, command);
  return candor::Translating(jni, [&] { return candor::AnswerJmh(jni, command); });
}

// Except to JMH it declines, or the JVM would give the library to this class loader and refuse it
// to all others. The methods stay bound, as the library is never unmapped.
extern "C" JNIEXPORT jint JNICALL JNI_OnLoad(JavaVM* vm, void* /*reserved*/) {
  JNIEnv* jni = nullptr;
  vm->GetEnv(reinterpret_cast<void**>(&jni), JNI_VERSION_1_6);
  if (candor::IsCalledByJmh(jni)) return JNI_VERSION_1_6;
  jclass bridge = jni->FindClass("candor/Bridge");
  auto* const bind = candor::InFirstCopy<void(JNIEnv*, jclass)>("Java_candor_Bridge_bind");
  if (bridge != nullptr && bind != nullptr) bind(jni, bridge);
  return JNI_ERR;
}
