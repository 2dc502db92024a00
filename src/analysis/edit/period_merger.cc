#include "src/analysis/edit/period_merger.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "src/analysis/edit/edit.h"
#include "src/analysis/edit/sample_copier.h"

namespace candor {
namespace {

// Its ledger keeps the event, with nothing in it.
Profile TakeState(Profile& profile, Event gauge) {
  ProfileBuilder state;
  SampleCopier copier(profile, state);
  const auto is_of_gauge = [&](const Sample& sample) { return sample.event == gauge; };
  for (const Sample& sample : profile.samples) {
    if (is_of_gauge(sample)) state.AddSample(copier.Translate(sample));
  }
  EraseSamples(profile, is_of_gauge);
  state.Times() = {profile.timeline.start_ns, profile.timeline.end_ns};
  EventLedger& entry = *std::ranges::find(profile.ledger.events, gauge, &EventLedger::event);
  return std::move(state).Finish(
      {.events = {std::exchange(entry, WithoutSamples(entry))}, .warnings = {}});
}

std::vector<const Profile*> LastOf(const std::vector<Profile>& states) {
  std::set<int64_t> starts;
  for (const Profile& state : states) {
    if (state.timeline.end_ns > state.timeline.start_ns) starts.insert(state.timeline.start_ns);
  }
  std::vector<const Profile*> last;
  for (const Profile& state : states) {
    if (!starts.contains(state.timeline.end_ns)) last.push_back(&state);
  }
  return last;
}

bool AreOfDifferentJvms(const std::vector<const Profile*>& states) {
  std::set<decltype(Jvm().Identity())> seen;
  const auto is_new = [&](const Jvm& jvm) { return seen.insert(jvm.Identity()).second; };
  return std::ranges::all_of(states, [&](const Profile* state) {
    return state->jvms.size() > 1 && std::ranges::count(state->threads, 0U, &Thread::jvm) == 0 &&
           std::all_of(state->jvms.begin() + 1, state->jvms.end(), is_new);
  });
}

}  // namespace

void PeriodMerger::Add(Profile profile) {
  for (const EventInfo& info : kEvents) {
    if (info.IsGauge() && profile.ledger.Find(info.event) != nullptr)
      states_[info.event].push_back(TakeState(profile, info.event));
  }
  Merge(sum_, profile);
}

std::vector<Warning> PeriodMerger::Warnings() const {
  std::vector<Warning> warnings;
  for (const auto& [gauge, states] : states_) {
    const std::vector<const Profile*> last = LastOf(states);
    if (last.size() < 2 || AreOfDifferentJvms(last)) continue;
    const std::string_view name = InfoOf(gauge).name;
    warnings.emplace_back("summed_gauge",
                          fmt::format("'{}' is the sum of several files that are not periods in a "
                                      "row, which counts an object again if they are of one JVM",
                                      name),
                          name);
  }
  return warnings;
}

Profile PeriodMerger::Finish() && {
  for (const auto& [gauge, states] : states_) {
    for (const Profile* const state : LastOf(states)) Merge(sum_, *state);
  }
  return std::move(sum_);
}

}  // namespace candor
