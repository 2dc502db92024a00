#include "src/analysis/diff/diff.h"

#include <stdexcept>

#include "src/analysis/diff/findings.h"
#include "src/analysis/diff/paired_tree.h"

namespace candor {
namespace {

// The factor by which the cost of an operation can differ between runs of one program. A shared
// machine accounts for a quarter; code that is still being compiled, for several times.
double MostDrift(const Diff& diff) {
  return InfoOf(diff.event).unit == Unit::kTime ? 1.25 + 6 * diff.compiler_share : 1.05;
}

const EventLedger& EntryWithSamples(const Profile& profile, Event event, const std::string& which) {
  const EventLedger* const entry = profile.ledger.Find(event);
  const auto counts = [&](const Sample& sample) {
    return sample.event == event && sample.weight > 0;
  };
  // A program can do without waiting or allocating, but not without time.
  if (entry == nullptr ||
      (InfoOf(event).IsPeriodic() && std::ranges::none_of(profile.samples, counts))) {
    throw std::runtime_error("the " + which + " profile has no " + std::string(InfoOf(event).name) +
                             " samples");
  }
  return *entry;
}

// Collapsed stacks count CPU samples of an unknown interval; a profile beside them lends its own.
void SetUnits(const EventLedger& before, const EventLedger& after, Diff& diff) {
  const auto interval = [](const EventLedger& e) { return std::max<double>(e.interval, 1); };
  const auto is_in_samples = [](const EventLedger& e) {
    return e.is_bare && e.has_counts && InfoOf(e.event).IsPeriodic();
  };
  const auto is_amount = [&](const EventLedger& e) {
    return e.is_bare ? !is_in_samples(e) : !e.has_counts;
  };
  diff.in_samples = is_in_samples(before) || is_in_samples(after);
  diff.is_event_unknown = before.is_event_unknown && after.is_event_unknown;
  diff.assumes_samples = is_amount(before) || is_amount(after);
  if (diff.in_samples && diff.assumes_samples && diff.operations) {
    throw std::runtime_error(
        "one profile is in samples and the other in time, and no interval relates them; compare "
        "them without --per");
  }
  if (before.is_bare || diff.in_samples) diff.before.unit = interval(before);
  if (after.is_bare || diff.in_samples) diff.after.unit = interval(after);
}

void SortByAmount(std::vector<Change>& changes) {
  std::ranges::stable_sort(changes, std::greater{},
                           [](const Change& c) { return std::abs(c.after - c.before); });
}

void DescribeShift(const Counts& unlisted, double expected, Diff& diff) {
  diff.has_unlisted = unlisted.before > 0 && unlisted.after > 0;
  if (!diff.has_unlisted) return;
  diff.general_shift = unlisted.after / unlisted.before / expected - 1;
  const double limit = diff.general_shift > 0 ? MostDrift(diff) : 1 / MostDrift(diff);
  diff.shift_is_beyond_drift = Score(unlisted, expected * limit) * (limit > 1 ? 1 : -1) > kZ95;
}

// Sets each method against its own earlier self: for what is alive, which is an amount and not a
// rate, and where one side has nothing to measure against. The samples that two dumps of one
// recording share only make the test more cautious.
void ListGrowth(const PairedTree& tree, double same_amount, Diff& diff) {
  diff.is_absolute = true;
  diff.scale = diff.after.unit / diff.before.unit;
  const std::vector<PairedTree::Pair> selves = tree.Selves();
  diff.methods_compared =
      std::ranges::count_if(selves, [&](const auto& self) { return tree.Count(self).Sum() > 0; });
  const double threshold = CriticalScore(0.05 / static_cast<double>(diff.methods_compared));
  for (MethodId method = 0; method < selves.size(); ++method) {
    const Counts counts = tree.Count(selves[method]);
    if (counts.Sum() <= 0 || std::abs(Score(counts, same_amount)) < threshold) continue;
    Change& change = diff.changes.emplace_back(Change{tree.Methods().Name(method),
                                                      selves[method].before.weight * diff.scale,
                                                      selves[method].after.weight, INFINITY});
    if (change.before <= 0) continue;
    change.relative = change.after / change.before - 1;
    if (change.after <= 0) continue;
    const double factor = std::exp(kZ95 * std::sqrt(1 / counts.before + 1 / counts.after));
    change.least = (1 + change.relative) / factor - 1;
    change.most = (1 + change.relative) * factor - 1;
  }
  SortByAmount(diff.changes);
}

}  // namespace

bool Diff::Exceeds(double fraction) const {
  return (shift_is_beyond_drift && general_shift > fraction) ||
         std::ranges::any_of(changes, [&](const Change& c) { return c.relative > fraction; });
}

Diff Compare(const Profile& before, const Profile& after, Event event, const DiffOptions& options) {
  Diff diff;
  diff.event = event;
  diff.operations = options.operations;
  const EventLedger& first = EntryWithSamples(before, event, "first");
  SetUnits(first, EntryWithSamples(after, event, "second"), diff);

  PairedTree tree(before, after, event,
                  {.app_prefixes = options.app_prefixes, .skips_standard_library = true});
  diff.before.weight = tree.Whole().before.weight;
  diff.after.weight = tree.Whole().after.weight;
  const double same_amount = tree.SameWeightRatio() * diff.after.unit / diff.before.unit;
  if (InfoOf(event).IsGauge() && !options.operations) {
    ListGrowth(tree, same_amount, diff);
    return diff;
  }
  std::optional<double> expected;
  if (options.operations) {
    const auto [done_before, done_after] = *options.operations;
    if (!(done_before > 0) || !std::isnormal(done_after / done_before) || done_after < 0) {
      throw std::runtime_error("the numbers of operations must be positive");
    }
    expected = same_amount * done_after / done_before;
  }
  if (diff.before.weight <= 0 || diff.after.weight <= 0) {
    ListGrowth(tree, expected.value_or(same_amount), diff);
    return diff;
  }

  const Findings found(tree, event, expected, same_amount);
  found.ListChanges(diff);
  found.DescribeLimits(diff);
  SortByAmount(diff.changes);

  diff.scale = found.Scale();
  if (expected) DescribeShift(found.Unlisted(diff), *expected, diff);
  return diff;
}

}  // namespace candor
