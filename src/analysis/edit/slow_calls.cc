#include "src/analysis/edit/slow_calls.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <map>
#include <set>
#include <span>
#include <stdexcept>

#include "src/analysis/edit/recount.h"
#include "src/analysis/edit/sample_copier.h"
#include "src/profile/stretch.h"

namespace candor {
namespace {

// Goes through time, and knows the calls that are under way on each thread.
class CallsUnderWay {
 public:
  CallsUnderWay(const Profile& profile, int64_t least_ns) : profile_(profile) {
    for (const Span& span : profile.timeline.spans) {
      if (span.IsCall() && span.duration_ns >= least_ns)
        threads_[span.thread].coming.push_back(&span);
    }
  }

  // Outermost first. Moments must come in their order.
  const std::vector<const Span*>& At(const Moment& moment) {
    const int64_t time_ns =
        moment.time_ns + (IsStretch(profile_, moment) ? 0 : profile_.timeline.step_ns / 2);
    Track& track = threads_[profile_.threads[profile_.samples[moment.sample].thread].tid];
    const auto drop_ended = [&](int64_t by_ns) {
      while (!track.open.empty() &&
             track.open.back()->time_ns + track.open.back()->duration_ns < by_ns)
        track.open.pop_back();
    };
    for (; track.begun < track.coming.size() && track.coming[track.begun]->time_ns <= time_ns;
         ++track.begun) {
      drop_ended(track.coming[track.begun]->time_ns);
      track.open.push_back(track.coming[track.begun]);
    }
    drop_ended(time_ns);
    return track.open;
  }

 private:
  struct Track {
    std::vector<const Span*> coming;
    size_t begun = 0;
    std::vector<const Span*> open;
  };

  const Profile& profile_;
  std::map<int64_t, Track> threads_;
};

// Makes each moment a sample of its own, which `change` may refuse.
template <typename Change>
Profile ByMoments(const Profile& profile, ProfileBuilder& builder, bool keeps_gauges,
                  Change change) {
  SampleCopier copier(profile, builder);
  const Timeline& times = profile.timeline;
  builder.Times() = {times.start_ns, times.end_ns, times.step_ns, {}, times.spans};
  for (const Moment& moment : times.moments) {
    Sample part = profile.samples[moment.sample];
    part.count = moment.count;
    part.weight = moment.weight;
    part.objects = moment.objects;
    if (const std::optional<Sample> copy = change(moment, part, copier))
      builder.AddSampleAt(moment.time_ns, *copy);
  }
  for (const Sample& sample : profile.samples) {
    if (keeps_gauges && InfoOf(sample.event).IsGauge()) builder.AddSample(copier.Translate(sample));
  }
  return std::move(builder).Finish(profile.ledger);
}

// Thread ids repeat from one machine or container to the next.
bool IsOfOneHost(const Profile& profile) {
  std::set<std::string> hosts;
  for (size_t jvm = 1; jvm < profile.jvms.size(); ++jvm) hosts.insert(profile.jvms[jvm].host);
  return hosts.size() <= 1;
}

std::string AsMilliseconds(int64_t time_ns) {
  return fmt::format("{:g} ms", static_cast<double>(time_ns) / 1e6);
}

void RequireCalls(const Profile& profile, int64_t least_ns) {
  const Timeline& times = profile.timeline;
  if (!times.IsKnown()) {
    throw std::runtime_error(
        "--slower-than needs the samples' times, which this profile lacks; JFR and Candor's pprof "
        "have them, and so has `candor dump --last`");
  }
  if (std::ranges::none_of(times.spans, &Span::IsCall))
    throw std::runtime_error(
        "--slower-than needs slow calls, and the profile has none; record with --trace");
  if (!IsOfOneHost(profile))
    throw std::runtime_error("--slower-than takes the profiles of one host at a time");
  if (times.step_ns > least_ns / 4) {
    throw std::runtime_error(
        "the samples' times are known only to " + AsMilliseconds(times.step_ns) +
        ", which is too rough for such calls; record for less long, or raise 'memory'");
  }
}

}  // namespace

Profile WithinCalls(const Profile& profile, int64_t least_ns) {
  RequireCalls(profile, least_ns);
  CallsUnderWay calls(profile, least_ns);
  ProfileBuilder builder;
  Profile part = ByMoments(
      profile, builder, false,
      [&](const Moment& moment, const Sample& sample, SampleCopier& copier) {
        return calls.At(moment).empty() ? std::nullopt : std::optional(copier.Translate(sample));
      });
  std::erase_if(part.timeline.spans,
                [&](const Span& span) { return span.IsCall() && span.duration_ns < least_ns; });
  Recount(profile.ledger, part, false);

  std::vector<Warning>& warnings = part.ledger.warnings;
  warnings.emplace_back("within_calls", "these are only the samples within calls of " +
                                            AsMilliseconds(least_ns) + " or longer");
  if (std::ranges::any_of(part.timeline.spans, [](const Span& span) { return span.thread < 0; })) {
    warnings.emplace_back(
        "virtual_calls",
        "calls on virtual threads are left out, as their samples cannot be told apart");
  }
  for (const EventLedger& entry : profile.ledger.events) {
    if (InfoOf(entry.event).has_calls && entry.LongestInterval() > least_ns) {
      warnings.emplace_back(
          "short_calls_missing",
          "calls under " + AsMilliseconds(entry.LongestInterval()) + " were not all kept");
    }
  }
  return part;
}

Profile LabelledByCalls(const Profile& profile) {
  // Each is a key in many sets of labels.
  constexpr size_t kMostMethods = 32;
  std::map<std::string_view, int64_t> slow_ns;
  for (const Span& span : profile.timeline.spans) {
    if (span.IsCall()) slow_ns[span.name] += span.duration_ns;
  }
  std::vector<std::pair<std::string_view, int64_t>> order(slow_ns.begin(), slow_ns.end());
  std::ranges::stable_sort(order, {}, [](const auto& row) { return -row.second; });
  for (size_t i = kMostMethods; i < order.size(); ++i) slow_ns.erase(order[i].first);
  if (slow_ns.empty() || !IsOfOneHost(profile)) return profile;

  CallsUnderWay calls(profile, std::max<int64_t>(4 * profile.timeline.step_ns, 1));
  ProfileBuilder builder;
  return ByMoments(
      profile, builder, true,
      [&](const Moment& moment, const Sample& sample, SampleCopier& copier) {
        constexpr size_t kMostLookedAt = 256;
        Sample copy = copier.Translate(sample);
        const std::vector<const Span*>& open = calls.At(moment);
        if (open.empty()) return std::optional(copy);
        Labels labels = profile.labels[sample.labels];
        for (const Span* const call : std::span(open).first(std::min(open.size(), kMostLookedAt))) {
          if (slow_ns.contains(call->name)) {
            labels.try_emplace(
                std::string(kCallKey) + call->name,
                std::to_string(std::bit_width(static_cast<uint64_t>(call->duration_ns)) - 1));
          }
        }
        copy.labels = builder.AddLabels(labels);
        return std::optional(copy);
      });
}

}  // namespace candor
