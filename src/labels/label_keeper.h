#pragma once

#include <jni.h>

#include <array>
#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "src/labels/label_reader.h"
#include "src/labels/mount_watch.h"
#include "src/profile/warning.h"
#include "src/record/notices.h"

namespace candor {

// Takes the boards and the sets of labels of each class loader's candor.jar, and keeps the label
// reader supplied. For any Java thread.
class LabelKeeper {
 public:
  LabelKeeper(JavaVM* vm, std::function<void(LabelsNotice)> post)
      : vm_(vm), post_(std::move(post)) {}

  // Once the JVM is live, before any Start.
  void Prepare(JavaThreads& threads, const VmTables& tables);

  // Start comes once the reader has the ids of the threads.
  void Start(JNIEnv* jni);
  void Stop();

  // Reads the board in that buffer until `owner` unloads. False if it cannot.
  bool Adopt(JNIEnv* jni, jclass owner, jobject buffer);

  // The number for these keys and values, each of which ends in a zero byte.
  uint32_t Define(std::string_view text);

  // For when a virtual thread first sets a label.
  void FollowVirtualThreads(JNIEnv* jni);

  std::vector<Warning> Warnings() const;

 private:
  struct Place {
    jweak owner = nullptr;
    jobject buffer = nullptr;  // of the JDK's class, so it keeps no loader alive
    const Board* board = nullptr;
  };

  void DropUnloaded(JNIEnv* jni);
  void WatchMountsIfNeeded(JNIEnv* jni);

  JavaVM* const vm_;
  const std::function<void(LabelsNotice)> post_;

  mutable std::mutex mutex_;
  std::array<Place, LabelReader::kMostBoards> places_;
  std::unordered_map<size_t, uint32_t> numbers_;  // by the hash of the text
  size_t defined_bytes_ = 0;
  bool had_too_many_sets_ = false;
  bool refused_board_ = false;

  JavaThreads* threads_ = nullptr;
  bool jvm_keeps_id_ = false;
  bool is_started_ = false;
  bool has_virtual_threads_ = false;
  std::optional<MountWatch> mount_watch_;
  std::string why_no_mounts_;
};

}  // namespace candor
