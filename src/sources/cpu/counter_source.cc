#include "src/sources/cpu/counter_source.h"

#include <sys/resource.h>

#include "src/options/text.h"

namespace candor {
namespace {

constexpr std::array<std::pair<Event, PerfCounter>, kMostCounters> kCounters = {{
    {Event::kPageFaults, {PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS}},
    {Event::kContextSwitches, {PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CONTEXT_SWITCHES}},
    {Event::kCycles, {PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES}},
    {Event::kInstructions, {PERF_TYPE_HARDWARE, PERF_COUNT_HW_INSTRUCTIONS}},
    {Event::kCacheMisses, {PERF_TYPE_HARDWARE, PERF_COUNT_HW_CACHE_MISSES}},
    {Event::kBranchMisses, {PERF_TYPE_HARDWARE, PERF_COUNT_HW_BRANCH_MISSES}},
}};

class CounterSource : public EventSource {
 public:
  CounterSource(size_t place, SourceHost& host)
      : EventSource(kCounters.at(place).first, host), counter_(kCounters.at(place).second) {}

  std::string WhyNot(const SamplingOptions&) const override {
    const std::error_code error = Counters::Check(counter_);
    if (!error) return "";
    const std::string name = Quoted(InfoOf(TheEvent()).name);
    if (error == std::errc::no_such_file_or_directory ||
        error == std::errc::operation_not_supported)
      return "this machine has no counter for " + name +
             "; most virtual machines have none of the processor's";
    return name + " needs perf events, which are denied (" + error.message() +
           "); they need kernel.perf_event_paranoid at 1 or less, or CAP_PERFMON";
  }

  void Start(JNIEnv*, const SamplingOptions&) override {}
  void Stop(JNIEnv*, bool) override {}
  Description Describe() const override { return {.engine = "perf"}; }

  Meter MeterKind() const override {
    return InfoOf(TheEvent()).meter.empty() ? Meter::kNone : Meter::kClock;
  }

  int64_t ReadMeter(JNIEnv*) override {
    rusage used{};
    getrusage(RUSAGE_SELF, &used);
    return TheEvent() == Event::kPageFaults ? used.ru_minflt + used.ru_majflt
                                            : used.ru_nvcsw + used.ru_nivcsw;
  }

 private:
  const PerfCounter counter_;
};

}  // namespace

Counters::Choice ChosenCounters(const SamplingOptions& options, SourceHost& host) {
  Counters::Choice choice;
  for (size_t place = 0; place < kMostCounters; ++place) {
    const auto [event, counter] = kCounters.at(place);
    if (options.Has(event))
      choice.at(place).emplace(Counters::Wanted{
          counter, options.IntervalOf(event), {host.RingOf(event), host.LossesOf(event)}});
  }
  return choice;
}

std::unique_ptr<EventSource> MakeCounterSource(size_t place, SourceHost& host) {
  return std::make_unique<CounterSource>(place, host);
}

}  // namespace candor
