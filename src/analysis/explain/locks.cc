#include <fmt/format.h>

#include <algorithm>

#include "src/analysis/explain/diagnoses.h"
#include "src/analysis/explain/phrases.h"
#include "src/analysis/explain/waits.h"
#include "src/analysis/methods/holdups.h"
#include "src/formats/numbers.h"
#include "src/profile/markers.h"

namespace candor {
namespace {

std::vector<Holdup> HoldupsIn(const Case& of) {
  return of.Has(Event::kHolder)
             ? HoldupsOf(of.profile, *of.profile.ledger.Find(Event::kHolder), of.own)
             : std::vector<Holdup>();
}

// The holder that the most time was lost to, of those that were seen.
std::optional<Holdup> HolderFor(const Case& of, const std::vector<Holdup>& holdups,
                                const Spot& waits) {
  std::set<std::string_view> methods;
  for (StackId at = waits.heaviest; at != StackTree::kEmpty; at = of.profile.stacks.Caller(at))
    methods.insert(LeafNameOf(of.profile, at));
  double all_ns = 0;
  const Holdup* top = nullptr;
  for (const Holdup& holdup : holdups) {
    if (!methods.contains(std::string_view(holdup.waiter).substr(0, holdup.waiter.rfind(':'))))
      continue;
    all_ns += holdup.tally.weight;
    if (top == nullptr && !holdup.holder.method.starts_with('[')) top = &holdup;
  }
  return top != nullptr && top->tally.weight >= 0.1 * all_ns ? std::optional(*top) : std::nullopt;
}

std::string WhileIt(const Case& of, StackId stack) {
  const std::vector<std::string> frames = of.FramesOf(stack);
  const auto has = [&](Case::Names patterns) {
    return std::ranges::any_of(frames,
                               [&](const std::string& frame) { return Matches(frame, patterns); });
  };
  if (has({"java.util.logging.", ".logback.", ".log4j."})) return " while it logs";
  if (has({"sun.nio.ch.File", "java.io.File", "java.io.RandomAccessFile", "sun.nio.fs."}))
    return " while it uses the disk";
  if (has({"java.net.Socket", "sun.nio.ch.Socket", "sun.nio.ch.NioSocket"}))
    return " while it waits for the network";
  return has({"java.lang.Thread.sleep", "LockSupport.park"}) ? " while it sleeps or waits" : "";
}

Finding ContentionAt(const Case& of, const Spot& waits, const std::optional<Holdup>& holdup) {
  const std::string_view lock = of.SubjectOf(waits.heaviest);
  Finding finding{
      .code = "lock_contention",
      // Without wall samples, a semaphore may as well be idle workers' signal.
      .is_problem = Clears(of, waits, WaitBar{0.25, 0.5}) && !Matches(lock, {"Semaphore"}),
      .title = "Threads wait for a lock in " + Short(waits.site.method) + ".",
      .evidence = {fmt::format("{} waiting for a lock ({}) at {}.", LossText(of, waits),
                               lock.substr(lock.rfind('.') + 1), PlaceOf(waits.site))},
      .advice = "Hold the lock for less, split it, or use a concurrent structure in its place.",
      .impact = of.Threads(waits.tally.weight),
      .figures = WaitFigures(of, waits)};
  finding = At(of, Event::kLock, waits, std::move(finding));
  if (!holdup) return finding;
  const StackId stack = of.profile.samples[holdup->sample].stack;
  const std::string doing = WhileIt(of, stack);
  finding.title =
      fmt::format("Threads wait for a lock that {} holds{}.", Short(holdup->holder.method), doing);
  finding.evidence.push_back("The holder was at " + PlaceAndCall(holdup->holder) + ".");
  if (!doing.empty()) finding.advice = "Move that out of the lock.";
  finding.stacks.push_back(of.FramesOf(stack));
  finding.proof = {Event::kHolder, holdup->holder.method};
  finding.causes.push_back(holdup->holder.method);
  return finding;
}

}  // namespace

std::vector<Finding> FindContention(const Case& of) {
  const std::vector<Holdup> holdups = HoldupsIn(of);
  // Permits have a diagnosis of their own, and a pool's idle workers have nothing to lose.
  const std::vector<bool> awaits_task = AwaitsTask(of.profile);
  const Spread all = of.SpreadOf(Event::kLock, [&](const Sample& sample) {
    return !awaits_task[sample.stack] &&
           !(of.Has(Event::kWall) && Matches(of.SubjectOf(sample.stack), {"Semaphore"}));
  });
  std::vector<Finding> findings;
  for (const Spot& waits : all.spots) {
    if (Clears(of, waits, WaitBar{0.1, 0.1}))
      findings.push_back(ContentionAt(of, waits, HolderFor(of, holdups, waits)));
  }
  return findings;
}

std::vector<Finding> FindDeadlocks(const Case& of) {
  constexpr double kAboveAll = 1e9;
  Finding finding{.code = "deadlock",
                  .is_problem = true,
                  .title = "",
                  .advice =
                      "Take these locks in the same order everywhere, or use tryLock with a "
                      "timeout. Only a restart frees these threads.",
                  .impact = kAboveAll};
  std::set<uint32_t> told;
  for (const Holdup& link : HoldupsIn(of)) {
    const Sample& sample = of.profile.samples[link.sample];
    if (link.deadlocked.empty() || !told.insert(sample.thread).second) continue;
    finding.evidence.push_back(
        fmt::format("'{}' holds a {} that '{}' waits for, and itself waits at {}.",
                    of.profile.threads[sample.thread].name, link.lock_class, link.deadlocked,
                    PlaceOf(link.holder)));
    finding.stacks.push_back(of.FramesOf(sample.stack));
    finding.causes.push_back(link.holder.method);
  }
  if (told.empty()) return {};
  finding.title = "Threads are in a deadlock, in " + Short(finding.causes.front()) + ".";
  finding.proof = {Event::kHolder, finding.causes.front()};
  finding.figures["deadlocked_threads"] = static_cast<double>(told.size());
  return {finding};
}

std::vector<Finding> FindPinning(const Case& of) {
  const double carriers = std::max<double>(of.profile.ledger.vitals.Last("cores").value_or(1), 1);
  std::vector<Finding> findings;
  for (const Spot& spot : of.SpreadOf(Event::kPinned).spots) {
    const double blocked = of.Threads(spot.Surely());
    if (blocked < 0.05) continue;
    const std::string_view reason = of.SubjectOf(spot.heaviest);
    const bool is_monitor = Matches(reason, {"synchronized", "monitor", "Object.wait"});
    findings.push_back(At(
        of, Event::kPinned, spot,
        {.code = "pinning",
         .is_problem = blocked >= std::max(0.3, 0.15 * carriers),
         .title = "Virtual threads are pinned to their carriers in " + Short(spot.site.method) +
                  ", so others cannot run.",
         .evidence = {fmt::format(
             "Carriers were blocked for {}, {} of them on average, at {}. The reason is: {}.",
             TimeText(spot), Fixed(of.Threads(spot.tally.weight), 1), PlaceAndCall(spot.site),
             reason)},
         .advice = is_monitor
                       ? "Use a ReentrantLock in place of synchronized there, or JDK 24 or later."
                       : "Make that call on a pool of platform threads.",
         .impact = 4 * of.Threads(spot.tally.weight),
         .figures = {{"pinned_carriers", of.Threads(spot.tally.weight)}},
         .causes = {"pinning"}}));
  }
  return findings;
}

}  // namespace candor
