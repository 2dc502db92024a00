#include "src/processor/aggregator.h"

#include <cmath>
#include <stdexcept>
#include <string>
#include <utility>

#include "src/base/refusal.h"
#include "src/profile/doubts.h"
#include "src/profile/markers.h"
#include "src/profile/stretch.h"

namespace candor {
namespace {

uint64_t WatchKey(Event event, uint32_t number) {
  return (uint64_t{static_cast<uint8_t>(event)} << 32) | number;
}

}  // namespace

Aggregator::Aggregator(const Symbols& symbols, ThreadTable& threads,
                       const std::vector<Labels>& labels, int64_t now_ns)
    : threads_(threads), labels_(labels), stacks_(symbols), now_ns_(now_ns) {
  threads_.ClearSampled();
  taps_.emplace(kWholeTap, Tap{Journal(Journal::kTimeless), Journal(Journal::kExact), now_ns});
}

void Aggregator::SetIntake(Intake::Rules rules) {
  intake_ = Intake(std::move(rules), static_cast<uint32_t>(now_ns_));
  has_passed_over_threads_ |= intake_.IsChoosy();
}

void Aggregator::SetWindow(std::optional<int64_t> window_ns) {
  window_ns_ = window_ns;
  if (!window_ns || keeps_calls_) return;
  Journal& recent = taps_.at(kWholeTap).recent;
  Journal by_second(Journal::kSecond);
  recent.MoveTo(by_second, INT64_MAX);
  recent = std::move(by_second);
}

void Aggregator::Add(Event event, const SampleView& sample) {
  const SampleHeader& header = sample.header;
  if (!Takes(event, header.tid, header.time_ns)) return;
  const std::optional<int64_t> weight = intake_.Thin(event, header.tid, header.weight);
  // Later samples may stand where this one does.
  if (!weight && header.state == ThreadState::kRunning) return;
  const SampleKey key = KeyOf(event, sample);
  const EventInfo& info = InfoOf(event);
  if (info.kind == EventKind::kGauge) {
    watched_[WatchKey(event, sample.ValueOf<uint32_t>(Section::kSurvivorNumber).value_or(0))] = key;
  } else if (weight) {
    Journal::Entry entry{header.time_ns, key, 1, *weight, header.objects};
    if (weight != header.weight)
      entry.objects *= static_cast<double>(*weight) / static_cast<double>(header.weight);
    Add(entry, info.has_histogram ? sample.ValueOf<int64_t>(Section::kDuration) : std::nullopt);
  }
  // A sample adds an entry, and as many stacks as it has new frames.
  constexpr size_t kCheckEvery = 1024;
  if (++entries_added_ + stacks_.Tree().Size() < check_at_) return;
  KeepWithinLimit();
  check_at_ = entries_added_ + stacks_.Tree().Size() + kCheckEvery;
}

bool Aggregator::Takes(Event event, pid_t tid, int64_t time_ns) {
  if (!intake_.Takes(event) || !intake_.IsChoosy()) return intake_.Takes(event);
  const uint32_t thread = threads_.IndexOf(tid, time_ns);
  return intake_.TakesThread(threads_.Sampled()[thread].name);
}

SampleKey Aggregator::KeyOf(Event event, const SampleView& sample) {
  const SampleHeader& header = sample.header;
  const uint32_t thread = threads_.IndexOf(header.tid, header.time_ns);
  const bool repeats = header.state == ThreadState::kAsBefore;
  if (const auto last = last_wait_.find(header.tid); repeats && last != last_wait_.end()) {
    last->second.thread = thread;  // another thread may have renamed it
    return last->second;
  }
  const StackTable::Built built =
      repeats ? stacks_.Marked(Reason::kUnknownState) : stacks_.Build(event, sample);
  const SampleKey key{thread, built.stack, header.labels, event, built.reason, IsGroup(header.tid)};
  if (header.state != ThreadState::kRunning) last_wait_[header.tid] = key;
  return key;
}

void Aggregator::AddLoss(Event event, const Loss& loss, int64_t now_ns) {
  if (!Takes(event, loss.tid, loss.time_ns)) return;
  const SampleKey key{threads_.IndexOf(loss.tid, loss.time_ns),
                      stacks_.Marked(Reason::kDropped).stack,
                      loss.labels,
                      event,
                      Reason::kDropped,
                      IsGroup(loss.tid)};
  Add({now_ns, key, loss.samples, loss.weight, loss.objects});
}

void Aggregator::Add(const Journal::Entry& entry, std::optional<int64_t> duration_ns) {
  now_ns_ = std::max(now_ns_, entry.time_ns);
  for (auto& [id, tap] : taps_) {
    // Periods add up to the whole, so a wait that ends in one is cut only where the whole began.
    const int64_t from_ns = (id == kPeriodTap ? taps_.at(kWholeTap) : tap).start_ns;
    const Journal::Entry part =
        entry.time_ns > from_ns ? entry.Since(from_ns, Journal::kExact) : entry;
    tap.recent.Add(part);
    if (InfoOf(entry.key.event).has_histogram)
      AddDuration(tap.recent_durations[entry.key.event], part, duration_ns);
  }
}

void Aggregator::Add(const Span& span) {
  if (span.IsCall() && !keeps_calls_) return;
  now_ns_ = std::max(now_ns_, span.time_ns + span.duration_ns);
  for (auto& [id, tap] : taps_) tap.recent.Add(span);
}

void Aggregator::Forget(const ForgottenObjects& objects) {
  for (const uint32_t number : objects.numbers) watched_.erase(WatchKey(objects.event, number));
}

void Aggregator::Advance(int64_t now_ns) {
  now_ns_ = std::max(now_ns_, now_ns);
  Tap& whole = taps_.at(kWholeTap);
  if (window_ns_ && now_ns_ - *window_ns_ > whole.start_ns) {
    whole.recent.MoveTo(whole.earlier, now_ns_ - *window_ns_);
    whole.earlier_until_ns = now_ns_ - *window_ns_;
  }
}

void Aggregator::Open(TapId tap, int64_t step_ns, int64_t now_ns) {
  now_ns_ = std::max(now_ns_, now_ns);
  taps_.try_emplace(tap, Tap{Journal(step_ns), Journal(step_ns), now_ns_});
}

void Aggregator::Consume(TapId tap) {
  Tap& consumed = taps_.at(tap);
  consumed.earlier = Journal(consumed.recent.StepFrom(INT64_MAX));
  consumed.earlier_durations.clear();
  consumed.start_ns = consumed.earlier_until_ns;
}

int64_t Aggregator::StartOfLast(const Tap& whole, int64_t last_ns) const {
  const int64_t from_ns = std::max(now_ns_ - last_ns, whole.start_ns);
  if (from_ns < whole.earlier_until_ns) {
    throw Refusal(ErrorCode::kBadOption,
                  "'last' reaches further back than the window, which holds " +
                      std::to_string((now_ns_ - whole.earlier_until_ns) / Journal::kSecond) + " s");
  }
  const int64_t start_ns = whole.recent.StartOfStep(from_ns);
  if (from_ns - std::max(start_ns, whole.start_ns) > std::max(Journal::kSecond, last_ns / 4)) {
    throw std::runtime_error(
        "that far back, times are known only to " +
        std::to_string(whole.recent.StepFrom(from_ns) / Journal::kSecond) + " s; " +
        (window_ns_ ? "raise 'memory'" : "start with 'window' to keep them by the second"));
  }
  return start_ns;
}

Aggregator::Exported Aggregator::Export(const Query& query, std::span<const Survivor> survivors) {
  Tap& tap = taps_.at(query.tap);
  Exporter exporter(stacks_, threads_, labels_, query);
  const int64_t from_ns = query.last ? StartOfLast(tap, query.last->count()) : INT64_MIN;
  if (query.tap != kWholeTap) {
    tap.recent.MoveTo(tap.earlier, INT64_MAX);
    tap.earlier_until_ns = now_ns_;
    for (const auto& [event, durations] : std::exchange(tap.recent_durations, {}))
      tap.earlier_durations[event].Add(durations);
  } else if (!query.last) {
    for (const Journal::Entry& entry : tap.earlier.Entries()) exporter.Add(entry, false);
  }

  Journal& journal = query.tap == kWholeTap ? tap.recent : tap.earlier;
  Timeline span{std::max(from_ns, tap.start_ns), now_ns_};
  span.step_ns = journal.StepFrom(span.start_ns);
  const bool is_timed = span.step_ns != Journal::kTimeless;
  const auto& entries = journal.Entries();
  std::for_each(std::ranges::lower_bound(entries, from_ns, {}, &Journal::Entry::time_ns),
                entries.end(), [&](const Journal::Entry& entry) {
                  exporter.Add(entry.Since(from_ns, span.step_ns), is_timed);
                });
  std::vector<uint32_t> survivor_rows = AddSurvivors(survivors, exporter);
  span.spans = SpansBetween(journal.Spans(), from_ns, INT64_MAX);

  const int64_t start_ns = span.start_ns;
  NamelessFrames nameless;
  Profile profile = std::move(exporter).Finish(is_timed ? std::move(span) : Timeline(), nameless);
  profile.ledger.duration_ns = now_ns_ - start_ns;
  if (query.detail != Query::Detail::kLedger) ExportDurations(tap, query, from_ns, profile.ledger);
  for (const SpanKind kind : journal.ThinnedKinds()) {
    if (profile.timeline.IsKnown()) profile.ledger.warnings.push_back(ThinnedSpans(kind));
  }
  return {std::move(profile), start_ns, std::move(nameless), std::move(survivor_rows)};
}

std::vector<uint32_t> Aggregator::AddSurvivors(std::span<const Survivor> survivors,
                                               Exporter& exporter) {
  std::vector<uint32_t> rows;
  std::unordered_map<StackId, StackId> unexamined;
  for (const Survivor& survivor : survivors) {
    uint32_t& row = rows.emplace_back(Exporter::kNoRow);
    const auto found = watched_.find(WatchKey(survivor.event, survivor.number));
    if (found == watched_.end() && has_passed_over_threads_) continue;
    SampleKey key = found != watched_.end()
                        ? found->second
                        : SampleKey{threads_.IndexOf(0, 0), stacks_.Marked(Reason::kDropped).stack,
                                    survivor.labels, survivor.event, Reason::kDropped};
    if (!survivor.is_proved) {
      const auto [moved, is_new] = unexamined.try_emplace(key.stack);
      if (is_new) moved->second = stacks_.Under(kUnexamined, key.stack);
      key.stack = moved->second;
    }
    row = exporter.Add({0, key, 1, std::llround(survivor.bytes), survivor.objects}, false);
  }
  return rows;
}

size_t Aggregator::MemorySize() const {
  constexpr size_t kHashNode = 56;
  size_t size = stacks_.MemorySize() + threads_.MemorySize() +
                (last_wait_.size() + watched_.size()) * kHashNode;
  for (const auto& [id, tap] : taps_) {
    size += tap.earlier.MemorySize() + tap.recent.MemorySize();
    for (const auto* const by_event : {&tap.earlier_durations, &tap.recent_durations}) {
      for (const auto& [event, durations] : *by_event) size += durations.MemorySize();
    }
  }
  return size;
}

}  // namespace candor
