#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "src/profile/checked.h"
#include "src/profile/interner.h"
#include "src/profile/profile.h"

namespace candor {

// Makes a profile in which equal functions, frames, JVMs, threads and samples are one. It throws
// unless each event's totals and that of the spans fit in 64 bits, so that users can add up
// unchecked.
class ProfileBuilder {
 public:
  uint32_t AddFunction(const Function& function);
  FrameId AddFrame(const Frame& frame);  // gives a marker its reason
  uint32_t AddJvm(const Jvm& jvm);       // of one identity, the first facts stay
  uint32_t AddThread(const Thread& thread);
  uint32_t AddLabels(const Labels& labels);

  // Both return its index. The second adds a moment too.
  uint32_t AddSample(const Sample& sample);
  uint32_t AddSampleAt(int64_t time_ns, const Sample& sample);

  // Finish puts its moments and spans in order.
  Timeline& Times() { return profile_.timeline; }

  StackTree& Stacks() { return profile_.stacks; }
  const std::vector<Frame>& Frames() const { return profile_.frames; }
  const Function& FunctionOf(FrameId id) const { return functions_[Frames()[id].function]; }
  size_t SampleRows() const { return profile_.samples.size(); }
  int64_t TotalCount(Event event) const { return counts_.at(static_cast<size_t>(event)); }
  int64_t TotalWeight(Event event) const { return weights_.at(static_cast<size_t>(event)); }

  Profile Finish(Ledger ledger) &&;

 private:
  using Key = std::array<uint32_t, 4>;
  using ThreadKey = std::tuple<std::string, int32_t, uint32_t>;
  struct Hash {
    size_t operator()(const Key& key) const;
    size_t operator()(const ThreadKey& key) const;
    size_t operator()(const Function& function) const;
  };

  Profile profile_;
  Interner<Function, Hash> functions_;
  Interner<Key, Hash> frames_;
  std::map<decltype(Jvm().Identity()), uint32_t> jvms_ = {{Jvm().Identity(), 0}};
  Interner<ThreadKey, Hash> threads_;
  std::map<Labels, uint32_t> labels_ = {{Labels(), 0}};
  Interner<Key, Hash> samples_;
  std::array<int64_t, kMostEvents> counts_{};
  std::array<int64_t, kMostEvents> weights_{};
  std::array<double, kMostEvents> objects_{};
};

}  // namespace candor
