#include "src/sources/alloc/sample_distance.h"

#include <cmath>
#include <numbers>
#include <random>

#include "src/base/address.h"
#include "src/base/clock.h"
#include "src/profile/interner.h"

namespace candor {
namespace {

// The draw is a step of lrand48 from the low half of the address, whose top 26 bits become an
// exponential. Its logarithm comes from a table, which JDK 11 fills only when sampling first
// starts.
bool HoldsFirstDraw(uintptr_t address) {
  constexpr uint64_t kStateMask = (uint64_t{1} << 48) - 1;
  const uint64_t state = (0x5DEECE66D * (address & UINT32_MAX) + 0xB) & kStateMask;
  const double halvings = 26 - std::log2(static_cast<double>(state >> 22) + 1);
  const double held = static_cast<double>(Peek<int64_t>(address)) /
                      (SampleDistance::kJvmDefaultInterval * std::numbers::ln2);
  constexpr double kTableStep = 0.002;
  return std::abs(held - halvings) < kTableStep ||
         std::abs(held - std::ceil(halvings)) < kTableStep;
}

}  // namespace

void SampleDistance::Locate(JNIEnv* jni, JavaThreads& threads) {
  if (threads_ != nullptr) return;
  constexpr int kEnoughWitnesses = 3;
  int witnesses = 0;
  threads.ForEach(jni, [&](const JavaThreads::Info& thread) {
    witnesses += HoldsFirstDraw(threads.HeapSamplerOf(thread.jni)) ? 1 : 0;
  });
  if (witnesses >= kEnoughWitnesses) threads_ = &threads;
}

void SampleDistance::Redraw(JNIEnv* jni, int64_t interval) const {
  const JavaThreads* const threads = threads_;
  if (threads == nullptr || interval == 0) return;
  // Mixed, since the first numbers from nearby seeds are related.
  thread_local std::minstd_rand dice(
      static_cast<uint32_t>(MixBits()(static_cast<uint64_t>(NowNs()) + CurrentTid())));
  const double distance = std::exponential_distribution<>()(dice) * static_cast<double>(interval);
  *reinterpret_cast<size_t*>(threads->HeapSamplerOf(jni)) = static_cast<size_t>(distance) + 1;
}

}  // namespace candor
