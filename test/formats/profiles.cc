#include "test/formats/profiles.h"

#include <sstream>
#include <stdexcept>

#include "src/formats/collapsed.h"
#include "src/formats/pprof/gzip_writer.h"
#include "src/formats/pprof/write_pprof.h"
#include "src/formats/read/input.h"
#include "src/formats/read/read_profile.h"

namespace candor {

Profile Recording() {
  Profile profile;
  profile.functions = {{"app/Main.main", "([Ljava/lang/String;)V"},
                       {"app/Main.work", "(I)J"},
                       {"Chunk<int>::grow"},
                       {"[truncated]"},
                       {"byte[]"}};
  profile.frames = {{0, 7, FrameKind::kInterpreted},
                    {1, 21, FrameKind::kC2},
                    {1, 22, FrameKind::kInlined},
                    {2, 0, FrameKind::kJvm},
                    {3, 0, FrameKind::kMarker, Reason::kTruncated},
                    {4, 0, FrameKind::kClass}};
  profile.threads = {{"main", 11}, {"GC Thread#0", 12}, {"cut \xe2\x82", 13}};
  StackTree& stacks = profile.stacks;
  const StackId main = stacks.Push(StackTree::kEmpty, 0);
  const StackId work = stacks.Push(main, 1);
  profile.samples = {
      {Event::kCpu, 0, work, 5, 50'000'001},
      {Event::kCpu, 0, stacks.Push(stacks.Push(main, 2), 3), 2, 20'000'000},
      {Event::kCpu, 1, StackTree::kEmpty, 2, 19'999'999},
      {Event::kCpu, 2, stacks.Push(stacks.Push(StackTree::kEmpty, 4), 1), 1, 10'000'000},
      {Event::kAlloc, 0, stacks.Push(work, 5), 3, 1'572'912, 49'153.5}};
  profile.ledger = {.events = {{.event = Event::kCpu,
                                .engine = "perf",
                                .interval = 10'000'000,
                                .whole = 7,
                                .incomplete = {{"no_Java_frames", 2}, {"truncated", 1}},
                                .sampled_total = 100'000'000,
                                .metered_total = 104'000'000},
                               {.event = Event::kAlloc,
                                .engine = "jvmti",
                                .interval = 524'288,
                                .whole = 3,
                                .sampled_total = 1'572'912}},
                    .duration_ns = 2'000'000'000,
                    .own_cpu_ns = 3'000'000,
                    .own_memory_bytes = 4 << 20,
                    .warnings = {{"", "a \"warning\"\nof two lines"}}};
  return profile;
}

Profile TimedRecording() {
  Profile profile = Recording();
  profile.labels = {{},
                    {{"endpoint", "/pay"}, {"tenant", "a\xff"}},
                    {{"thread", "mine"}, {"tid", "7"}, {"", ""}}};
  profile.samples[0].labels = profile.samples[4].labels = 1;
  profile.samples[1].labels = 2;
  const auto at = [](int64_t ms) { return kRecordingStartNs + ms * 1'000'000; };
  profile.timeline = {.start_ns = at(0),
                      .end_ns = at(2000),
                      .moments = {{at(0), 0, 2, 20'000'001},
                                  {at(100), 4, 1, 524'304, 16'384.5},
                                  {at(400), 1, 2, 20'000'000},
                                  {at(1000), 2, 2, 19'999'999},
                                  {at(1000) + 1, 0, 3, 30'000'000},
                                  {at(1500), 4, 2, 1'048'608, 32'769},
                                  {at(2000), 3, 1, 10'000'000}},
                      .spans = {{at(990), 20'000'000}, {at(1700), 1'500'000}}};
  return profile;
}

std::multiset<std::string> Facts(const Profile& profile, Event event) {
  std::multiset<std::string> facts;
  const auto say = [](const auto&... parts) {
    std::ostringstream text;
    ((text << std::hexfloat << parts << '|'), ...);
    return text.str();
  };
  const auto identify = [&](const Sample& sample) {
    const Thread& thread = profile.threads.at(sample.thread);
    std::string fact = say(thread.name, thread.tid);
    for (const auto& [key, value] : profile.labels.at(sample.labels)) fact += say(key, value);
    for (const FrameId id : profile.stacks.Frames(sample.stack)) {
      const Frame& frame = profile.frames.at(id);
      const Function& function = profile.functions.at(frame.function);
      fact += say(function.name, function.signature, frame.line, static_cast<int>(frame.kind));
    }
    return fact;
  };
  for (const Sample& sample : profile.samples) {
    if (sample.event != event) continue;
    facts.insert(identify(sample) + say(sample.count, sample.weight, sample.objects));
  }
  const Timeline& times = profile.timeline;
  facts.insert(say("span", times.start_ns, times.end_ns, times.step_ns));
  for (const Span& pause : times.spans) {
    facts.insert(say("pause", pause.time_ns, pause.duration_ns));
  }
  for (const Moment& moment : times.moments) {
    const Sample& sample = profile.samples.at(moment.sample);
    if (sample.event != event) continue;
    facts.insert(say("moment", moment.time_ns, moment.count, moment.weight, moment.objects) +
                 identify(sample));
  }
  const Ledger& ledger = profile.ledger;
  facts.insert(say("cost", ledger.duration_ns, ledger.own_cpu_ns, ledger.own_memory_bytes));
  for (const Warning& warning : ledger.warnings) facts.insert(say("warning", warning.text));
  if (const EventLedger* const entry = ledger.Find(event)) {
    facts.insert(say(entry->engine, entry->interval, entry->whole, entry->dropped, entry->is_bare,
                     entry->sampled_total, entry->metered_total.value_or(-1)));
    for (const auto& [reason, samples] : entry->incomplete) facts.insert(say(reason, samples));
  }
  return facts;
}

std::string Pprof(const Profile& profile, Event event) {
  std::string bytes;
  WritePprof(profile, event, [&](std::string_view part) { bytes += part; });
  return bytes;
}

std::string Gzip(std::string_view bytes) {
  std::string compressed;
  GzipWriter gzip([&](std::string_view part) { compressed += part; });
  gzip.Write(bytes);
  gzip.Finish();
  return compressed;
}

std::string Gunzipped(std::string_view bytes) {
  Input compressed([&](char* buffer, size_t size) {
    const size_t count = bytes.copy(buffer, size);
    bytes.remove_prefix(count);
    return count;
  });
  return std::string(Input(Gunzip(compressed)).Peek(SIZE_MAX));
}

std::string Collapsed(const Profile& profile, const View& view) {
  std::string text;
  WriteCollapsed(profile, profile.ledger.events.at(0).event, view,
                 [&](std::string_view part) { text += part; });
  return text;
}

std::string ErrorOf(const std::function<void()>& action) {
  try {
    action();
  } catch (const std::runtime_error& error) {
    return error.what();
  }
  return "no error";
}

std::string ErrorOfParsing(std::string_view bytes) {
  return ErrorOf([&] { ParseProfile(bytes, "in"); });
}

}  // namespace candor
