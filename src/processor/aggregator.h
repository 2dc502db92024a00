#pragma once

#include <array>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "src/processor/frame_table.h"
#include "src/processor/thread_table.h"
#include "src/record/losses.h"

namespace candor {

// Adds samples up into one profile, and keeps the count of what became of each.
class Aggregator {
 public:
  static constexpr size_t kDefaultMemoryLimit = size_t{256} << 20;

  // Past `memory_limit` every new sample goes under [profile_full]. Keeping those whose stacks are
  // known already would favour them over the rest.
  Aggregator(const Symbols& symbols, ThreadTable& threads,
             size_t memory_limit = kDefaultMemoryLimit);

  void Add(Event event, const SampleView& sample);
  void AddLoss(Event event, const Loss& loss);
  void Forget(const ForgottenObjects& objects);
  void ForgetMethodIds() { frames_.ForgetIds(); }

  // The ledger has an entry for every event, with the counts and the sampled total filled in.
  Profile Export(const MethodDescriber& describe, std::span<const Survivor> survivors = {});
  size_t MemorySize() const;

 private:
  struct RowKey {
    Event event;
    uint32_t thread;
    StackId stack;
    bool operator==(const RowKey&) const = default;
  };
  struct RowHash {
    size_t operator()(const RowKey& key) const {
      return MixBits{}((uint64_t{key.thread} << 32) | key.stack);
    }
  };

  // A sample's stack, and the first reason why it is not whole.
  struct Built {
    StackId stack = StackTree::kEmpty;
    std::string_view reason{};
  };
  enum class NativeEnd : uint8_t { kNone, kOutermost, kAtJava, kElsewhere, kUnknown };

  struct Placed {
    uint32_t thread;
    Built built;
  };

  Built BuildWall(uint32_t thread, const SampleView& sample);
  void AddSurvivors(std::span<const Survivor> survivors, Profile& profile);
  static void Count(std::string_view reason, EventLedger& ledger);
  Built Build(Event event, const SampleView& sample);
  NativeEnd UnwindNative(const SampleView& sample);
  void Mark(Built& built, std::string_view reason);
  bool IsFull() const { return MemorySize() > memory_limit_; }
  void AddToRow(const RowKey& key, int64_t count, int64_t weight, double objects);
  EventLedger& LedgerOf(Event event) { return ledgers_.at(static_cast<size_t>(event)); }

  const size_t memory_limit_;
  ThreadTable& threads_;
  NativeUnwinder& unwinder_;
  std::vector<NativeFrame> native_frames_;  // of the sample at hand
  FrameTable frames_;
  StackTree stacks_;
  Interner<RowKey, RowHash> row_keys_;
  std::vector<Sample> rows_;
  std::unordered_map<uint32_t, Built> last_wait_;  // by thread
  std::unordered_map<uint32_t, Placed> watched_;   // by the number of a live object
  std::array<EventLedger, kEvents.size()> ledgers_;
};

}  // namespace candor
