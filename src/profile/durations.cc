#include "src/profile/durations.h"

#include <algorithm>
#include <cmath>

namespace candor {

void Durations::Add(std::string_view subject, int64_t sample_weight, double things,
                    std::optional<int64_t> stated_ns) {
  if (!(things > 0)) return;
  constexpr double kLongestNs = 0x1p62;
  const double each_ns = std::min(static_cast<double>(sample_weight) / things, kLongestNs);
  if (things > kUnended) Of(subject).Add(stated_ns.value_or(std::llround(each_ns)), things);
  weight += sample_weight;
  are_stated |= stated_ns.has_value() || things <= kUnended;
}

void Durations::Add(const Durations& other) {
  // A subject that one side may have put with the others would get a histogram of only a part.
  const auto may_hide = [](const Durations& side, const std::string& subject) {
    return side.by_subject.contains(kOthers) && !side.by_subject.contains(subject);
  };
  Durations sum{{}, weight + other.weight, are_stated || other.are_stated};
  for (const Durations* const side : {static_cast<const Durations*>(this), &other}) {
    for (const auto& [subject, histogram] : side->by_subject) {
      const bool is_partial = may_hide(*this, subject) || may_hide(other, subject);
      sum.Of(is_partial ? kOthers : subject).Add(histogram);
    }
  }
  *this = std::move(sum);
}

Histogram& Durations::Of(std::string_view subject) {
  if (const auto known = by_subject.find(subject); known != by_subject.end()) return known->second;
  const bool has_room = by_subject.size() - by_subject.count(kOthers) < kMostSubjects;
  return by_subject[std::string(has_room ? subject : kOthers)];
}

size_t Durations::MemorySize() const {
  constexpr size_t kMapNode = 128;
  size_t size = 0;
  for (const auto& [subject, histogram] : by_subject)
    size += kMapNode + subject.size() + histogram.Buckets().capacity() * sizeof(Histogram::Bucket);
  return size;
}

}  // namespace candor
