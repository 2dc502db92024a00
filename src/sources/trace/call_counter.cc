#include "src/sources/trace/call_counter.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "src/base/clock.h"
#include "src/base/scope_guard.h"

namespace candor {
namespace {

constexpr size_t kMostTalliedBytes = 8 << 20;
constexpr size_t kMostStacksInShard = 2048;

}  // namespace

[[gnu::noinline]] CallCounter::Lane& CallCounter::NewLane() {
  const std::lock_guard lock(mutex_);
  own_lane = &lanes_.emplace_back();
  own_lane->tid = CurrentTid();
  return *own_lane;
}

// `action` also hears whether there is room for a stack that is new.
template <typename Action>
void CallCounter::WithStack(Lane& lane, int64_t thread, Action action) {
  const std::lock_guard own(lane.lock);
  thread == kPlatformThread ? action(lane.stack, true) : WithVirtualStack(thread, action);
}

template <typename Action>
[[gnu::noinline]] void CallCounter::WithVirtualStack(int64_t thread, Action action) {
  Shard& shard = shards_[static_cast<uint64_t>(thread) % shards_.size()];
  const std::lock_guard lock(shard.mutex);
  const auto stack = shard.stacks.try_emplace(thread).first;
  action(stack->second, shard.stacks.size() <= kMostStacksInShard);
  if (stack->second.Size() == 0) shard.stacks.erase(stack);
}

[[gnu::flatten]] int32_t CallCounter::Enter(classfile::Entry entry, int64_t thread) {
  return Push(entry, thread, true);
}

int32_t CallCounter::EnterAfterCensus(classfile::Entry entry, int64_t thread,
                                      std::map<uint32_t, int> under_way) {
  Lane& lane = OwnLane();
  WithStack(lane, thread, [&](CallStack& stack, bool) {
    AbandonConstructors(lane, stack, std::move(under_way));
  });
  return Push(entry, thread, false);
}

int32_t CallCounter::Push(classfile::Entry entry, int64_t thread, bool may_doubt) {
  const TracedMethod* const method = methods_.At(entry.id);
  if (method == nullptr) return kNoToken;
  Lane& lane = OwnLane();
  int32_t token = kNoToken;
  WithStack(lane, thread, [=, this, &lane, &token](CallStack& stack, bool has_room) {
    const int64_t threshold_ns = method->threshold_ns.load(std::memory_order_relaxed);
    if (threshold_ns == TracedMethod::kOff) return;
    const int32_t outer = stack.NearestOf(entry.id);
    // Either its superclass makes another of it, or that threw.
    if (outer >= 0 && stack.At(outer).awaits_super && may_doubt) {
      token = kInDoubt;
      return;
    }
    const size_t place = stack.Size();
    if (place == CallStack::kDeepest || (place == 0 && !has_room))
      return CountUntimed(lane, entry.id);
    CallStack::Open& call = stack.Push(entry.id, outer, entry.awaits_super, threshold_ns);
    token =
        static_cast<int32_t>(epoch_.load(std::memory_order_relaxed) * CallStack::kDeepest + place) |
        (thread == kPlatformThread ? 0 : kVirtualBit);
    if (threshold_ns == 0 && thread == kPlatformThread)
      call.start_cpu_ns = ReadClockNs(CLOCK_THREAD_CPUTIME_ID);
    call.start_ns = clock_.Now();
  });
  return token;
}

[[gnu::noinline]] void CallCounter::CountUntimed(Lane& lane, uint32_t method) {
  ++untimed_;
  tallied_size_ += lane.tally.Add({method, false, 0, 0, 0, 0, 0, -1, 0}, false);
}

std::optional<size_t> CallCounter::PlaceOf(int32_t token, CallStack& stack) const {
  const size_t place = token % CallStack::kDeepest;
  const bool is_known = static_cast<int32_t>(token / CallStack::kDeepest) % kEpochs ==
                            epoch_.load(std::memory_order_relaxed) &&
                        place < stack.Size() && !stack.At(place).is_over;
  return is_known ? std::optional(place) : std::nullopt;
}

void CallCounter::Constructed(int32_t token, int64_t thread) {
  WithStack(OwnLane(), thread, [&](CallStack& stack, bool) {
    if (const auto place = PlaceOf(token, stack)) stack.At(*place).awaits_super = false;
  });
}

[[gnu::flatten]] bool CallCounter::End(int32_t token, int64_t thread, bool has_thrown,
                                       EndedCall& slow) {
  const int64_t now_ns = clock_.Now();
  Lane& lane = OwnLane();
  bool is_slow = false;
  bool has_grown = false;
  WithStack(lane, thread, [=, this, &lane, &slow, &is_slow, &has_grown](CallStack& stack, bool) {
    const auto place = PlaceOf(token, stack);
    if (!place) return;
    const HookCost cost{inside_ns_.load(std::memory_order_relaxed),
                        whole_ns_.load(std::memory_order_relaxed)};
    const size_t before = lane.tally.MemorySize();
    stack.End(*place, now_ns, has_thrown, cost, [&](const EndedCall& call) {
      Count(lane, call);
      is_slow = call.own_slow_ns >= 0;
      if (is_slow) slow = call;
    });
    has_grown = lane.tally.MemorySize() != before;
  });
  if (has_grown && tallied_size_ > kMostTalliedBytes) EmptyAll();
  return is_slow;
}

// No thread waits for another that was preempted in a hook.
template <typename Action>
void CallCounter::TakeTallies(Action also) {
  std::vector<CallTally> tallies(lanes_.size());
  std::vector<Lane*> left;
  left.reserve(lanes_.size());
  const ScopeGuard let_go([&] {
    for (Lane* const lane : left) lane->lock.Leave();
  });
  for (Lane& lane : lanes_) left.emplace_back(&lane)->lock.Ask();
  OwnerLock::Barrier();
  for (auto tally = tallies.begin(); !left.empty();) {
    const auto free =
        std::find_if(left.rbegin(), left.rend(), [](Lane* one) { return one->lock.IsFree(); });
    if (free == left.rend()) {
      sched_yield();
      continue;
    }
    also(**free);
    std::swap(*tally++, (*free)->tally);
    std::exchange(*free, left.back())->lock.Leave();
    left.pop_back();
  }
  for (const CallTally& tally : tallies) Keep(tally);
}

[[gnu::noinline]] void CallCounter::EmptyAll() {
  const std::lock_guard lock(mutex_);
  TakeTallies([](Lane&) {});
}

void CallCounter::Count(Lane& lane, const EndedCall& call) {
  const bool has_histogram =
      methods_.At(call.method)->has_histogram.load(std::memory_order_relaxed);
  if (const size_t grown = lane.tally.Add(call, has_histogram)) tallied_size_ += grown;
}

// Of the calls of one constructor that await `super`, the later ones are the likelier to be over.
void CallCounter::AbandonConstructors(Lane& lane, CallStack& stack,
                                      std::map<uint32_t, int> under_way) {
  for (size_t place = 0; place < stack.Size(); ++place) {
    if (!stack.At(place).is_over) --under_way[stack.At(place).method];
  }
  for (size_t place = stack.Size(); place-- > 0;) {
    const CallStack::Open& call = stack.At(place);
    if (call.is_over || !call.awaits_super || under_way[call.method]++ >= 0) continue;
    stack.Abandon(place, [&](const EndedCall& one) { Count(lane, one); });
  }
  stack.DropAbandoned();
}

void CallCounter::Keep(const CallTally& tally) {
  tallied_size_ -= tally.MemorySize();
  tally.ForEach([&](uint32_t method, const MethodCalls& calls) {
    constexpr size_t kMapNode = 128;
    const auto [sum, is_new] = shared_.try_emplace(method);
    const size_t buckets = sum->second.lengths.Buckets().size();
    sum->second.Add(calls);
    shared_size_ += (is_new ? kMapNode : 0) +
                    (sum->second.lengths.Buckets().size() - buckets) * sizeof(Histogram::Bucket);
  });
}

void CallCounter::OnThreadEnd() {
  Lane* const lane = std::exchange(own_lane, nullptr);
  if (lane == nullptr) return;
  const std::lock_guard lock(mutex_);
  AbandonConstructors(*lane, lane->stack, {});
  Keep(lane->tally);
  lanes_.remove_if([&](const Lane& one) { return &one == lane; });
}

void CallCounter::SetCost(HookCost cost) {
  inside_ns_ = cost.inside_ns;
  whole_ns_ = cost.whole_ns;
}

std::map<uint32_t, MethodCalls> CallCounter::Take() {
  EmptyAll();
  const std::lock_guard lock(mutex_);
  shared_size_ = 0;
  return std::exchange(shared_, {});
}

// A constructor that still awaits `super`, long after the last could enter, has seen it throw.
void CallCounter::ForgetOpenCalls() {
  epoch_ = (epoch_ + 1) % kEpochs;
  const std::lock_guard lock(mutex_);
  Lane spare;
  for (Shard& shard : shards_) {
    const std::lock_guard shard_lock(shard.mutex);
    for (auto& [id, stack] : shard.stacks) AbandonConstructors(spare, stack, {});
    shard.stacks = {};
  }
  Keep(spare.tally);
  TakeTallies([&](Lane& lane) {
    AbandonConstructors(lane, lane.stack, {});
    lane.stack = {};
  });
  // Between recordings, nothing tells of a thread's end.
  lanes_.remove_if([](const Lane& lane) { return ReadClockNs(ThreadCpuClock(lane.tid)) == 0; });
}

}  // namespace candor
