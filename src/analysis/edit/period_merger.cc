#include "src/analysis/edit/period_merger.h"

#include <algorithm>
#include <set>
#include <utility>

#include "src/analysis/edit/edit.h"
#include "src/analysis/edit/sample_copier.h"

namespace candor {
namespace {

// Its ledger keeps the event, with nothing in it.
Profile TakeState(Profile& profile, EventLedger& entry) {
  ProfileBuilder live;
  ProfileBuilder rest;
  SampleCopier to_live(profile, live);
  SampleCopier to_rest(profile, rest);
  std::vector<uint32_t> rows;
  for (const Sample& sample : profile.samples) {
    rows.push_back(sample.event == Event::kLive ? live.AddSample(to_live.Translate(sample))
                                                : rest.AddSample(to_rest.Translate(sample)));
  }
  to_rest.CopyTimeline(rows);
  live.Times() = {profile.timeline.start_ns, profile.timeline.end_ns};
  Profile state = std::move(live).Finish(
      {.events = {std::exchange(entry, WithoutSamples(entry))}, .warnings = {}});
  profile = std::move(rest).Finish(profile.ledger);
  return state;
}

}  // namespace

void PeriodMerger::Add(Profile profile) {
  const auto entry = std::ranges::find(profile.ledger.events, Event::kLive, &EventLedger::event);
  if (entry != profile.ledger.events.end()) states_.push_back(TakeState(profile, *entry));
  Merge(sum_, profile);
}

std::vector<const Profile*> PeriodMerger::LastStates() const {
  std::set<int64_t> starts;
  for (const Profile& state : states_) {
    if (state.timeline.end_ns > state.timeline.start_ns) starts.insert(state.timeline.start_ns);
  }
  std::vector<const Profile*> last;
  for (const Profile& state : states_) {
    if (!starts.contains(state.timeline.end_ns)) last.push_back(&state);
  }
  return last;
}

Profile PeriodMerger::Finish() && {
  for (const Profile* const state : LastStates()) Merge(sum_, *state);
  return std::move(sum_);
}

}  // namespace candor
