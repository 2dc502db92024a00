#include "src/ringbuffer/ring.h"

#include <gtest/gtest.h>
#include <sys/time.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>
#include <thread>
#include <vector>

namespace candor {
namespace {

constexpr size_t kProducers = 4;

// A record is its producer's number and its own, repeated a varying number of times.
class NumberedRing {
 public:
  template <typename Interruption>
  bool Write(uint32_t producer, Interruption midway) {
    const uint64_t word = (uint64_t{producer} << 32) | written[producer];
    const size_t words = 2 + written[producer] % 13;
    std::byte* const payload = ring_.Reserve(words * sizeof(word));
    if (payload == nullptr) return false;
    for (size_t i = 0; i < words; ++i) {
      std::memcpy(payload + i * sizeof(word), &word, sizeof(word));
      if (i == 0) midway();
    }
    ring_.Commit(payload, words * sizeof(word));
    ++written[producer];
    return true;
  }
  bool Write(uint32_t producer) {
    return Write(producer, [] {});
  }

  // Expects each record whole, and each producer's in order with none missing.
  void Drain() {
    ring_.Rewind();
    ring_.Drain(ring_.Head(), [&](Ring::Bytes record) {
      const std::span words(reinterpret_cast<const uint64_t*>(record.data()), record.size() / 8);
      const uint32_t number = read.at(words[0] >> 32)++;
      ASSERT_EQ(static_cast<uint32_t>(words[0]), number);
      ASSERT_EQ(words.size(), 2 + number % 13);
      ASSERT_EQ(std::count(words.begin(), words.end(), words[0]), std::ssize(words));
    });
  }

  std::array<uint32_t, kProducers> written{};
  std::array<uint32_t, kProducers> read{};
  Doorbell doorbell;

 private:
  alignas(8) std::array<std::byte, 8192> storage_{};
  Ring ring_{storage_, doorbell};
};

TEST(RingRace, ThreadsLoseAndTearNothing) {
  NumberedRing ring;
  std::atomic<size_t> finished = 0;
  std::vector<std::thread> producers;
  for (uint32_t producer = 0; producer < kProducers; ++producer) {
    producers.emplace_back([&, producer] {
      for (int attempt = 0; attempt < 30'000; ++attempt) {
        if (!ring.Write(producer)) std::this_thread::yield();
      }
      ++finished;
    });
  }
  while (finished < kProducers) {
    ring.doorbell.Wait(std::chrono::milliseconds(1));
    ring.Drain();
  }
  for (std::thread& producer : producers) producer.join();
  ring.Drain();
  EXPECT_EQ(ring.read, ring.written);
  EXPECT_GT(ring.read[0] + ring.read[1] + ring.read[2] + ring.read[3], 1000U);
}

NumberedRing* signalled_ring = nullptr;
std::atomic<int> signals = 0;

void WriteOnSignal(NumberedRing& ring) {
  signalled_ring = &ring;
  signals = 0;
  std::signal(SIGALRM, [](int) {
    signalled_ring->Write(1);
    ++signals;
  });
}

TEST(RingRace, ASignalInsideAWriteCanWriteToo) {
  NumberedRing ring;
  WriteOnSignal(ring);
  for (int round = 0; round < 1000; ++round) {
    ASSERT_TRUE(ring.Write(0, [] { std::raise(SIGALRM); }));
    ring.Drain();
  }
  EXPECT_EQ(ring.read, (std::array<uint32_t, kProducers>{1000, 1000}));
}

TEST(RingRace, ASignalAtAnyInstructionLosesNothing) {
  NumberedRing ring;
  WriteOnSignal(ring);
  const itimerval often{{0, 100}, {0, 100}};
  setitimer(ITIMER_REAL, &often, nullptr);
  for (int round = 0; round < 100'000'000 && signals < 3000; ++round) {
    ring.Write(0);
    if (round % 8 == 0) ring.Drain();
  }
  std::signal(SIGALRM, SIG_IGN);
  ring.Drain();
  EXPECT_EQ(ring.read, ring.written);
  EXPECT_GT(ring.read[1], 1000U);
}

}  // namespace
}  // namespace candor
