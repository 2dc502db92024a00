#include "src/profile/doubts.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "src/profile/checked.h"

namespace candor {
namespace {

constexpr std::string_view kFarFromMeter = "far_from_meter";
constexpr const char* kSamples = "samples";
constexpr const char* kSampledTotal = "sampled_total";

// A warning of an amount: samples, a weight out of the sampled total, or else notices.
struct Counted {
  std::string_view code;
  const char* amount;
  std::string_view sentence;  // of the amount, the subject and the amount's share
  bool is_running_count = false;
};

constexpr Counted kDroppedSamples{
    "dropped", kSamples,
    "{0} {1} samples came faster than they could be kept; they are under [dropped]. A longer "
    "interval or threshold, or a smaller depth, helps"};
constexpr Counted kLostSignals{
    "lost_signal", kSamples,
    "{0} {1} samples were lost, as their threads block the sampling signal or something else in "
    "the process took it; they are under [lost_signal]"};
constexpr Counted kUnsampledTime{
    "unsampled", kSamples,
    "{0} {1} samples have no stack, as no signal found their threads at work; they are under "
    "[unsampled]"};
constexpr Counted kFoldedStacks{
    "folded_stacks", "weight",
    "to stay within 'memory', {2:.1f}% of the {1} profile, from the rarest stacks, was folded into "
    "their callers, under [folded]"};
constexpr Counted kFoldedThreads{
    "folded_threads", "weight",
    "to stay within 'memory', {2:.1f}% of the {1} profile, from the rarest threads, was folded "
    "into 'other threads'"};
constexpr Counted kMissedNotices{
    "missed_notices", "notices",
    "Candor's own thread was held up and missed {0} notices, so some threads may have no name or "
    "an earlier one, and the timeline may lack collections; raising 'memory' gives notices more "
    "room",
    true};
constexpr std::array kCounted = {kDroppedSamples, kLostSignals,   kUnsampledTime,
                                 kFoldedStacks,   kFoldedThreads, kMissedNotices};

const Counted* FindCounted(const Warning& warning) {
  const auto* const row = std::ranges::find(kCounted, warning.code, &Counted::code);
  return row != kCounted.end() && warning.numbers.contains(row->amount) ? row : nullptr;
}

Warning Word(const Counted& row, std::string_view subject, const Warning::Numbers& numbers) {
  const int64_t amount = numbers.at(row.amount);
  const int64_t total = numbers.contains(kSampledTotal) ? numbers.at(kSampledTotal) : amount;
  // Rounded up, so that it never reads as nothing.
  const double percent =
      std::ceil(1000 * static_cast<double>(amount) / std::max(1.0, static_cast<double>(total))) /
      10;
  return {row.code, fmt::format(fmt::runtime(row.sentence), amount, subject, percent), subject,
          numbers};
}

Warning WordShare(const Counted& row, const EventLedger& entry, int64_t weight) {
  return Word(row, InfoOf(entry.event).name,
              {{row.amount, weight}, {kSampledTotal, entry.sampled_total}});
}

int64_t SamplesThatAre(Reason reason, const EventLedger& entry) {
  const auto found = entry.incomplete.find(std::string(NameOf(reason)));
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
  const Unit unit = InfoOf(entry.event).unit;
  const double usual_gap = unit == Unit::kBytes
                               ? std::max(0.1 * metered, 4e6)
                               : std::max(0.05 * metered, unit == Unit::kTime ? 20e6 : 0);
  if (metered <= 0 || std::abs(sampled - metered) <= usual_gap + meter_error * metered)
    return false;
  const double weight = std::max({1.0, static_cast<double>(entry.interval),
                                  sampled / std::max(1.0, static_cast<double>(entry.Taken()))});
  const double surprise = sampled > 0 ? sampled * std::log(sampled / metered) : 0;
  return 2 * (surprise - sampled + metered) / weight > kStandardErrors * kStandardErrors;
}

}  // namespace

std::vector<Warning> Doubts(const EventLedger& entry, double meter_error) {
  const EventInfo& info = InfoOf(entry.event);
  std::vector<Warning> doubts;
  const auto add_if_over = [&](int64_t most, const Counted& row, int64_t samples) {
    if (samples > most) doubts.push_back(Word(row, info.name, {{kSamples, samples}}));
  };
  constexpr int64_t kFewSamples = 5;
  add_if_over(0, kDroppedSamples, entry.dropped);
  add_if_over(0, kLostSignals, SamplesThatAre(Reason::kLostSignal, entry));
  // Each thread ends with a rest of its counts, which weighs less than a sample.
  const int64_t usual_unsampled = info.is_counter ? std::max(entry.Taken() / 4, 10 * kFewSamples)
                                                  : std::max(kFewSamples, entry.Taken() / 20);
  add_if_over(usual_unsampled, kUnsampledTime, SamplesThatAre(Reason::kUnsampled, entry));
  if (IsFarFromMeter(entry, meter_error)) {
    const int64_t metered = entry.metered_total.value_or(0);
    doubts.push_back(
        {kFarFromMeter,
         fmt::format("the {} samples stand for {:.0f}% of {}, so shares may be off", info.name,
                     100 * static_cast<double>(entry.sampled_total) / static_cast<double>(metered),
                     info.meter),
         info.name,
         {{kSampledTotal, entry.sampled_total}, {"metered_total", metered}}});
  }
  return doubts;
}

Warning FoldedStacks(const EventLedger& entry, int64_t weight) {
  return WordShare(kFoldedStacks, entry, weight);
}

Warning FoldedThreads(const EventLedger& entry, int64_t weight) {
  return WordShare(kFoldedThreads, entry, weight);
}

Warning MissedNotices(int64_t notices) {
  return Word(kMissedNotices, "", {{kMissedNotices.amount, notices}});
}

Warning ThinnedSpans(SpanKind kind) {
  switch (kind) {
    case SpanKind::kGcPause:
      return {"thinned_spans", "the timeline has only the collector's longer pauses", "gc_pause"};
    case SpanKind::kOtherPause:
      break;
    case SpanKind::kCall:
    case SpanKind::kThrownCall:
      return {"thinned_spans",
              "the timeline, and so --slower-than, has only the longer of the slow calls", "call"};
  }
  return {"thinned_spans", "the timeline has only the longer spans"};
}

bool CanJoin(const Warning& warning) {
  return warning.code == kFarFromMeter || FindCounted(warning) != nullptr;
}

void Join(Warning& sum, const Warning& more) {
  // Gaps from the meter could cancel out, so the first stands until Restate knows better.
  const Counted* const row = FindCounted(sum);
  if (row == nullptr) return;
  for (auto& [name, amount] : sum.numbers) {
    const int64_t other = more.numbers.contains(name) ? more.numbers.at(name) : 0;
    amount = row->is_running_count ? std::max(amount, other) : CheckedSum(amount, other);
  }
  sum = Word(*row, sum.subject, sum.numbers);
}

bool Restate(Warning& warning, const EventLedger& sum) {
  const Counted* const row = FindCounted(warning);
  if (row != nullptr && warning.numbers.contains(kSampledTotal)) {
    // The parts that had nothing to warn of count too.
    int64_t& total = warning.numbers.at(kSampledTotal);
    total = std::max(total, sum.sampled_total);
    warning = Word(*row, warning.subject, warning.numbers);
    return true;
  }
  for (Warning& doubt : Doubts(sum)) {
    if (doubt.code != warning.code) continue;
    warning = std::move(doubt);
    return true;
  }
  // A sum without a meter cannot clear a part.
  return warning.code == kFarFromMeter && !sum.metered_total;
}

}  // namespace candor
