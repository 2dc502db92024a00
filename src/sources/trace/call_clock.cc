#include "src/sources/trace/call_clock.h"

#include <algorithm>
#include <chrono>
#include <fstream>
#include <string>
#include <thread>

namespace candor {
namespace {

struct TwoClocks {
  int64_t monotonic_ns;
  int64_t other;
};

// The closest of a few tries, in case the thread is held up in between.
template <typename Clock>
TwoClocks ReadTogether(Clock other) {
  TwoClocks best{};
  int64_t least_ns = INT64_MAX;
  for (int tries = 0; tries < 3; ++tries) {
    const int64_t before_ns = NowNs();
    const auto reading = static_cast<int64_t>(other());
    const int64_t gap_ns = NowNs() - before_ns;
    if (gap_ns < least_ns) best = {before_ns + gap_ns / 2, reading};
    least_ns = std::min(least_ns, gap_ns);
  }
  return best;
}

bool KernelUsesCounter() {
  std::string source;
  std::ifstream("/sys/devices/system/clocksource/clocksource0/current_clocksource") >> source;
  return source == arch::kCounterName;
}

}  // namespace

void CallClock::Choose(bool may_use_counter) {
  scale_ = 0;
  if (!may_use_counter || !KernelUsesCounter()) return;
  if (measured_scale_ == 0) {
    const TwoClocks start = ReadTogether(arch::ReadCounter);
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
    const TwoClocks end = ReadTogether(arch::ReadCounter);
    measured_scale_ = static_cast<uint64_t>(
        (static_cast<__uint128_t>(end.monotonic_ns - start.monotonic_ns) << kScaleBits) /
        (end.other - start.other));
  }
  scale_ = measured_scale_;
}

int64_t CallClock::OffsetNs() const {
  if (scale_ == 0) return 0;
  const TwoClocks now = ReadTogether([this] { return Now(); });
  return now.monotonic_ns - now.other;
}

}  // namespace candor
