// How a JvmCapture makes profiles, and sets them beside the JVM's meters.

#include <algorithm>
#include <cstdlib>

#include "src/agent/jvm_capture.h"
#include "src/agent/largest_sites.h"
#include "src/base/clock.h"
#include "src/options/text.h"
#include "src/profile/doubts.h"

namespace candor {
namespace {

Warning ChoiceWarning(const std::vector<std::string>& globs, bool has_no_samples) {
  std::string names;
  for (const std::string& glob : globs)
    names.append(names.empty() ? "" : " or ").append(Quoted(glob));
  return {has_no_samples ? "no_chosen_thread" : "chosen_threads",
          "only threads whose whole name matches " + names + " are recorded" +
              (has_no_samples ? ", and none gave a sample" : ""),
          names};
}

Warning StretchWarning(Event event) {
  return {
      "stretched_interval",
      "deep stacks made " + Quoted(InfoOf(event).name) +
          " samples costly, so their interval was lengthened to keep within a budget; each weighs "
          "that much more, so totals hold. A smaller depth gives more samples",
      InfoOf(event).name};
}

}  // namespace

Profile JvmCapture::Snapshot(const Query& query) {
  if (is_running_ && query.detail != Query::Detail::kLedger) {
    // A shorter wait is better left whole.
    constexpr int64_t kLongWaitNs = 1'000'000'000;
    recorder_.RefreshThreadNames();
    log_.Guard([&] { CatchUp(kLongWaitNs); });
    if (query.tap != kPeriodTap) log_.Guard([&] { NoteVitals(true); });
  }
  std::vector<Survivor> survivors;
  const auto is_wanted_gauge = [&](Event event) {
    return InfoOf(event).IsGauge() && query.Wants(event);
  };
  if (std::ranges::any_of(options_.events, is_wanted_gauge))
    survivors = is_running_ ? OwnSurvivors() : survivors_at_stop_;
  if (is_running_) HearSources();
  recorder_.ShareOutCalls();
  const Meters elapsed = Elapsed();
  auto [profile, start_ns, rows] = recorder_.TheProcessor().Snapshot(id_, query, survivors);
  // Before a source can take samples out.
  for (EventLedger& entry : profile.ledger.events) {
    if (!is_wanted_gauge(entry.event) || profile.samples.empty()) continue;
    entry.holdings = LargestSites(profile, entry.event, survivors, rows, started_ns_,
                                  is_running_ ? NowNs() : stopped_ns_);
    if (InfoOf(entry.event).HasSubject()) entry.holdings->walk = heap_walk_;
  }
  Account(profile, query, elapsed, start_ns);
  AddVitals(profile.ledger, query, start_ns);
  DateTimeline(profile.timeline);
  recorder_.Facts().Claim(recorder_.CurrentJni(), profile);
  return std::move(profile);
}

std::vector<Warning> JvmCapture::VerdictsFor(const Query& query) {
  if (!is_running_) return verdicts_at_stop_;
  return query.tap == kPeriodTap ? std::vector<Warning>() : Verdicts();
}

void JvmCapture::Account(Profile& profile, const Query& query, const Meters& elapsed,
                         int64_t start_ns) {
  Ledger& ledger = profile.ledger;
  const std::optional<Meters> meters =
      query.last ? meters_.Since(start_ns, elapsed) : meters_.Read(query.tap, elapsed);
  if (meters) ledger.own_cpu_ns = meters->own_cpu_ns;
  ledger.duration_ns =
      query.last ? std::max<int64_t>(0, ledger.duration_ns - meters_.StoppedSince(start_ns))
                 : meters->wall_ns;

  std::vector<Warning> warnings = warnings_.All();
  warnings.insert(warnings.end(), ledger.warnings.begin(), ledger.warnings.end());
  std::ranges::move(recorder_.Labels().Warnings(), std::back_inserter(warnings));
  std::ranges::move(VerdictsFor(query), std::back_inserter(warnings));
  std::vector<EventLedger> recorded;
  for (const Event event : options_.events) {
    if (!query.Wants(event)) continue;
    EventLedger& entry = recorded.emplace_back(*ledger.Find(event));
    entry.engine = descriptions_.at(event).engine;
    entry.interval = options_.IntervalOf(event);
    if (const int64_t peak = descriptions_.at(event).peak_interval; peak > entry.interval)
      entry.peak_interval = peak;
    if (InfoOf(event).has_calls) entry.calls = calls_.Read(query);
    // The meters are those of all threads.
    const EventSource::Meter meter = recorder_.SourceOf(event).MeterKind();
    if (meters && options_.only_threads.empty() &&
        (meter == EventSource::Meter::kClock ||
         (meter == EventSource::Meter::kJvm && !query.last))) {
      entry.metered_total = meters->totals.at(MeterOf(event));
    }
    const double meter_error = query.last ? MeterBook::ErrorOfLast(ledger.duration_ns) : 0;
    std::ranges::move(Doubts(entry, meter_error), std::back_inserter(warnings));
    if (descriptions_.at(event).stretched_at_ns > start_ns)
      logged_.Add(warnings.emplace_back(StretchWarning(event)));
  }
  ledger.events = std::move(recorded);
  ledger.warnings = std::move(warnings);
  recorder_.Sources().ForEach([&](const EventSource& source) {
    if (source.IsWanted(options_)) source.Amend(profile, options_, start_ns);
  });
  if (!options_.only_threads.empty()) {
    // A reader joins the warnings of a recording's pieces.
    const bool has_no_samples =
        query.tap != kPeriodTap &&
        std::ranges::all_of(ledger.events, [](const auto& entry) { return entry.Taken() == 0; });
    ledger.warnings.push_back(ChoiceWarning(options_.only_threads, has_no_samples));
  }
}

void JvmCapture::AddVitals(Ledger& ledger, const Query& query, int64_t start_ns) const {
  if (vitals_.series.empty()) return;
  ledger.vitals = vitals_;
  // The pieces of a recording would each repeat them all.
  const bool is_whole = query.tap == kWholeTap && !query.last;
  const int64_t from_ns =
      is_whole ? 0 : start_ns + ReadClockNs(CLOCK_REALTIME) - NowNs() - Journal::kSecond / 4;
  for (auto& [name, points] : ledger.vitals.series)
    std::erase_if(points, [&](Vitals::Point point) { return point.time_ns < from_ns; });
  std::erase_if(ledger.vitals.series, [](const auto& series) { return series.second.empty(); });

  const Vitals::Series& heap = ledger.vitals.Of("resident_heap");
  const Vitals::Series& all = ledger.vitals.Of("resident");
  if (heap.empty() || all.empty() || heap.back().time_ns != all.back().time_ns) return;
  const int64_t time_ns = heap.back().time_ns;
  if (const EventLedger* const native = ledger.Find(Event::kNativeLive))
    ledger.vitals.Note("resident_native", {time_ns, native->sampled_total});
  int64_t rest = all.back().value;
  for (const auto& [name, points] : ledger.vitals.series)
    rest -= name.starts_with("resident_") ? points.back().value : 0;
  ledger.vitals.Note("resident_rest", {time_ns, rest});
}

// The offset stays unless the clock has been set, so that two snapshots agree on a sample's time.
void JvmCapture::DateTimeline(Timeline& timeline) {
  constexpr int64_t kSetIfOverNs = 100'000'000;
  if (!timeline.IsKnown()) return;
  const int64_t offset_ns = ReadClockNs(CLOCK_REALTIME) - NowNs();
  if (std::abs(offset_ns - epoch_offset_ns_) > kSetIfOverNs) epoch_offset_ns_ = offset_ns;
  timeline.start_ns += epoch_offset_ns_;
  timeline.end_ns += epoch_offset_ns_;
  for (Moment& moment : timeline.moments) moment.time_ns += epoch_offset_ns_;
  for (Span& span : timeline.spans) span.time_ns += epoch_offset_ns_;
}

}  // namespace candor
