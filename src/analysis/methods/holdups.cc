#include "src/analysis/methods/holdups.h"

#include <algorithm>
#include <map>
#include <tuple>

#include "src/profile/markers.h"

namespace candor {
namespace {

Holdup HoldupIn(const Profile& profile, StackId stack, const OwnCode& own) {
  Holdup holdup{"", own.SiteOf(stack), "", ""};
  for (; stack != StackTree::kEmpty; stack = profile.stacks.Caller(stack)) {
    const std::string_view name = LeafNameOf(profile, stack);
    const auto after = [&](std::string_view start) {
      return name.substr(start.size(), name.size() - start.size() - 1);
    };
    if (profile.frames[profile.stacks.Leaf(stack)].kind == FrameKind::kClass) {
      holdup.lock_class = name;
    } else if (name.starts_with(kWaiterAt)) {
      holdup.waiter = after(kWaiterAt);
    } else if (name.starts_with(kDeadlockWith)) {
      holdup.deadlocked = after(kDeadlockWith);
    } else if (holdup.holder.method.empty()) {
      holdup.holder.method = name;
    } else {
      break;
    }
  }
  return holdup;
}

}  // namespace

std::vector<Holdup> HoldupsOf(const Profile& profile, const EventLedger& entry,
                              const OwnCode& own) {
  std::map<std::tuple<std::string, UserSite, std::string, std::string>, Holdup> by_pair;
  for (uint32_t index = 0; index < profile.samples.size(); ++index) {
    const Sample& sample = profile.samples[index];
    if (sample.event != entry.event) continue;
    Holdup one = HoldupIn(profile, sample.stack, own);
    one.sample = index;
    Holdup& sum = by_pair.try_emplace({one.waiter, one.holder, one.lock_class, one.deadlocked}, one)
                      .first->second;
    sum.tally += TallyOf(sample, entry);
    if (sample.weight > profile.samples[sum.sample].weight) sum.sample = index;
  }
  std::vector<Holdup> holdups;
  holdups.reserve(by_pair.size());
  for (auto& [pair, holdup] : by_pair) holdups.push_back(std::move(holdup));
  std::ranges::stable_sort(holdups, {}, [](const Holdup& holdup) { return -holdup.tally.weight; });
  return holdups;
}

}  // namespace candor
