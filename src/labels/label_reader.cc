#include "src/labels/label_reader.h"

#include "src/jvm/vm_layout.h"

namespace candor {
namespace {

constinit LabelReader the_reader;

}  // namespace

LabelReader& TheLabelReader() { return the_reader; }

uint32_t LabelReader::NumberFor(JNIEnv* jni) {
  return places_used_ == 0 || jni == nullptr ? 0 : NumberOf(RunningId(jni));
}

uint32_t LabelReader::NumberOf(int64_t id) {
  const size_t places = places_used_;
  if (id <= 0) return 0;
  uint32_t number = 0;
  ++readers_;
  for (size_t place = 0; place < places && number == 0; ++place) {
    if (const Board* const board = boards_[place]) number = board->NumberFor(id);
  }
  --readers_;
  return number;
}

int64_t LabelReader::RunningId(JNIEnv* jni) const {
  if (id_distance_ != 0) return Peek<int64_t>(reinterpret_cast<uintptr_t>(jni) + id_distance_);
  const ThreadIds::Entry* const entry = ids_.Find(jni);
  if (entry == nullptr) return 0;
  const int64_t mounted = entry->mounted;
  return mounted > 0 ? mounted : entry->own.load();
}

void LabelReader::SetBoard(size_t place, const Board* board) {
  boards_[place] = board;
  if (place >= places_used_) places_used_ = place + 1;
}

}  // namespace candor
