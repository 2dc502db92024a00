#include "src/sources/live/live_objects.h"

#include <algorithm>
#include <chrono>
#include <stdexcept>
#include <utility>

#include "src/base/clock.h"
#include "src/base/scope_guard.h"
#include "src/jvm/owners.h"
#include "src/labels/label_reader.h"
#include "src/sources/live/heap_walk.h"
#include "src/sources/survivor_floor.h"

namespace candor {
namespace {

bool IsGone(JNIEnv* jni, jweak reference) {
  return jni->IsSameObject(reference, nullptr) == JNI_TRUE;
}

// The program must not see an error of ours.
jweak WeakOrNull(JNIEnv* jni, jobject object) {
  jweak reference = jni->NewWeakGlobalRef(object);
  if (reference == nullptr) jni->ExceptionClear();
  return reference;
}

void Release(JNIEnv* jni, jweak& reference) {
  if (reference != nullptr) jni->DeleteWeakGlobalRef(std::exchange(reference, nullptr));
}

}  // namespace

void LiveObjects::Start() {
  ForgottenObjects earlier{Event::kLive, {}};
  const std::lock_guard lock(mutex_);
  for (const Survivor& survivor : std::exchange(at_stop_, {}))
    earlier.numbers.push_back(survivor.number);
  host_.forgotten(std::move(earlier));
  newcomers_floor_ = survivors_floor_ = 0;
  is_started_ = true;
}

void LiveObjects::Stop(JNIEnv* jni) {
  std::vector<Survivor> survivors = Survivors(jni);
  {
    const std::lock_guard lock(mutex_);
    at_stop_ = std::move(survivors);
    is_started_ = false;
  }
  for (Entry& entry : TakeAll()) {
    Release(jni, entry.object);
    Release(jni, entry.witness);
  }
}

uint32_t LiveObjects::Watch(JNIEnv* jni, jobject object, AllocationWeight weight) {
  Entry entry{{Event::kLive, 0, static_cast<double>(weight.bytes), weight.objects,
               TheLabelReader().NumberFor(jni)},
              0};
  entry.value.born_ns = NowNs();
  bool is_full = false;
  {
    const std::lock_guard lock(mutex_);
    if (!is_started_ || !RaiseToFloor(entry.value, newcomers_floor_, dice_)) return 0;
    entry.serial = ++last_serial_;
    entry.value.number = entry.serial % UINT32_MAX + 1;
    is_full = entries_.size() >= kCapacity;
  }
  if (const std::unique_lock lock(sweeping_, std::try_to_lock); is_full && lock) Sweep(jni);

  entry.witness = MakeWitness(jni, weight);
  entry.object = WeakOrNull(jni, object);
  const std::lock_guard lock(mutex_);
  entries_.push_back(entry);
  return entry.value.number;
}

jweak LiveObjects::MakeWitness(JNIEnv* jni, AllocationWeight weight) {
  // Asking takes the heap's lock, so the answer is trusted a while, unless the object is large.
  constexpr int64_t kTrustedNs = 5'000'000;
  constexpr double kLargeBytes = 64 << 10;
  const int64_t now_ns = NowNs();
  if (now_ns - room_seen_ns_ > kTrustedNs ||
      static_cast<double>(weight.bytes) > kLargeBytes * weight.objects) {
    room_seen_ns_ = host_.heap_has_room() ? now_ns : 0;
    if (room_seen_ns_ == 0) return nullptr;
  }
  const LocalFrame frame(jni);
  jobject witness = jni->NewByteArray(0);
  jni->ExceptionClear();
  constexpr int64_t kEmptyArrayBytes = 16;
  if (witness != nullptr) witness_bytes_ += kEmptyArrayBytes;
  return WeakOrNull(jni, witness);
}

std::vector<Survivor> LiveObjects::Survivors(JNIEnv* jni) {
  {
    const std::lock_guard lock(mutex_);
    if (!is_started_) return at_stop_;
  }
  const std::unique_lock lock = LockForSweep();
  return Sweep(jni);
}

std::unique_lock<std::timed_mutex> LiveObjects::LockForSweep() {
  std::unique_lock lock(sweeping_, std::chrono::seconds(5));
  if (!lock) throw std::runtime_error("a suspended thread holds the table of live objects");
  return lock;
}

Holdings::Walk LiveObjects::SeekHolders(JNIEnv* jni, int64_t pause_ns) {
  const std::unique_lock sweeping = LockForSweep();
  std::vector<Entry> entries = TakeAll();
  const ScopeGuard put_back([&] {
    const std::lock_guard lock(mutex_);
    entries_.insert(entries_.begin(), entries.begin(), entries.end());
  });
  HeapWalk walk(jni);
  std::vector<HeapWalk::Target> targets;
  targets.reserve(entries.size());
  for (const Entry& entry : entries) targets.push_back(walk.Seek(entry.object));
  const Holdings::Walk done = walk.Run(pause_ns);
  for (size_t i = 0; i < entries.size(); ++i) {
    entries[i].value.holder = walk.PathTo(targets[i]);
    entries[i].reach = entries[i].value.holder ? Reach::kYes
                       : done.is_complete      ? Reach::kNo
                                               : Reach::kUnknown;
  }
  return done;
}

std::vector<LiveObjects::Entry> LiveObjects::TakeAll() {
  const std::lock_guard lock(mutex_);
  return std::exchange(entries_, {});
}

std::vector<Survivor> LiveObjects::Sweep(JNIEnv* jni) {
  const int64_t examined_at_ns = host_.examined_at_ns();
  std::vector<Entry> entries = TakeAll();
  ForgottenObjects forgotten{Event::kLive, {}};
  const auto forget_if = [&](auto is_unwanted) {
    std::erase_if(entries, [&](Entry& entry) {
      if (!is_unwanted(entry)) return false;
      Release(jni, entry.object);
      Release(jni, entry.witness);
      forgotten.numbers.push_back(entry.value.number);
      return true;
    });
  };
  const auto has_survived = [&](const Entry& entry) {
    return entry.serial <= survived_until_ || entry.reach == Reach::kYes;
  };

  // In two rounds, so that a collection between two looks cannot make a survivor of garbage.
  for (auto entry = entries.rbegin(); entry != entries.rend(); ++entry) {
    if (entry->serial > survived_until_ &&
        IsGone(jni, entry->witness ? entry->witness : entry->object))
      survived_until_ = entry->serial;
  }
  forget_if(
      [&](const Entry& entry) { return entry.reach == Reach::kNo || IsGone(jni, entry.object); });

  std::vector<double> survivors_weights;
  std::vector<double> newcomers_weights;
  for (const Entry& entry : entries)
    (has_survived(entry) ? survivors_weights : newcomers_weights).push_back(entry.value.bytes);
  constexpr size_t kShare = kCapacity * 3 / 8;
  survivors_floor_ = NextFloor(std::move(survivors_weights), survivors_floor_, kShare);
  newcomers_floor_ = NextFloor(std::move(newcomers_weights), newcomers_floor_, kShare);
  std::minstd_rand dice(NowNs());
  forget_if([&](Entry& entry) {
    return !RaiseToFloor(entry.value,
                         has_survived(entry) ? survivors_floor_ : newcomers_floor_.load(), dice);
  });
  host_.forgotten(std::move(forgotten));

  std::vector<Survivor> survivors;
  for (Entry& entry : entries) {
    if (!has_survived(entry)) continue;
    Release(jni, entry.witness);
    entry.value.is_proved = entry.reach == Reach::kYes || entry.value.born_ns < examined_at_ns;
    survivors.push_back(entry.value);
  }
  const std::lock_guard lock(mutex_);
  entries_.insert(entries_.begin(), entries.begin(), entries.end());
  return survivors;
}

}  // namespace candor
