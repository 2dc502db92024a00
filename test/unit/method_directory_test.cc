#include "src/jvm/method_directory.h"

#include <gmock/gmock.h>

#include <string_view>

namespace candor {
namespace {

using namespace std::string_view_literals;
using enum NameFeed::LineFormat;
using testing::ElementsAre;
using testing::FieldsAre;

constexpr int64_t kMinuteNs = 60'000'000'000;

Ring::Bytes Bytes(std::string_view text) { return std::as_bytes(std::span(text)); }

class Directory : public testing::Test {
 protected:
  Directory() { feed_->Connect(ring_); }

  bool Send(uintptr_t key) {
    return feed_->Send(key,
                       {Bytes("a/B$$Lambda+0x00007f10"), Bytes("run"), Bytes("()V"), {}, kPacked});
  }
  void Drain() {
    ring_.Drain(ring_.Head(), [&](Ring::Bytes record) { directory_.AddFromFeed(record); });
  }

  alignas(8) std::array<std::byte, 1024> storage_{};
  Doorbell doorbell_;
  Ring ring_{storage_, doorbell_};
  const std::unique_ptr<NameFeed> feed_ = std::make_unique<NameFeed>();
  MethodDirectory directory_;
};

TEST_F(Directory, AsksTheJvmAboutPermanentIdsAloneWhateverTheirValues) {
  directory_.SetDescriber([](jmethodID) { return MethodNames{"M.m", "()V", {}}; });
  const std::vector<uintptr_t> ids = {1, 2, 3, 5, 8, 16, 511, 512, 2049};
  for (const uintptr_t id : ids) directory_.Add({{reinterpret_cast<jmethodID>(id)}});
  std::vector<uintptr_t> named;
  for (uintptr_t id = 0; id < 4096; ++id) {
    if (directory_.Find(id) != nullptr) named.push_back(id);
  }
  EXPECT_EQ(named, ids);
}

TEST_F(Directory, KeepsNamesForTwoGenerations) {
  directory_.TurnOverIfDue(0);
  for (uintptr_t key = 1; key <= 2; ++key) {
    Send(key);
    Drain();
    ASSERT_NE(directory_.Find(1), nullptr);
    EXPECT_EQ(directory_.Find(1)->name, "a/B$$Lambda.run");
    EXPECT_TRUE(directory_.TurnOverIfDue(static_cast<int64_t>(key) * kMinuteNs));
  }
  EXPECT_EQ(directory_.Find(1), nullptr);
  EXPECT_NE(directory_.Find(2), nullptr);
}

TEST_F(Directory, StaysWithinItsShareOfMemory) {
  directory_.SetLimit(1 << 20);
  for (uintptr_t key = 1; key < 20'000; ++key) {
    Send(key);
    Drain();
    ASSERT_NE(directory_.Find(key), nullptr);
    directory_.TurnOverIfDue(0);
    ASSERT_LT(directory_.MemorySize(), (1 << 18) + 1024);
  }
}

TEST_F(Directory, IsSentAgainWhatFoundNoRoomOrIsOfAnEarlierGeneration) {
  uintptr_t key = 1;
  while (Send(key)) EXPECT_TRUE(feed_->Has(key++));
  EXPECT_FALSE(feed_->Has(key));
  feed_->BeginGeneration();
  EXPECT_FALSE(feed_->Has(1));
}

TEST(PackedLines, AreReadInBothOfHotSpotsEncodings) {
  const auto unpack = [](std::string_view packed, NameFeed::LineFormat format) {
    return Spell({Bytes("A"), Bytes("m"), Bytes("()V"), Bytes(packed), format}).lines;
  };
  // Steps of (0, 300), (4, 1) and (2, -1). Zigzag makes 300 into 600, which is 216 + 6 * 64.
  const auto expected = ElementsAre(FieldsAre(0, 300), FieldsAre(4, 301), FieldsAre(6, 300));
  EXPECT_THAT(unpack("\xff\x00\xd8\x06\x21\xff\x04\x01\x00\x21"sv, kPacked), expected);
  EXPECT_THAT(unpack("\xff\x01\xd9\x07\x21\xff\x05\x02\x00\x21"sv, kPackedWithoutZeros), expected);
  EXPECT_THAT(unpack("\x21"sv, kPacked), ElementsAre(FieldsAre(4, 1)));
}

}  // namespace
}  // namespace candor
