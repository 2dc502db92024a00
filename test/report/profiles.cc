#include "test/report/profiles.h"

#include <algorithm>

namespace candor {

Profile ProfileOf(const Stacks& stacks, int64_t interval, Event event) {
  Profile profile;
  profile.threads = {{"main", 7}};
  EventLedger entry{.event = event, .engine = "perf", .interval = interval};
  Interner<std::string> names;
  for (const auto& [text, number] : stacks) {
    const auto count = static_cast<int64_t>(number);
    if (count == 0) continue;
    StackId stack = StackTree::kEmpty;
    for (size_t start = 0; start < text.size();) {
      const size_t end = std::min(text.find(';', start), text.size());
      const FrameId frame = names.Intern(text.substr(start, end - start));
      if (frame == profile.frames.size()) {
        const bool is_class = event == Event::kAlloc && end == text.size();
        profile.functions.push_back({names[frame]});
        profile.frames.push_back({frame, 0, is_class ? FrameKind::kClass : FrameKind::kJava});
      }
      stack = profile.stacks.Push(stack, frame);
      start = end + 1;
    }
    profile.samples.push_back({event, 0, stack, count, count * interval});
    entry.whole += count;
    entry.sampled_total += count * interval;
  }
  profile.ledger.events = {entry};
  return profile;
}

Profile BareProfileOf(const Stacks& stacks, Event event) {
  Profile profile = ProfileOf(stacks, 10, event);
  profile.threads = {{"", 0}};
  profile.ledger.events[0].is_bare = true;
  return profile;
}

Stacks Sampled(Stacks costs, double samples, std::mt19937& random) {
  const double sum = Sum(costs);
  for (auto& [stack, cost] : costs) {
    if (cost > 0) cost = std::poisson_distribution<int>(samples * cost / sum)(random);
  }
  return costs;
}

double Sum(const Stacks& stacks) {
  double sum = 0;
  for (const auto& [stack, number] : stacks) sum += number;
  return sum;
}

}  // namespace candor
