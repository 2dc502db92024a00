#pragma once

#include <algorithm>
#include <functional>
#include <sstream>
#include <string>
#include <vector>

#include "src/analysis/edit/profile_builder.h"
#include "src/analysis/explain/explain.h"
#include "src/profile/thread_groups.h"

namespace candor {

// Ten seconds of a program, as a test describes it.
class MadeUpRecording {
 public:
  static constexpr int64_t kSecond = 1'000'000'000;
  static constexpr int64_t kMebibyte = 1 << 20;

  // `stack` is `root;leaf`. A frame that begins with `=` is a subject, and with `~` is interpreted.
  MadeUpRecording& Add(Event event, const std::string& stack, double weight,
                       const std::string& thread = "worker", double things = 0,
                       int64_t samples = 500) {
    const StackId id = StackOf(stack);
    EntryOf(event).whole += samples;
    builder_.AddSample({event, builder_.AddThread({thread, 7, builder_.AddJvm(jvm)}), id, samples,
                        static_cast<int64_t>(weight), things});
    return *this;
  }

  // So many were at that stack during that second.
  void VirtualThreads(const std::string& stack, int64_t second, int64_t count) {
    EntryOf(Event::kWall);
    builder_.Times().end_ns = 10 * kSecond;
    const uint32_t group = builder_.AddThread({"virtual threads", kFirstGroupTid});
    builder_.AddSampleAt(second * kSecond,
                         {Event::kWall, group, StackOf(stack), 100, count * kSecond});
  }

  MadeUpRecording& Cpu(const std::string& stack, double cores,
                       const std::string& thread = "worker") {
    return Add(Event::kCpu, stack, cores * 10 * kSecond, thread);
  }

  MadeUpRecording& Series(const std::string& name,
                          const std::function<int64_t(int64_t second)>& value) {
    for (int64_t second = 0; second <= 10; ++second)
      ledger_.vitals.Note(name, {second * kSecond, value(second)});
    return *this;
  }

  MadeUpRecording& Constant(const std::string& name, int64_t value) {
    return Series(name, [&](int64_t) { return value; });
  }

  // Its series end when the JVM has run for so long.
  MadeUpRecording& Aged(int64_t seconds) {
    ledger_.vitals.jvm_start_ns = kSecond;
    for (auto& [name, points] : ledger_.vitals.series) {
      for (Vitals::Point& point : points) point.time_ns += (seconds - 9) * kSecond;
    }
    return *this;
  }

  // One in each second.
  MadeUpRecording& Pauses(Span pause) {
    builder_.Times().end_ns = 10 * kSecond;
    for (; pause.time_ns < 10 * kSecond; pause.time_ns += kSecond)
      builder_.Times().spans.push_back(pause);
    return *this;
  }

  EventLedger& EntryOf(Event event) {
    if (ledger_.Find(event) == nullptr)
      ledger_.events.push_back(
          {.event = event, .engine = "perf", .interval = InfoOf(event).usual_interval});
    return *std::ranges::find(ledger_.events, event, &EventLedger::event);
  }

  Profile Finish() {
    ledger_.duration_ns = 10 * kSecond;
    return std::move(builder_).Finish(ledger_);
  }

  // Each as `code: title evidence`.
  std::vector<std::string> Problems() {
    std::vector<std::string> problems;
    for (const Finding& finding : Explain(Finish()).findings) {
      if (!finding.is_problem) continue;
      problems.push_back(finding.code + ": " + finding.title);
      for (const std::string& sentence : finding.evidence) problems.back() += " " + sentence;
    }
    return problems;
  }

  Jvm jvm{.pid = 1};  // to be set before any sample

 private:
  StackId StackOf(const std::string& stack) {
    StackId id = StackTree::kEmpty;
    std::istringstream names(stack);
    for (std::string name; std::getline(names, name, ';');) {
      const FrameKind kind = name[0] == '='   ? FrameKind::kClass
                             : name[0] == '~' ? FrameKind::kInterpreted
                             : name[0] == '[' ? FrameKind::kMarker
                                              : FrameKind::kJava;
      const bool is_marked = kind == FrameKind::kClass || kind == FrameKind::kInterpreted;
      const uint32_t function = builder_.AddFunction({name.substr(is_marked ? 1 : 0)});
      id = builder_.Stacks().Push(id, builder_.AddFrame({function, 0, kind}));
    }
    return id;
  }

  ProfileBuilder builder_;
  Ledger ledger_;
};

}  // namespace candor
