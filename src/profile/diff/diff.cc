#include "src/profile/diff/diff.h"

#include <stdexcept>

#include "src/profile/diff/baseline.h"
#include "src/profile/diff/paired_tree.h"

namespace candor {
namespace {

using Pair = PairedTree::Pair;
using Role = MethodTree::Role;

// A shared machine can run a quarter slower or faster from one run to the next.
constexpr double kMostDrift = 1.25;

const EventLedger& EntryWithSamples(const Profile& profile, Event event, const std::string& which) {
  const EventLedger* const entry = profile.ledger.Find(event);
  if (entry == nullptr || std::ranges::none_of(profile.samples, [&](const Sample& sample) {
        return sample.event == event && sample.weight > 0;
      })) {
    throw std::runtime_error("the " + which + " profile has no " + std::string(InfoOf(event).name) +
                             " samples");
  }
  return *entry;
}

struct Field {
  std::vector<MethodId> methods;
  std::vector<Pair> pairs;
  std::vector<Candidate> candidates;
  Counts all;
};

// The JVM's own threads keep their own schedule, so they are neither blamed nor trusted.
Field FieldOf(const PairedTree& tree) {
  Field field;
  const std::vector<Pair> selves = tree.Selves();
  for (MethodId method = 0; method < selves.size(); ++method) {
    const Role role = tree.Methods().RoleOf(method);
    const Counts counts = tree.Count(selves[method]);
    if (role == Role::kNotCode || counts.Sum() <= 0) continue;
    field.methods.push_back(method);
    field.pairs.push_back(selves[method]);
    field.candidates.push_back({counts, role == Role::kMethod});
    field.all += counts;
  }
  return field;
}

// What two profiles' methods were found to do.
struct Findings {
  double ScoreOf(const Counts& counts, double spread) const {
    return Score(Discounted(counts, split.Ratio(), spread), split.baseline);
  }

  // In samples of the second profile.
  double Gain(const Counts& counts) const { return counts.after - split.Ratio() * counts.before; }

  bool OnlyMoved(size_t index) const {
    const Counts& own = field.candidates[index].counts;
    const bool grew = Gain(own) > 0;
    Pair net = tree.Offset(field.methods[index], grew, split.Ratio());
    net += field.pairs[index];
    const double scale = split.Ratio() / tree.SameWeightRatio();
    const auto gain = [&](const Pair& p) { return p.after.weight - scale * p.before.weight; };
    const double kept = gain(net) / gain(field.pairs[index]);
    if (kept > 0.99) return false;
    const double score = ScoreOf(tree.Count(net), consensus.spread);
    return kept < 0.25 || std::abs(score) < Threshold(own.Sum() / field.all.Sum());
  }

  Change ChangeOf(size_t index) const {
    const Pair& pair = field.pairs[index];
    Change change{.method = tree.Methods().Name(field.methods[index]),
                  .before = pair.before.weight * split.Ratio() / tree.SameWeightRatio(),
                  .after = pair.after.weight,
                  .relative = INFINITY};
    if (change.before <= 0) return change;
    change.relative = change.after / change.before - 1;
    if (change.after <= 0) return change;
    // The variance of a log odds ratio is the sum of the reciprocals of its four counts.
    const Counts& own = field.candidates[index].counts;
    const double variance = 1 / own.before + 1 / own.after + 1 / split.baseline.before +
                            1 / split.baseline.after + consensus.spread * consensus.spread;
    change.margin = (1 + change.relative) * kZ95 * std::sqrt(variance);
    return change;
  }

  std::vector<Diff::Sensitivity> Sensitivities() const {
    constexpr double kFourInFive = 0.84;  // standard deviations
    const double ratio = split.Ratio();
    std::vector<Diff::Sensitivity> found;
    for (const double share : {0.3, 0.03}) {
      const double own = SamplingVariance(field.all, ratio) / share;
      const double others = SamplingVariance(split.baseline, ratio) / (1 - share);
      const double deviation = std::sqrt(own + others + consensus.spread * consensus.spread);
      const double relative = std::expm1((Threshold(share) + kFourInFive) * deviation);
      if (relative < (found.empty() ? 1 : 10) && (share > 0.1 || !found.empty())) {
        found.push_back({share, relative});
      }
    }
    return found;
  }

  const PairedTree& tree;
  Field field;
  Consensus consensus;
  Split split;
};

// Collapsed stacks count CPU samples of an unknown interval; a profile beside them lends its own.
void SetUnits(const EventLedger& before, const EventLedger& after, Diff& diff) {
  const auto interval = [](const EventLedger& e) { return std::max<double>(e.interval, 1); };
  const bool counts_samples = diff.event != Event::kAlloc;
  diff.is_bare = before.is_bare || after.is_bare;
  diff.in_samples = diff.is_bare && counts_samples;
  if (before.is_bare || diff.in_samples) diff.before.unit = interval(before);
  if (after.is_bare || diff.in_samples) diff.after.unit = interval(after);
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
  std::optional<double> expected;
  if (options.operations) {
    const auto [done_before, done_after] = *options.operations;
    if (!(done_before > 0) || !std::isnormal(done_after / done_before) || done_after < 0) {
      throw std::runtime_error("the numbers of operations must be positive");
    }
    expected = same_amount * done_after / done_before;
  }

  const std::vector<bool> folded =
      tree.FoldCalleesThatChangedAlike(FindConsensus(FieldOf(tree).candidates, expected));
  Findings found{tree, FieldOf(tree), {}, {}};
  found.consensus = FindConsensus(found.field.candidates, expected);
  found.split = SplitOffChanges(found.field.candidates, found.consensus, expected, same_amount);
  for (const size_t index : found.split.changed) {
    if (found.OnlyMoved(index)) continue;
    diff.changes.push_back(found.ChangeOf(index));
    diff.changes.back().includes_callees = folded[found.field.methods[index]];
  }
  std::ranges::stable_sort(diff.changes, std::greater{},
                           [](const Change& c) { return std::abs(c.after - c.before); });

  diff.scale = found.split.Ratio() / tree.SameWeightRatio();
  if (expected) {
    diff.general_shift = found.split.Ratio() / *expected - 1;
    const double limit = diff.general_shift > 0 ? kMostDrift : 1 / kMostDrift;
    diff.shift_is_beyond_drift =
        Score(found.split.baseline, *expected * limit) * (limit > 1 ? 1 : -1) > kZ95;
  }
  diff.methods_compared = std::ranges::count_if(found.field.candidates, &Candidate::can_change);
  diff.noise = found.consensus.noise;
  diff.sensitivity = found.Sensitivities();
  return diff;
}

}  // namespace candor
