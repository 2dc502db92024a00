#include "src/ringbuffer/ring.h"

#include <array>
#include <cstring>

#include "test/support/property.h"

namespace candor {
namespace {

struct TestRing {
  bool Write(const std::string& text) { return ring.Write({std::as_bytes(std::span(text))}); }

  std::vector<std::string> Drain(uint64_t limit) {
    std::vector<std::string> records;
    reached = ring.Drain(limit, [&](Ring::Bytes record) {
      records.emplace_back(reinterpret_cast<const char*>(record.data()), record.size());
    });
    return records;
  }
  std::vector<std::string> Drain() { return Drain(ring.Head()); }

  alignas(8) std::array<std::byte, 256> storage{};
  Doorbell doorbell;
  Ring ring{storage, doorbell};
  bool reached = false;
};

using Records = std::vector<std::string>;

TEST(Ring, BehavesAsABoundedQueue) {
  ExpectProperty([](const std::vector<std::vector<std::string>>& bursts) {
    TestRing test;
    for (const std::vector<std::string>& burst : bursts) {
      Records accepted;
      size_t footprint = 0;
      for (const std::string& record : burst) {
        footprint += record.size() + 16;
        if (test.Write(record)) {
          accepted.push_back(record);
        } else {
          RC_ASSERT(footprint > test.storage.size() / 2);
        }
        RC_ASSERT(test.ring.Used() <= test.storage.size());
      }
      RC_ASSERT(test.Drain() == accepted);
      test.ring.Rewind();
      RC_ASSERT(test.ring.Used() == 0U);
    }
  });
}

TEST(Ring, RewindsOnlyWhileEmpty) {
  TestRing test;
  test.Write(std::string(40, 'x'));
  test.Drain();
  test.Write("kept");
  test.ring.Rewind();
  EXPECT_EQ(test.Drain(), Records{"kept"});
  test.ring.Rewind();
  EXPECT_EQ(test.ring.Reserve(1), &test.storage[8]);
}

TEST(Ring, RefusesWhatCouldNeverFit) {
  TestRing test;
  EXPECT_EQ(test.ring.Reserve(256), nullptr);
  EXPECT_EQ(test.ring.Reserve(SIZE_MAX), nullptr);
  EXPECT_TRUE(test.Write(std::string(248, 'x')));
  EXPECT_FALSE(test.Write(""));
}

TEST(Ring, HoldsBackWhatFollowsARecordStillBeingWritten) {
  TestRing test;
  test.Write("before");
  std::byte* const slow = test.ring.Reserve(4);
  test.Write("after");
  EXPECT_EQ(test.Drain(), Records{"before"});
  EXPECT_FALSE(test.reached);

  std::memset(slow, 'z', 4);
  test.ring.Commit(slow, 4);
  EXPECT_EQ(test.Drain(), (Records{"zzzz", "after"}));
  EXPECT_TRUE(test.reached);
}

TEST(Ring, DrainsNoFurtherThanTheHeadThatWasNoted) {
  TestRing test;
  test.Write("early");
  const uint64_t head = test.ring.Head();
  test.Write("late");
  EXPECT_EQ(test.Drain(head), Records{"early"});
  EXPECT_EQ(test.Drain(), Records{"late"});
}

}  // namespace
}  // namespace candor
