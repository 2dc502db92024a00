#include "src/sources/wait_thinner.h"

#include <gtest/gtest.h>

#include <array>
#include <random>

namespace candor {
namespace {

TEST(WaitThinner, KeepsTotalAndSharesAtAboutAThousandSamplesASecond) {
  WaitThinner thinner;
  thinner.Start(10'000);
  std::mt19937 dice(1);
  std::array<double, 2> waited{};
  std::array<double, 2> weighed{};
  int samples = 0;
  int64_t heaviest_ns = 0;
  int64_t now_ns = 1'000'000'000;
  for (; now_ns < 11'000'000'000; now_ns += 20'000) {
    const size_t site = dice() % 2;
    const int64_t wait_ns = (site == 0 ? 2'000 : 20'000) + static_cast<int64_t>(dice() % 10'000);
    const int64_t weight_ns = thinner.Weigh(wait_ns, now_ns);
    waited.at(site) += static_cast<double>(wait_ns);
    weighed.at(site) += static_cast<double>(weight_ns);
    heaviest_ns = std::max(heaviest_ns, weight_ns);
    samples += weight_ns > 0 ? 1 : 0;
  }
  EXPECT_NEAR((weighed[0] + weighed[1]) / (waited[0] + waited[1]), 1, 0.001);
  EXPECT_NEAR(weighed[0] / waited[0], 1, 0.12);
  EXPECT_LT(samples, 12'000);
  EXPECT_EQ(thinner.PeakThresholdNs(), heaviest_ns) << "every wait was shorter than that";

  thinner.Weigh(1, now_ns += 5'000'000'000);
  thinner.Weigh(1, now_ns += 5'000'000'000);
  EXPECT_EQ(thinner.Weigh(10'001, now_ns), 10'001) << "the threshold is back where it began";
}

}  // namespace
}  // namespace candor
