#include "test/fuzz/option_checks.h"

#include <set>
#include <stdexcept>

#include "test/fuzz/require.h"

namespace candor {
namespace {

using namespace std::chrono_literals;

// An option that is not given is within any range.
template <typename T>
bool IsWithin(std::optional<T> value, std::type_identity_t<T> least, std::type_identity_t<T> most) {
  return !value || (*value >= least && *value <= most);
}

void RequireRanges(const Options& options) {
  using Time = std::chrono::nanoseconds;
  const std::set<Event> events(options.events.begin(), options.events.end());
  Require(!events.empty() && events.size() == options.events.size(), "each event is listed once");
  Require(IsWithin<Time>(options.interval_min, 100us, options.interval_max) &&
              options.interval_max <= 60s &&
              IsWithin<Time>(Time(options.IntervalOf(Event::kWall)), 100us, 60s) &&
              IsWithin<Time>(Time(options.IntervalOf(Event::kLock)), 0s, 60s),
          "intervals are in range");
  Require(IsWithin(options.window, 1s, 24h) && IsWithin(options.loop, 1s, 24h) &&
              IsWithin(options.duration, 1ms, 365 * 24h) && IsWithin(options.last, 1ms, 365 * 24h),
          "durations are in range");
  Require(IsWithin<int64_t>(options.IntervalOf(Event::kAlloc), 0, 1 << 30) &&
              IsWithin<int64_t>(options.memory, 8 << 20, int64_t{16} << 30),
          "sizes are in range");
  Require(IsWithin<int>(options.depth, 1, 16384) && IsWithin(options.keep, 1, 100'000) &&
              IsWithin(options.port, 0, 65535) && IsWithin(options.http_port, 0, 65535) &&
              IsWithin(options.view.cutoff, 0, 1),
          "numbers are in range");
  const std::string names =
      options.file + options.ledger + options.log + options.token_file + options.host;
  Require(!options.file.empty() && names.find('\0') == std::string::npos,
          "the system sees all of a name");
}

}  // namespace

std::optional<Options> CheckedOptions(const std::function<Options()>& parse) {
  try {
    Options options = parse();
    RequireRanges(options);
    return options;
  } catch (const std::invalid_argument& error) {
    RequireOneLine(error.what());
    return std::nullopt;
  }
}

}  // namespace candor
