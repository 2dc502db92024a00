#include "src/cli/selection.h"

#include <fnmatch.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <ctime>
#include <map>
#include <optional>
#include <stdexcept>

#include "src/analysis/edit/edit.h"
#include "src/analysis/edit/slow_calls.h"
#include "src/cli/terminal.h"
#include "src/options/quantities.h"
#include "src/options/text.h"
#include "src/output/name_patterns.h"

namespace candor {
namespace {

constexpr int64_t kNsPerSecond = 1'000'000'000;

std::string ClockText(int64_t time_ns) {
  const std::time_t seconds = time_ns / kNsPerSecond;
  std::tm local{};
  std::array<char, 64> text{};
  return {text.data(),
          std::strftime(text.data(), text.size(), "%F %T %Z", localtime_r(&seconds, &local))};
}

// A time of day is the one nearest to the recording.
std::optional<int64_t> ClockTime(std::string text, const Timeline& times) {
  // strptime reads no fractions of a second.
  int64_t fraction_ns = 0;
  if (const size_t point = text.find_first_of(".,");
      point != std::string::npos && std::ranges::count(text.substr(0, point), ':') == 2) {
    const size_t size =
        std::min(text.find_first_not_of("0123456789", point + 1), text.size()) - point;
    fraction_ns = std::stoll((text.substr(point + 1, size - 1) + "000000000").substr(0, 9));
    text.erase(point, size);
  }
  const std::time_t middle = (times.start_ns / 2 + times.end_ns / 2) / kNsPerSecond;
  for (const std::string date : {"%FT", "%F ", ""}) {
    for (const std::string clock : {"%T%z", "%R%z", "%T", "%R"}) {
      std::tm fields{};
      localtime_r(&middle, &fields);
      fields.tm_sec = 0;
      fields.tm_isdst = -1;
      const char* const end = strptime(text.c_str(), (date + clock).c_str(), &fields);
      if (end == nullptr || *end != '\0') continue;
      const long offset = fields.tm_gmtoff;
      std::time_t time = clock.ends_with('z') ? timegm(&fields) - offset : std::mktime(&fields);
      constexpr std::time_t kDay = 86400;
      if (date.empty() && std::abs(time - middle) > kDay / 2) time += time < middle ? kDay : -kDay;
      return std::clamp<int64_t>(time, 0, INT64_MAX / kNsPerSecond - 1) * kNsPerSecond +
             fraction_ns;
    }
  }
  return std::nullopt;
}

int64_t TimeOf(const char* flag, std::string_view typed, const Timeline& times) {
  std::string_view text = Trim(typed);
  if (const std::optional<int64_t> time = ClockTime(std::string(text), times)) return *time;
  const bool from_end = text.starts_with('-');
  if (from_end || text.starts_with('+')) text.remove_prefix(1);
  try {
    const int64_t offset_ns = ParseOffset(text).count();
    return from_end ? times.end_ns - offset_ns
                    : times.start_ns + std::min(offset_ns, INT64_MAX - times.start_ns);
  } catch (const std::invalid_argument&) {
    throw std::invalid_argument(
        std::string(flag) + " " + Quoted(typed) +
        ": give a time from the start (90s), before the end (-2m) or by the clock (14:03:10, "
        "2026-12-25T14:03:10Z)");
  }
}

Profile SliceAsAsked(const Profile& profile, const Arguments& arguments) {
  const Timeline& times = profile.timeline;
  if (!times.IsKnown()) {
    throw std::runtime_error(
        "--from and --to need the samples' times, which this profile lacks; JFR and Candor's pprof "
        "have them, unless a recording has outgrown its window, and then `candor dump` takes "
        "--from and --last");
  }
  const int64_t from_ns =
      arguments.from.empty() ? INT64_MIN : TimeOf("--from", arguments.from, times);
  const int64_t to_ns = arguments.to.empty() ? INT64_MAX : TimeOf("--to", arguments.to, times);
  if (from_ns >= to_ns && !arguments.from.empty() && !arguments.to.empty())
    throw std::invalid_argument("--from must come before --to");
  if (from_ns > times.end_ns || to_ns <= times.start_ns) {
    throw std::runtime_error(ClockText(from_ns > times.end_ns ? from_ns : to_ns) +
                             " is outside the recording, which runs from " +
                             ClockText(times.start_ns) + " to " + ClockText(times.end_ns));
  }
  return Slice(profile, from_ns, to_ns);
}

int64_t LeastLengthNs(const std::string& typed) {
  try {
    return ParseThreshold(Trim(typed)).count();
  } catch (const std::invalid_argument& error) {
    throw std::invalid_argument("--slower-than " + Quoted(typed) + ": " + error.what());
  }
}

// Each key must have one of the values given for it.
Profile WithLabels(const Profile& profile, const std::vector<std::string>& flags) {
  std::map<std::string, std::vector<std::string>> wanted;
  for (const std::string& flag : flags) {
    if (flag.find('=') == std::string::npos)
      throw std::invalid_argument("--label " + Quoted(flag) + ": give KEY=VALUE");
    const auto [key, value] = Cut(flag, "=");
    wanted[std::string(key)].emplace_back(value);
  }
  std::vector<bool> is_wanted;
  for (const Labels& labels : profile.labels) {
    is_wanted.push_back(std::ranges::all_of(wanted, [&](const auto& entry) {
      const auto found = labels.find(entry.first);
      return found != labels.end() &&
             std::ranges::any_of(entry.second, [&](const std::string& glob) {
               return glob == found->second || fnmatch(glob.c_str(), found->second.c_str(), 0) == 0;
             });
    }));
  }
  Profile part = Filter(profile, [&](size_t i) { return is_wanted[profile.samples[i].labels]; });
  if (part.samples.empty())
    Say("no sample has those labels; 'report --by label' lists what there is");
  return part;
}

Profile OfJvms(const Profile& profile, const std::vector<std::string>& wanted) {
  std::vector<std::string> patterns = wanted;
  std::erase_if(patterns, [](const std::string& word) {
    return word.find_first_not_of("0123456789") == std::string::npos;
  });
  const auto matches = Matcher(patterns, Reach::kAnyPart);
  const auto is_wanted = [&](const Jvm& jvm) {
    return std::ranges::count(wanted, std::to_string(jvm.pid)) > 0 ||
           (matches && matches(jvm.main));
  };
  if (std::none_of(profile.jvms.begin() + 1, profile.jvms.end(), is_wanted))
    throw std::runtime_error("no JVM of the profile matches --jvm; 'report --by jvm' lists them");
  return FilterJvms(profile, is_wanted);
}

}  // namespace

void AddSelectionFlags(const Flags& flags) {
  Arguments& given = flags.Shared();
  flags.Value("--from", given.from, "TIME",
              "Leave out what came before: 90s from the start, -2m from the end, or 14:03:10");
  flags.Value("--to", given.to, "TIME", "Leave out what came after");
  flags.Value("--slower-than", given.slower_than, "TIME",
              "Keep only samples taken within traced calls of that length or longer");
  flags.List("--label", given.labels, "KEY=VALUE",
             "Keep only samples with this label; * is a wildcard");
  flags.List("--jvm", given.jvms, "PID|PATTERN",
             "Keep only that JVM, or those whose main class or jar holds this");
}

void AddPatternFlags(const Flags& flags) {
  flags.List("--include", flags.Shared().include, "PATTERN",
             "Keep only stacks with a frame or thread that holds this; * is a wildcard");
  flags.List("--exclude", flags.Shared().exclude, "PATTERN", "Leave such stacks out");
}

Profile Select(Profile profile, const Arguments& arguments) {
  if (!arguments.slower_than.empty())
    profile = WithinCalls(profile, LeastLengthNs(arguments.slower_than));
  if (!arguments.from.empty() || !arguments.to.empty()) profile = SliceAsAsked(profile, arguments);
  if (!arguments.jvms.empty()) profile = OfJvms(profile, arguments.jvms);
  if (!arguments.labels.empty()) profile = WithLabels(profile, arguments.labels);
  if (!arguments.include.empty() || !arguments.exclude.empty()) {
    profile = Filter(profile, Matcher(arguments.include, Reach::kAnyPart),
                     Matcher(arguments.exclude, Reach::kAnyPart));
    if (profile.samples.empty()) Say("no stack is left after --include and --exclude");
  }
  return profile;
}

void SayIfWindowIsShort(const Timeline& window, const Arguments& arguments) {
  if (!arguments.from.empty() && window.IsKnown() &&
      TimeOf("--from", arguments.from, window) < window.start_ns) {
    Say("the window begins only at " + ClockText(window.start_ns) + ", and so does this profile");
  }
}

}  // namespace candor
