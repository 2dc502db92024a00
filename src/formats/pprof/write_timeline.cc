#include "src/formats/pprof/write_timeline.h"

#include <algorithm>
#include <protozero/pbf_writer.hpp>
#include <string>
#include <utility>
#include <vector>

#include "src/formats/pprof/schema.h"

namespace candor::pprof {
namespace {

constexpr size_t kMomentsInBatch = 16'384;

template <typename Entry, typename Getter>
void WriteColumn(protozero::pbf_writer& message, uint32_t field, const std::vector<Entry>& entries,
                 Getter get) {
  protozero::packed_field_int64 column(message, field);
  for (const Entry& entry : entries) column.add_element(get(entry));
}

// Gives each entry's distance from the one before.
auto GapsFrom(int64_t time_ns) {
  return [time_ns](const auto& entry) mutable {
    return entry.time_ns - std::exchange(time_ns, entry.time_ns);
  };
}

void WriteSpanDetails(protozero::pbf_writer& message, const std::vector<Span>& spans) {
  WriteColumn(message, TimelineField::kSpanThreads, spans, [](const Span& span) {
    return span.thread < 0 ? -2 * span.thread - 1 : 2 * span.thread;
  });
  WriteColumn(message, TimelineField::kSpanCpuTimes, spans, [](const Span& span) {
    return std::clamp<int64_t>(span.inner_ns, -1, INT64_MAX - 1) + 1;
  });
  Interner<std::string_view> names;
  WriteColumn(message, TimelineField::kSpanNames, spans,
              [&](const Span& span) { return names.Intern(span.name); });
  for (const std::string_view name : names.Values())
    message.add_bytes(TimelineField::kNames, name.data(), name.size());
}

std::string TimelineFields(const Timeline& timeline) {
  std::string bytes;
  protozero::pbf_writer top(bytes);
  top.add_int64(ProfileField::kTime, timeline.start_ns);
  if (timeline.IsKnown()) {
    protozero::pbf_writer message(top, ProfileField::kTimeline);
    message.add_int64(TimelineField::kStart, timeline.start_ns);
    message.add_int64(TimelineField::kEnd, timeline.end_ns);
    message.add_int64(TimelineField::kStep, timeline.step_ns);
    const auto duration = [](const Span& span) { return span.duration_ns; };
    const std::vector<Span> pauses = timeline.SpansIf(&Span::IsPlainPause);
    WriteColumn(message, TimelineField::kPauseGaps, pauses, GapsFrom(0));
    WriteColumn(message, TimelineField::kPauseDurations, pauses, duration);
    const std::vector<Span> others = timeline.SpansIf(&Span::IsPlainPause, false);
    WriteColumn(message, TimelineField::kSpanGaps, others, GapsFrom(0));
    WriteColumn(message, TimelineField::kSpanDurations, others, duration);
    WriteColumn(message, TimelineField::kSpanKinds, others,
                [](const Span& span) { return static_cast<int64_t>(span.kind); });
    if (std::ranges::any_of(
            others, [](const Span& span) { return span.thread != 0 || !span.name.empty(); }))
      WriteSpanDetails(message, others);
  }
  return bytes;
}

std::string BatchField(const std::vector<Moment>& batch) {
  std::string bytes;
  protozero::pbf_writer top(bytes);
  {
    protozero::pbf_writer message(top, ProfileField::kMoments);
    WriteColumn(message, MomentsField::kGaps, batch, GapsFrom(0));
    WriteColumn(message, MomentsField::kSamples, batch, [](const Moment& m) { return m.sample; });
    WriteColumn(message, MomentsField::kCounts, batch, [](const Moment& m) { return m.count; });
    WriteColumn(message, MomentsField::kWeights, batch, [](const Moment& m) { return m.weight; });
    if (std::ranges::any_of(batch, [](const Moment& m) { return m.objects != 0; })) {
      protozero::packed_field_double column(message, MomentsField::kObjects);
      for (const Moment& moment : batch) column.add_element(moment.objects);
    }
  }
  return bytes;
}

}  // namespace

void WriteTimeline(const Profile& profile, Event event, GzipWriter& out) {
  if (profile.timeline.start_ns != 0 || profile.timeline.IsKnown())
    out.Write(TimelineFields(profile.timeline));
  if (!profile.timeline.IsKnown()) return;

  std::vector<uint32_t> places;  // in the file, by sample
  places.reserve(profile.samples.size());
  uint32_t written = 0;
  for (const Sample& sample : profile.samples) {
    places.push_back(written);
    if (sample.event == event) ++written;
  }
  std::vector<Moment> batch;
  for (Moment moment : profile.timeline.moments) {
    if (profile.samples[moment.sample].event != event) continue;
    moment.sample = places[moment.sample];
    batch.push_back(moment);
    if (batch.size() < kMomentsInBatch) continue;
    out.Write(BatchField(batch));
    batch.clear();
  }
  if (!batch.empty()) out.Write(BatchField(batch));
}

}  // namespace candor::pprof
