#pragma once

#include <sys/types.h>

#include <array>
#include <atomic>
#include <list>
#include <map>
#include <mutex>
#include <optional>
#include <unordered_map>

#include "src/classfile/hooks.h"
#include "src/sources/trace/call_clock.h"
#include "src/sources/trace/call_stack.h"
#include "src/sources/trace/call_tally.h"
#include "src/sources/trace/owner_lock.h"
#include "src/sources/trace/traced_methods.h"

namespace candor {

// Counts and times the calls that the hooks announce. Each thread adds to a tally of its own, so
// threads do not slow each other. It knows no JVM. Thread-safe, and there is only one.
class CallCounter {
 public:
  static constexpr int32_t kNoToken = -1;
  static constexpr int64_t kPlatformThread = 0;  // in place of a virtual thread's id

  // Enter cannot tell whether earlier calls of this constructor are still under way.
  static constexpr int32_t kInDoubt = -2;

  explicit CallCounter(const TracedMethods& methods) : methods_(methods) {}

  CallClock& Clock() { return clock_; }

  // The hooks, on the calling thread. End is true for a slow call, and only then sets `slow`.
  int32_t Enter(classfile::Entry entry, int64_t thread);
  void Constructed(int32_t token, int64_t thread);
  bool End(int32_t token, int64_t thread, bool has_thrown, EndedCall& slow);

  // After kInDoubt, given how many calls of each constructor the thread was truly in.
  int32_t EnterAfterCensus(classfile::Entry entry, int64_t thread,
                           std::map<uint32_t, int> under_way);

  static bool IsOfVirtualThread(int32_t token) { return (token & kVirtualBit) != 0; }

  void OnThreadEnd();

  // The cost is taken out of every call's time from now on.
  void SetCost(HookCost cost);

  // What has ended since the last Take.
  std::map<uint32_t, MethodCalls> Take();

  // Once no call can enter. Calls that end later are not counted.
  void ForgetOpenCalls();

  // Calls that were counted, but that there was no room to time.
  int64_t Untimed() const { return untimed_; }
  size_t MemorySize() const { return tallied_size_ + shared_size_; }

 private:
  // Of a platform thread, and so also of the virtual ones that it carries.
  struct alignas(64) Lane {
    OwnerLock lock;
    pid_t tid = 0;
    CallStack stack;
    CallTally tally;
  };
  struct alignas(64) Shard {
    std::mutex mutex;
    std::unordered_map<int64_t, CallStack> stacks;  // of the virtual threads in a traced call
  };

  // A token is this bit, the epoch, and the place in the stack.
  static constexpr int32_t kVirtualBit = 1 << 30;
  static constexpr int32_t kEpochs = kVirtualBit / CallStack::kDeepest;

  Lane& OwnLane() { return own_lane != nullptr ? *own_lane : NewLane(); }
  Lane& NewLane();
  template <typename Action>
  void WithVirtualStack(int64_t thread, Action action);
  int32_t Push(classfile::Entry entry, int64_t thread, bool may_doubt);
  void CountUntimed(Lane& lane, uint32_t method);
  void EmptyAll();
  template <typename Action>
  void WithStack(Lane& lane, int64_t thread, Action action);
  std::optional<size_t> PlaceOf(int32_t token, CallStack& stack) const;
  void Count(Lane& lane, const EndedCall& call);
  void AbandonConstructors(Lane& lane, CallStack& stack, std::map<uint32_t, int> under_way);
  template <typename Action>
  void TakeTallies(Action also);
  void Keep(const CallTally& tally);

  static inline thread_local Lane* own_lane = nullptr;

  const TracedMethods& methods_;
  CallClock clock_;
  std::atomic<int32_t> epoch_{0};
  std::atomic<int64_t> inside_ns_{0};
  std::atomic<int64_t> whole_ns_{0};
  std::array<Shard, 64> shards_;
  alignas(64) std::atomic<size_t> tallied_size_{0};
  std::atomic<size_t> shared_size_{0};
  std::atomic<int64_t> untimed_{0};

  std::mutex mutex_;  // taken before a lane's lock, which is taken before a shard's
  std::list<Lane> lanes_;
  std::map<uint32_t, MethodCalls> shared_;
};

}  // namespace candor
