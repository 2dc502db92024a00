#include "src/formats/read/jfr_stacks.h"

#include <algorithm>

#include "src/formats/read/limits.h"
#include "src/jvm/names.h"
#include "src/profile/locks.h"

namespace candor {
namespace {

// The JVM writes modified UTF-8. Java code and Candor write the standard kind, which differs in
// having sequences of four bytes.
std::string StandardText(const JfrValue& value) {
  std::string text = value.Text();
  const auto is_standard_only = [](unsigned char byte) { return byte >= 0xf0; };
  return std::ranges::any_of(text, is_standard_only) ? text : FromModifiedUtf8(text);
}

// The class as JVMTI would give it. JDK 15 to 20 end a hidden class with `+0xADDRESS/HASH`.
std::string SignatureOf(const JfrValue& type) {
  std::string name = type["name"].Text();
  if (!name.starts_with('[')) name = 'L' + name + ';';
  if (const size_t address = name.rfind("+0x"); address != std::string::npos) {
    name.replace(address, std::string::npos, ";");
  }
  return name;
}

template <typename Map, typename Make>
auto Remembered(Map& known, const JfrValue& constant, Make make) {
  const auto found = known.find(constant.Identity());
  return found != known.end() ? found->second : known[constant.Identity()] = make();
}

}  // namespace

uint32_t JfrStacks::ThreadOf(const JfrValue& thread) {
  return Remembered(threads_, thread, [&] {
    std::string name = StandardText(thread["javaName"]);
    if (name.empty()) name = StandardText(thread["osName"]);
    if (name.empty() && thread["virtual"].Integer() != 0) name = "virtual threads";
    return builder_.AddThread({name, static_cast<int32_t>(thread["osThreadId"].Integer()), jvm_});
  });
}

std::string JfrStacks::TypeNameOf(const JfrValue& type) {
  return type.IsNull() ? "unknown" : TypeName(SignatureOf(type));
}

bool JfrStacks::IsParkForLock(const JfrValue& event) {
  const JfrValue type = event["parkedClass"];
  const JfrValue trace = event["stackTrace"];
  if (type.IsNull()) return false;
  const auto [known, is_new] = parks_.try_emplace({type.Identity(), trace.Identity()});
  kTableLimit.Check(parks_.size());
  if (!is_new) return known->second;
  const std::vector<JfrValue> frames = trace["frames"].Items();
  auto next = frames.begin();
  return known->second = IsLockWait(TypeNameOf(type), [&] {
           if (next == frames.end()) return std::string();
           const JfrValue method = (*next++)["method"];
           return ClassName(SignatureOf(method["type"])) + '.' + method["name"].Text();
         });
}

StackId JfrStacks::WithClass(StackId stack, const JfrValue& type) {
  return builder_.Push(
      stack, Remembered(classes_, type, [&] {
        return builder_.AddFrame({builder_.AddFunction({TypeNameOf(type)}), 0, FrameKind::kClass});
      }));
}

std::string JfrStacks::TextOf(const JfrValue& value) { return StandardText(value); }

StackId JfrStacks::WithText(StackId stack, const std::string& text) {
  const uint32_t function = builder_.AddFunction({text.empty() ? "unknown" : text});
  return builder_.Push(stack, builder_.AddFrame({function, 0, FrameKind::kClass}));
}

StackId JfrStacks::WithMarker(StackId stack, std::string_view word) {
  const uint32_t function = builder_.AddFunction({MarkerName(word)});
  return builder_.Push(stack, builder_.AddFrame({function, 0, FrameKind::kMarker}));
}

JfrStacks::Method JfrStacks::Describe(const JfrValue& method) {
  if (method.IsNull()) return {builder_.AddFunction({"[unknown_method]"}), FrameKind::kMarker};
  const std::string name = StandardText(method["name"]);
  const std::string descriptor = StandardText(method["descriptor"]);
  const std::string holder = method["type"]["name"].Text();
  // For native code async-profiler gives the library as the class, and a type without a name.
  if (holder.empty() || descriptor.ends_with(")L;")) {
    return {builder_.AddFunction({name}),
            holder.ends_with("libjvm.so") ? FrameKind::kJvm : FrameKind::kNative};
  }
  return {builder_.AddFunction({ClassName(SignatureOf(method["type"])) + '.' + name, descriptor}),
          FrameKind::kJava};
}

FrameKind JfrStacks::KindOf(const JfrValue& frame_type) const {
  const std::string words = frame_type.Text();
  if (words == "Interpreted") return FrameKind::kInterpreted;
  if (words == "Inlined") return FrameKind::kInlined;
  if (words == "C1 compiled") return FrameKind::kC1;
  return words == "JIT compiled" && knows_compilers_ ? FrameKind::kC2 : FrameKind::kJava;
}

FrameId JfrStacks::FrameOf(const JfrValue& frame) {
  const JfrValue constant = frame["method"];
  const Method method = Remembered(methods_, constant, [&] { return Describe(constant); });
  if (method.kind != FrameKind::kJava) return builder_.AddFrame({method.function, 0, method.kind});
  const auto line = static_cast<int32_t>(frame["lineNumber"].Integer());
  return builder_.AddFrame({method.function, std::max(line, 0), KindOf(frame["type"])});
}

JfrStacks::Trace JfrStacks::Build(const JfrValue& trace, std::span<const JfrValue> frames) {
  if (frames.empty()) return {StackTree::kEmpty, Reason::kNoJavaFrames};
  Trace result;
  if (trace["truncated"].Integer() != 0) result = Marked(Reason::kTruncated);
  for (auto frame = frames.rbegin(); frame != frames.rend(); ++frame)
    result.stack = builder_.Push(result.stack, FrameOf(*frame));
  return result;
}

JfrStacks::Trace JfrStacks::TraceOf(const JfrValue& trace) {
  return Remembered(traces_, trace, [&] { return Build(trace, trace["frames"].Items()); });
}

JfrStacks::Trace JfrStacks::TraceOfMaker(const JfrValue& trace, const JfrValue& type) {
  return Remembered(makers_, trace, [&] {
    const std::vector<JfrValue> frames = trace["frames"].Items();
    const auto is_its_constructor = [&](const JfrValue& frame) {
      return frame["method"]["name"].Text() == "<init>" &&
             frame["method"]["type"]["name"].Text() == type["name"].Text();
    };
    const auto own = std::ranges::find_if(frames, is_its_constructor);
    return Build(trace,
                 {own == frames.end() ? frames.begin()
                                      : std::find_if_not(own, frames.end(), is_its_constructor),
                  frames.end()});
  });
}

}  // namespace candor
