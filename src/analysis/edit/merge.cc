#include <algorithm>

#include "src/analysis/edit/edit.h"
#include "src/analysis/edit/sample_copier.h"

namespace candor {
namespace {

bool IsOfGauge(const Sample& sample) { return InfoOf(sample.event).IsGauge(); }

// Leaves out the gauges that `later` has.
void AddSamples(const Profile& part, const Ledger& sum, const Ledger& later,
                ProfileBuilder& builder) {
  SampleCopier copier(part, builder);
  std::vector<uint32_t> rows;
  for (Sample sample : part.samples) {
    if (const EventLedger* const entry = part.ledger.Find(sample.event))
      sample.weight = CheckedProduct(sample.weight, ScaleFactor(*entry, *sum.Find(sample.event)));
    const bool is_replaced = IsOfGauge(sample) && later.Find(sample.event) != nullptr;
    rows.push_back(is_replaced ? SampleCopier::kLeftOut
                               : builder.AddSample(copier.Translate(sample)));
  }
  copier.CopyTimeline(rows);
}

bool LacksTimes(const Profile& profile) {
  return !profile.timeline.IsKnown() && !std::ranges::all_of(profile.samples, IsOfGauge);
}

}  // namespace

void Merge(Profile& into, const Profile& other) {
  // A recording leaves a file for each event, so only the first event's files count its time.
  const std::vector<EventLedger>& events = into.ledger.events;
  const bool is_another = !events.empty() && other.ledger.Find(events[0].event) != nullptr;
  Merge(into, other, is_another ? Relation::kOtherJvm : Relation::kOtherEvents);
}

void Merge(Profile& into, const Profile& other, Relation relation) {
  LedgerSum ledgers;
  ledgers.Add(into.ledger, relation);
  ledgers.Add(other.ledger, relation);
  Ledger sum = ledgers.Total();
  ProfileBuilder builder;
  AddSamples(into, sum, relation == Relation::kNextPeriod ? other.ledger : Ledger(), builder);
  AddSamples(other, sum, {}, builder);
  if (LacksTimes(into) || LacksTimes(other)) builder.Times() = {};
  into = std::move(builder).Finish(std::move(sum));
}

}  // namespace candor
