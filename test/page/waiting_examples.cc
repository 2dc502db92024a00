#include "test/page/waiting_examples.h"

#include <algorithm>
#include <random>

#include "src/analysis/edit/profile_builder.h"

namespace candor {
namespace {

constexpr int64_t kBeginNs = 1'700'000'000'000'000'000;
constexpr int64_t kOneMs = 1'000'000;

Sample Under(ProfileBuilder& builder, Event event, int32_t tid, const Function& leaf,
             FrameKind kind) {
  const StackId caller = builder.Stacks().Push(
      StackTree::kEmpty,
      builder.AddFrame({builder.AddFunction({"Shop.book"}), 0, FrameKind::kJava}));
  return {event, builder.AddThread({"worker", tid}),
          builder.Stacks().Push(caller, builder.AddFrame({builder.AddFunction(leaf), 0, kind}))};
}

void AddWall(ProfileBuilder& builder, int64_t at_ms, int64_t count, int64_t weight_ms) {
  for (const int32_t tid : {1, 2, 3, 4}) {
    Sample sample = Under(builder, Event::kWall, tid, {tid == 4 ? "[blocked]" : "[waiting]"},
                          FrameKind::kMarker);
    sample.count = count;
    sample.weight = weight_ms * kOneMs;
    builder.AddSampleAt(kBeginNs + at_ms * kOneMs, sample);
  }
}

Ledger WallLedger(const ProfileBuilder& builder) {
  return {.events = {{.event = Event::kWall,
                      .interval = 50 * kOneMs,
                      .whole = builder.TotalCount(Event::kWall),
                      .sampled_total = builder.TotalWeight(Event::kWall)}},
          .duration_ns = 10'000 * kOneMs,
          .warnings = {}};
}

}  // namespace

Profile Waits() {
  ProfileBuilder builder;
  builder.Times() = {kBeginNs, kBeginNs + 10'000 * kOneMs};
  std::mt19937 random(1);
  for (int64_t at_ms = 0; at_ms < 10'000;) {
    const int64_t tick_ms = std::min<int64_t>(38 + random() % 25, 10'000 - at_ms);
    AddWall(builder, at_ms += tick_ms, 1, tick_ms);
  }
  Sample wait = Under(builder, Event::kLock, 4, {"Shop"}, FrameKind::kClass);
  wait.objects = wait.count = 1;
  wait.weight = 4500 * kOneMs;
  builder.AddSampleAt(kBeginNs + 5000 * kOneMs, wait);
  Ledger ledger = WallLedger(builder);
  ledger.events.push_back({.event = Event::kLock,
                           .interval = 10'000,
                           .whole = 1,
                           .sampled_total = wait.weight,
                           .peak_interval = 40 * kOneMs});
  return std::move(builder).Finish(ledger);
}

Profile WaitsInSteps() {
  ProfileBuilder builder;
  builder.Times() = {kBeginNs, kBeginNs + 10'000 * kOneMs, 1000 * kOneMs};
  AddWall(builder, 0, 6, 300);
  for (int64_t at_ms = 300; at_ms < 9300; at_ms += 1000) AddWall(builder, at_ms, 20, 1000);
  AddWall(builder, 9300, 14, 700);
  const Ledger ledger = WallLedger(builder);
  return std::move(builder).Finish(ledger);
}

}  // namespace candor
