#include "test/events/made_up.h"

#include <string>
#include <vector>

#include "src/analysis/edit/profile_builder.h"

namespace candor {

Profile MadeUp(int64_t at_gate) {
  constexpr int64_t kStartNs = 1'800'000'000'000'000'000;
  constexpr int64_t kSecondNs = 1'000'000'000;
  ProfileBuilder builder;
  builder.Times().start_ns = kStartNs;
  builder.Times().end_ns = kStartNs + 2 * kSecondNs;
  const uint32_t thread = builder.AddThread({"clerk", 7});
  const auto add = [&](std::string_view event, const std::vector<std::string>& methods,
                       const std::string& subject, int64_t count, int64_t weight, double things) {
    Sample sample{Named(event), thread, StackTree::kEmpty, count, weight, things};
    const auto push = [&](const std::string& name, FrameKind kind) {
      const FrameId frame = builder.AddFrame({builder.AddFunction({name}), 0, kind});
      sample.stack = builder.Stacks().Push(sample.stack, frame);
    };
    for (const std::string& method : methods) push(method, FrameKind::kJava);
    if (!subject.empty()) push(subject, FrameKind::kClass);
    if (InfoOf(sample.event).IsGauge()) return builder.AddSample(sample);
    return builder.AddSampleAt(kStartNs + kSecondNs, sample);
  };
  add("tickets", {"app/Gate.open"}, "north gate", at_gate, at_gate, at_gate);
  add("tickets", {"app/Gate.pay"}, "/var/a b;c", 200, 200, 200);
  add("tickets", {"app/Gate.pay"}, "db.example.Org:5432", 100, 100, 100);
  add("tiles", {"app/Gate.open"}, "", 8, 8000, 80);
  add("floor", {"app/Gate.open"}, "", 2, 2000, 20);
  add("naps", {"app/Gate.pay", "java/lang/Thread.sleep"}, "", 2, 300'000'000, 2);
  add("alloc", {"app/Gate.open"}, "byte[]", 5, 5000, 50);
  add("live", {"app/Gate.open"}, "byte[]", 1, 1000, 10);

  Ledger ledger;
  ledger.duration_ns = 2 * kSecondNs;
  for (const char* const name : {"tickets", "tiles", "floor", "naps", "alloc", "live"}) {
    const EventInfo& info = *FindEvent(name);
    ledger.events.push_back({.event = info.event,
                             .engine = "test",
                             .interval = info.unit == Unit::kBytes ? 1000 : info.usual_interval,
                             .whole = builder.TotalCount(info.event),
                             .sampled_total = builder.TotalWeight(info.event)});
  }
  return std::move(builder).Finish(std::move(ledger));
}

}  // namespace candor
