#include "src/formats/read/pprof_timeline.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "src/analysis/edit/profile_builder.h"
#include "src/formats/pprof/schema.h"
#include "src/formats/read/limits.h"

namespace candor {
namespace {

using pprof::MomentsField;
using pprof::TimelineField;

// A packed field, read a number at a time. None may be negative.
class PackedColumn {
 public:
  PackedColumn(std::string_view message, uint32_t tag) {
    for (ProtoFields fields(message); fields.Next();) {
      if (fields.Tag() == tag) {
        rest_ = fields.Bytes();
      } else {
        fields.Skip();
      }
    }
  }

  bool IsEmpty() const { return rest_.empty(); }

  int64_t Number(uint64_t end = uint64_t{1} << 63) {
    if (IsEmpty()) RefuseLength();
    const char* next = rest_.data();
    const uint64_t number = protozero::decode_varint(&next, next + rest_.size());
    rest_.remove_prefix(next - rest_.data());
    if (number >= end) RefusePprof("a number in the timeline is out of range");
    return static_cast<int64_t>(number);
  }

  double Double() {
    double number = 0;
    if (rest_.size() < sizeof number) RefuseLength();
    std::memcpy(&number, rest_.data(), sizeof number);
    rest_.remove_prefix(sizeof number);
    if (!std::isfinite(number) || number < 0)
      RefusePprof("a number in the timeline is out of range");
    return number;
  }

  void ExpectEnd() const {
    if (!IsEmpty()) RefuseLength();
  }

 private:
  [[noreturn]] static void RefuseLength() {
    RefusePprof("the timeline's columns differ in length");
  }

  std::string_view rest_;
};

void ReadSpanDetails(std::string_view message, std::span<Span> spans) {
  PackedColumn threads(message, TimelineField::kSpanThreads);
  PackedColumn cpu_times(message, TimelineField::kSpanCpuTimes);
  PackedColumn places(message, TimelineField::kSpanNames);
  if (threads.IsEmpty()) return;
  std::vector<std::string_view> names;
  for (ProtoFields fields(message); fields.Next();) {
    fields.Tag() == TimelineField::kNames ? names.push_back(fields.Bytes()) : fields.Skip();
    kTableLimit.Check(names.size());
  }
  size_t size = 0;
  for (Span& span : spans) {
    const int64_t thread = threads.Number(kEndOfTimeNs);
    span.thread = thread % 2 == 0 ? thread / 2 : -(thread + 1) / 2;
    span.inner_ns = cpu_times.Number() - 1;
    span.name = names[places.Number(names.size())];
    kNameLimit.Check(size += span.name.size());
  }
  for (const PackedColumn& column : {threads, cpu_times, places}) column.ExpectEnd();
}

Timeline ReadBoundsAndSpans(std::string_view message) {
  Timeline timeline{NumberIn(message, TimelineField::kStart),
                    NumberIn(message, TimelineField::kEnd),
                    NumberIn(message, TimelineField::kStep)};
  if (!timeline.IsKnown() || timeline.start_ns < 0 || timeline.end_ns < timeline.start_ns ||
      timeline.step_ns < 0 || timeline.step_ns > INT64_MAX - timeline.end_ns) {
    RefusePprof("the timeline's span is out of range");
  }
  int64_t total_ns = 0;
  const auto read_spans = [&](PackedColumn gaps, PackedColumn durations, const auto& next_kind) {
    for (int64_t time_ns = 0; !gaps.IsEmpty();) {
      kPprofTimelineLimit.Check(timeline.spans.size() + 1);
      time_ns = CheckedSum(time_ns, gaps.Number());
      const int64_t duration_ns = durations.Number();
      // So that users can take a span's end, and add spans up, unchecked.
      CheckedSum(time_ns, duration_ns);
      total_ns = CheckedSum(total_ns, duration_ns);
      timeline.spans.push_back({time_ns, duration_ns, next_kind()});
    }
    durations.ExpectEnd();
  };
  read_spans({message, TimelineField::kPauseGaps}, {message, TimelineField::kPauseDurations},
             [] { return SpanKind::kGcPause; });
  const size_t pauses = timeline.spans.size();
  PackedColumn kinds(message, TimelineField::kSpanKinds);
  read_spans({message, TimelineField::kSpanGaps}, {message, TimelineField::kSpanDurations},
             [&] { return static_cast<SpanKind>(kinds.Number(UINT8_MAX + 1)); });
  kinds.ExpectEnd();
  ReadSpanDetails(message, std::span(timeline.spans).subspan(pauses));
  std::ranges::sort(timeline.spans);
  return timeline;
}

void ReadMomentBatch(std::string_view message, const std::vector<uint32_t>& rows,
                     Timeline& timeline) {
  PackedColumn gaps(message, MomentsField::kGaps);
  PackedColumn samples(message, MomentsField::kSamples);
  PackedColumn counts(message, MomentsField::kCounts);
  PackedColumn weights(message, MomentsField::kWeights);
  PackedColumn objects(message, MomentsField::kObjects);
  const bool has_objects = !objects.IsEmpty();
  std::vector<Moment>& moments = timeline.moments;
  for (int64_t time_ns = 0; !gaps.IsEmpty();) {
    kPprofTimelineLimit.Check(moments.size() + timeline.spans.size() + 1);
    time_ns = CheckedSum(time_ns, gaps.Number());
    if (time_ns < timeline.start_ns || time_ns > timeline.end_ns)
      RefusePprof("a moment is outside the timeline's span");
    if (!moments.empty() && time_ns < moments.back().time_ns)
      RefusePprof("the moments are out of order");
    moments.push_back({time_ns, rows[samples.Number(rows.size())],
                       static_cast<uint32_t>(counts.Number(uint64_t{1} << 32)), weights.Number(),
                       has_objects ? objects.Double() : 0});
  }
  for (const PackedColumn& column : {samples, counts, weights, objects}) column.ExpectEnd();
}

}  // namespace

Timeline ReadPprofTimeline(const PprofTables& tables, const std::vector<uint32_t>& rows) {
  if (tables.timeline.empty() && tables.moments.empty()) return {};
  if (tables.is_bare) RefusePprof("collapsed stacks have a timeline");
  Timeline timeline = ReadBoundsAndSpans(tables.timeline);
  for (const std::string_view batch : tables.moments) ReadMomentBatch(batch, rows, timeline);
  return timeline;
}

}  // namespace candor
