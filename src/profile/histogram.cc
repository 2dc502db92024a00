#include "src/profile/histogram.h"

#include <algorithm>
#include <bit>

namespace candor {
namespace {

int64_t BucketWidth(int64_t value) {
  constexpr int64_t kBucketsInDoubling = 32;
  const auto power = static_cast<int64_t>(std::bit_floor(static_cast<uint64_t>(value)));
  return std::max<int64_t>(power / kBucketsInDoubling, 1);
}

int64_t MiddleOf(const Histogram::Bucket& bucket) {
  return bucket.least + BucketWidth(bucket.least) / 2;
}

}  // namespace

void Histogram::Add(int64_t value, double count) {
  if (!(count > 0)) return;
  value = std::max<int64_t>(value, 0);
  max_ = std::max(max_, value);
  const int64_t least = value & -BucketWidth(value);
  const auto bucket = std::ranges::lower_bound(buckets_, least, {}, &Bucket::least);
  if (bucket != buckets_.end() && bucket->least == least) {
    bucket->count += count;
  } else {
    buckets_.insert(bucket, {least, count});
  }
}

void Histogram::Add(const Histogram& other) {
  for (const Bucket& bucket : other.buckets_) Add(bucket.least, bucket.count);
  max_ = std::max(max_, other.max_);
}

int64_t Histogram::Quantile(double share) const {
  const double wanted = share * Count();
  if (wanted > Count() - 1) return max_;
  double seen = 0;
  for (const Bucket& bucket : buckets_) {
    seen += bucket.count;
    if (seen >= wanted) return std::min(MiddleOf(bucket), max_);
  }
  return max_;
}

double Histogram::Count() const {
  double count = 0;
  for (const Bucket& bucket : buckets_) count += bucket.count;
  return count;
}

double Histogram::Sum() const {
  double sum = 0;
  for (const Bucket& bucket : buckets_) sum += static_cast<double>(MiddleOf(bucket)) * bucket.count;
  return sum;
}

}  // namespace candor
