#include "src/formats/trace_events.h"

#include <map>
#include <nlohmann/json.hpp>
#include <stdexcept>

#include "src/formats/safe_text.h"
#include "src/profile/stretch.h"

namespace candor {
namespace {

class TraceEventWriter {
 public:
  using Json = nlohmann::ordered_json;

  TraceEventWriter(const Profile& profile, const Sink& out) : profile_(profile), out_(out) {
    for (const Thread& thread : profile.threads) threads_[thread.tid] = &thread;
    for (const Span& span : profile.timeline.spans) origin_ns_ = std::min(origin_ns_, span.time_ns);
  }

  void Write() {
    out_(R"({"displayTimeUnit":"ns","otherData":{"generator":"Candor"},"traceEvents":[)");
    for (const Span& span : profile_.timeline.spans) {
      if (span.IsPause()) PutPause(span);
      if (span.IsCall()) PutCall(span);
    }
    for (const Moment& moment : profile_.timeline.moments) PutWait(moment);
    out_("\n]}\n");
  }

 private:
  // The format counts microseconds, and a double holds those since 1970 only to a quarter.
  static double Microseconds(int64_t time_ns) { return static_cast<double>(time_ns) / 1000; }

  void Put(const Json& event) {
    out_(std::exchange(separator_, ",\n"));
    out_(event.dump(-1, ' ', false, Json::error_handler_t::replace));
  }

  // A track for each thread, numbered as they come: viewers keep only 32 bits of an id.
  std::pair<int64_t, size_t> TrackOf(int64_t thread) {
    const auto known = threads_.find(thread);
    const bool is_known = thread > 0 && known != threads_.end();
    const int64_t pid =
        profile_.jvms[is_known                    ? known->second->jvm
                      : profile_.jvms.size() == 2 ? 1
                                                  : 0]
            .pid;
    const auto [track, is_new] = tracks_.try_emplace(thread, tracks_.size() + 1);
    if (is_new) {
      const std::string name = thread == 0  ? "collector"
                               : thread < 0 ? "virtual thread #" + std::to_string(-thread)
                               : is_known   ? SafeText(known->second->name)
                                            : "thread " + std::to_string(thread);
      Put({{"name", "thread_name"},
           {"ph", "M"},
           {"pid", pid},
           {"tid", track->second},
           {"args", {{"name", name}}}});
    }
    return {pid, track->second};
  }

  Json Slice(std::string_view name, std::string_view category, int64_t thread, int64_t start_ns,
             int64_t length_ns) {
    const auto [pid, track] = TrackOf(thread);
    return {{"name", SafeText(name)},
            {"cat", category},
            {"ph", "X"},
            {"pid", pid},
            {"tid", track},
            {"ts", Microseconds(start_ns - origin_ns_)},
            {"dur", Microseconds(length_ns)}};
  }

  void PutPause(const Span& pause) {
    const bool is_gc = pause.kind == SpanKind::kGcPause;
    Json event = Slice(is_gc ? "GC pause" : "other pauses", is_gc ? "gc" : "safepoint", 0,
                       pause.time_ns, pause.duration_ns);
    if (!pause.name.empty()) event["args"]["cause"] = SafeText(pause.name);
    if (pause.inner_ns >= 0) event["args"]["to_safepoint_us"] = Microseconds(pause.inner_ns);
    Put(event);
  }

  void PutCall(const Span& call) {
    const size_t signature = std::min(call.name.find('('), call.name.size());
    Json event =
        Slice(call.name.substr(0, signature), "call", call.thread, call.time_ns, call.duration_ns);
    event["args"] = {{"signature", SafeText(call.name.substr(signature))},
                     {"threw", call.kind == SpanKind::kThrownCall}};
    if (call.inner_ns >= 0) event["args"]["cpu_us"] = Microseconds(call.inner_ns);
    Put(event);
  }

  // Only one that stands for itself has a true beginning.
  void PutWait(const Moment& moment) {
    const Sample& sample = profile_.samples[moment.sample];
    const EventInfo& info = InfoOf(sample.event);
    if (!info.IsDuration() || !info.HasSubject() || !IsStretch(profile_, moment) ||
        moment.count != 1 || moment.objects > 1 || sample.stack == StackTree::kEmpty) {
      return;
    }
    const Frame& leaf = profile_.frames[profile_.stacks.Leaf(sample.stack)];
    const int64_t start_ns = std::max(moment.time_ns - moment.weight, profile_.timeline.start_ns);
    Put(Slice(std::string(info.name) + ": " + profile_.functions[leaf.function].name, info.name,
              profile_.threads[sample.thread].tid, start_ns, moment.time_ns - start_ns));
  }

  const Profile& profile_;
  const Sink& out_;
  int64_t origin_ns_ = profile_.timeline.start_ns;
  std::map<int64_t, const Thread*> threads_;
  std::map<int64_t, size_t> tracks_;
  std::string_view separator_ = "\n";
};

}  // namespace

void WriteTraceEvents(const Profile& profile, const Sink& out) {
  if (!profile.timeline.IsKnown())
    throw std::runtime_error("a timeline needs the times of samples, which this profile lacks");
  TraceEventWriter(profile, out).Write();
}

}  // namespace candor
