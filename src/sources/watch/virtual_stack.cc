#include "src/sources/watch/virtual_stack.h"

#include <algorithm>

#include "src/jvm/method_names.h"
#include "src/jvm/name_feed.h"
#include "src/jvm/owners.h"
#include "src/labels/label_reader.h"
#include "src/sources/watch/watch.h"

namespace candor {

VirtualStack::VirtualStack(JNIEnv* jni, SourceHost& host)
    : host_(host),
      element_(jni, host.Traits().Tables(), "java/lang/StackTraceElement"),
      get_stack_trace_(BootClass(jni, host.Traits().Tables(), "java/lang/Thread")
                           .Method(jni, "getStackTrace", "()[Ljava/lang/StackTraceElement;")),
      holder_(element_.Field(jni, "declaringClass", "Ljava/lang/String;")),
      method_(element_.Field(jni, "methodName", "Ljava/lang/String;")),
      line_(element_.Field(jni, "lineNumber", "I")) {}

// JDK 21's GetStackTrace stops all threads to read an unmounted one. And before JDK 24, naming its
// frames could crash if the thread had moved on and their classes had unloaded.
std::optional<SeenStack> VirtualStack::Read(JNIEnv* jni, jthread thread) {
  const JvmTraits& jvm = host_.Traits();
  const size_t depth = host_.TheWatch().depth;
  frames_.clear();
  had_initializer_ = false;
  if (!(jvm.Jdk() >= kFirstJdkToTakeStaleIds ? AskJvmti(jni, thread, depth + 1)
                                             : AskJava(jni, thread, depth + 1))) {
    return std::nullopt;
  }
  return SeenStack{.frames = std::span(frames_).first(std::min(frames_.size(), depth)),
                   .outcome = frames_.size() > depth ? Outcome::kTruncated : Outcome::kWhole,
                   .labels = TheLabelReader().NumberOf(jvm.Threads().Id(jni, thread))};
}

bool VirtualStack::AskJvmti(JNIEnv* jni, jthread thread, size_t most) {
  jvmtiEnv* const jvmti = host_.Traits().Jvmti();
  given_.resize(most);
  jint count = 0;
  if (jvmti->GetStackTrace(thread, 0, static_cast<jint>(most), given_.data(), &count) !=
      JVMTI_ERROR_NONE)
    return false;
  for (const jvmtiFrameInfo& frame : std::span(given_).first(count)) {
    FeedNamesOf(jvmti, jni, frame.method);
    frames_.push_back({.bci = static_cast<int32_t>(frame.location),
                       .method = reinterpret_cast<uintptr_t>(frame.method)});
  }
  return true;
}

bool VirtualStack::AskJava(JNIEnv* jni, jthread thread, size_t most) {
  // It allocates, and must not be the last straw.
  if (!host_.Traits().TheHeap().HasRoom()) return false;
  const LocalFrame frame(jni);
  auto* const trace = static_cast<jobjectArray>(jni->CallObjectMethod(thread, get_stack_trace_));
  if (jni->ExceptionCheck() == JNI_TRUE) {
    jni->ExceptionClear();
    return false;
  }
  const jsize length = std::min(jni->GetArrayLength(trace), static_cast<jsize>(most));
  for (jsize i = 0; i < length; ++i) {
    const LocalFrame inner(jni);
    jobject element = jni->GetObjectArrayElement(trace, i);
    Push(TextOf(jni, jni->GetObjectField(element, holder_)),
         TextOf(jni, jni->GetObjectField(element, method_)), jni->GetIntField(element, line_));
  }
  // Java hides the root that the stacks of mounted threads have.
  if (length > 0) Push("jdk/internal/vm/Continuation", "enter", 0);
  return true;
}

// Each line is a method of its own to the NameFeed.
void VirtualStack::Push(std::string holder, const std::string& method, int line) {
  constexpr int kNativeLine = -2;
  const std::hash<std::string> hash;
  const uintptr_t key = NameFeed::MadeUp(2 * (hash(holder) * 31 + hash(method) * 17 + line));
  frames_.push_back({.bci = line == kNativeLine ? -1 : 0, .method = key});
  had_initializer_ |= method == "<clinit>";
  if (TheNameFeed().Has(key)) return;
  std::ranges::replace(holder, '.', '/');
  const LineEntry entry{0, static_cast<uint16_t>(std::max(line, 0))};
  TheNameFeed().Send(key, {std::as_bytes(std::span(holder)),
                           std::as_bytes(std::span(method)),
                           {},
                           BytesOf(entry),
                           NameFeed::LineFormat::kEntries});
}

}  // namespace candor
