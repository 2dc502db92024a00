#include "src/formats/ledger_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace candor {
namespace {

double Percent(int64_t part, int64_t whole) {
  return 100.0 * static_cast<double>(part) / static_cast<double>(whole);
}

std::string Nanoseconds(int64_t count) {
  const auto value = static_cast<double>(count);
  return value < 1e9 ? fmt::format("{:.0f} ms", value / 1e6) : fmt::format("{:.2f} s", value / 1e9);
}

std::string Bytes(int64_t count) {
  const double mebibytes = static_cast<double>(count) / (1 << 20);
  return mebibytes < 1024 ? fmt::format("{:.1f} MiB", mebibytes)
                          : fmt::format("{:.2f} GiB", mebibytes / 1024);
}

std::string Amount(Event event, int64_t count) {
  return InfoOf(event).unit == Unit::kBytes ? Bytes(count) : Nanoseconds(count);
}

int64_t SamplesThatAre(const std::string& reason, const EventLedger& entry) {
  const auto found = entry.incomplete.find(reason);
  return found == entry.incomplete.end() ? 0 : found->second;
}

// Whether chance cannot explain the gap. Samples vary at most as a Poisson count does, whose
// deviance is the square of a normal score even where it is small: of 100 that are expected, from
// 67 to 137 pass, and of 10, from 1 to 23.
bool IsFarFromMeter(const EventLedger& entry, double meter_error) {
  constexpr double kStandardErrors = 3.5;
  const auto metered = static_cast<double>(entry.metered_total.value_or(0));
  const auto sampled = static_cast<double>(entry.sampled_total);
  // Every recording misses the birth and death of threads, and their first allocation buffers.
  const double usual_gap = InfoOf(entry.event).unit == Unit::kBytes
                               ? std::max(0.1 * metered, 4e6)
                               : std::max(0.05 * metered, 20e6);
  if (metered <= 0 || std::abs(sampled - metered) <= usual_gap + meter_error * metered)
    return false;
  const double weight = std::max({1.0, static_cast<double>(entry.interval),
                                  sampled / std::max(1.0, static_cast<double>(entry.Taken()))});
  const double surprise = sampled > 0 ? sampled * std::log(sampled / metered) : 0;
  return 2 * (surprise - sampled + metered) / weight > kStandardErrors * kStandardErrors;
}

}  // namespace

std::string EventSummary(const EventLedger& entry) {
  const EventInfo& info = InfoOf(entry.event);
  std::string line = fmt::format("{} ({}): {} samples", info.name, entry.engine, entry.Taken());
  if (entry.Taken() == 0) return line;
  line += fmt::format(", {} whole", entry.whole);
  for (const auto& [reason, samples] : entry.incomplete) {
    line += fmt::format(", {} {}", samples, reason);
  }
  line += fmt::format(", {} dropped; they stand for {}", entry.dropped,
                      Amount(entry.event, entry.sampled_total));
  if (entry.metered_total.value_or(0) > 0) {
    line += fmt::format(", {:.1f}% of {}", Percent(entry.sampled_total, *entry.metered_total),
                        info.meter);
  }
  return line;
}

std::string CostSummary(const Ledger& ledger) {
  return fmt::format("Candor used {} of CPU and {}{}", Nanoseconds(ledger.own_cpu_ns),
                     Bytes(ledger.own_memory_bytes),
                     ledger.duration_ns > 0 ? " in " + Nanoseconds(ledger.duration_ns) : "");
}

std::vector<std::string> Doubts(const EventLedger& entry, double meter_error) {
  const EventInfo& info = InfoOf(entry.event);
  std::vector<std::string> doubts;
  if (entry.dropped > 0) {
    doubts.push_back(fmt::format(
        "{} {} samples came faster than they could be kept; they are under [dropped]. A longer "
        "interval or a smaller depth helps",
        entry.dropped, info.name));
  }
  if (const int64_t lost = SamplesThatAre("lost_signal", entry); lost > 0) {
    doubts.push_back(fmt::format(
        "{} {} samples were lost, as their threads block the sampling signal or something else in "
        "the process took it; they are under [lost_signal]",
        lost, info.name));
  }
  constexpr int64_t kFewSamples = 5;
  if (const int64_t missed = SamplesThatAre("unsampled", entry);
      missed > std::max(kFewSamples, entry.Taken() / 20)) {
    doubts.push_back(fmt::format(
        "{} {} samples have no stack, as no signal found their threads at work; they are under "
        "[unsampled]",
        missed, info.name));
  }
  if (IsFarFromMeter(entry, meter_error)) {
    doubts.push_back(fmt::format("the {} samples stand for {:.0f}% of {}, so shares may be off",
                                 info.name, Percent(entry.sampled_total, *entry.metered_total),
                                 info.meter));
  }
  return doubts;
}

}  // namespace candor
