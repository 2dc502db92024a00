#include "src/walker/decode_cache.h"

#include <gtest/gtest.h>
#include <sys/mman.h>

#include <memory>
#include <thread>
#include <vector>

#include "src/jvm/stub_names.h"
#include "src/walker/memory.h"

namespace candor {
namespace {

std::vector<uint64_t> ValueOf(uint64_t key) { return std::vector<uint64_t>(1 + key % 20, ~key); }

TEST(DecodeCache, GivesBackTheRightValueOrNoneWhileOthersOverwriteIt) {
  const auto cache = std::make_unique<DecodeCache>();
  std::atomic<int> hits = 0;
  const auto use = [&](uint64_t first) {
    std::array<uint64_t, DecodeCache::kMostWords> found{};
    for (uint64_t key = first; key < first + 60'000; ++key) {
      cache->Add(key, ValueOf(key));
      const uint64_t earlier = key - key % 20'000 / 2;
      const size_t size = cache->Find(earlier, found);
      if (size == 0) continue;
      ++hits;
      ASSERT_EQ(std::vector(found.begin(), found.begin() + size), ValueOf(earlier));
    }
  };
  std::thread other(use, 1'000'000);
  use(2'000'000);
  other.join();
  EXPECT_GT(hits, 20'000);
}

TEST(Memory, ReadsZeroFromWhatIsNotReadable) {
  constexpr size_t kPage = 4096;
  void* const pages =
      mmap(nullptr, 3 * kPage, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  const auto start = reinterpret_cast<uintptr_t>(pages);
  *static_cast<int*>(pages) = 7;
  mprotect(reinterpret_cast<void*>(start + kPage), kPage, PROT_NONE);
  munmap(reinterpret_cast<void*>(start + 2 * kPage), kPage);
  Memory memory;
  ASSERT_TRUE(Memory::CanProbe());
  EXPECT_EQ(memory.Read<int>(start), 7);
  EXPECT_FALSE(memory.CanRead(start + kPage - 4, 8));
  for (const uintptr_t bad : {start + kPage, start + 2 * kPage, uintptr_t{0}, ~uintptr_t{7}}) {
    EXPECT_EQ(memory.Read<int>(bad), 0);
  }
  munmap(pages, 2 * kPage);
}

TEST(StubNames, NameOnlyWhatTheyCoverAndYieldToNewerCode) {
  StubNames stubs;
  stubs.Add("I2C/C2I adapters(0xab)@0x7f01", 100, 50);
  stubs.Add("old", 200, 50);
  stubs.Add("new", 240, 20);
  EXPECT_EQ(stubs.At(149), "I2C/C2I adapters");
  EXPECT_EQ(stubs.At(150), "");
  EXPECT_EQ(stubs.At(210), "");
  EXPECT_EQ(stubs.At(245), "new");
}

}  // namespace
}  // namespace candor
