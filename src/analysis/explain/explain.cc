#include "src/analysis/explain/explain.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "src/analysis/explain/diagnoses.h"

namespace candor {
namespace {

struct Check {
  std::string_view what;
  Diagnosis* diagnose;
  std::optional<Event> event{};  // this and the rest are what it needs
  std::string_view series{};
  bool needs_pauses = false;
};

// Of findings with one cause, the one whose row comes first speaks for all. So the more that a
// diagnosis tells about the cause, the earlier it stands.
const std::vector<Check>& Checks() {
  static const auto* const kChecks = new std::vector<Check>{
      {"deadlocks", FindDeadlocks, Event::kHolder},
      {"heap leaks", FindHeapLeaks, Event::kLive},
      {"class leaks", FindClassLeaks, {}, "classes"},
      {"thread leaks", FindThreadLeaks, {}, "threads"},
      {"native leaks", FindNativeLeaks, Event::kNativeLive},
      {"pinning", FindPinning, Event::kPinned},
      {"time to safepoint", FindLateSafepoints, Event::kSafepoint},
      {"explicit collections", FindExplicitCollections, {}, {}, true},
      {"the code cache", FindFullCodeCache, {}, "code_used"},
      {"deoptimization", FindDeoptimization, Event::kCpu},
      {"interpreted code", FindInterpretedCode, Event::kCpu},
      {"exceptions", FindExceptions, Event::kException},
      {"costly patterns", FindCostlyPatterns, Event::kCpu},
      {"contention", FindContention, Event::kLock},
      {"permits and connections", FindQueuesForPermits, Event::kWall},
      {"thread pools", FindExhaustedPools, Event::kWall},
      {"slow I/O", FindSlowIo, Event::kIo},
      {"waits for HTTP and gRPC", FindSlowClients, Event::kWall},
      {"virtual threads that pile up", FindVirtualThreadLeaks, Event::kWall},
      {"garbage", FindGarbage, Event::kAlloc},
      {"long pauses", FindLongPauses, {}, {}, true},
      {"hot spots", FindHotSpots, Event::kCpu},
      {"rare slow calls", FindSlowCalls, Event::kTrace},
      {"CPU throttling", FindThrottling, {}, "cores"},
      {"the memory limit", FindMemoryNearLimit, {}, "resident"},
  };
  return *kChecks;
}

std::string LackOf(const Check& check, const Case& of) {
  if (check.event && !of.Has(*check.event))
    return fmt::format("the {} event", InfoOf(*check.event).name);
  if (!check.series.empty() && of.Series(check.series).size() < 2)
    return "the JVM's own figures over time";
  if (check.needs_pauses && !of.profile.timeline.IsKnown()) return "the times of pauses";
  return "";
}

bool ShareACause(const Finding& one, const Finding& other) {
  return std::ranges::any_of(one.causes, [&](const std::string& cause) {
    return !cause.empty() && std::ranges::count(other.causes, cause) > 0;
  });
}

// A note can name the cause of a hot spot, which is only a symptom. It cannot speak for any other
// problem, but is then its symptom in turn.
void Absorb(Finding& leader, Finding other) {
  if (!leader.is_problem && other.is_problem && other.code != "hot_spot") std::swap(leader, other);
  if (other.code == leader.code && other.is_problem != leader.is_problem) return;
  leader.is_problem = leader.is_problem || other.is_problem;
  leader.impact = std::max(leader.impact, other.impact);
  if (other.code != leader.code && std::ranges::count(leader.also, other.code) == 0)
    leader.also.push_back(other.code);
  if (!other.evidence.empty() && std::ranges::count(leader.evidence, other.evidence.front()) == 0)
    leader.evidence.push_back(other.evidence.front());
  leader.figures.insert(other.figures.begin(), other.figures.end());
  leader.causes.insert(leader.causes.end(), other.causes.begin(), other.causes.end());
}

// Notes that cannot be a hot spot's cause, such as one on a lock, must not pass for it.
bool CanJoin(const Finding& leader, const Finding& other) {
  const bool is_promotion = !leader.is_problem && other.is_problem && other.code == "hot_spot";
  return ShareACause(leader, other) && (!is_promotion || leader.proof.event == Event::kCpu);
}

}  // namespace

size_t Explanation::Problems() const {
  return std::ranges::count(findings, true, &Finding::is_problem);
}

Explanation Explain(const Profile& profile, const std::vector<std::string>& app_prefixes) {
  const Case of(profile, app_prefixes);
  Explanation all;
  if (of.seconds <= 0) all.unchecked.push_back({"what anything costs", "the recording's length"});
  for (const Check& check : Checks()) {
    if (std::string lack = LackOf(check, of); !lack.empty()) {
      all.unchecked.push_back({std::string(check.what), std::move(lack)});
      continue;
    }
    all.checked.emplace_back(check.what);
    for (Finding& finding : check.diagnose(of)) {
      if (finding.proof.event && !of.Has(*finding.proof.event)) finding.proof = {};
      const auto leader = std::ranges::find_if(
          all.findings, [&](const Finding& earlier) { return CanJoin(earlier, finding); });
      leader == all.findings.end() ? all.findings.push_back(std::move(finding))
                                   : Absorb(*leader, std::move(finding));
    }
  }
  std::ranges::stable_sort(all.findings, {}, [](const Finding& finding) {
    return std::pair(!finding.is_problem, -finding.impact);
  });
  return all;
}

}  // namespace candor
