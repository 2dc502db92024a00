#pragma once

#include <array>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>
#include <system_error>

// Why the agent would not do something. People read the message; programs go by the code.
namespace candor {

enum class ErrorCode : uint8_t {
  kFailed,  // for any other reason
  kBadOption,
  kNotRecording,
  kAlreadyRecording,
  kUnavailableEvent,
  kDenied,
  kBusy,
  kCannotWrite,
};

// As replies spell them; docs/controller.md explains each.
inline constexpr auto kErrorCodes =
    std::to_array<std::string_view>({"failed", "bad_option", "not_recording", "already_recording",
                                     "unavailable_event", "denied", "busy", "cannot_write"});
static_assert(kErrorCodes.size() == static_cast<size_t>(ErrorCode::kCannotWrite) + 1);

constexpr std::string_view NameOf(ErrorCode code) {
  return kErrorCodes.at(static_cast<size_t>(code));
}

struct Refusal : std::runtime_error {
  Refusal(ErrorCode kind, const std::string& why) : std::runtime_error(why), code(kind) {}

  ErrorCode code;
};

// The system's refusal to write a file, with its errno.
struct WriteError : std::system_error {
  using std::system_error::system_error;
};

// Parsers throw std::invalid_argument.
inline ErrorCode CodeOf(const std::exception& error) {
  if (const auto* const refusal = dynamic_cast<const Refusal*>(&error)) return refusal->code;
  if (dynamic_cast<const std::invalid_argument*>(&error) != nullptr) return ErrorCode::kBadOption;
  if (dynamic_cast<const WriteError*>(&error) != nullptr) return ErrorCode::kCannotWrite;
  return ErrorCode::kFailed;
}

}  // namespace candor
