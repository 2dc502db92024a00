#include "src/record/mailbox.h"

#include <gtest/gtest.h>

#include <string>
#include <thread>
#include <vector>

namespace candor {
namespace {

TEST(MailboxRaces, EachMessageOfManyThreadsComesOnceAndInOrder) {
  constexpr int kSenders = 3;
  constexpr int kEach = 5000;
  Mailbox<std::pair<int, std::string>> mailbox;
  std::vector<std::jthread> senders;
  senders.reserve(kSenders);
  for (int sender = 0; sender < kSenders; ++sender) {
    senders.emplace_back([&, sender] {
      for (int i = 0; i < kEach; ++i) {
        while (!mailbox.Offer({sender, std::to_string(i)}, 0, 10'000)) std::this_thread::yield();
      }
    });
  }
  std::vector<int> taken(kSenders);
  std::pair<int, std::string> message;
  for (int left = kSenders * kEach; left > 0; --left) {
    while (!mailbox.Take(message)) std::this_thread::yield();
    EXPECT_EQ(message.second, std::to_string(taken[message.first]++));
  }
  EXPECT_FALSE(mailbox.Take(message));
  EXPECT_EQ(mailbox.MemorySize(), 0);
}

}  // namespace
}  // namespace candor
