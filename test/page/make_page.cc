// Prints the page of the named example, for the browser tests and the benchmark.
#include <cstdio>
#include <functional>
#include <limits>
#include <map>
#include <random>
#include <string>
#include <vector>

#include "src/analysis/edit/slow_calls.h"
#include "src/formats/html/html.h"
#include "test/events/made_up.h"
#include "test/page/timed_examples.h"
#include "test/page/waiting_examples.h"

namespace candor {
namespace {

constexpr int64_t kMs = 1'000'000;

void Print(std::string_view text) { std::fwrite(text.data(), 1, text.size(), stdout); }

struct Call {
  std::string name;
  FrameKind kind = FrameKind::kC2;
  int32_t line = 0;
  std::string signature{};
};

// Shares no frame between stacks, which leaves all merging to the page.
void Add(Profile& profile, uint32_t thread, const std::vector<Call>& calls, int64_t weight,
         Event event = Event::kCpu) {
  StackId stack = StackTree::kEmpty;
  for (const Call& call : calls) {
    const auto id = static_cast<uint32_t>(profile.frames.size());
    profile.functions.push_back({call.name, call.signature});
    profile.frames.push_back({id, call.line, call.kind});
    stack = profile.stacks.Push(stack, id);
  }
  profile.samples.push_back({event, thread, stack, 1, weight});
}

// One second of CPU time, so that 10 ms is 1%.
Profile Shop() {
  Profile profile;
  profile.threads = {{"main", 10}, {"worker-1", 11}, {"worker-2", 12}, {"GC Thread#0", 13}};
  const Call main = {"shop/Shop.main"};
  const Call sort = {"shop/Cart.sort"};
  const Call run = {"shop/Worker.run", FrameKind::kInterpreted};
  Add(profile, 0, {main, {"shop/Cart.price", FrameKind::kC2, 12, "(I)J"}}, 300 * kMs);
  Add(profile, 0, {main, {"shop/Cart.price", FrameKind::kInlined, 14, "(D)J"}}, 100 * kMs);
  Add(profile, 0, {main, sort, sort, sort}, 150 * kMs);
  Add(profile, 0, {main, sort}, 50 * kMs);
  Add(profile, 1, {run, {"shop/Cart.price", FrameKind::kC2, 12, "(I)J"}}, 200 * kMs);
  Add(profile, 2, {run, {"write", FrameKind::kNative}}, 120 * kMs);
  Add(profile, 3, {}, 80 * kMs);
  Add(profile, 0, {main, {"byte[]", FrameKind::kClass}}, int64_t{6} << 30, Event::kAlloc);
  profile.ledger = {.events = {{.engine = "perf",
                                .interval = 10 * kMs,
                                .whole = 90,
                                .incomplete = {{"no_Java_frames", 8}},
                                .dropped = 2,
                                .sampled_total = 1000 * kMs,
                                .metered_total = 1250 * kMs},
                               {.event = Event::kAlloc,
                                .engine = "jvmti",
                                .whole = 1,
                                .sampled_total = 6LL << 30}},
                    .duration_ns = 2000 * kMs,
                    .own_cpu_ns = 7 * kMs,
                    .own_memory_bytes = 3 << 20,
                    .warnings = {{"coarse_code", "code compiled before the attach is less exact"}}};
  return profile;
}

void Hostile(bool as_diff) {
  const std::vector<std::string> names = {
      "</script><img src=x>", "<!--", "<script>", "__proto__",  "constructor",
      "bad\xff\xfe",          "all",  "\"\\",     "line\nbreak"};
  Profile profile;
  profile.ledger.events = {{.engine = names[0], .incomplete = {{names[0], 1}, {names[3], 1}}}};
  for (const std::string& name : names) profile.ledger.warnings.emplace_back("", name);
  for (const std::string& name : names) {
    const auto thread = static_cast<uint32_t>(profile.threads.size());
    profile.threads.push_back({name, 1});
    Add(profile, thread, {{name, FrameKind::kC2, 0, name}}, kMs);
    profile.samples.back().labels = profile.labels.size();
    profile.labels.push_back({{"__proto__", name}, {names[0], ""}});
  }
  if (as_diff) {
    WriteDiffHtml({profile, profile, Event::kCpu, 1, names, names[1] + names[0]}, names[0], Print);
  } else {
    WriteHtml(profile, {}, names[0], Print);
  }
}

Profile Bare() {
  Profile profile;
  profile.threads = {{"", 0}};
  Add(profile, 0, {{"main", FrameKind::kJava}, {"half", FrameKind::kJava}}, 2'500);
  Add(profile, 0, {{"main", FrameKind::kJava}}, 1'000'000);
  profile.ledger.events = {{.interval = 1000, .sampled_total = 1'002'500, .is_bare = true}};
  return profile;
}

Profile MostTiersUnknown() {
  Profile profile;
  profile.threads = {{"main", 1}};
  Add(profile, 0, {{"A.plain", FrameKind::kJava}}, 99 * kMs);
  Add(profile, 0, {{"A.compiled"}}, kMs);
  return profile;
}

// As read from pprof files of other tools.
Profile Foreign() {
  Profile profile;
  profile.threads = {{"", 0}};
  Add(profile, 0, {{"main"}}, 7);
  Add(profile, 0, {{"main"}}, 20 * kMs, Event::kWall);
  profile.ledger.events = {{.interval = 1,
                            .sampled_total = 7,
                            .is_bare = true,
                            .is_event_unknown = true,
                            .own_type = "goroutine",
                            .own_unit = "count"},
                           {.event = Event::kWall,
                            .engine = "imported",
                            .whole = 1,
                            .sampled_total = 20 * kMs,
                            .has_counts = false}};
  return profile;
}

// Before ran half as long. `wobbles` moves as much as `slower` does, but has no verdict.
void Diff(double operations) {
  Profile before;
  Profile after;
  before.threads = after.threads = {{"main", 1}};
  const auto add = [&](const std::string& name, int64_t before_ms, int64_t after_ms) {
    if (before_ms > 0) Add(before, 0, {{"main"}, {name}}, before_ms * kMs / 2);
    if (after_ms > 0) Add(after, 0, {{"main"}, {name}}, after_ms * kMs);
  };
  add("steady", 400, 400);
  add("slower", 200, 300);
  add("wobbles", 160, 240);
  add("vanished", 200, 0);
  add("appeared", 0, 100);
  Add(after, 0, {{"byte[]"}}, 1024, Event::kAlloc);
  WriteDiffHtml({before,
                 after,
                 Event::kCpu,
                 2,
                 {"slower", "vanished", "appeared"},
                 "3 changes\nof 6\n+50%  slower",
                 operations},
                "before → after", Print);
}

Profile WithMethods(uint32_t count) {
  Profile profile;
  for (int32_t i = 0; i < 16; ++i)
    profile.threads.push_back({"worker-" + std::to_string(i), i + 1});
  for (uint32_t i = 0; i < count; ++i) {
    profile.functions.push_back(
        {"org/example/server/Handler" + std::to_string(i / 8) + ".method" + std::to_string(i)});
    profile.frames.push_back({i, 0, static_cast<FrameKind>(1 + i % 4)});
  }
  return profile;
}

Profile TwoJvms() {
  Profile profile = WithMethods(2);
  profile.jvms.push_back({.pid = 7, .main = "Build"});
  profile.jvms.push_back({.pid = 8, .main = "<b>Tests</b>", .flags = {"-Xmx1g"}});
  profile.threads = {{"main", 7, 1}, {"main", 8, 2}};
  profile.samples = {{Event::kCpu, 0, profile.stacks.Push(StackTree::kEmpty, 0), 1, 100 * kMs},
                     {Event::kCpu, 1, profile.stacks.Push(StackTree::kEmpty, 1), 3, 300 * kMs}};
  return profile;
}

// Ten seconds in which a scan, 40 calls deep, takes most of a core.
Profile SlowScan() {
  Profile profile;
  profile.jvms.push_back({.host = "web-1", .pid = 7, .main = "shop.jar"});
  profile.threads = {{"pool-1-thread-1", 7, 1},
                     {"pool-1-thread-2", 8, 1},
                     {"pool-2-thread-1", 9, 1},
                     {"pool-2-thread-2", 10, 1}};
  std::vector<Call> calls(40, {"org/apache/catalina/Valve.invoke", FrameKind::kC2, 3});
  calls.push_back({"com/shop/warehouse/inventory/Stock.scan", FrameKind::kC2, 42});
  calls.push_back({"java/util/ArrayList.contains"});
  for (uint32_t thread = 0; thread < 4; ++thread) {
    Add(profile, thread, calls, 2000 * kMs);
    profile.samples.back().count = 200;
  }
  calls.push_back({"int[]", FrameKind::kClass});
  Add(profile, 0, calls, 1 << 20, Event::kAlloc);
  profile.ledger = {.events = {{.interval = 10 * kMs}, {.event = Event::kAlloc}},
                    .duration_ns = 10'000 * kMs,
                    .warnings = {}};
  return profile;
}

// Of three methods, one runs outside slow calls, one in a call of 40 ms and one in a call of 80 ms.
Profile SlowCalls() {
  constexpr int64_t kStart = 1'800'000'000'000 * kMs;
  const std::string name = "Shop.<b>pay</b>()V";
  Profile profile = WithMethods(3);
  profile.threads = {{"main", 7}};
  profile.timeline = {kStart, kStart + 1000 * kMs};
  MethodCalls calls{100, 1, 316 * kMs, 316 * kMs};
  calls.lengths.Add(2 * kMs, 98);
  for (uint32_t i = 0; i < 3; ++i) {
    const int64_t at_ns = kStart + (i + 1) * 200 * kMs;
    const int64_t length_ns = i == 0 ? 196 * kMs : 40 * kMs * i;
    profile.samples.push_back(
        {Event::kCpu, 0, profile.stacks.Push(StackTree::kEmpty, i), 1, length_ns});
    profile.timeline.moments.push_back({at_ns + kMs, i, 1, length_ns});
    if (i == 0) continue;
    profile.timeline.spans.push_back({at_ns, length_ns, SpanKind::kCall, 7, -1, name});
    calls.lengths.Add(length_ns, 1);
  }
  profile.ledger.events = {{Event::kCpu},
                           {.event = Event::kTrace, .calls = Calls{{{name, calls}}, {}}}};
  return LabelledByCalls(profile);
}

// 100,000 distinct stacks of 30 to 50 frames. Each takes all but its last `own` frames or fewer
// from an earlier stack.
Profile Wide(size_t own) {
  constexpr uint32_t kMethods = 20'000;
  Profile profile = WithMethods(kMethods);
  std::mt19937 random(1);
  while (profile.samples.size() < 100'000) {
    const size_t depth = 30 + random() % 21;
    std::vector<FrameId> frames;
    if (!profile.samples.empty()) {
      frames = profile.stacks.Frames(profile.samples[random() % profile.samples.size()].stack);
    }
    frames.resize(std::min(frames.size(), depth - std::min(depth, 1 + random() % own)));
    while (frames.size() < depth) frames.push_back(random() % kMethods);
    const size_t known = profile.stacks.Size();
    StackId stack = StackTree::kEmpty;
    for (const FrameId frame : frames) stack = profile.stacks.Push(stack, frame);
    if (stack < known) continue;
    profile.samples.push_back({Event::kCpu, static_cast<uint32_t>(random() % 16), stack, 1, kMs});
  }
  return profile;
}

// A recursion 16,000 deep with a sample at each level, and as much again in a last method.
Profile Deep() {
  constexpr int64_t kDepth = 16'000;
  Profile profile = WithMethods(2);
  StackId stack = StackTree::kEmpty;
  for (int64_t depth = 0; depth < kDepth; ++depth) {
    stack = profile.stacks.Push(stack, 0);
    profile.samples.push_back({Event::kCpu, 0, stack, 1, kMs});
  }
  profile.samples.push_back({Event::kCpu, 0, profile.stacks.Push(stack, 1), 1, kDepth * kMs});
  return profile;
}

void PrintPage(const std::string& name) {
  const auto page = [&](const Profile& profile, const View& view = {}) {
    WriteHtml(profile, view, name, Print);
  };
  const double infinity = std::numeric_limits<double>::infinity();
  const std::map<std::string, std::function<void()>> examples = {
      {"shop", [&] { page(Shop()); }},
      {"detailed", [&] { page(Shop(), {.threads = true, .lines = true, .signatures = true}); }},
      {"timed", [&] { page(WithTimesAndLabels(Shop())); }},
      {"timed-diff",
       [] {
         const Profile profile = WithTimesAndLabels(Shop());
         WriteDiffHtml({profile, profile, Event::kCpu, 1, {}, ""}, "", Print);
       }},
      {"stepped", [&] { page(InSteps(Shop())); }},
      {"hostile", [] { Hostile(false); }},
      {"hostile-diff", [] { Hostile(true); }},
      {"empty", [&] { page({}); }},
      {"bare", [&] { page(Bare(), {.threads = true}); }},
      {"findings", [&] { page(SlowScan()); }},
      {"live", [&] { WriteHtml(SlowScan(), {}, "", Print, {.is_live = true}); }},
      {"jvms", [&] { page(TwoJvms()); }},
      {"calls", [&] { page(SlowCalls()); }},
      {"tiers", [&] { page(MostTiersUnknown()); }},
      {"foreign", [&] { page(Foreign()); }},
      {"made-up", [&] { page(MadeUp()); }},
      {"waits", [&] { page(Waits()); }},
      {"waits-in-steps", [&] { page(WaitsInSteps()); }},
      {"diff", [] { Diff(0); }},
      {"diff-per", [] { Diff(200); }},
      {"diff-from-nothing",
       [&] {
         WriteDiffHtml({{}, Shop(), Event::kCpu, infinity, {}, ""}, "", Print);
       }},
      {"wide", [&] { page(Wide(20)); }},
      {"wide-timed", [&] { page(Scattered(Wide(20), 260'000)); }},
      {"wide-long", [&] { page(Scattered(Wide(20), 3'000'000)); }},
      {"unshared", [&] { page(Wide(100'000)); }},
      {"deep", [&] { page(Deep()); }},
  };
  examples.at(name)();
}

}  // namespace
}  // namespace candor

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  candor::PrintPage(argv[1]);
}
