#pragma once

#include <cctype>
#include <cstdint>
#include <string>
#include <string_view>

// What the writer and the reader of JFR agree on.
//
// A file is a row of chunks. A chunk is a header and then records, each of which begins with its
// size and type: events, pools of the constants that events refer to by key, and the metadata that
// describes every type. The header's numbers are big-endian. The others take seven bits a byte,
// low bits first, and all eight of a ninth byte.
namespace candor::jfr {

inline constexpr std::string_view kMagic{"FLR\0", 4};
inline constexpr uint64_t kHeaderSize = 68;
inline constexpr uint64_t kMostChunkBytes = 1 << 30;
inline constexpr uint64_t kHasCompressedIntegers = 1;  // a flag of the header
inline constexpr int64_t kMetadataRecord = 0;
inline constexpr int64_t kPoolsRecord = 1;

// A string's first byte.
enum class Encoding : uint8_t { kNull, kEmpty, kPooled, kUtf8, kUtf16, kLatin1 };

// The type of an event whose row names none: `candor.Io` for `io`. Its fields are the start time,
// duration, thread and stack trace, then `weight`, `samples` and, if the event has one, `subject`.
inline std::string OwnTypeName(std::string_view event) {
  std::string name = "candor.";
  for (size_t i = 0; i < event.size(); ++i) {
    if (event[i] == '-') continue;
    name += i == 0 || event[i - 1] == '-' ? static_cast<char>(std::toupper(event[i])) : event[i];
  }
  return name;
}

// The JDK's events round weights and cannot hold every name, so each chunk also has the profile
// itself, as the one constant of this type. No event refers to it: other tools do not show it, and
// `jfr scrub` removes it. Its one string holds these in a row, each list after its length:
//
//   the format's version
//   the ledger: duration, own CPU time, own memory, warnings, and events of
//       (event, engine, interval, whole, dropped, sampled, 0 or 1 metered, (reason, count)...)
//   the timeline's start, end and step
//   functions (name, signature)         frames (function, line, kind)
//   stacks from 1 on (caller, frame)    threads (name, tid + (JVM << 32))
//   sets of labels ((key, value)...)
//   samples (event, thread, stack, labels, count, weight, objects)
//   moments (time since the last, sample, count, weight, objects)
//   pauses (time, duration)
//   and then, unless the string ends there:
//   whether the chunk is the first of its file
//   for each event of the ledger (peak interval, whether it has counts)
//   and then any sections, each a tag and a string
//
// An event is its place in the event table. Objects are the bits of a double with the bytes
// reversed, which makes round numbers short.
inline constexpr std::string_view kExactType = "candor.types.ExactProfile";
inline constexpr int64_t kExactVersion = 1;

// One that would be empty is left out, and a reader passes over those that it does not know.
enum class Section : uint8_t {
  kWarningCodes = 1,  // for each warning (code, subject, (name, number)...)
  kOtherSpans =
      2,  // a list of those that are not pauses (time, duration, kind, thread, CPU time, name)
  kHistograms = 3,  // the ledger in JSON, for its durations, calls, holdings and vitals
};

// One event for each JVM of a chunk. The threads above number them from one, in their order.
inline constexpr std::string_view kJvmType = "candor.Jvm";

}  // namespace candor::jfr
