#include "src/formats/read/pprof_measures.h"

#include <algorithm>
#include <cctype>

#include "src/analysis/edit/profile_builder.h"
#include "src/formats/pprof/schema.h"

namespace candor {
namespace {

// pprof has no standard for these. They are those of Go, Pyroscope's and Datadog's profilers and
// Parca, with `_` for `-`.
struct TypeNames {
  Event event;
  std::string_view weights, counts, objects;
};

constexpr TypeNames kTypeNames[] = {
    {Event::kCpu, "cpu cpu_time", "cpu_samples samples sample", ""},
    {Event::kWall, "wall wall_time wallclock", "wall_samples samples sample", ""},
    {Event::kLock, "delay lock_time lock_duration lock_acquire_wait", "",
     "contentions lock_count lock_acquire"},
    {Event::kAlloc, "alloc_space alloc_size alloc_bytes space", "alloc_samples samples",
     "alloc_objects objects"},
    {Event::kAlloc, "alloc_in_new_tlab_bytes", "alloc_in_new_tlab_objects", ""},
    {Event::kAlloc, "alloc_outside_tlab_bytes", "alloc_outside_tlab_objects", ""},
    {Event::kLive, "inuse_space inuse_size inuse_bytes heap_live_size", "heap_live_samples",
     "inuse_objects"},
};

// Those, and what Candor writes for each event that other tools do not have.
std::vector<TypeNames> AllTypeNames() {
  std::vector<TypeNames> all(std::begin(kTypeNames), std::end(kTypeNames));
  for (const EventInfo& info : kEvents) {
    if (std::ranges::count(kTypeNames, info.event, &TypeNames::event) > 0) continue;
    TypeNames& names = all.emplace_back(TypeNames{info.event, info.pprof_weight, "", ""});
    (info.IsPeriodic() || info.unit == Unit::kCount ? names.counts : names.objects) =
        info.pprof_count;
  }
  return all;
}

struct UnitNames {
  std::string_view names;
  std::string_view base;
  int64_t factor;
};

constexpr UnitNames kUnitNames[] = {
    {"nanoseconds nanosecond ns", "nanoseconds", 1},
    {"microseconds microsecond us", "nanoseconds", 1'000},
    {"milliseconds millisecond ms", "nanoseconds", 1'000'000},
    {"seconds second s", "nanoseconds", 1'000'000'000},
    {"bytes byte b", "bytes", 1},
    {"kilobytes kilobyte kb", "bytes", 1 << 10},
    {"megabytes megabyte mb", "bytes", 1 << 20},
    {"count", "count", 1},
};

constexpr size_t kLongestTypeName = 40;

bool IsAmong(std::string_view name, std::string_view words) {
  std::string word = ' ' + std::string(name) + ' ';
  for (char& letter : word) {
    letter = letter == '-' ? '_' : static_cast<char>(std::tolower(static_cast<uint8_t>(letter)));
  }
  return !name.empty() && (' ' + std::string(words) + ' ').find(word) != std::string::npos;
}

struct ValueType {
  ValueType(const PprofTables& tables, std::string_view message)
      : name(tables.StringIn(message, pprof::ValueTypeField::kType).substr(0, kLongestTypeName)),
        unit(tables.StringIn(message, pprof::ValueTypeField::kUnit).substr(0, kLongestTypeName)) {}

  // Zero unless its unit can be turned into the event's.
  int64_t FactorFor(Event event) const {
    for (const UnitNames& known : kUnitNames) {
      if (known.base == NameOf(InfoOf(event).unit) && IsAmong(unit, known.names))
        return known.factor;
    }
    return 0;
  }

  bool Weighs(const TypeNames& names) const {
    return IsAmong(name, names.weights) && FactorFor(names.event) != 0;
  }
  bool Counts(std::string_view names) const {
    return IsAmong(name, names) && IsAmong(unit, "count samples objects");
  }

  std::string_view name;
  std::string_view unit;
};

class MeasureFinder {
 public:
  explicit MeasureFinder(const PprofTables& tables)
      : period_type_(tables, tables.period_type), period_(std::max<int64_t>(tables.period, 0)) {
    for (const std::string_view message : tables.sample_types) types_.emplace_back(tables, message);
    const std::string_view preferred = tables.String(tables.default_sample_type);
    default_ =
        Column([&](const ValueType& type) { return !type.name.empty() && type.name == preferred; });
  }

  std::vector<PprofMeasure> Find() && {
    // Where `samples` could count several events, it counts that of the period.
    for (const bool is_periodic : {true, false}) {
      for (const TypeNames& names : AllTypeNames()) {
        if (period_type_.Weighs(names) == is_periodic) Add(names, is_periodic);
      }
    }
    if (measures_.empty()) return {Bare(default_.value_or(types_.size() - 1))};
    for (PprofMeasure& measure : measures_)
      measure.is_default = default_ && measure.Uses(*default_);
    std::ranges::sort(measures_, {}, [](const PprofMeasure& measure) {
      return std::pair(!measure.is_default, measure.weights[0].column);
    });
    return std::move(measures_);
  }

 private:
  template <typename Predicate>
  std::optional<size_t> Column(Predicate accepts) const {
    for (size_t i = 0; i < types_.size(); ++i) {
      const auto uses = [&](const PprofMeasure& measure) { return measure.Uses(i); };
      if (accepts(types_[i]) && std::ranges::none_of(measures_, uses)) return i;
    }
    return std::nullopt;
  }

  void Add(const TypeNames& names, bool is_periodic) {
    const int64_t period = CheckedProduct(period_, period_type_.FactorFor(names.event));
    const auto weight = Column([&](const ValueType& type) { return type.Weighs(names); });
    const auto count = Column([&](const ValueType& type) { return type.Counts(names.counts); });
    // Parca's agent gives only counts, each of one period.
    const bool counts_periods = is_periodic && count && period > 1;
    if (!weight && !counts_periods) return;

    auto measure = std::ranges::find(measures_, names.event,
                                     [](const PprofMeasure& other) { return other.entry.event; });
    if (measure == measures_.end()) {
      const int64_t interval = is_periodic || period_type_.name.empty() ? period : 0;
      measure = measures_.insert(measure, {{names.event, "imported", interval}});
      measure->objects = Column([&](const ValueType& type) { return type.Counts(names.objects); });
    }
    measure->weights.push_back(
        weight ? PprofMeasure::Weight{*weight, types_[*weight].FactorFor(names.event)}
               : PprofMeasure::Weight{*count, period});
    if (count) measure->counts.push_back(*count);
  }

  PprofMeasure Bare(size_t column) const {
    const ValueType& type = types_[column];
    EventLedger entry{.interval = 1, .is_bare = true, .is_event_unknown = !type.Counts("cpu")};
    if (!type.Counts("cpu samples sample")) {
      entry.own_type = type.name.empty() ? "unnamed" : type.name;
      entry.own_unit = type.unit;
    }
    return {entry, {{column}}};
  }

  const ValueType period_type_;
  const int64_t period_;
  std::vector<ValueType> types_;
  std::optional<size_t> default_;
  std::vector<PprofMeasure> measures_;
};

}  // namespace

bool PprofMeasure::Uses(size_t column) const {
  return std::ranges::count(weights, column, &Weight::column) > 0 ||
         std::ranges::count(counts, column) > 0 || objects == column;
}

std::vector<PprofMeasure> MeasuresOfForeignPprof(const PprofTables& tables) {
  return MeasureFinder(tables).Find();
}

}  // namespace candor
