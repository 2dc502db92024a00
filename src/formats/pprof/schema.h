#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "src/profile/profile.h"

// The field numbers of pprof's profile.proto, and what Candor adds. Saved files depend on all of
// it.
//
// Fields from 1000 up are Candor's own. Other tools skip them, and drop them when they rewrite a
// file, which is then rightly read as theirs: its ledger may no longer describe its samples.
namespace candor::pprof {

// Rises only when an older release would misread a file.
inline constexpr uint64_t kFormatVersion = 1;

struct ProfileField {
  enum : uint32_t {
    kSampleType = 1,
    kSample = 2,
    kMapping = 3,
    kLocation = 4,
    kFunction = 5,
    kString = 6,
    kTime = 9,
    kDuration = 10,
    kPeriodType = 11,
    kPeriod = 12,
    kComment = 13,
    kDefaultSampleType = 14,
    kVersion = 1000,
    kIsBare = 1001,
    kExactString = 1002,  // the bytes of the string before it, which had to be made valid UTF-8
    kTimeline = 1003,
    kMoments = 1004,  // repeated, in order of time
    kJvm = 1005,      // repeated
  };
};

// Texts are in place, not in the table of strings.
struct JvmField {
  enum : uint32_t {
    kHost = 1,
    kPid = 2,
    kStart = 3,
    kMain = 4,
    kVersion = 5,
    kCollector = 6,
    kFlag = 7,  // repeated
    kMillicores = 8,
    kMemory = 9,
    kOwnPackage = 10,  // repeated
  };
};

// Lists are packed columns, which compress better than rows. A gap is the nanoseconds since the
// entry before it in its column, or since 1970 for the first.
struct TimelineField {
  enum : uint32_t {
    kStart = 1,
    kEnd = 2,
    kStep = 3,
    kPauseGaps = 4,
    kPauseDurations = 5,
    // The other spans, which a release that knows only pauses must not take for those.
    kSpanGaps = 6,
    kSpanDurations = 7,
    kSpanKinds = 8,
    // These are absent if no span has a thread or a name.
    kSpanThreads = 9,    // twice the tid, or one less than twice a virtual thread's id
    kSpanCpuTimes = 10,  // plus one
    kSpanNames = 11,     // places among the next
    kNames = 12,         // repeated
  };
};

struct MomentsField {
  enum : uint32_t {
    kGaps = 1,
    kSamples = 2,  // places among the file's samples, from zero
    kCounts = 3,
    kWeights = 4,
    kObjects = 5,  // doubles; left out if all are zero
  };
};

struct ValueTypeField {
  enum : uint32_t { kType = 1, kUnit = 2 };
};

struct SampleField {
  enum : uint32_t {
    kLocation = 1,
    kValue = 2,
    kLabel = 3,
    // Each is there if the values do not give it exactly.
    kCount = 1000,
    kWeight = 1001,
    kObjects = 1002,
    kJvm = 1003,  // its place among the file's JVMs, from one; left out if it is not known
  };
};

struct LabelField {
  enum : uint32_t {
    kKey = 1,
    kText = 2,
    kNumber = 3,
    kIsPrograms = 1000,  // the program set it, so it is not the thread, whatever its key
  };
};

struct MappingField {
  enum : uint32_t { kId = 1, kStart = 2, kLimit = 3, kFile = 5, kHasFunctions = 7, kHasLines = 9 };
};

struct LocationField {
  enum : uint32_t { kId = 1, kMapping = 2, kAddress = 3, kLine = 4 };
};

struct LineField {
  enum : uint32_t { kFunction = 1, kLine = 2 };
};

struct FunctionField {
  // The system name is the name and then the signature, if there is one.
  enum : uint32_t { kId = 1, kName = 2, kSystemName = 3 };
};

// A frame's kind is its location's mapping. pprof seeks no file for a name in brackets.
struct KindMapping {
  FrameKind kind;
  std::string_view file;
};

inline constexpr std::array kKindMappings = {
    KindMapping{FrameKind::kJava, "[java]"},
    KindMapping{FrameKind::kInterpreted, "[interpreted]"},
    KindMapping{FrameKind::kC1, "[c1]"},
    KindMapping{FrameKind::kC2, "[c2]"},
    KindMapping{FrameKind::kInlined, "[inlined]"},
    KindMapping{FrameKind::kStub, "[stub]"},
    KindMapping{FrameKind::kNative, "[native]"},
    KindMapping{FrameKind::kJvm, "[jvm]"},
    KindMapping{FrameKind::kClass, "[class]"},
    KindMapping{FrameKind::kMarker, "[marker]"},
    KindMapping{FrameKind::kKernel, "[kernel]"},
};

// pprof shows nothing of an empty stack, so the thread's name stands in, under this mapping.
inline constexpr std::string_view kThreadMapping = "[thread]";

inline constexpr std::string_view kThreadLabel = "thread";
inline constexpr std::string_view kTidLabel = "tid";

// Begins the comment that holds the ledger as JSON. The `#` keeps it out of pprof's headings.
inline constexpr std::string_view kLedgerComment = "#candor.ledger ";

}  // namespace candor::pprof
