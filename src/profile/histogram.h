#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace candor {

// How many things had each value. A count may be a fraction, as a sample stands for several things.
//
// Each doubling of the value is cut into 32 equal buckets, whose middles are thus within 1.6% of
// any value in them. Only buckets in use take memory, and there are fewer than 1,900 in all.
class Histogram {
 public:
  struct Bucket {
    bool operator==(const Bucket&) const = default;

    int64_t least;  // of its values
    double count;
  };

  // A negative value counts as zero, and a count that is not above zero is ignored.
  void Add(int64_t value, double count);
  void Add(const Histogram& other);

  // The least value that `share` of the things do not exceed, within 2%. Zero if there are none.
  int64_t Quantile(double share) const;
  int64_t Max() const { return max_; }  // exact
  double Count() const;
  double Sum() const;  // within 2%

  const std::vector<Bucket>& Buckets() const { return buckets_; }  // by value
  bool operator==(const Histogram&) const = default;

 private:
  std::vector<Bucket> buckets_;
  int64_t max_ = 0;
};

}  // namespace candor
