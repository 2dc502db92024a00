#include "src/formats/pprof/columns.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "src/formats/pprof/schema.h"

namespace candor::pprof {
namespace {

// Parca takes count × period for the time. Samples that weigh more than the interval, as a timer's
// below the kernel's tick do, have their mean weight for a period, so that the counts stay true.
int64_t PeriodOfTime(const Sample& total, int64_t interval) {
  const int64_t mean = total.count > 0 ? total.weight / total.count : interval;
  return std::max<int64_t>(std::abs(mean - interval) > interval / 20 ? mean : interval, 1);
}

// Each by itself: with remainders carried, a stack would change between two replies without having
// been sampled, and a collector that subtracts them would get negative values.
int64_t WholeObjects(const Sample& sample) {
  return std::llround(std::min(sample.objects, 0x1p62));
}

std::vector<Event> OriginAndGauge(Event event) {
  const std::optional<Event> partner = PartnerOf(event);
  if (!partner) return {event};
  return InfoOf(event).IsGauge() ? std::vector{*partner, event} : std::vector{event, *partner};
}

}  // namespace

Columns::Columns(const Profile& profile, const EventLedger& entry, bool is_heap)
    : entry_(entry),
      is_heap_(is_heap),
      events_(is_heap ? OriginAndGauge(entry.event) : std::vector{entry.event}),
      period_(entry.interval) {
  Sample total{};
  for (const Sample& sample : profile.samples) {
    if (sample.event != entry.event) continue;
    total.count += sample.count;
    total.weight += sample.weight;
    total.objects += sample.objects;
  }
  has_count_column_ = entry.has_counts || total.objects > 0;
  const EventInfo& info = InfoOf(entry.event);
  if (!entry.is_bare && info.IsDuration()) period_ = 1;
  if (!entry.is_bare && entry.has_counts && info.IsPeriodic())
    period_ = PeriodOfTime(total, entry.interval);
  carried_ = period_ / 2;
}

std::vector<Columns::Type> Columns::Types() const {
  if (!entry_.own_type.empty()) return {{entry_.own_type, entry_.own_unit}};
  if (entry_.is_bare) return {{"samples", "count"}};
  std::vector<Type> types;
  for (const Event event : events_) {
    const EventInfo& info = InfoOf(event);
    if (is_heap_ || has_count_column_) types.push_back({info.pprof_count, "count"});
    types.push_back({info.pprof_weight, NameOf(info.unit)});
  }
  return types;
}

Columns::Type Columns::PeriodType() const {
  const EventInfo& info = InfoOf(entry_.event);
  if (info.IsDuration()) return {info.pprof_count, "count"};
  return {info.unit == Unit::kBytes ? "space" : info.pprof_weight, NameOf(info.unit)};
}

// The remainder goes to the next sample, so the total stays within half a period of the truth.
int64_t Columns::InPeriods(int64_t weight) {
  const uint64_t period = std::max<int64_t>(period_, 1);
  const uint64_t sum = carried_ + weight;
  carried_ = sum % period;
  return static_cast<int64_t>(sum / period);
}

void Columns::Write(const Sample& sample, protozero::pbf_writer& message) {
  if (is_heap_) {
    std::array<int64_t, 4> all{};
    const size_t first = sample.event == events_.front() ? 0 : 2;
    all.at(first) = WholeObjects(sample);
    all.at(first + 1) = sample.weight;
    return message.add_packed_int64(SampleField::kValue, all.begin(),
                                    all.begin() + 2 * events_.size());
  }
  const EventInfo& info = InfoOf(entry_.event);
  std::array values = {sample.count, sample.weight};
  if (entry_.is_bare || (entry_.has_counts && info.IsPeriodic())) {
    values[0] = InPeriods(sample.weight);
  } else if (info.unit == Unit::kBytes || (info.IsDuration() && sample.objects > 0)) {
    values[0] = WholeObjects(sample);
  }
  const bool lacks_count = !entry_.is_bare && !has_count_column_;
  message.add_packed_int64(SampleField::kValue, values.begin() + lacks_count,
                           values.end() - entry_.is_bare);
  if (lacks_count || values[0] != sample.count)
    message.add_int64(SampleField::kCount, sample.count);
  if (entry_.is_bare) message.add_int64(SampleField::kWeight, sample.weight);
  if (sample.objects != 0) message.add_double(SampleField::kObjects, sample.objects);
}

}  // namespace candor::pprof
