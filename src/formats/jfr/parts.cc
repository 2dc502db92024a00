#include "src/formats/jfr/parts.h"

#include <algorithm>
#include <tuple>

namespace candor::jfr {
namespace {

// Each stack's place in a walk of the tree that takes all of a frame's callees in a row.
std::vector<uint32_t> DepthFirstPlaces(const StackTree& tree) {
  std::vector<uint32_t> sizes(tree.Size(), 1);
  for (StackId stack = tree.Size() - 1; stack > 0; --stack) {
    sizes[tree.Caller(stack)] += sizes[stack];
  }
  std::vector<uint32_t> places(tree.Size());
  std::vector<uint32_t> next_free(tree.Size(), 1);
  for (StackId stack = 1; stack < tree.Size(); ++stack) {
    places[stack] = next_free[tree.Caller(stack)];
    next_free[tree.Caller(stack)] += sizes[stack];
    next_free[stack] = places[stack] + 1;
  }
  return places;
}

}  // namespace

std::vector<Part> PartsOf(const Profile& profile) {
  std::vector<Part> rests;
  rests.reserve(profile.samples.size());
  for (const Sample& sample : profile.samples) {
    rests.push_back({profile.timeline.end_ns, static_cast<uint32_t>(rests.size()), sample.count,
                     sample.weight});
  }
  std::vector<Part> parts;
  parts.reserve(profile.timeline.moments.size());
  for (const Moment& moment : profile.timeline.moments) {
    parts.push_back({moment.time_ns, moment.sample, moment.count, moment.weight});
    rests[moment.sample].count -= moment.count;
    rests[moment.sample].weight -= moment.weight;
  }
  for (const Part& rest : rests) {
    if (rest.weight > 0) parts.push_back(rest);
  }
  return parts;
}

int64_t PeriodOf(const EventLedger& entry) {
  constexpr int64_t kMillisecondNs = 1'000'000;
  return entry.interval > 0 ? entry.interval : kMillisecondNs;
}

void Rounder::CountIntervals(const Profile& profile, Event event, std::vector<Part>& parts) {
  std::vector<uint32_t> order;
  for (uint32_t i = 0; i < parts.size(); ++i) {
    if (profile.samples[parts[i].sample].event == event) order.push_back(i);
  }
  if (order.empty()) return;
  const EventLedger* const ledger = profile.ledger.Find(event);
  const uint64_t interval = ledger == nullptr ? 1 : PeriodOf(*ledger);
  if (interval != interval_) carried_ = interval / 2;
  interval_ = interval;

  // In the order of time, two methods that took turns could hand all their remainders to one. In
  // this order each node of the call tree is less than one interval off.
  const std::vector<uint32_t> places = DepthFirstPlaces(profile.stacks);
  std::ranges::sort(order, {}, [&](uint32_t i) {
    return std::tuple(places[profile.samples[parts[i].sample].stack], parts[i].sample, i);
  });
  for (const uint32_t i : order) {
    carried_ += parts[i].weight;
    parts[i].count = static_cast<int64_t>(carried_ / interval);
    carried_ %= interval;
  }
}

}  // namespace candor::jfr
