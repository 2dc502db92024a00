#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace candor {

struct EndedCall {
  uint32_t method;
  bool has_thrown;
  int64_t start_ns;
  int64_t start_cpu_ns;  // zero unless it was asked for
  int64_t length_ns;
  int64_t total_ns;  // less what calls of the same method within it have added
  int64_t self_ns;
  int64_t own_slow_ns;  // less the slow calls within it; -1 if it is not slow itself
  int64_t end_ns;
};

// What a hook costs: within the time that it measures, and in all.
struct HookCost {
  int64_t inside_ns = 0;
  int64_t whole_ns = 0;
};

// The traced calls that one Java thread is in. Each call learns its place, and gives it back as it
// ends, so one whose end is never heard of does the others no harm. That happens where a
// constructor's call of `super` throws, and where the stack overflows in a hook.
class CallStack {
 public:
  static constexpr size_t kDeepest = 1 << 17;

  struct Open {
    uint32_t method;
    int32_t outer;  // the nearest place with the same method, or -1
    bool awaits_super;
    bool is_over = false;
    int64_t threshold_ns;
    int64_t start_ns = 0;
    int64_t start_cpu_ns = 0;
    int64_t in_callees_ns = 0;
    int64_t in_recursion_ns = 0;
    int64_t in_slow_calls_ns = 0;
    int64_t calls_within = 0;
  };

  size_t Size() const { return size_; }
  Open& At(size_t place) { return open_[place]; }

  int32_t NearestOf(uint32_t method) const {
    auto place = static_cast<int32_t>(size_) - 1;
    while (place >= 0 && (open_[place].method != method || open_[place].is_over)) --place;
    return place;
  }

  Open& Push(uint32_t method, int32_t outer, bool awaits_super, int64_t threshold_ns) {
    if (size_ == open_.size()) Grow();
    return open_[size_++] = {method, outer, awaits_super, false, threshold_ns};
  }

  // Those above it have ended by exceptions. Gives each to `count`, this one last.
  template <typename Count>
  void End(size_t place, int64_t now_ns, bool has_thrown, HookCost cost, Count&& count) {
    for (size_t above = size_ - 1; above > place; --above) Abandon(above, count);
    const Open& call = open_[place];
    const int64_t length_ns =
        now_ns - call.start_ns - cost.inside_ns - call.calls_within * cost.whole_ns;
    const bool is_slow = length_ns >= call.threshold_ns;
    PassOn(place, length_ns, length_ns, is_slow ? length_ns : call.in_slow_calls_ns);
    const EndedCall ended{call.method,
                          has_thrown,
                          call.start_ns,
                          call.start_cpu_ns,
                          length_ns,
                          length_ns - call.in_recursion_ns,
                          length_ns - call.in_callees_ns,
                          is_slow ? std::max<int64_t>(length_ns - call.in_slow_calls_ns, 0) : -1,
                          now_ns};
    count(ended);
    size_ = place;
    DropAbandoned();
  }

  // For a call that has ended by an exception, at a time that is unknown.
  template <typename Count>
  [[gnu::noinline]] void Abandon(size_t place, Count&& count) {
    Open& call = open_[place];
    if (std::exchange(call.is_over, true)) return;
    // Calls that came after its end seem to lie within it, so it gets no time of its own.
    PassOn(place, call.in_callees_ns, call.in_recursion_ns, call.in_slow_calls_ns);
    count(EndedCall{call.method, true, call.start_ns, 0, 0, 0, 0, -1, 0});
  }

  void DropAbandoned() {
    while (size_ > 0 && open_[size_ - 1].is_over) --size_;
  }

 private:
  [[gnu::noinline]] void Grow() { open_.resize(2 * size_ + 2); }

  void PassOn(size_t place, int64_t length_ns, int64_t recursion_ns, int64_t slow_ns) {
    const Open& call = open_[place];
    int32_t outer = call.outer;
    while (outer >= 0 && open_[outer].is_over) outer = open_[outer].outer;
    if (outer >= 0) open_[outer].in_recursion_ns += recursion_ns;
    while (place > 0 && open_[place - 1].is_over) --place;
    if (place == 0) return;
    Open& caller = open_[place - 1];
    caller.in_callees_ns += length_ns;
    caller.in_slow_calls_ns += slow_ns;
    caller.calls_within += call.calls_within + 1;
  }

  std::vector<Open> open_;
  size_t size_ = 0;
};

}  // namespace candor
