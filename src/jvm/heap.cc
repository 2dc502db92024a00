#include "src/jvm/heap.h"

#include <algorithm>

#include "src/jvm/owners.h"
#include "src/jvm/vm_flags.h"

namespace candor {

bool Heap::HasRoom() const {
  if (most_ == nullptr || committed_ == nullptr || free_ == nullptr) return false;
  const jlong most = most_();
  return most - committed_() + free_() >= std::max<jlong>(most / 20, 8 << 20);
}

bool Heap::KeepsWeaklyReachable() const {
  return IsFlagOn(tables_, "UseZGC") && (jdk_version_ >= 24 || IsFlagOn(tables_, "ZGenerational"));
}

void Heap::PrepareForExit(JNIEnv* jni) {
  if (jdk_version_ != 8 || !IsFlagOn(tables_, "UseG1GC")) return;
  const LocalFrame frame(jni);
  jbyteArray array = jni->NewByteArray(1);
  CheckNoException(jni, "allocate an array");
  array_to_pin_ = static_cast<jarray>(jni->NewGlobalRef(array));
}

// Never released, as that would start the collection.
void Heap::HoldCollectionsForExit(JNIEnv* jni) const {
  if (array_to_pin_ != nullptr) jni->GetPrimitiveArrayCritical(array_to_pin_, nullptr);
}

}  // namespace candor
