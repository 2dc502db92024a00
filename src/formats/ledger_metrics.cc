#include "src/formats/ledger_metrics.h"

#include <fmt/format.h>

#include <map>

namespace candor {
namespace {

// Gathers the lines of each metric, which must stand together.
class Metrics {
 public:
  void Add(const std::string& name, std::string_view help, const std::string& labels,
           double value) {
    std::string& text = text_by_name_[name];
    if (text.empty()) {
      text = fmt::format("# HELP candor_{0} {1}\n# TYPE candor_{0} {2}\n", name, help,
                         name.ends_with("_total") ? "counter" : "gauge");
    }
    text += fmt::format("candor_{}{} {}\n", name, labels.empty() ? "" : "{" + labels + "}", value);
  }

  std::string Text() const {
    std::string all;
    for (const auto& [name, text] : text_by_name_) all += text;
    return all;
  }

 private:
  std::map<std::string, std::string> text_by_name_;
};

double InSeconds(int64_t nanoseconds) { return static_cast<double>(nanoseconds) / 1e9; }

void AddEvent(const EventLedger& entry, Metrics& metrics) {
  const EventInfo& info = InfoOf(entry.event);
  const std::string event = fmt::format("event=\"{}\"", info.name);
  // A gauge, since folding moves samples from one outcome to another.
  const auto add_outcome = [&](const std::string& outcome, int64_t samples) {
    metrics.Add("profile_samples", "Samples in the profile: whole, dropped, or why incomplete.",
                fmt::format("{},outcome=\"{}\"", event, outcome), static_cast<double>(samples));
  };
  add_outcome("whole", entry.whole);
  add_outcome("dropped", entry.dropped);
  for (const auto& [reason, samples] : entry.incomplete) add_outcome(reason, samples);
  const bool is_time = info.unit == Unit::kTime;
  const std::string unit(is_time ? "seconds" : NameOf(info.unit));
  const auto amount = [&](int64_t value) {
    return is_time ? InSeconds(value) : static_cast<double>(value);
  };
  if (info.IsGauge()) {
    return metrics.Add(
        fmt::format("{}_{}", info.name, unit),
        fmt::format("What the sampled {} that have survived stand for.", info.things), "",
        amount(entry.sampled_total));
  }
  metrics.Add("samples_taken_total", "Samples taken.", event, static_cast<double>(entry.Taken()));
  metrics.Add("samples_dropped_total", "Samples whose stacks found no room.", event,
              static_cast<double>(entry.dropped));
  metrics.Add("sampled_" + unit + "_total", "What the samples stand for.", event,
              amount(entry.sampled_total));
  if (entry.metered_total) {
    metrics.Add("metered_" + unit + "_total", "The same by the JVM's own meter.", event,
                amount(*entry.metered_total));
  }
}

}  // namespace

std::string LedgerMetrics(const Ledger& ledger, bool is_recording, bool fails_to_write) {
  Metrics metrics;
  metrics.Add("recording", "1 while recording.", "", is_recording ? 1 : 0);
  metrics.Add("write_failing", "1 if the last period could not be written.", "",
              fails_to_write ? 1 : 0);
  metrics.Add("recorded_seconds_total", "Time spent recording.", "", InSeconds(ledger.duration_ns));
  metrics.Add("own_cpu_seconds_total", "Candor's own CPU time.", "", InSeconds(ledger.own_cpu_ns));
  metrics.Add("own_memory_bytes", "Candor's rings and tables, estimated.", "",
              static_cast<double>(ledger.own_memory_bytes));
  metrics.Add("warnings", "Warnings in the ledger.", "",
              static_cast<double>(ledger.warnings.size()));
  for (const EventLedger& entry : ledger.events) AddEvent(entry, metrics);
  return metrics.Text();
}

}  // namespace candor
