#pragma once

#include <jni.h>

#include <functional>
#include <vector>

#include "src/sources/watch/virtual_threads.h"

namespace candor {

// The JDK's tables of the virtual threads that wait for a socket, by descriptor. For the Lookout.
class Pollers {
 public:
  using Visitor = std::function<void(jthread, int descriptor, double stands_for)>;

  // Throws std::runtime_error on an unfamiliar JDK.
  Pollers(JNIEnv* jni, const JvmTraits& jvm);

  void Sample(JNIEnv* jni, const MapSampler& maps, double phase, const Visitor& visit);

 private:
  void FindMaps(JNIEnv* jni);

  const JvmTraits& jvm_;
  const BootClass poller_;
  jfieldID number_;
  std::vector<jobject> maps_;
};

}  // namespace candor
