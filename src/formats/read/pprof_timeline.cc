#include "src/formats/read/pprof_timeline.h"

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

Timeline ReadSpanAndPauses(std::string_view message) {
  Timeline timeline{NumberIn(message, TimelineField::kStart),
                    NumberIn(message, TimelineField::kEnd),
                    NumberIn(message, TimelineField::kStep)};
  if (!timeline.IsKnown() || timeline.start_ns < 0 || timeline.end_ns < timeline.start_ns ||
      timeline.step_ns < 0 || timeline.step_ns > INT64_MAX - timeline.end_ns) {
    RefusePprof("the timeline's span is out of range");
  }
  PackedColumn gaps(message, TimelineField::kPauseGaps);
  PackedColumn durations(message, TimelineField::kPauseDurations);
  for (int64_t time_ns = 0, total_ns = 0; !gaps.IsEmpty();) {
    kPprofTimelineLimit.Check(timeline.pauses.size() + 1);
    time_ns = CheckedSum(time_ns, gaps.Number());
    const int64_t duration_ns = durations.Number();
    // So that users can take a pause's end, and add pauses up, unchecked.
    CheckedSum(time_ns, duration_ns);
    total_ns = CheckedSum(total_ns, duration_ns);
    timeline.pauses.push_back({time_ns, duration_ns});
  }
  durations.ExpectEnd();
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
    kPprofTimelineLimit.Check(moments.size() + timeline.pauses.size() + 1);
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
  Timeline timeline = ReadSpanAndPauses(tables.timeline);
  for (const std::string_view batch : tables.moments) ReadMomentBatch(batch, rows, timeline);
  return timeline;
}

}  // namespace candor
