#pragma once

#include <jni.h>

#include <functional>

#include "src/jvm/boot_class.h"

namespace candor {

// Takes a sample of a ConcurrentHashMap's entries by reading some of its buckets through JNI, which
// runs no Java code and takes no lock. For any Java thread.
class MapSampler {
 public:
  // It gets local references, and how many entries this one stands for.
  using Visitor = std::function<void(jobject key, jobject value, double stands_for)>;

  MapSampler(JNIEnv* jni, const VmTables& tables);

  // Of a map or of its key set; null for anything else, or if it has none yet.
  jobjectArray TableOf(JNIEnv* jni, jobject map_or_set) const;

  // Reads about that many buckets, evenly spread. `phase`, from 0 to 1, chooses which.
  void Sample(JNIEnv* jni, jobjectArray table, double buckets, double phase,
              const Visitor& visit) const;

  // The bucket in which a key with this hash code lies.
  void VisitBucketOf(JNIEnv* jni, jobjectArray table, int32_t hash_code,
                     const Visitor& visit) const;

 private:
  void VisitBucket(JNIEnv* jni, jobjectArray table, jsize place, double stands_for,
                   const Visitor& visit) const;

  const BootClass map_, view_, node_, forwarding_, tree_;
  jfieldID table_, view_map_, hash_, key_, value_, next_, next_table_, first_;
};

}  // namespace candor
