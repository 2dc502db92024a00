#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "src/profile/profile.h"

// Which methods changed between two profiles by more than noise. docs/reports.md has the method.
namespace candor {

struct DiffOptions {
  std::optional<std::pair<double, double>> operations{};  // done before and after
  std::vector<std::string> app_prefixes{};
};

// A method's cost, with that of the standard library, stubs and native code that it calls.
struct Change {
  std::string method;   // not made safe
  double before = 0;    // weight times Diff::scale
  double after = 0;     // weight
  double relative = 0;  // after / before - 1; infinite for a new method
  double least = 0;     // the 95% range of `relative`
  double most = 0;
  bool includes_callees = false;  // they changed alike, so it answers for them
};

struct Diff {
  // For `--fail-above`: whether a listed method grew by more than this fraction of its own cost,
  // or `general_shift` is beyond the machine's drift and more than this fraction.
  bool Exceeds(double fraction) const;

  struct Side {
    double weight = 0;
    double unit = 1;  // the weight of a nanosecond or a byte; of a sample if `in_samples`
  };

  // The smallest growth that would be listed four times in five.
  struct Sensitivity {
    double share = 0;  // of the profile, that the method holds
    double relative = 0;
  };

  Event event = kDefaultEvent;
  std::vector<Change> changes;  // the largest amount first

  // Pairs with one caller, of which the first grew by what the second lost. The JIT does that to
  // methods that it inlines side by side, so they are not among the changes.
  std::vector<std::pair<std::string, std::string>> trades;

  // Times a weight of `before`, gives what unchanged code would weigh in `after`: by the numbers of
  // operations if those are known, and otherwise by the methods that did not change.
  double scale = 1;

  Side before;
  Side after;
  bool is_absolute = false;       // each method is set against itself, not against the others
  bool in_samples = false;        // so the unit is unknown
  bool is_event_unknown = false;  // neither says what it measures
  bool assumes_samples = false;   // either gives amounts without counting its samples
  std::optional<std::pair<double, double>> operations;

  // With operations, the relative change in what all unlisted methods together cost for one.
  double general_shift = 0;
  bool has_unlisted = false;
  bool shift_is_beyond_drift = false;

  size_t methods_compared = 0;
  double compiler_share = 0;  // the JIT's, in the profile where it is larger
  double noise = 1;           // how many times the sampling error the unlisted methods differ by
  std::vector<Sensitivity> sensitivity;
};

// Throws std::runtime_error if either profile lacks the event or has no CPU or wall time, or an
// operation count is not positive.
Diff Compare(const Profile& before, const Profile& after, Event event, const DiffOptions& options);

}  // namespace candor
