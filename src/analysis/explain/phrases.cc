#include "src/analysis/explain/phrases.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "src/formats/numbers.h"
#include "src/profile/thread_groups.h"

namespace candor {

std::string Short(std::string_view method) {
  constexpr std::string_view kLambda = ".lambda$";
  std::string name(method.substr(method.rfind('/') + 1));
  const size_t lambda = name.find(kLambda);
  // A lambda goes by the method that it is written in.
  if (lambda != std::string::npos && name.rfind('$') > lambda + kLambda.size())
    name.erase(name.rfind('$')).replace(lambda, kLambda.size(), ".");
  return name;
}

std::string PlaceOf(const UserSite& site) {
  return Short(site.method) + (site.line > 0 ? fmt::format(":{}", site.line) : "");
}

std::string PlaceAndCall(const UserSite& site) {
  return PlaceOf(site) + (site.called.empty() ? "" : ", in " + Short(site.called));
}

std::string BytesText(double bytes) { return Amount(Unit::kBytes, bytes); }

std::string ThreadsText(const Case& of, const Load& load) {
  const bool has_group = std::ranges::any_of(
      load.threads, [&](uint32_t thread) { return IsGroup(of.profile.threads[thread].tid); });
  return has_group ? "Virtual threads" : Counted(load.threads.size(), "thread");
}

std::string MarginOf(const Tally& tally) {
  if (tally.sampling_variance <= 0 || tally.weight <= 0) return "";
  const double margin = kZ95 * std::sqrt(tally.sampling_variance) / tally.weight;
  return " (±" + Percent(std::max(margin, 0.01), 0) + ")";
}

std::string TimeText(const Load& load) {
  return Duration(load.tally.weight) + MarginOf(load.tally);
}

std::string CpuText(const Case& of, const Load& load) {
  const std::string share = Percent(load.tally.weight / std::max(of.cpu.tally.weight, 1.0), 0) +
                            " of the program's CPU time";
  return (of.seconds > 0
              ? Fixed(of.Threads(load.tally.weight), 2) + " cores" + MarginOf(load.tally) + ", "
              : "") +
         share;
}

Finding At(const Case& of, Event event, const Spot& spot, Finding finding) {
  finding.proof = {event, spot.site.method};
  finding.causes.push_back(spot.site.method);
  if (spot.heaviest != StackTree::kEmpty)
    finding.stacks.insert(finding.stacks.begin(), of.FramesOf(spot.heaviest));
  return finding;
}

bool Clears(const Case& of, const Load& load, CpuBar bar) {
  return load.Surely() >= bar.share * of.cpu.tally.weight && of.Threads(load.Surely()) >= bar.cores;
}

bool IsWorthANote(const Case& of, const Load& load) {
  return load.tally.weight > 0 && Clears(of, load, CpuBar{0.1, of.seconds > 0 ? 0.05 : 0});
}

std::map<std::string, double> CpuFigures(const Case& of, const Load& load) {
  return {{"cpu_cores", of.Threads(load.tally.weight)},
          {"cpu_share", load.tally.weight / std::max(of.cpu.tally.weight, 1.0)},
          {"cpu_share_margin", ShareMargin(load.tally, of.cpu.tally)}};
}

}  // namespace candor
