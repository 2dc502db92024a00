#include "src/signal/counters.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "src/base/clock.h"
#include "src/signal/timers.h"

namespace candor {
namespace {

bool IsPrime(int64_t number) {
  for (int64_t factor = 2; factor * factor <= number; ++factor) {
    if (number % factor == 0) return false;
  }
  return true;
}

}  // namespace

std::error_code Counters::Check(PerfCounter counter) {
  const int fd = OpenPerfEvent(counter, CurrentTid(), 1'000'000);
  if (fd < 0) return {errno, std::generic_category()};
  close(fd);
  return {};
}

void Counters::Begin(const Choice& choice, SignalHandler& handler) {
  for (size_t place = 0; place < kMostCounters; ++place) {
    choice_.at(place).reset();
    if (const std::optional<Wanted>& wanted = choice.at(place))
      handler.ConnectCounter(place, choice_.at(place).emplace(*wanted).outlet);
  }
  dice_ = {{}, static_cast<uint64_t>(NowNs())};
  room_ = MostPerfEvents();
}

bool Counters::AreWanted() const {
  return std::ranges::any_of(choice_, [](const auto& wanted) { return wanted.has_value(); });
}

// Setting a counter's period makes it signal at once, so a thread keeps one. With a prime, a loop
// cannot keep step with it.
int64_t Counters::DrawPeriod(int64_t interval) {
  int64_t period = interval - interval / 4 + dice_.Below(interval / 2);
  while (!IsPrime(period)) ++period;
  return period;
}

std::error_code Counters::Arm(ThreadSlot& slot, int signal) {
  for (size_t place = 0; place < kMostCounters; ++place) {
    const std::optional<Wanted>& wanted = choice_.at(place);
    CounterSlot& counter = slot.counters.at(place);
    if (!wanted || counter.is_on) continue;
    if (room_ == 0) return std::make_error_code(std::errc::too_many_files_open);
    const int fd = OpenPerfEvent(wanted->counter, slot.tid, DrawPeriod(wanted->interval));
    if (fd < 0 || !DirectSignals(fd, slot.tid, signal)) {
      const std::error_code error(errno, std::generic_category());
      if (fd >= 0) close(fd);
      return error;
    }
    --room_;
    counter.weighed = 0;
    counter.fd = fd;
    counter.is_on = true;
    ioctl(fd, PERF_EVENT_IOC_ENABLE, 0);
  }
  return {};
}

void Counters::Disarm(ThreadSlot& slot) {
  for (size_t place = 0; place < kMostCounters; ++place) {
    const std::optional<Wanted>& wanted = choice_.at(place);
    CounterSlot& counter = slot.counters.at(place);
    if (!wanted || !counter.is_on.exchange(false)) continue;
    ioctl(counter.fd, PERF_EVENT_IOC_DISABLE, 0);
    // Rather leak the descriptor than let a stalled handler read one of the program's.
    if (!AwaitHandler(slot)) continue;
    int64_t count = 0;
    const bool is_read = read(counter.fd, &count, sizeof(count)) > 0;
    close(counter.fd);
    ++room_;
    const int64_t rest = count - counter.weighed;
    if (!is_read || rest <= 0 || !slot.is_chosen) continue;
    const SampleHeader sample{.time_ns = NowNs(),
                              .weight = rest,
                              .objects = static_cast<double>(rest),
                              .tid = slot.tid,
                              .outcome = Outcome::kUnsampled};
    if (!wanted->outlet.ring.Write({BytesOf(sample)})) wanted->outlet.losses.Add(sample);
  }
}

}  // namespace candor
