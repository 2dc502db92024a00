#include "src/server/command.h"

#include <algorithm>
#include <array>
#include <stdexcept>
#include <utility>
#include <vector>

#include "src/formats/safe_text.h"
#include "src/options/quantities.h"
#include "src/options/text.h"
#include "src/server/token.h"

namespace candor {
namespace {

constexpr std::string_view kSpace = " \t";
constexpr std::string_view kErrorLabel = "error: ";
constexpr std::string_view kCodeLabel = "code: ";

enum class Argument : uint8_t { kNone, kOptional, kRequired };

struct VerbSpec {
  std::string_view name;
  Command::Verb verb;
  Argument argument;
};

constexpr std::array kVerbs = std::to_array<VerbSpec>({
    {"start", Command::Verb::kStart, Argument::kOptional},
    {"stop", Command::Verb::kStop, Argument::kNone},
    {"status", Command::Verb::kStatus, Argument::kNone},
    {"get", Command::Verb::kGet, Argument::kRequired},
    {"set", Command::Verb::kSet, Argument::kRequired},
    {"dump", Command::Verb::kDump, Argument::kOptional},
    {"stats", Command::Verb::kStats, Argument::kNone},
    {"record", Command::Verb::kRecord, Argument::kOptional},
    {"fetch", Command::Verb::kFetch, Argument::kOptional},
    {"help", Command::Verb::kHelp, Argument::kNone},
});

bool IsCoded(std::string_view request) { return Lower(Cut(request, kSpace).first) == kCodedWord; }

std::string_view AfterToken(std::string_view request, std::string_view token) {
  const auto [keyword, rest] = Cut(request, kSpace);
  const auto [given, command] = Cut(rest, kSpace);
  const bool has_token = Lower(keyword) == "token";
  if (token.empty()) return has_token ? command : request;
  if (!has_token)
    throw Refusal(
        ErrorCode::kDenied,
        "this controller needs a token: begin with 'token TOKEN ', or to the candor command give "
        "--tokenfile");
  if (!IsSameSecret(given, token)) throw Refusal(ErrorCode::kDenied, "wrong token");
  return command;
}

// `5 20` and `5 ms 20 ms` are two bounds; `5 ms` is one.
std::pair<std::string_view, std::string_view> CutBounds(std::string_view value) {
  for (size_t space = value.find_first_of(kSpace); space != std::string_view::npos;
       space = value.find_first_of(kSpace, space + 1)) {
    if (value.find_first_of("0123456789.", space) == space + 1) {
      return {Trim(value.substr(0, space)), value.substr(space + 1)};
    }
  }
  return {value, value};
}

}  // namespace

Command ParseCommand(std::string_view request, std::string_view token) {
  if (IsCoded(request)) request = Cut(request, kSpace).second;
  const auto [word, argument] = Cut(AfterToken(request, token), " \t,");
  std::vector<std::string_view> known;
  for (const VerbSpec& spec : kVerbs) {
    known.push_back(spec.name);
    if (Lower(word) != spec.name) continue;
    if (spec.argument == Argument::kNone && !argument.empty()) {
      throw std::invalid_argument(Quoted(spec.name) + " takes nothing after it");
    }
    if (spec.argument == Argument::kRequired && argument.empty()) {
      throw std::invalid_argument(Quoted(spec.name) + " needs a setting's name; see 'help'");
    }
    return {spec.verb, std::string(argument)};
  }
  if (word.empty()) throw std::invalid_argument("empty request; 'help' lists the commands");
  throw std::invalid_argument("unknown command " + Quoted(word) + "; the nearest is " +
                              Quoted(Nearest(word, known)) + ", and 'help' lists them all");
}

std::string RefusalReply(std::string_view request, const std::exception& error) {
  std::string reply = std::string(kErrorLabel) + SafeText(error.what()) + '\n';
  if (IsCoded(request)) reply.append(kCodeLabel).append(NameOf(CodeOf(error))) += '\n';
  return reply;
}

std::optional<Refusal> RefusalIn(std::string_view reply) {
  constexpr size_t kLongestMessage = 1000;
  if (!reply.starts_with(kErrorLabel)) return std::nullopt;
  const auto [why, rest] = Cut(reply.substr(kErrorLabel.size()), "\n");
  const auto* const name = std::ranges::find(
      kErrorCodes, rest.starts_with(kCodeLabel) ? Trim(rest.substr(kCodeLabel.size())) : "");
  return Refusal(name == kErrorCodes.end() ? ErrorCode::kFailed
                                           : static_cast<ErrorCode>(name - kErrorCodes.begin()),
                 std::string(why.substr(0, kLongestMessage)));
}

std::string GetSetting(std::string_view name, const Options& options, std::string_view path) {
  const std::string setting = Lower(name);
  if (setting == "intervalmin") return Milliseconds(options.interval_min);
  if (setting == "intervalmax") return Milliseconds(options.interval_max);
  if (setting == "interval") {
    return Milliseconds(options.interval_min) + ' ' + Milliseconds(options.interval_max);
  }
  if (setting == "maxframes" || setting == "depth") return std::to_string(options.depth);
  if (setting == "logpath" || setting == "file") return std::string(path);
  throw std::invalid_argument("cannot get " + Quoted(name) +
                              "; give interval, intervalMin, intervalMax, maxFrames or logPath");
}

Options ApplySet(std::string_view argument, Options options) {
  auto [name, value] = Cut(argument, " \t=");
  if (value.starts_with('=')) value = Trim(value.substr(1));
  if (Lower(name) != "interval") return SetOption(name, value, Scope::kStart, std::move(options));
  const auto [first, second] = CutBounds(value);
  if (first.data() == second.data())
    return SetOption(name, value, Scope::kStart, std::move(options));
  options = SetOption(name, first, Scope::kStart, std::move(options));
  return SetOption("intervalMax", second, Scope::kStart, std::move(options));
}

std::string_view CommandsHelp() {
  return "start [OPTIONS]         record; OPTIONS as at launch, such as interval=5ms,alloc\n"
         "stop                    stop, and write the profile\n"
         "status                  started,PATH or stopped,PATH\n"
         "dump [OPTIONS]          the profile so far; OPTIONS such as alloc,threads,lines or "
         "file=NAME\n"
         "stats                   the ledger, as JSON\n"
         "get NAME                interval, intervalMin, intervalMax, maxFrames or logPath\n"
         "set NAME VALUE          an option, for the next start\n"
         "set interval MIN [MAX]  both bounds, in milliseconds\n"
         "record [OPTIONS]        for the candor command: a recording of this client's own\n"
         "fetch [last=T|window]   for the candor command: every event so far\n"
         "help                    this list\n";
}

}  // namespace candor
