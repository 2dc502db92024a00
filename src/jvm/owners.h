#pragma once

#include <jvmti.h>

#include <memory>
#include <span>
#include <string>
#include <string_view>

// Owners for what JVMTI allocates and JNI refers to, and their errors as exceptions.
namespace candor {

// Throws std::runtime_error, saying that the JVM refused to do `what`.
void Check(jvmtiError error, std::string_view what);

// Clears a pending Java exception and throws std::runtime_error in its place.
void CheckNoException(JNIEnv* jni, std::string_view what);

// 8 for any JDK before 9.
int JdkVersion(jvmtiEnv* jvmti);

void SetEvent(jvmtiEnv* jvmti, jvmtiEvent event, bool enabled);

// Empty if the JVM refuses.
std::string SignatureOf(jvmtiEnv* jvmti, jclass type);

// Another JVMTI environment, whose capabilities, events and tags go with it. Throws if there is
// none.
using OwnJvmti = std::unique_ptr<jvmtiEnv, void (*)(jvmtiEnv*)>;
OwnJvmti NewJvmti(JNIEnv* jni);

// Whether the referent has been collected. Asking does not keep it alive.
bool IsCleared(JNIEnv* jni, jweak reference);

// An array or a string that a JVMTI function fills in.
template <typename T>
class JvmtiArray {
 public:
  explicit JvmtiArray(jvmtiEnv* jvmti) : jvmti_(jvmti) {}
  ~JvmtiArray() {
    if (items_ != nullptr) jvmti_->Deallocate(reinterpret_cast<unsigned char*>(items_));
  }
  JvmtiArray(const JvmtiArray&) = delete;
  JvmtiArray& operator=(const JvmtiArray&) = delete;

  T** Out() { return &items_; }
  jint* CountOut() { return &count_; }

  std::span<T> Items() const { return {items_, static_cast<size_t>(count_)}; }
  std::string_view Text() const { return items_ == nullptr ? "" : items_; }

 private:
  jvmtiEnv* const jvmti_;
  T* items_ = nullptr;
  jint count_ = 0;
};

using JvmtiString = JvmtiArray<char>;

// Owns the local references made while it lives. Our threads never return to Java, so without one
// their references would pile up and keep classes from unloading.
class LocalFrame {
 public:
  explicit LocalFrame(JNIEnv* jni);
  ~LocalFrame() { jni_->PopLocalFrame(nullptr); }
  LocalFrame(const LocalFrame&) = delete;
  LocalFrame& operator=(const LocalFrame&) = delete;

  // Declares that JVMTI has returned this many more, or -Xcheck:jni warns on standard output.
  void Expect(size_t references);

 private:
  JNIEnv* const jni_;
};

}  // namespace candor
