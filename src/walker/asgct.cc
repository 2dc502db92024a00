#include "src/walker/asgct.h"

namespace candor {
namespace {

// AsyncGetCallTrace is in no header; these are from HotSpot's forte.cpp.
struct CallTrace {
  JNIEnv* jni;
  jint frame_count;
  RawFrame* frames;
};
using AsyncGetCallTrace = void (*)(CallTrace*, jint depth, void* context);

Outcome OutcomeOf(jint code) {
  switch (code) {
    case 0:
    case -8:  // the thread is exiting
      return Outcome::kNoJavaFrames;
    case -2:
      return Outcome::kGcActive;
    case -3:
      return Outcome::kUnknownNotJava;
    case -4:
      return Outcome::kNotWalkableNotJava;
    case -5:
      return Outcome::kUnknownJava;
    case -6:
      return Outcome::kNotWalkableJava;
    case -9:
      return Outcome::kDeoptimizing;
    default:
      return Outcome::kUnknownState;
  }
}

}  // namespace

Walk WalkWithAsgct(void* function, JNIEnv* jni, void* context, std::span<RawFrame> frames) {
  const auto room = static_cast<jint>(frames.size());
  CallTrace trace{jni, 0, frames.data()};
  reinterpret_cast<AsyncGetCallTrace>(function)(&trace, room, context);
  if (trace.frame_count <= 0) return {OutcomeOf(trace.frame_count), 0};
  for (RawFrame& frame : frames.first(trace.frame_count)) frame.kind = RawKind::kJava;
  if (trace.frame_count == room) return {Outcome::kTruncated, static_cast<uint16_t>(room - 1)};
  return {Outcome::kWhole, static_cast<uint16_t>(trace.frame_count)};
}

}  // namespace candor
