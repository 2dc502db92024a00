#include "src/processor/journal.h"

#include <algorithm>
#include <bit>
#include <map>
#include <tuple>
#include <utility>

#include "src/profile/stretch.h"

namespace candor {
namespace {

// Steps are this times a power of two, as a second is, so that each lies within one longer step.
constexpr int64_t kShortestStepNs = Journal::kSecond / 128;
constexpr int64_t kFewestSteps = 32;
constexpr int64_t kMostSteps = 4096;

int64_t Floor(int64_t time_ns, int64_t step_ns) {
  return step_ns == Journal::kExact ? time_ns : time_ns - time_ns % step_ns;
}

bool IsStretch(const Journal::Entry& entry, int64_t step_ns) {
  return !entry.key.is_of_group &&
         candor::IsStretch(entry.key.event, entry.count, entry.weight, step_ns);
}

// What lasted a step or more keeps its time, so that it can be cut. A thread ends one such in a
// step.
int64_t TimeAtStep(const Journal::Entry& entry, int64_t step_ns) {
  return IsStretch(entry, step_ns) ? entry.time_ns : Floor(entry.time_ns, step_ns);
}

bool Precedes(const Journal::Entry& a, const Journal::Entry& b) {
  return std::tie(a.time_ns, a.key) < std::tie(b.time_ns, b.key);
}

}  // namespace

uint64_t SampleKey::Hash() const {
  const MixBits mix;
  return mix(mix((uint64_t{thread} << 32) | stack) + (uint64_t{labels} << 8) +
             static_cast<uint8_t>(event));
}

Journal::Entry Journal::Entry::Since(int64_t from_ns, int64_t step_ns) const {
  return IsStretch(*this, step_ns) ? Clipped(*this, from_ns, INT64_MAX) : *this;
}

void Journal::Add(Entry entry) {
  entry.time_ns = TimeAtStep(entry, step_ns_);
  entries_.push_back(entry);
  if (Size() - settled_ >= std::max<size_t>(1024, settled_ / 8)) Settle();
}

void Journal::Add(const Span& span) {
  if (step_ns_ == kTimeless) return;
  // Spans are reported when they end.
  spans_.insert(std::ranges::upper_bound(spans_, span), span);
  if (spans_.size() <= kMostSpans) return;
  std::map<SpanKind, ptrdiff_t> counts;
  for (const Span& one : spans_) ++counts[one.kind];
  const auto [kind, count] =
      *std::ranges::max_element(counts, {}, [](const auto& entry) { return entry.second; });
  std::ranges::sort(spans_, {}, [most = kind](const Span& one) {
    return std::pair(one.kind != most, one.duration_ns);
  });
  spans_.erase(spans_.begin(), spans_.begin() + (count + 1) / 2);
  std::ranges::sort(spans_);
  thinned_kinds_.insert(kind);
}

void Journal::Settle() {
  if (settled_ == Size()) return;
  const auto fresh = entries_.begin() + static_cast<ptrdiff_t>(settled_);
  if (!std::is_sorted(fresh, entries_.end(), Precedes)) std::sort(fresh, entries_.end(), Precedes);
  // Unless the journal is timeless, new entries reach only a little way back.
  auto last = std::lower_bound(entries_.begin(), fresh, *fresh, Precedes);
  std::inplace_merge(last, fresh, entries_.end(), Precedes);
  for (auto next = last + 1; next != entries_.end(); ++next) {
    if (Precedes(*last, *next)) {
      *++last = *next;
      continue;
    }
    last->count += next->count;
    last->weight += next->weight;
    last->objects += next->objects;
  }
  entries_.erase(last + 1, entries_.end());
  settled_ = Size();
}

const std::deque<Journal::Entry>& Journal::Entries() {
  Settle();
  return entries_;
}

void Journal::MoveTo(Journal& other, int64_t before_ns) {
  Settle();
  before_ns = StartOfStep(before_ns);
  for (; !entries_.empty() && entries_.front().time_ns < before_ns; entries_.pop_front())
    other.Add(entries_.front());
  settled_ = Size();
  const auto kept = std::ranges::lower_bound(spans_, before_ns, {}, &Span::time_ns);
  std::for_each(spans_.begin(), kept, [&](const Span& span) { other.Add(span); });
  spans_.erase(spans_.begin(), kept);

  other.coarse_step_ns_ = std::max(other.coarse_step_ns_, coarse_step_ns_);
  other.coarse_until_ns_ = std::max(other.coarse_until_ns_, coarse_until_ns_);
  if (other.step_ns_ != kTimeless)
    other.thinned_kinds_.insert(thinned_kinds_.begin(), thinned_kinds_.end());
  if (spans_.empty()) thinned_kinds_.clear();
  if (coarse_until_ns_ <= before_ns) {
    coarse_step_ns_ = 0;
    coarse_until_ns_ = INT64_MIN;
  }
}

bool Journal::Coarsen() {
  Settle();
  if (step_ns_ == kTimeless || entries_.empty()) return false;
  const size_t older = Size() * 7 / 8;
  const int64_t span_ns = entries_.back().time_ns - entries_.front().time_ns;
  const auto halves = [&](int64_t step_ns) { return SizeAtStep(older, step_ns) <= Size() / 2; };

  int64_t shortest_ns = std::max({kShortestStepNs, step_ns_, coarse_step_ns_});
  while (shortest_ns < span_ns / kMostSteps) shortest_ns *= 2;
  int64_t step_ns = shortest_ns;
  while (step_ns * 2 <= span_ns / kFewestSteps) step_ns *= 2;
  if (!halves(step_ns)) return false;
  while (step_ns > shortest_ns && halves(step_ns / 2)) step_ns /= 2;

  coarse_step_ns_ = step_ns;
  coarse_until_ns_ = std::max(coarse_until_ns_, entries_[older].time_ns + 1);
  for (size_t i = 0; i < older; ++i) entries_[i].time_ns = TimeAtStep(entries_[i], step_ns);
  settled_ = 0;
  Settle();
  return true;
}

// Of many entries, an estimate from those whose hash ends in zeros: equal ones are taken alike.
size_t Journal::SizeAtStep(size_t older_entries, int64_t step_ns) const {
  constexpr size_t kEnoughEntries = 16384;
  const size_t one_in = std::bit_floor(std::max<size_t>(older_entries / kEnoughEntries, 1));
  std::vector<uint64_t> hashes;
  std::for_each_n(entries_.begin(), older_entries, [&](const Entry& entry) {
    const uint64_t hash = MixBits()(entry.key.Hash() + TimeAtStep(entry, step_ns));
    if ((hash & (one_in - 1)) == 0) hashes.push_back(hash);
  });
  std::ranges::sort(hashes);
  return Size() - older_entries +
         one_in * (std::unique(hashes.begin(), hashes.end()) - hashes.begin());
}

void Journal::Rekey(const std::function<void(SampleKey&)>& change) {
  for (Entry& entry : entries_) change(entry.key);
  settled_ = 0;
  Settle();
}

int64_t Journal::StepFrom(int64_t time_ns) const {
  return time_ns < coarse_until_ns_ ? std::max(step_ns_, coarse_step_ns_) : step_ns_;
}

int64_t Journal::StartOfStep(int64_t time_ns) const { return Floor(time_ns, StepFrom(time_ns)); }

}  // namespace candor
