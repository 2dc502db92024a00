#include <fmt/format.h>

#include <algorithm>

#include "src/analysis/explain/diagnoses.h"
#include "src/analysis/explain/phrases.h"
#include "src/analysis/explain/waits.h"
#include "src/analysis/methods/names.h"
#include "src/formats/numbers.h"
#include "src/profile/thread_groups.h"

namespace candor {
namespace {

// Says where those threads spend their working time, apart from `left_out`.
void AddWhatTheyDo(const Case& of, const std::set<uint32_t>& threads,
                   const std::vector<bool>& left_out, std::string_view who, Finding& finding) {
  const Spread work = of.SpreadOf(Event::kWall, [&](const Sample& sample) {
    return threads.contains(sample.thread) && of.activities[sample.stack] != Activity::kIdle &&
           (left_out.empty() || !left_out[sample.stack]);
  });
  if (work.spots.empty()) return;
  const Spot& top = work.Top();
  const Activity activity = of.activities[top.heaviest];
  finding.evidence.push_back(fmt::format(
      "{} spend {} of their time {} at {}.", who, Percent(top.tally.weight / work.tally.weight, 0),
      activity == Activity::kIo ? "in I/O" : kActivityNames.at(static_cast<size_t>(activity)),
      PlaceAndCall(top.site)));
  finding.stacks.push_back(of.FramesOf(top.heaviest));
  finding.causes.push_back(top.site.method);
  if (finding.proof.method.empty()) finding.proof = {Event::kWall, top.site.method};
}

// The number of tasks that its queue held at four looks of five, if that was recorded.
std::optional<int64_t> UsualQueueOf(const Case& of, const ThreadPool& pool) {
  Vitals::Series points =
      of.Series("queued " + PoolNameOf(of.profile.threads[*pool.threads.begin()].name));
  if (points.empty()) return std::nullopt;
  std::ranges::sort(points, {}, &Vitals::Point::value);
  return points[points.size() / 5].value;
}

// Pools of connections and the like go by these names.
bool Borrows(std::string_view method) {
  return !IsStandardLibrary(method) &&
         Matches(method, {".borrow", ".getConnection$", ".acquire", ".checkout", ".checkOut",
                          ".lease", "Pool.take$", "Pool.get$"});
}

}  // namespace

std::vector<Finding> FindExhaustedPools(const Case& of) {
  std::vector<Finding> findings;
  for (const ThreadPool& pool : PoolsOf(of.profile, Event::kWall)) {
    // Workers that each run one endless task are all busy too, but nothing waits for them.
    const std::optional<int64_t> queued = UsualQueueOf(of, pool);
    if (pool.is_virtual || pool.SurelyAllBusy() < 0.8 || queued == 0) continue;
    const auto total_ns = static_cast<double>(pool.Total());
    if (static_cast<double>(pool.Of(Activity::kRunning)) >= 0.5 * total_ns ||
        of.Threads(total_ns) < 0.5)
      continue;
    Finding finding{
        .code = "exhausted_pool",
        .is_problem = queued.has_value(),
        .title = queued
                     ? "Tasks queue for the thread pool " + pool.name + ", whose workers all wait."
                     : "The thread pool " + pool.name + " has no worker to spare.",
        .evidence = {fmt::format(
            "All {} of {} were busy for {} of the time{}.", Counted(pool.threads.size(), "worker"),
            pool.name, Percent(pool.SurelyAllBusy(), 0),
            queued ? ", and its queue mostly held " + Counted(*queued, "task") + " or more" : "")},
        .advice = "Shorten that wait, or give the pool more threads or virtual ones.",
        .proof = {Event::kWall},
        .impact =
            of.Threads(total_ns) + static_cast<double>(std::min<int64_t>(queued.value_or(0), 100)),
        .figures = {{"workers", pool.threads.size()}, {"all_busy_share", pool.SurelyAllBusy()}}};
    if (queued) finding.figures["queued_tasks"] = static_cast<double>(*queued);
    AddWhatTheyDo(of, pool.threads, {}, "The workers", finding);
    const auto takes = [](const std::string& frame) {
      return Matches(frame, {"BlockingQueue.", "BlockingDeque."});
    };
    if (!finding.stacks.empty() && std::ranges::any_of(finding.stacks.front(), takes))
      finding.advice =
          "They wait on a queue, so more threads will not help. If it is a pool of connections or "
          "the like, enlarge it, or hold each for less.";
    findings.push_back(std::move(finding));
  }
  return findings;
}

std::vector<Finding> FindQueuesForPermits(const Case& of) {
  const std::vector<bool> takes_permit = of.StacksWith({"java/util/concurrent/Semaphore."});
  const std::vector<bool> borrows = StacksWith(of.profile, Borrows);
  const std::vector<bool> awaits = of.StacksWith(
      {"ConditionObject.await", "java/lang/Object.wait", "/SynchronousQueue.", "TransferQueue."});
  std::vector<bool> queues(takes_permit.size());
  for (StackId stack = 1; stack < queues.size(); ++stack) {
    queues[stack] = of.activities[stack] != Activity::kRunning &&
                    of.activities[stack] != Activity::kIdle &&
                    (takes_permit[stack] || (borrows[stack] && awaits[stack]));
  }
  std::vector<Finding> findings;
  for (const Spot& waits : of.SpreadOf(Event::kWall, queues).spots) {
    // One thread alone is a dispatcher that limits its own pace.
    if (!Clears(of, waits, WaitBar{0.25, 1.5})) continue;
    // What they wait for is scarce only if it is in use. Else it is their signal for work.
    if (of.Threads(of.WorkingNs(waits.threads) - waits.tally.weight) < 0.7 &&
        ThreadsText(of, waits) != "Virtual threads")
      continue;
    const bool is_permit = takes_permit[waits.heaviest];
    const bool is_virtual = ThreadsText(of, waits).starts_with("Virtual");
    Finding finding = At(
        of, Event::kWall, waits,
        {.code = is_permit ? "permit_queue" : "exhausted_pool",
         .is_problem = true,
         .title = fmt::format("{} queue in {} for {}.", is_virtual ? "Virtual threads" : "Threads",
                              Short(waits.site.method),
                              is_permit ? "a semaphore's permit, as its pool is exhausted"
                                        : "an exhausted pool of connections or the like"),
         .evidence = {fmt::format("{} at {}; {} were waiting on average.", LossText(of, waits),
                                  PlaceAndCall(waits.site),
                                  Fixed(of.Threads(waits.tally.weight), 1))},
         .advice =
             "Allow more at a time if what is behind it can take that, or hold each for less.",
         .impact = of.Threads(waits.tally.weight),
         .figures = WaitFigures(of, waits)});
    AddWhatTheyDo(of, waits.threads, queues, "Otherwise they", finding);
    findings.push_back(std::move(finding));
  }
  return findings;
}

}  // namespace candor
