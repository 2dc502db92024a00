#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>

#include "src/analysis/explain/diagnoses.h"
#include "src/analysis/explain/growth.h"
#include "src/analysis/explain/phrases.h"
#include "src/formats/numbers.h"
#include "src/profile/markers.h"

namespace candor {
namespace {

struct Growing {
  const Holdings::Site& site;
  double rise;  // in bytes a second
  Spot spot;
};

// A leak keeps as much of its oldest objects as of its recent ones; a cache has lost some or all.
bool KeepsItsOldest(const Holdings& holdings, const Holdings::Site& site) {
  const size_t parts = holdings.HasProvedGrowth() ? holdings.examined_parts : Holdings::kParts - 1;
  const size_t each = std::min<size_t>(parts / 2, 3);
  const auto bytes_in = [&](size_t first, size_t count) {
    const auto some = std::span(site.by_birth).subspan(first, count);
    return std::reduce(some.begin(), some.end(), 0.0);
  };
  const double per_sample = bytes_in(0, Holdings::kParts) / static_cast<double>(site.samples);
  const double old = bytes_in(0, each) / per_sample;
  const double recent = bytes_in(parts - each, each) / per_sample;
  // At the usual 95%, chance would clear one leak in forty.
  constexpr double kStandardErrors = 3;
  return bytes_in(0, 2) > 0 &&
         (old >= 0.7 * recent || recent - old < kStandardErrors * std::sqrt(old + recent));
}

std::vector<Growing> GrowingSites(const Case& of, Event gauge) {
  constexpr int64_t kFewestSamples = 10;
  constexpr int64_t kShortestSpanNs = 4'000'000'000;
  const std::optional<Holdings>& holdings = of.profile.ledger.Find(gauge)->holdings;
  std::vector<Growing> growing;
  if (!holdings || holdings->span_ns < kShortestSpanNs) return growing;
  for (const Holdings::Site& site : holdings->sites) {
    const double rise = holdings->GrowthOf(site);
    if (site.samples < kFewestSamples || rise <= 0 || !KeepsItsOldest(*holdings, site)) continue;
    const std::string method = site.place.substr(0, site.place.rfind(':'));
    const std::vector<bool> is_there =
        StacksWith(of.profile, [&](std::string_view name) { return name == method; });
    const Spread spread = of.SpreadOf(gauge, [&](const Sample& sample) {
      return is_there[sample.stack] && of.SubjectOf(sample.stack) == site.subject;
    });
    if (!spread.spots.empty()) growing.push_back({site, rise, spread.Top()});
  }
  return growing;
}

double TotalRise(const std::vector<Growing>& sites) {
  return std::transform_reduce(sites.begin(), sites.end(), 0.0, std::plus(),
                               [](const Growing& one) { return one.rise; });
}

std::string RiseText(const Growing& one) {
  return fmt::format("{}/s (±{})", BytesText(one.rise),
                     Percent(kZ95 / std::sqrt(static_cast<double>(one.site.samples)), 0));
}

// Whether the method was seen to take things out as well as to put them in.
bool Evicts(const Case& of, const Spot& spot) {
  const std::vector<bool> is_there =
      StacksWith(of.profile, [&](std::string_view name) { return name == spot.site.method; });
  const std::vector<bool> removes =
      of.StacksWith({"HashMap.removeNode$", "/LinkedHashMap.", "/caffeine/cache/", "/common/cache/",
                     "/ehcache/", ".removeEldestEntry$", "java.lang.ref.SoftReference$"});
  return std::ranges::any_of(of.profile.samples, [&](const Sample& sample) {
    return is_there[sample.stack] && removes[sample.stack];
  });
}

// One buffer or list that keeps doubling is too few objects to have a trend.
void AddGrownArrays(const Case& of, std::vector<Finding>& findings) {
  constexpr double kLargeBytes = 8 << 20;
  const std::vector<bool> grows =
      of.StacksWith({"java/lang/AbstractStringBuilder.ensureCapacity", "java/util/ArrayList.grow$",
                     "HashMap.resize$", "java/io/ByteArrayOutputStream.ensureCapacity$",
                     "java/util/ArrayDeque.grow$"});
  const Spread large = of.SpreadOf(Event::kLive, [&](const Sample& sample) {
    return grows[sample.stack] &&
           static_cast<double>(sample.weight) >= kLargeBytes * sample.objects;
  });
  for (const Spot& spot : large.spots) {
    findings.push_back(At(
        of, Event::kLive, spot,
        {.code = "heap_leak",
         .title =
             "A buffer or collection that " + Short(spot.site.method) + " adds to has grown large.",
         .evidence = {fmt::format("It was enlarged at {}, and {} of that is still in the heap.",
                                  PlaceAndCall(spot.site), BytesText(spot.tally.weight))},
         .advice = "If nothing empties it, it is a leak; --holders shows what keeps it."}));
  }
}

// The JVM's own limit on direct buffers is that of the heap, unless a flag sets it.
int64_t DirectMemoryLimit(const Case& of) {
  constexpr std::string_view kFlag = "-XX:MaxDirectMemorySize=";
  int64_t limit = of.profile.ledger.vitals.Last("heap_limit").value_or(0);
  for (const std::string& flag : of.profile.jvms.back().flags) {
    if (!flag.starts_with(kFlag)) continue;
    const size_t power = std::string_view("kmgt").find(static_cast<char>(flag.back() | ' ')) + 1;
    const double bytes =
        std::ldexp(std::atof(flag.c_str() + kFlag.size()), static_cast<int>(10 * power));
    if (bytes > 0 && bytes < 1e18) limit = static_cast<int64_t>(bytes);
  }
  return limit;
}

// The least that was in use in the last quarter of the recording.
std::optional<int64_t> HeapFloor(const Case& of) {
  const Vitals::Series& used = of.Series("heap_used");
  if (used.empty()) return std::nullopt;
  return std::ranges::min(std::span(used).subspan(used.size() * 3 / 4), {}, &Vitals::Point::value)
      .value;
}

// Whether the heap holds far less than this rate would have left there since the JVM's start. The
// site then lets go of its objects after a while, as a cache does, or has only just begun.
bool CannotHaveKeptAll(const Case& of, double rise) {
  const Vitals::Series& used = of.Series("heap_used");
  const int64_t start_ns = of.profile.ledger.vitals.jvm_start_ns;
  if (used.empty() || start_ns <= 0) return false;
  const double age =
      (static_cast<double>(used.back().time_ns) - static_cast<double>(start_ns)) / 1e9;
  constexpr double kAllowanceForQuietTimes = 3;
  return rise * age > kAllowanceForQuietTimes * static_cast<double>(HeapFloor(of).value_or(0));
}

}  // namespace

std::vector<Finding> FindHeapLeaks(const Case& of) {
  const std::vector<Growing> sites = GrowingSites(of, Event::kLive);
  const int64_t limit = of.profile.ledger.vitals.Last("heap_limit").value_or(0);
  const Deadline deadline = DeadlineOf(HeapFloor(of), limit, TotalRise(sites));
  std::vector<Finding> findings;
  for (const Growing& one : sites) {
    if (one.rise < 0.15 * TotalRise(sites)) continue;
    const bool is_proved = of.profile.ledger.Find(Event::kLive)->holdings->HasProvedGrowth();
    const bool is_cache = Evicts(of, one.spot);
    const bool is_recent = CannotHaveKeptAll(of, one.rise);
    const std::string who = Short(one.spot.site.method);
    Finding finding{
        .code = "heap_leak",
        .is_problem = is_proved && !is_cache && !is_recent,
        .title =
            is_cache ? who + " fills a cache whose entries outlast this recording."
            : is_recent
                ? "What " + who +
                      " allocates outlasts this recording: a cache, or a leak that began lately."
            : is_proved ? "The heap leaks: what " + who + " allocates stays alive."
                        : "The heap may leak what " + who + " allocates.",
        .evidence = {fmt::format("{} from {} grows by {}, and the oldest are still there.",
                                 one.site.subject, PlaceAndCall(one.spot.site), RiseText(one))},
        .advice = !is_proved ? "No collection of the whole heap has examined them, so they may be "
                               "garbage. Explain with --holders to be sure."
                  : one.site.holder.empty()
                      ? "Remove them when they are done with, or bound their collection; --holders "
                        "names it."
                      : "Remove them when they are done with, or bound that collection.",
        .figures = {{"leaked_bytes_per_second", one.rise}},
        .causes = {"a full heap", kCollectorCause}};
    if (!one.site.holder.empty())
      finding.evidence.push_back("They are held by " + one.site.holder + ".");
    if (is_recent) {
      finding.evidence.emplace_back(
          "The heap holds far less than that rate would have left since the JVM started.");
      finding.advice = "Explain again later: if it is a leak, the heap will hold more by then.";
    }
    if (finding.is_problem) {
      deadline.AddTo(finding, "the heap's limit of " + BytesText(limit));
    } else {
      finding.causes.clear();
    }
    findings.push_back(At(of, Event::kLive, one.spot, std::move(finding)));
  }
  AddGrownArrays(of, findings);
  return findings;
}

std::vector<Finding> FindNativeLeaks(const Case& of) {
  const std::vector<Growing> sites = GrowingSites(of, Event::kNativeLive);
  const Vitals& vitals = of.profile.ledger.vitals;
  const std::vector<bool> is_direct = of.StacksWith({"java/nio/DirectByteBuffer.<init>$"});
  const int64_t container = of.profile.jvms.back().memory_limit_bytes;
  const int64_t limit = container > 0 ? container : vitals.Last("machine_memory").value_or(0);
  const Deadline deadline = DeadlineOf(vitals.Last("resident"), limit, TotalRise(sites));
  std::vector<Finding> findings;
  for (const Growing& one : sites) {
    if (one.rise < 0.15 * TotalRise(sites)) continue;
    Finding finding{
        .code = "native_leak",
        .is_problem = true,
        .title = "Native memory leaks: what " + Short(one.spot.site.method) +
                 " allocates outside the heap is not freed.",
        .evidence = {fmt::format("Native memory from {} grows by {}.", PlaceAndCall(one.spot.site),
                                 RiseText(one))},
        .advice =
            "Call end(), close() or free on it, as with try-with-resources, or reuse one. A "
            "garbage collection may come too late, or never.",
        .figures = {{"leaked_bytes_per_second", one.rise}}};
    if (is_direct[one.spot.heaviest]) {
      const int64_t most = DirectMemoryLimit(of);
      finding.advice =
          "Reuse direct buffers, or let go of them: only a garbage collection frees one.";
      DeadlineOf(one.site.proved + one.site.unexamined, most, one.rise)
          .AddTo(finding, "the limit of " + BytesText(most) + " on direct buffers");
      if (most > 0)
        finding.evidence.emplace_back("Buffers from before the recording make that sooner.");
    } else {
      deadline.AddTo(finding,
                     (container > 0 ? "the container's limit of " : "the machine's memory of ") +
                         BytesText(limit));
    }
    findings.push_back(At(of, Event::kNativeLive, one.spot, std::move(finding)));
  }
  return findings;
}

}  // namespace candor
