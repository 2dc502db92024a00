#include "src/record/mailbox.h"

#include <gtest/gtest.h>

namespace candor {
namespace {

TEST(Mailbox, RefusesAndCountsWhatHasNoRoomButNeverAPost) {
  Mailbox<int> mailbox;
  for (int i = 0; i < 100; ++i) EXPECT_EQ(mailbox.Offer(i, 1000, 10'000), i < 10);
  mailbox.Post(10);
  EXPECT_EQ(mailbox.Refused(), 90);
  EXPECT_GE(mailbox.MemorySize(), 10'000);
  EXPECT_LT(mailbox.MemorySize(), 11'000);

  int taken = 0;
  for (int message = 0; mailbox.Take(message);) EXPECT_EQ(message, taken++);
  EXPECT_EQ(taken, 11);
  EXPECT_TRUE(mailbox.Offer(0, 1000, 10'000));
}

}  // namespace
}  // namespace candor
