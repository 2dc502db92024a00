#include "src/sources/holder/deadlocks.h"

#include <algorithm>

namespace candor {

// Empty unless it comes back to `first`.
Deadlocks::Cycle Deadlocks::CycleFrom(JNIEnv* jni, const Party& first) {
  constexpr size_t kLongestCycle = 64;
  Cycle cycle;
  for (Party waiter = first; cycle.size() < kLongestCycle;) {
    const std::optional<Wanted> lock = reader_.WantedBy(jni, waiter);
    if (!lock ||
        std::ranges::any_of(cycle, [&](const Link& link) { return link.lock.IsSame(jni, *lock); }))
      break;
    cycle.push_back({waiter, *lock});
    const LockReader::Holder holder = reader_.HolderOf(jni, *lock);
    if (!holder.why_none.empty()) break;
    if (jni->IsSameObject(holder.party.thread, first.thread) == JNI_TRUE) return cycle;
    waiter = holder.party;
  }
  return {};
}

std::vector<int64_t> Deadlocks::IdsOf(JNIEnv* jni, const Cycle& cycle) const {
  std::vector<int64_t> ids;
  for (const Link& link : cycle) ids.push_back(jvm_.Threads().Id(jni, link.waiter.thread));
  std::ranges::sort(ids);
  return ids;
}

// A thread that waits for a monitor also wakes by a timer, but never gives up.
bool Deadlocks::HasTimeout(const Cycle& cycle) const {
  return std::ranges::any_of(cycle, [&](const Link& link) {
    jint state = 0;
    jvm_.Jvmti()->GetThreadState(link.waiter.thread, &state);
    return link.lock.monitor == 0 && (state & JVMTI_THREAD_STATE_WAITING_INDEFINITELY) == 0;
  });
}

void Deadlocks::Suspect(JNIEnv* jni, const Party& waiter) {
  constexpr size_t kMostKnown = 16;
  if (known_.size() == kMostKnown) return;
  std::vector<int64_t> ids = IdsOf(jni, CycleFrom(jni, waiter));
  if (ids.empty() || std::ranges::count(known_, ids, &Known::ids) > 0) return;
  known_.push_back({jni->NewWeakGlobalRef(waiter.thread), std::move(ids), NowNs()});
}

std::vector<Deadlocks::Cycle> Deadlocks::Check(JNIEnv* jni,
                                               const std::function<void(const Cycle&)>& on_new) {
  constexpr int64_t kCertainAfterNs = 500'000'000;
  std::vector<Cycle> standing;
  std::erase_if(known_, [&](Known& known) {
    jthread first = jni->NewLocalRef(known.first);
    Cycle cycle = first == nullptr ? Cycle() : CycleFrom(jni, reader_.PartyOf(jni, first));
    const bool is_due = !known.is_certain && NowNs() - known.since_ns >= kCertainAfterNs;
    if (IdsOf(jni, cycle) != known.ids || (is_due && HasTimeout(cycle))) {
      jni->DeleteWeakGlobalRef(known.first);
      return true;
    }
    if (is_due) on_new(cycle);
    known.is_certain |= is_due;
    if (known.is_certain) standing.push_back(std::move(cycle));
    return false;
  });
  return standing;
}

bool Deadlocks::Holds(int64_t thread_id) const {
  return std::ranges::any_of(known_, [&](const Known& known) {
    return known.is_certain && std::ranges::binary_search(known.ids, thread_id);
  });
}

void Deadlocks::Clear(JNIEnv* jni) {
  for (const Known& known : std::exchange(known_, {})) jni->DeleteWeakGlobalRef(known.first);
}

}  // namespace candor
