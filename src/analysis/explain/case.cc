#include "src/analysis/explain/case.h"

#include <algorithm>
#include <cmath>

#include "src/analysis/methods/names.h"
#include "src/profile/thread_groups.h"

namespace candor {
namespace {

std::vector<bool> CandorsThreads(const Profile& profile) {
  std::vector<bool> is_ours;
  is_ours.reserve(profile.threads.size());
  for (const Thread& thread : profile.threads)
    is_ours.push_back(thread.name.starts_with("candor-"));
  return is_ours;
}

std::vector<double> WorkingTimes(const Profile& profile, const std::vector<Activity>& activities) {
  std::vector<double> by_thread(profile.threads.size());
  for (const Sample& sample : profile.samples) {
    if (sample.event == Event::kWall && activities[sample.stack] != Activity::kIdle)
      by_thread[sample.thread] += static_cast<double>(sample.weight);
  }
  return by_thread;
}

// Adds up a Load, which needs more to find its heaviest stack.
struct LoadSum {
  void Add(const Sample& sample, const Tally& tally) {
    load.tally += tally;
    load.things += sample.objects;
    load.threads.insert(sample.thread);
    const double weight = by_stack[sample.stack] += tally.weight;
    if (weight > by_stack[load.heaviest]) load.heaviest = sample.stack;
  }

  Load load;
  std::map<StackId, double> by_stack;
};

}  // namespace

bool Matches(std::string_view name, Case::Names patterns) {
  return std::ranges::any_of(patterns, [&](std::string_view pattern) {
    return pattern.ends_with('$') ? name.ends_with(pattern.substr(0, pattern.size() - 1))
                                  : name.find(pattern) != std::string_view::npos;
  });
}

double Load::Surely() const {
  return std::max(tally.weight - kZ95 * std::sqrt(tally.sampling_variance), 0.0);
}

const Spot& Spread::Top() const {
  static const auto* const kNone = new Spot;
  return spots.empty() ? *kNone : spots.front();
}

Case::Case(const Profile& whole, const std::vector<std::string>& app_prefixes)
    : profile(whole),
      own(whole, app_prefixes, OwnCode::Callbacks::kArePassedOver),
      seconds(static_cast<double>(whole.ledger.duration_ns) / 1e9),
      activities(ActivityOfStacks(whole)),
      is_ours_(CandorsThreads(whole)),
      working_ns_(WorkingTimes(whole, activities)),
      cpu(SpreadOf(Event::kCpu)) {}

bool Case::Has(Event event) const {
  const EventLedger* const entry = profile.ledger.Find(event);
  return entry != nullptr && !entry->is_event_unknown;
}

Spread Case::SpreadOf(Event event, const Choice& chooses) const {
  if (!Has(event)) return {};
  const EventLedger& entry = *profile.ledger.Find(event);
  LoadSum all;
  std::map<std::string_view, LoadSum> by_method;
  for (const Sample& sample : profile.samples) {
    if (sample.event != event || sample.weight <= 0 || is_ours_[sample.thread]) continue;
    const StackId site = own.SiteStack(sample.stack);
    if (site == StackTree::kEmpty || (chooses && !chooses(sample))) continue;
    const Tally tally = TallyOf(sample, entry);
    all.Add(sample, tally);
    by_method[LeafNameOf(profile, site)].Add(sample, tally);
  }
  Spread spread{std::move(all.load)};
  for (auto& [method, sum] : by_method) {
    std::map<UserSite, double> by_site;
    for (const auto& [stack, weight] : sum.by_stack) by_site[own.SiteOf(stack)] += weight;
    const auto top =
        std::ranges::max_element(by_site, {}, [](const auto& site) { return site.second; });
    spread.spots.push_back({std::move(sum.load), top->first});
  }
  std::ranges::stable_sort(spread.spots, {}, [](const Spot& spot) { return -spot.tally.weight; });
  return spread;
}

Spread Case::SpreadOf(Event event, const std::vector<bool>& by_stack) const {
  return SpreadOf(event, [&](const Sample& sample) { return by_stack[sample.stack]; });
}

Spot Case::AnySpot(const std::vector<bool>& by_stack, Event& event) const {
  for (const Event candidate : {Event::kCpu, Event::kWall, Event::kAlloc, Event::kNativeMem}) {
    const Spread spread = SpreadOf(candidate, by_stack);
    if (spread.spots.empty()) continue;
    event = candidate;
    return spread.Top();
  }
  return {};
}

std::vector<bool> Case::StacksWith(Names patterns) const {
  return candor::StacksWith(profile,
                            [&](std::string_view name) { return Matches(name, patterns); });
}

double Case::WorkingNs(const std::set<uint32_t>& threads) const {
  if (!Has(Event::kWall)) return static_cast<double>(threads.size()) * seconds * 1e9;
  double time_ns = 0;
  for (const uint32_t thread : threads) time_ns += working_ns_[thread];
  return time_ns;
}

double Case::JvmCpuNs(JvmWork work) const {
  const std::vector<bool> has_frame =
      candor::StacksWith(profile, [&](std::string_view name) { return JvmWorkOf(name) == work; });
  const auto is_such = [&](const Sample& sample) {
    return sample.event == Event::kCpu && own.SiteStack(sample.stack) == StackTree::kEmpty &&
           (has_frame[sample.stack] || JvmWorkOf(profile.threads[sample.thread].name) == work);
  };
  double time_ns = 0;
  for (const Sample& sample : profile.samples)
    time_ns += is_such(sample) ? static_cast<double>(sample.weight) : 0;
  const std::vector<Span>& spans = profile.timeline.spans;
  const auto examination = std::ranges::find(spans, kExamination, &Span::name);
  if (examination == spans.end()) return time_ns;
  for (const Moment& moment : profile.timeline.moments) {
    if (moment.time_ns >= examination->time_ns && is_such(profile.samples[moment.sample]))
      time_ns -= static_cast<double>(moment.weight);
  }
  return time_ns;
}

std::string_view Case::SubjectOf(StackId stack) const {
  const bool has_one = stack != StackTree::kEmpty &&
                       profile.frames[profile.stacks.Leaf(stack)].kind == FrameKind::kClass;
  return has_one ? LeafNameOf(profile, stack) : "";
}

std::vector<std::string> Case::FramesOf(StackId stack) const {
  constexpr size_t kMostFrames = 64;
  std::vector<std::string> frames;
  for (; stack != StackTree::kEmpty && frames.size() < kMostFrames;
       stack = profile.stacks.Caller(stack)) {
    const Frame& frame = profile.frames[profile.stacks.Leaf(stack)];
    const std::string& name = profile.functions[frame.function].name;
    frames.push_back((IsJavaMethod(name, frame.kind) ? Dotted(name) : name) +
                     (frame.line > 0 ? ":" + std::to_string(frame.line) : ""));
  }
  return frames;
}

}  // namespace candor
