#pragma once

#include <jni.h>

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>

#include "src/labels/board.h"
#include "src/labels/thread_ids.h"

namespace candor {

// Finds a thread's labels for the samplers: first the Java id of what runs on it, then that id on
// the boards. A label thus belongs to a virtual thread, and never to its carrier.
class LabelReader {
 public:
  static constexpr size_t kMostBoards = 64;

  // For SampleHeader::labels. `jni` is null, or that of a thread that cannot end meanwhile.
  // Async-signal-safe.
  uint32_t NumberFor(JNIEnv* jni);

  uint32_t NumberOf(int64_t id);  // the same by Java's id, as of an unmounted thread

  // For a JVM that keeps the running id at this distance from each JNIEnv. Others need Ids.
  void UseIdAt(ptrdiff_t distance) { id_distance_ = distance; }
  ThreadIds& Ids() { return ids_; }

  // One thread at a time. The board that was there may be freed once IsIdle has held.
  void SetBoard(size_t place, const Board* board);
  bool IsIdle() const { return readers_ == 0; }

 private:
  int64_t RunningId(JNIEnv* jni) const;

  ThreadIds ids_;
  std::atomic<ptrdiff_t> id_distance_{0};
  std::array<std::atomic<const Board*>, kMostBoards> boards_{};
  std::atomic<size_t> places_used_{0};
  std::atomic<int> readers_{0};
};

// The one of this process, which needs no construction and is never destroyed.
LabelReader& TheLabelReader();

}  // namespace candor
