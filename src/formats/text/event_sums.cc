#include "src/formats/text/event_sums.h"

#include "src/formats/text/figures.h"

namespace candor {

Sums& Sums::operator+=(const Sums& other) {
  tally += other.tally;
  samples += other.samples;
  objects += other.objects;
  return *this;
}

Sums SumsOf(const Sample& sample, const EventLedger& entry) {
  return {TallyOf(sample, entry), sample.count, sample.objects};
}

EventSums::EventSums(const Profile& profile, const EventLedger& recorded)
    : entry(recorded),
      is_exact(Info().unit == Unit::kBytes && !entry.is_bare && entry.has_counts &&
               entry.interval == 0) {
  for (const Sample& sample : profile.samples) {
    if (sample.event != entry.event) continue;
    whole += SumsOf(sample, entry);
    // The interval is zero also after a merge with a sampled profile, and after a gauge has
    // thinned.
    is_exact = is_exact && sample.objects == static_cast<double>(sample.count);
  }
}

double EventSums::ShareOf(const Tally& part) const {
  return whole.tally.weight > 0 ? part.weight / whole.tally.weight : 0;
}

std::string EventSums::WeightFigure(const Tally& part) const {
  return is_exact ? Count(part.weight) : WeightText(entry, part.weight);
}

std::string_view EventSums::WeightHeading() const {
  if (entry.is_event_unknown) return "value";
  if (Info().unit == Unit::kBytes) return "bytes";
  if (!entry.is_bare || !Info().IsPeriodic()) return Info().weight_heading;
  return entry.has_counts ? "samples" : "value";
}

}  // namespace candor
