#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>

#include "src/formats/read/bounded_builder.h"
#include "src/formats/read/jfr_chunk.h"

namespace candor {

// Names the threads, classes and stacks of another tool's chunk as the agent would, each once.
class JfrStacks {
 public:
  struct Trace {
    StackId stack = StackTree::kEmpty;
    Reason reason = Reason::kNone;
  };

  // async-profiler tells C1 from C2, and the JDK does not.
  JfrStacks(BoundedBuilder& builder, uint32_t jvm, bool knows_compilers)
      : builder_(builder), jvm_(jvm), knows_compilers_(knows_compilers) {}

  uint32_t ThreadOf(const JfrValue& thread);
  Trace TraceOf(const JfrValue& trace);
  // Without the constructors of that class, and what they called.
  Trace TraceOfMaker(const JfrValue& trace, const JfrValue& type);
  static std::string TextOf(const JfrValue& value);

  // As in Java source: `java.lang.String`, `byte[]`.
  static std::string TypeNameOf(const JfrValue& type);

  // Of a jdk.ThreadPark. It adds nothing to the profile.
  bool IsParkForLock(const JfrValue& event);

  StackId WithClass(StackId stack, const JfrValue& type);
  StackId WithText(StackId stack, const std::string& text);
  StackId WithMarker(StackId stack, std::string_view word);
  Trace Marked(Reason reason) { return {WithMarker(StackTree::kEmpty, NameOf(reason)), reason}; }

 private:
  struct Method {
    uint32_t function;
    FrameKind kind;  // kJava for all Java code
  };

  template <typename T>
  using ByConstant = std::unordered_map<const char*, T>;

  Method Describe(const JfrValue& method);
  FrameKind KindOf(const JfrValue& frame_type) const;
  Trace Build(const JfrValue& trace, std::span<const JfrValue> frames);
  FrameId FrameOf(const JfrValue& frame);

  BoundedBuilder& builder_;
  const uint32_t jvm_;
  const bool knows_compilers_;
  ByConstant<uint32_t> threads_;
  ByConstant<Trace> traces_, makers_;
  ByConstant<Method> methods_;
  ByConstant<FrameId> classes_;
  std::map<std::pair<const char*, const char*>, bool> parks_;  // by class and trace
};

}  // namespace candor
