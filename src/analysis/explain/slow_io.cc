#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "src/analysis/explain/diagnoses.h"
#include "src/analysis/explain/phrases.h"
#include "src/analysis/explain/waits.h"
#include "src/formats/numbers.h"

namespace candor {
namespace {

// A server that reads from its clients, or a program from a pipe, is waiting for work.
bool IsAwaitingWork(std::string_view peer) {
  return peer.starts_with("listening on") || peer.starts_with("client ") || peer == "pipe" ||
         peer.starts_with("/dev/");
}

bool IsOwnPort(const std::set<std::string_view>& peers, std::string_view peer) {
  if (!peer.starts_with("127.") && !peer.starts_with("[::1]")) return false;
  const std::string_view port = peer.substr(std::min(peer.rfind(':'), peer.size()));
  return std::ranges::any_of(peers, [&](std::string_view other) {
    return IsAwaitingWork(other) && other.ends_with(port);
  });
}

// A subscriber does next to nothing but read. Other tools leave out the quick writes of a client.
bool OnlyListens(const Case& of, std::string_view peer, const Spot& waits) {
  if (of.profile.ledger.Find(Event::kIo)->engine == "imported" || ShareOfWork(of, waits) < 0.98)
    return false;
  const std::vector<bool> asks = of.StacksWith({".write", ".send", ".connect"});
  return std::ranges::none_of(of.profile.samples, [&](const Sample& sample) {
    return sample.event == Event::kIo && asks[sample.stack] && of.SubjectOf(sample.stack) == peer;
  });
}

std::optional<Finding> SlowPeer(const Case& of, std::string_view peer, const Spot& waits) {
  const bool is_file = peer.starts_with('/') || peer == "other paths";
  // Of the call that takes the time, such as the read, and not the quick write before it.
  const UserSite call = of.own.SiteOf(waits.heaviest);
  const Load calls = of.SpreadOf(Event::kIo, [&](const Sample& sample) {
    return of.SubjectOf(sample.stack) == peer && of.own.SiteOf(sample.stack) == call;
  });
  // A virtual thread's waits are not counted.
  const bool is_virtual = ThreadsText(of, waits) == "Virtual threads";
  const double mean_ns = calls.things >= 1 && !is_virtual ? calls.tally.weight / calls.things : 0;
  if (!is_file && !is_virtual && OnlyListens(of, peer, waits)) return std::nullopt;
  // A connection that is silent for long is more often idle than slow.
  if (waits.things < 3 && !is_file && !is_virtual) return std::nullopt;
  const bool forces =
      std::ranges::any_of(of.FramesOf(waits.heaviest), [](const std::string& frame) {
        return Matches(frame, {".force", "FileDescriptor.sync"});
      });
  const bool is_slow = forces || (is_virtual && Clears(of, waits, WaitBar{0.5, 2})) ||
                       mean_ns >= (is_file ? 5e6 : 20e6);
  return At(of, Event::kIo, waits,
            {.code = "slow_io",
             .is_problem = is_slow && Clears(of, waits, WaitBar{0.3, is_file ? 0.25 : 0.5}),
             .title = fmt::format("{} waits for {}{}.", Short(waits.site.method),
                                  forces     ? "the disk to sync "
                                  : !is_slow ? "many calls to "
                                  : is_file  ? "the slow file "
                                             : "a slow peer, ",
                                  peer),
             .evidence = {fmt::format(
                 "{} in calls to {} at {}{}.", LossText(of, waits), peer, PlaceAndCall(waits.site),
                 mean_ns > 0 ? "; each took " + Duration(mean_ns) + " on average" : "")},
             .advice = forces    ? "Sync once for many writes, or on a thread of its own."
                       : is_slow ? "Find out why it is slow to answer; meanwhile cache its "
                                   "answers, or call it in parallel."
                                 : "Batch or buffer the calls, so that there are fewer.",
             .impact = of.Threads(waits.tally.weight),
             .figures = WaitFigures(of, waits)});
}

}  // namespace

std::vector<Finding> FindSlowIo(const Case& of) {
  constexpr WaitBar kNote{0.2, 0.1};
  std::map<std::string_view, double> by_peer;
  std::set<std::string_view> peers;
  for (const Sample& sample : of.profile.samples) {
    if (sample.event != Event::kIo) continue;
    by_peer[of.SubjectOf(sample.stack)] += static_cast<double>(sample.weight);
    peers.insert(of.SubjectOf(sample.stack));
  }
  std::vector<Finding> findings;
  for (const auto& entry : by_peer) {
    const std::string_view peer = entry.first;
    if (IsAwaitingWork(peer) || of.Threads(entry.second) < kNote.threads) continue;
    const Spread waits = of.SpreadOf(
        Event::kIo, [&](const Sample& sample) { return of.SubjectOf(sample.stack) == peer; });
    if (!Clears(of, waits.Top(), kNote)) continue;
    std::optional<Finding> finding = SlowPeer(of, peer, waits.Top());
    if (!finding) continue;
    if (IsOwnPort(peers, peer)) {
      // What makes it slow is then among the other findings, and comes first.
      finding->impact = std::min(finding->impact, 0.1);
      finding->evidence.emplace_back("That port is this JVM's own.");
    }
    findings.push_back(std::move(*finding));
  }
  std::ranges::stable_sort(findings, {}, [](const Finding& finding) { return -finding.impact; });
  return findings;
}

// These clients do their I/O on a selector, so the caller only waits for a future.
std::vector<Finding> FindSlowClients(const Case& of) {
  const std::vector<bool> asks =
      of.StacksWith({"/HttpClientImpl.send$", "/ClientCalls.blockingUnaryCall$"});
  const Spread all = of.SpreadOf(Event::kWall, [&](const Sample& sample) {
    return asks[sample.stack] && of.activities[sample.stack] != Activity::kRunning;
  });
  std::vector<Finding> findings;
  for (const Spot& waits : all.spots) {
    if (!Clears(of, waits, WaitBar{0.2, 0.1})) continue;
    findings.push_back(
        At(of, Event::kWall, waits,
           {.code = "slow_io",
            .is_problem = Clears(of, waits, WaitBar{0.8, 1.5}),
            .title = Short(waits.site.method) + " waits for another service to answer.",
            .evidence = {LossText(of, waits) + " at " + PlaceAndCall(waits.site) + "."},
            .advice = "Find out why it is slow to answer; meanwhile cache its answers, or call it "
                      "in parallel.",
            .impact = of.Threads(waits.tally.weight),
            .figures = WaitFigures(of, waits)}));
  }
  return findings;
}

}  // namespace candor
