#include <fmt/format.h>

#include <algorithm>

#include "src/analysis/explain/diagnoses.h"
#include "src/analysis/explain/growth.h"
#include "src/analysis/explain/phrases.h"
#include "src/formats/numbers.h"
#include "src/profile/thread_groups.h"

namespace candor {
namespace {

// How many virtual threads there were on average, in each of a few parts of the recording.
Vitals::Series VirtualThreadsOverTime(const Case& of) {
  constexpr int64_t kParts = 5;
  const Timeline& times = of.profile.timeline;
  const int64_t part_ns = times.IsKnown() ? (times.end_ns - times.start_ns) / kParts : 0;
  if (part_ns <= 0) return {};
  Vitals::Series points;
  for (int64_t part = 0; part < kParts; ++part) points.push_back({part * part_ns, 0});
  for (const Moment& moment : times.moments) {
    const Sample& sample = of.profile.samples[moment.sample];
    if (sample.event == Event::kWall && IsGroup(of.profile.threads[sample.thread].tid))
      points[std::clamp<int64_t>((moment.time_ns - times.start_ns) / part_ns, 0, kParts - 1)]
          .value += moment.weight;
  }
  for (Vitals::Point& point : points) point.value /= part_ns;
  return points;
}

}  // namespace

std::vector<Finding> FindVirtualThreadLeaks(const Case& of) {
  const Vitals::Series counts = VirtualThreadsOverTime(of);
  const double rise = SteadyRise(counts);
  if (rise * of.seconds < 200 ||
      rise * of.seconds < 0.05 * static_cast<double>(counts.back().value))
    return {};
  const Spot spot = of.SpreadOf(Event::kWall, [&](const Sample& sample) {
                        return IsGroup(of.profile.threads[sample.thread].tid);
                      }).Top();
  return {At(
      of, Event::kWall, spot,
      {.code = "thread_leak",
       .is_problem = true,
       .title = "Virtual threads pile up in " + Short(spot.site.method) + ": more start than end.",
       .evidence = {fmt::format(
           "They grow by {} a second, to about {}, and their usual wait is at {}.", Count(rise),
           Count(counts.back().value), PlaceAndCall(spot.site))},
       .advice = "Give that wait a timeout, or limit how many are started.",
       .impact = Deadline().Impact(),
       .figures = {{"threads_per_second", rise}}})};
}

std::vector<Finding> FindClassLeaks(const Case& of) {
  const double rise = SteadyRise(of.Series("classes"));
  if (rise < 10 || rise * of.seconds < 100) return {};
  // A program that starts loads classes too, but from all over its code.
  const std::vector<bool> defines =
      of.StacksWith({"java/lang/ClassLoader.defineClass", "Lookup.defineHiddenClass",
                     "Unsafe.defineAnonymousClass$", "java/lang/ClassLoader.<init>$",
                     "java/lang/reflect/ProxyGenerator."});
  Event event = Event::kCpu;
  const Spot maker = of.AnySpot(defines, event);
  if (maker.tally.weight < 0.6 * of.SpreadOf(event, defines).tally.weight) return {};
  const Vitals& vitals = of.profile.ledger.vitals;
  const double bytes = SteadyRise(of.Series("metaspace_used"));
  Finding finding{
      .code = "class_leak",
      .is_problem = true,
      .title =
          "Classes leak: " + (maker.site.method.empty() ? "the program" : PlaceOf(maker.site)) +
          " keeps defining new ones, and they are not unloaded.",
      .evidence = {fmt::format("The loaded classes grow by {} a second, to {}{}.", Count(rise),
                               Count(vitals.Last("classes").value_or(0)),
                               bytes > 0 ? ", and metaspace by " + BytesText(bytes) + "/s" : "")},
      .advice = "Generate each class or proxy once and keep it, or let go of its class loader.",
      .figures = {{"classes_per_second", rise}}};
  const int64_t limit = vitals.Last("metaspace_limit").value_or(0);
  DeadlineOf(vitals.Last("metaspace_used"), limit, bytes)
      .AddTo(finding, "metaspace's limit of " + BytesText(limit));
  return {At(of, event, maker, std::move(finding))};
}

std::vector<Finding> FindThreadLeaks(const Case& of) {
  const double rise = SteadyRise(of.Series("threads"));
  if (rise * of.seconds < 12) return {};
  Event event = Event::kWall;
  Spot spot =
      of.AnySpot(of.StacksWith({"java/lang/Thread.start$", "java/lang/Thread.<init>$"}), event);
  const Vitals& vitals = of.profile.ledger.vitals;
  Finding finding{
      .code = "thread_leak",
      .is_problem = true,
      .title = "Threads leak: " + (spot.site.method.empty() ? "the program" : PlaceOf(spot.site)) +
               " keeps starting new ones, and they do not end.",
      .evidence = {fmt::format("The threads grow by {} a second, to {}.", Fixed(rise, 1),
                               Count(vitals.Last("threads").value_or(0)))},
      .advice = "Share one bounded pool, or shut down each executor and timer that is created.",
      .figures = {{"threads_per_second", rise}}};
  std::map<std::string, std::set<uint32_t>> by_pattern;
  for (uint32_t thread = 0; thread < of.profile.threads.size(); ++thread)
    by_pattern[NamePattern(of.profile.threads[thread].name)].insert(thread);
  const auto most =
      std::ranges::max_element(by_pattern, {}, [](const auto& one) { return one.second.size(); });
  if (most != by_pattern.end()) {
    const Spread waits = of.SpreadOf(
        Event::kWall, [&](const Sample& sample) { return most->second.contains(sample.thread); });
    if (!waits.spots.empty()) {
      finding.evidence.push_back(
          fmt::format("The most common name is {}, and those threads wait {}.", most->first,
                      of.activities[waits.Top().heaviest] == Activity::kIdle
                          ? "for a task"
                          : "at " + PlaceAndCall(waits.Top().site)));
      finding.stacks.push_back(of.FramesOf(waits.Top().heaviest));
      finding.causes.push_back(waits.Top().site.method);
    }
  }
  const int64_t limit = vitals.Last("thread_limit").value_or(0);
  DeadlineOf(vitals.Last("threads"), limit, rise)
      .AddTo(finding, "the limit of " + Counted(limit, "thread"));
  return {At(of, event, spot, std::move(finding))};
}

}  // namespace candor
