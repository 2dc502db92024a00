#include "test/page/timed_examples.h"

#include <algorithm>
#include <random>

namespace candor {
namespace {

constexpr int64_t kStartNs = 1'700'000'000'000'000'000;
constexpr int64_t kMilliNs = 1'000'000;

void Spread(Profile& profile, uint32_t sample, int64_t from_ms, int64_t to_ms, int64_t step_ms) {
  const int64_t parts = (to_ms - from_ms) / step_ms;
  const int64_t weight = profile.samples[sample].weight;
  for (int64_t i = 0; i < parts; ++i) {
    profile.timeline.moments.push_back({kStartNs + (from_ms + i * step_ms) * kMilliNs, sample, 1,
                                        weight * (i + 1) / parts - weight * i / parts});
  }
  std::ranges::stable_sort(profile.timeline.moments, {}, &Moment::time_ns);
}

}  // namespace

Profile WithTimesAndLabels(Profile shop) {
  shop.timeline = {kStartNs, kStartNs + 10'000 * kMilliNs};
  shop.timeline.spans = {{kStartNs + 3'950 * kMilliNs, 100 * kMilliNs},
                         {kStartNs + 8'500 * kMilliNs, 2 * kMilliNs}};
  Spread(shop, 0, 0, 4'000, 10);      // main: price, 300 ms
  Spread(shop, 1, 0, 4'000, 10);      // main: price, 100 ms
  Spread(shop, 2, 4'000, 6'000, 10);  // main: sort, 150 ms
  Spread(shop, 3, 4'000, 6'000, 10);  // main: sort, 50 ms
  Spread(shop, 4, 4'000, 8'000, 10);  // worker-1: price, 200 ms
  Spread(shop, 5, 6'000, 8'000, 10);  // worker-2: write, 120 ms
  Spread(shop, 6, 8'000, 9'000, 10);  // GC thread, 80 ms
  Spread(shop, 7, 2'000, 8'000, 10);  // allocation, 6 GiB
  shop.labels = {{}, {{"endpoint", "/pay"}, {"tenant", "acme"}}, {{"endpoint", "/cart"}}};
  shop.samples[0].labels = shop.samples[4].labels = 1;
  shop.samples[2].labels = 2;
  shop.samples.push_back({Event::kLive, 0, shop.samples[7].stack, 1, 5 << 20});
  shop.ledger.events.push_back({.event = Event::kLive, .whole = 1, .sampled_total = 5 << 20});
  return shop;
}

Profile InSteps(Profile profile) {
  profile.timeline = {kStartNs, kStartNs + 300'000 * kMilliNs, 3'000 * kMilliNs};
  for (uint32_t i = 0; i < profile.samples.size(); ++i) Spread(profile, i, 0, 300'000, 3'000);
  return profile;
}

Profile Scattered(Profile profile, size_t moments) {
  constexpr int64_t kSpanNs = 600'000 * kMilliNs;
  Timeline& timeline = profile.timeline = {kStartNs, kStartNs + kSpanNs};
  std::mt19937_64 random(1);
  for (Sample& sample : profile.samples) sample.weight = 0;
  for (size_t i = 0; i < moments; ++i) {
    // Each sample gets one first.
    const auto sample =
        static_cast<uint32_t>(i < profile.samples.size() ? i : random() % profile.samples.size());
    const int64_t weight = 10 * kMilliNs + static_cast<int64_t>(random() % 1000);
    timeline.moments.push_back(
        {kStartNs + static_cast<int64_t>(random() % kSpanNs), sample, 1, weight});
    profile.samples[sample].weight += weight;
  }
  std::ranges::sort(timeline.moments, {}, &Moment::time_ns);
  for (int64_t at_ns = 0; at_ns < kSpanNs; at_ns += 7'000 * kMilliNs) {
    timeline.spans.push_back({kStartNs + at_ns, static_cast<int64_t>(random() % 200) * kMilliNs});
  }
  return profile;
}

}  // namespace candor
