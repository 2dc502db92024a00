#include "test/jfr/recordings.h"

#include <sstream>

#include "src/analysis/edit/profile_builder.h"
#include "src/formats/jfr/write_jfr.h"
#include "test/formats/profiles.h"

namespace candor {

Profile Period(int second, const std::set<Event>& events) {
  using enum FrameKind;
  constexpr int64_t kInterval = 10'000'000;
  ProfileBuilder builder;
  const auto push = [&](StackId caller, const Function& function, FrameKind kind, int line = 0) {
    return builder.Stacks().Push(caller,
                                 builder.AddFrame({builder.AddFunction(function), line, kind}));
  };
  const StackId main = push(0, {"app/Main.main", "([Ljava/lang/String;)V"}, kInterpreted, 7);
  const StackId step = push(main, {"app/Main.step" + std::to_string(second), "(I)J"}, kC2, 21);
  const StackId native =
      push(push(main, {"app/Main.call", "()V"}, kC1), {"Chunk<int>::grow"}, kJvm);
  const StackId odd =
      push(push(push(0, {"[truncated]"}, kMarker), {"[;\xff.\n\"<", "(L[)"}, kJava), {""}, kStub);
  const uint32_t thread = builder.AddThread({"main", 11});
  const uint32_t odd_thread = builder.AddThread({"cut \xe2\x82", 13});
  const uint32_t labels = builder.AddLabels({{"route", "/a\xff"}});
  const std::vector<Sample> round = {
      {Event::kCpu, thread, step, 1, 4'900'000, 0, labels},
      {Event::kCpu, thread, native, 1, 5'100'000},
      {Event::kCpu, odd_thread, odd, 1, 13'000'001},
      {Event::kCpu, odd_thread, StackTree::kEmpty, 1, 7'000'000},
      {Event::kWall, thread, step, 1, 11'000'000},
      {Event::kWall, thread, push(main, {"[waiting]"}, kMarker), 1, 8 * kInterval},
      {Event::kWall, odd_thread, push(step, {"[blocked]"}, kMarker), 1, 3 * kInterval},
      {Event::kAlloc, thread, push(step, {"byte[][]"}, kClass), 1, 524'304, 16'384.5},
      {Event::kAlloc, thread, push(odd, {"[;[]"}, kClass), 1, 600'000, 1},
      {Event::kLock, thread, push(step, {"app.Cache"}, kClass), 1, 2'000'001},
      {Event::kLock, thread,
       push(step, {"java.util.concurrent.locks.ReentrantLock$NonfairSync"}, kClass), 1, 1'500'000}};

  const int64_t start_ns = (kFirstSecond + second) * kSecondNs;
  builder.Times() = {start_ns, start_ns + kSecondNs - 1, 0, {}, {{start_ns + 500, 3'000'000}}};
  for (int64_t i = 0; i < 13; ++i) {
    for (const Sample& sample : round) {
      if (events.contains(sample.event)) builder.AddSampleAt(start_ns + i * 70'000'000, sample);
    }
  }
  if (events.contains(Event::kLive)) {
    builder.AddSample(
        {Event::kLive, thread, push(step, {"java.lang.String[]"}, kClass), 3, 9'000'000, 70.25});
  }
  Ledger ledger{{}, kSecondNs, 3'000'000, 4 << 20, {{"", "a \"warning\"\nof two lines"}}};
  for (const Event event : events) {
    ledger.events.push_back({event,
                             "perf",
                             kInterval,
                             builder.TotalCount(event) - 2,
                             {{"truncated", 1}},
                             1,
                             builder.TotalWeight(event),
                             400'000'000});
  }
  return std::move(builder).Finish(ledger);
}

std::string Jfr(const std::vector<Profile>& periods) {
  std::string bytes;
  JfrWriter writer;
  for (const Profile& period : periods) {
    writer.WriteChunk(period, [&](std::string_view part) { bytes += part; });
  }
  return bytes;
}

std::multiset<std::string> AllFacts(const Profile& profile) {
  const auto say = [](const auto&... parts) {
    std::ostringstream text;
    ((text << std::hexfloat << parts << '|'), ...);
    return text.str();
  };
  std::multiset<std::string> facts;
  for (const EventLedger& entry : profile.ledger.events) {
    const std::string event = say(InfoOf(entry.event).name, &entry - profile.ledger.events.data());
    for (const std::string& fact : Facts(profile, entry.event)) facts.insert(event + fact);
  }
  std::vector<std::string> rows;
  for (const Sample& sample : profile.samples) {
    std::string row = say(InfoOf(sample.event).name, profile.threads.at(sample.thread).name);
    for (const FrameId id : profile.stacks.Frames(sample.stack)) {
      row += say(profile.functions.at(profile.frames.at(id).function).name);
    }
    for (const auto& [key, value] : profile.labels.at(sample.labels)) row += say(key, value);
    facts.insert(rows.emplace_back(row));
  }
  const Timeline& times = profile.timeline;
  facts.insert(say(times.start_ns, times.end_ns, times.step_ns));
  for (const Moment& moment : times.moments) {
    facts.insert(
        say(rows.at(moment.sample), moment.time_ns, moment.count, moment.weight, moment.objects));
  }
  for (const Span& pause : times.spans) facts.insert(say(pause.time_ns, pause.duration_ns));
  return facts;
}

}  // namespace candor
