#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "src/base/refusal.h"
#include "src/options/options.h"

// The controller's language; docs/controller.md describes it. Every function throws
// std::invalid_argument, or a Refusal for want of the token, with what the client should be told.
namespace candor {

// Where a request came in: at the controller's port, by a way that is the JVM's user's alone, or
// at the HTTP port.
enum class Origin : uint8_t { kNetwork, kOwner, kWeb };

struct Command {
  enum class Verb : uint8_t {
    kStart,
    kStop,
    kStatus,
    kGet,
    kSet,
    kDump,
    kStats,
    kRecord,
    kFetch,
    kHelp
  };

  Verb verb;
  std::string argument;
  Origin origin = Origin::kNetwork;
};

// The path that `status` gives for a recording that only its `record` client gets.
inline constexpr std::string_view kClientsOwn = "-";

// A request that begins with this word is refused with a second line, which has the code.
inline constexpr std::string_view kCodedWord = "coded";

// Unless `token` is empty, the command must follow `token TOKEN `.
Command ParseCommand(std::string_view request, std::string_view token);

std::string RefusalReply(std::string_view request, const std::exception& error);

// What such a reply says, if it is one. Without a code that this release knows, it has kFailed.
std::optional<Refusal> RefusalIn(std::string_view reply);

// The reply to `get NAME`, less its line end. `path` is where the profile goes.
std::string GetSetting(std::string_view name, const Options& options, std::string_view path);

// The options after `set ARGUMENT`.
Options ApplySet(std::string_view argument, Options options);

std::string_view CommandsHelp();

}  // namespace candor
