#include "src/labels/label_keeper.h"

#include <algorithm>
#include <chrono>
#include <stdexcept>
#include <thread>
#include <utility>

#include "src/jvm/owners.h"

namespace candor {
namespace {

// Each jar keeps to 1 MiB by this reckoning, but an application can be deployed again and again.
constexpr size_t kBytesALabel = 128;
constexpr size_t kMostDefinedBytes = 2 << 20;
constexpr std::string_view kOtherSet("[other]\0[other]\0", 16);

std::map<std::string, std::string> ParseLabels(std::string_view text) {
  const auto next = [&] {
    const std::string_view word = text.substr(0, text.find('\0'));
    text.remove_prefix(std::min(word.size() + 1, text.size()));
    return std::string(word);
  };
  std::map<std::string, std::string> labels;
  while (!text.empty()) {
    std::string& value = labels[next()];
    value = next();
  }
  return labels;
}

bool AwaitIdleReader() {
  for (int tries = 0; tries < 100; ++tries) {
    if (TheLabelReader().IsIdle()) return true;
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  return false;
}

}  // namespace

// From JDK 24 on, a monitor's owner is the id of the thread that runs, virtual or not.
void LabelKeeper::Prepare(JavaThreads& threads, const VmTables& tables) {
  const std::lock_guard lock(mutex_);
  threads_ = &threads;
  const std::optional<size_t> id = tables.Offset({"JavaThread"}, {"_monitor_owner_id"});
  jvm_keeps_id_ = id && threads.CanList();
  if (jvm_keeps_id_) TheLabelReader().UseIdAt(static_cast<ptrdiff_t>(*id - threads.JniEnvOffset()));
}

void LabelKeeper::Start(JNIEnv* jni) {
  const std::lock_guard lock(mutex_);
  is_started_ = true;
  DropUnloaded(jni);
  WatchMountsIfNeeded(jni);
}

void LabelKeeper::Stop() {
  const std::lock_guard lock(mutex_);
  is_started_ = false;
  mount_watch_.reset();
  TheLabelReader().Ids().Clear();
}

bool LabelKeeper::Adopt(JNIEnv* jni, jclass owner, jobject buffer) {
  const std::lock_guard lock(mutex_);
  DropUnloaded(jni);
  const auto* const board = static_cast<const Board*>(jni->GetDirectBufferAddress(buffer));
  Place* const place = std::ranges::find(places_, nullptr, &Place::board);
  if (place == places_.end() || jni->GetDirectBufferCapacity(buffer) != sizeof(Board)) {
    refused_board_ = true;
    return false;
  }
  jweak weak_owner = jni->NewWeakGlobalRef(owner);
  CheckNoException(jni, "refer to a class");
  jobject kept = jni->NewGlobalRef(buffer);
  if (kept == nullptr) {
    jni->DeleteWeakGlobalRef(weak_owner);
    return false;
  }
  *place = {weak_owner, kept, board};
  TheLabelReader().SetBoard(place - places_.begin(), board);
  return true;
}

void LabelKeeper::DropUnloaded(JNIEnv* jni) {
  for (size_t i = 0; i < places_.size(); ++i) {
    Place& place = places_.at(i);
    if (place.board == nullptr || !IsCleared(jni, place.owner)) continue;
    TheLabelReader().SetBoard(i, nullptr);
    if (!AwaitIdleReader()) return;
    jni->DeleteWeakGlobalRef(place.owner);
    jni->DeleteGlobalRef(place.buffer);
    place = {};
  }
}

uint32_t LabelKeeper::Define(std::string_view text) {
  constexpr std::hash<std::string_view> kHash;
  const std::lock_guard lock(mutex_);
  if (defined_bytes_ >= kMostDefinedBytes && !numbers_.contains(kHash(text))) {
    had_too_many_sets_ = true;
    text = kOtherSet;
  }
  if (const auto known = numbers_.find(kHash(text)); known != numbers_.end()) return known->second;
  const auto number = static_cast<uint32_t>(numbers_.size() + 1);
  LabelsNotice notice{number, ParseLabels(text)};
  defined_bytes_ += text.size() + std::max<size_t>(notice.labels.size(), 1) * kBytesALabel;
  post_(std::move(notice));
  numbers_[kHash(text)] = number;
  return number;
}

void LabelKeeper::FollowVirtualThreads(JNIEnv* jni) {
  const std::lock_guard lock(mutex_);
  has_virtual_threads_ = true;
  WatchMountsIfNeeded(jni);
}

void LabelKeeper::WatchMountsIfNeeded(JNIEnv* jni) {
  if (!is_started_ || !has_virtual_threads_ || jvm_keeps_id_ || mount_watch_) return;
  try {
    mount_watch_.emplace(vm_, jni, *threads_);
  } catch (const std::runtime_error& error) {
    why_no_mounts_ = error.what();
  }
}

std::vector<Warning> LabelKeeper::Warnings() const {
  const std::lock_guard lock(mutex_);
  const auto any = [&](std::atomic<uint8_t> Board::*mark) {
    return std::ranges::any_of(places_, [&](const Place& place) {
      return place.board != nullptr && place.board->*mark != 0;
    });
  };
  std::vector<Warning> warnings;
  if (had_too_many_sets_ || any(&Board::had_too_many_values))
    warnings.emplace_back("label_values",
                          "labels have had too many different values, so some read [other]");
  if (any(&Board::had_too_many_threads))
    warnings.emplace_back("label_threads",
                          "too many threads have had labels at once, so some samples lack theirs");
  if (any(&Board::was_too_deep))
    warnings.emplace_back("label_depth",
                          "a thread has had too many labels open and lost some; is each closed?");
  if (refused_board_) {
    warnings.emplace_back(
        "label_loaders",
        "the labels of a class loader are left out: too many have them, or direct memory ran out");
  }
  if (!why_no_mounts_.empty())
    warnings.emplace_back("virtual_labels",
                          "the labels of virtual threads are left out (" + why_no_mounts_ + ")");
  return warnings;
}

}  // namespace candor
