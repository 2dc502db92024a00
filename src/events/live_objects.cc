#include "src/events/live_objects.h"

#include <algorithm>
#include <chrono>
#include <utility>

#include "src/jvm/owners.h"

namespace candor {
namespace {

bool IsGone(JNIEnv* jni, jweak reference) {
  return jni->IsSameObject(reference, nullptr) == JNI_TRUE;
}

void Release(JNIEnv* jni, jweak& reference) {
  if (reference != nullptr) jni->DeleteWeakGlobalRef(std::exchange(reference, nullptr));
}

}  // namespace

void LiveObjects::Start() {
  ForgottenObjects earlier;
  const std::lock_guard lock(mutex_);
  for (const Survivor& survivor : std::exchange(at_stop_, {}))
    earlier.numbers.push_back(survivor.number);
  listener_(std::move(earlier));
  admitted_ = 1;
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
  Entry entry{};
  bool is_full = false;
  {
    const std::lock_guard lock(mutex_);
    if (!is_started_ || !std::bernoulli_distribution(admitted_)(dice_)) return 0;
    if (++last_number_ == 0) ++last_number_;
    entry.value = {last_number_, static_cast<double>(weight.bytes) / admitted_,
                   weight.objects / admitted_};
    is_full = entries_.size() >= kCapacity;
  }
  if (const std::unique_lock lock(sweeping_, std::try_to_lock); is_full && lock)
    Sweep(jni, TakeAll(), nullptr);

  const LocalFrame frame(jni);
  jobject witness = jni->NewByteArray(0);
  entry.witness = witness == nullptr ? nullptr : jni->NewWeakGlobalRef(witness);
  // With the heap full there is no witness, and the program must not see our error.
  jni->ExceptionClear();
  entry.object = jni->NewWeakGlobalRef(object);
  const std::lock_guard lock(mutex_);
  entries_.push_back(entry);
  return entry.value.number;
}

std::vector<Survivor> LiveObjects::Survivors(JNIEnv* jni) {
  {
    const std::lock_guard lock(mutex_);
    if (!is_started_) return at_stop_;
  }
  std::vector<Survivor> survivors;
  const std::unique_lock lock(sweeping_, std::chrono::seconds(5));
  Sweep(jni, TakeAll(), &survivors);
  return survivors;
}

std::vector<LiveObjects::Entry> LiveObjects::TakeAll() {
  const std::lock_guard lock(mutex_);
  return std::exchange(entries_, {});
}

void LiveObjects::Sweep(JNIEnv* jni, std::vector<Entry> entries, std::vector<Survivor>* survivors) {
  ForgottenObjects forgotten;
  const auto forget_if = [&](auto is_unwanted) {
    std::erase_if(entries, [&](Entry& entry) {
      if (!is_unwanted(entry)) return false;
      Release(jni, entry.object);
      Release(jni, entry.witness);
      forgotten.numbers.push_back(entry.value.number);
      return true;
    });
  };
  // The witness first, so that a collection between the two looks cannot make a survivor of
  // garbage.
  for (Entry& entry : entries) {
    if (entry.witness != nullptr && IsGone(jni, entry.witness)) Release(jni, entry.witness);
  }
  forget_if([&](const Entry& entry) { return IsGone(jni, entry.object); });

  const bool thins = entries.size() > kCapacity * 3 / 4;
  if (thins) {
    std::mt19937 coin(entries.back().value.number);
    forget_if([&](const Entry&) { return coin() % 2 == 0; });
  }
  for (Entry& entry : entries) {
    entry.value.bytes *= thins ? 2 : 1;
    entry.value.objects *= thins ? 2 : 1;
    if (survivors != nullptr && entry.witness == nullptr) survivors->push_back(entry.value);
  }
  listener_(std::move(forgotten));

  const std::lock_guard lock(mutex_);
  if (thins) admitted_ /= 2;
  if (entries.size() < kCapacity / 4) admitted_ = std::min(1.0, admitted_ * 2);
  entries_.insert(entries_.end(), entries.begin(), entries.end());
}

}  // namespace candor
