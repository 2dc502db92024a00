#pragma once

#include <cstdint>
#include <string_view>

// The fields of opentelemetry.proto.profiles.v1development that Candor uses, as of
// opentelemetry-proto 1.11. Entry zero of each table is an empty one.
namespace candor::otlp {

struct Data {
  enum : uint32_t { kResourceProfiles = 1, kDictionary = 2 };
};
struct Dictionary {
  enum : uint32_t {
    kMapping = 1,
    kLocation = 2,
    kFunction = 3,
    kLink = 4,
    kString = 5,
    kAttribute = 6,
    kStack = 7
  };
};
struct ResourceProfiles {
  enum : uint32_t { kResource = 1, kScopeProfiles = 2 };
};
struct ScopeProfiles {
  enum : uint32_t { kScope = 1, kProfile = 2 };
};
struct ProfileField {
  enum : uint32_t {
    kSampleType = 1,
    kSample = 2,
    kTime = 3,
    kDuration = 4,
    kPeriodType = 5,
    kPeriod = 6,
    kPayloadFormat = 9,
    kPayload = 10
  };
};
struct SampleField {
  enum : uint32_t { kStack = 1, kAttributes = 2, kValues = 4, kTimes = 5 };
};
struct Location {
  enum : uint32_t { kAddress = 2, kLine = 3, kAttributes = 4 };
};
struct AnyValue {
  enum : uint32_t { kText = 1, kNumber = 3, kArray = 5, kTextIndex = 8 };
};

// The first and second fields of the small messages: a type and its unit, a key and its value, a
// function and a line, a name and a system name. Lists and a scope's name are the first.
inline constexpr uint32_t kFirst = 1;
inline constexpr uint32_t kSecond = 2;

inline constexpr std::string_view kScopeName = "candor";
inline constexpr std::string_view kThreadName = "thread.name";
inline constexpr std::string_view kThreadId = "thread.id";
inline constexpr std::string_view kServiceName = "service.name";
inline constexpr std::string_view kHostName = "host.name";
inline constexpr std::string_view kPid = "process.pid";
inline constexpr std::string_view kRuntimeVersion = "process.runtime.version";

}  // namespace candor::otlp
