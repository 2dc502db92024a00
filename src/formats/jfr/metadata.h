#pragma once

#include <cstdint>

#include "src/formats/jfr/bytes.h"
#include "src/profile/event.h"

namespace candor::jfr {

// The types that Candor writes, by their ids. metadata.cc gives the fields of each, in order.
enum class Type : uint8_t {
  kBoolean = kPoolsRecord + 1,
  kInt,
  kLong,
  kString,

  kLabel,
  kCategory,
  kContentType,
  kTimestamp,
  kTimespan,
  kDataAmount,
  kMemoryAddress,

  kSymbol,
  kPackage,
  kClassLoader,
  kClass,
  kMethod,
  kFrameType,
  kStackFrame,
  kStackTrace,
  kThread,
  kThreadState,
  kReference,
  kGcRoot,
  kOldObject,
  kExactProfile,

  kExecutionSample,
  kWallClockSample,
  kAllocationSample,
  kMonitorEnter,
  kThreadPark,
  kOldObjectSample,
  kGcPause,
  kActiveSetting,
  kLedger,
  kJvm,
  kPinned,
  kSocketRead,
  kSocketWrite,
  kFileRead,
  kFileWrite,
  kFileForce,
  kExceptionThrow,
  kSafepointSync,
  kFirstOwn = 64,  // and one for each place in the event table
};

// The one that the event's row names, or else its own.
Type TypeOf(const EventInfo& info);

// The record that describes them, which is the same in every chunk.
Bytes MetadataRecord();

}  // namespace candor::jfr
