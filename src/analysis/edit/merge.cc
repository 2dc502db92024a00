#include <algorithm>
#include <stdexcept>
#include <string>

#include "src/analysis/edit/edit.h"
#include "src/analysis/edit/sample_copier.h"

namespace candor {
namespace {

void Warn(Ledger& ledger, const std::string& warning) {
  if (std::ranges::count(ledger.warnings, warning) == 0) ledger.warnings.push_back(warning);
}

std::string BothEngines(const std::string& a, const std::string& b) {
  const auto covers = [](const std::string& all, const std::string& part) {
    return part.empty() || ('+' + all + '+').find('+' + part + '+') != std::string::npos;
  };
  if (covers(a, b)) return a;
  return covers(b, a) ? b : a + '+' + b;
}

// What brings a weight of `part` to the scale of `sum`. Bare intervals are powers of ten.
int64_t Factor(const EventLedger* part, const EventLedger* sum) {
  if (part == nullptr || !part->is_bare) return 1;
  return std::max<int64_t>(sum->interval, 1) / std::max<int64_t>(part->interval, 1);
}

EventLedger Sum(const EventLedger& a, const EventLedger& b) {
  if (a.is_bare != b.is_bare) {
    throw std::runtime_error("collapsed stacks have no unit, so they cannot be added to " +
                             std::string(InfoOf(a.event).name) + " samples in " +
                             std::string(NameOf(InfoOf(a.event).unit)) +
                             "; convert both to collapsed first");
  }
  EventLedger sum = a;
  sum.Resemble(b);
  sum.engine = BothEngines(a.engine, b.engine);
  // Either way, the finer of the two.
  sum.interval = a.is_bare ? std::max(a.interval, b.interval) : std::min(a.interval, b.interval);
  CheckedSum(a.Taken(), b.Taken());  // and so its parts fit too
  sum.whole += b.whole;
  sum.dropped += b.dropped;
  for (const auto& [reason, samples] : b.incomplete) sum.incomplete[reason] += samples;
  sum.sampled_total = CheckedSum(CheckedProduct(a.sampled_total, Factor(&a, &sum)),
                                 CheckedProduct(b.sampled_total, Factor(&b, &sum)));
  sum.metered_total.reset();
  if (a.metered_total && b.metered_total) {
    sum.metered_total = CheckedSum(*a.metered_total, *b.metered_total);
  }
  return sum;
}

Ledger Sum(const Ledger& a, const Ledger& b) {
  Ledger sum = a;
  for (const std::string& warning : b.warnings) Warn(sum, warning);
  for (const EventLedger& entry : b.events) {
    const auto same = std::ranges::find(sum.events, entry.event, &EventLedger::event);
    if (same == sum.events.end()) {
      sum.events.push_back(entry);
      continue;
    }
    if (!entry.is_bare && same->interval != entry.interval) {
      Warn(sum, "the merged " + std::string(InfoOf(entry.event).name) +
                    " samples were taken at different intervals; the shortest is given");
    }
    *same = Sum(*same, entry);
  }
  // A recording leaves a file for each event, so only the first event's files count its time.
  const bool is_another_recording = !a.events.empty() && b.Find(a.events[0].event) != nullptr;
  for (const auto time : {&Ledger::duration_ns, &Ledger::own_cpu_ns}) {
    sum.*time = is_another_recording ? CheckedSum(a.*time, b.*time) : std::max(a.*time, b.*time);
  }
  sum.own_memory_bytes = std::max(a.own_memory_bytes, b.own_memory_bytes);
  return sum;
}

void AddSamples(const Profile& part, const Ledger& sum, ProfileBuilder& builder) {
  SampleCopier copier(part, builder);
  std::vector<uint32_t> rows;
  for (Sample sample : part.samples) {
    const int64_t factor = Factor(part.ledger.Find(sample.event), sum.Find(sample.event));
    sample.weight = CheckedProduct(sample.weight, factor);
    rows.push_back(builder.AddSample(copier.Translate(sample)));
  }
  copier.CopyTimeline(rows);
}

bool LacksTimes(const Profile& profile) {
  const auto needs_time = [](const Sample& sample) { return sample.event != Event::kLive; };
  return !profile.timeline.IsKnown() && std::ranges::any_of(profile.samples, needs_time);
}

}  // namespace

void Merge(Profile& into, const Profile& other) {
  Ledger sum = Sum(into.ledger, other.ledger);
  ProfileBuilder builder;
  AddSamples(into, sum, builder);
  AddSamples(other, sum, builder);
  if (LacksTimes(into) || LacksTimes(other)) builder.Times() = {};
  into = std::move(builder).Finish(std::move(sum));
}

}  // namespace candor
