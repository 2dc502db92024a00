#pragma once

#include <jvmti.h>

#include <deque>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "src/jvm/owners.h"
#include "src/profile/holdings.h"

namespace candor {

// Finds paths from the roots to some objects, while the JVM stands still. For one Java thread.
//
// The JVM tells of each reference, depth first, and knows objects only by their tags. So each that
// can refer to others is tagged with a node, which keeps the shortest way to it so far.
class HeapWalk {
 public:
  using Target = uint32_t;

  explicit HeapWalk(JNIEnv* jni);  // throws std::runtime_error, as Run does

  Target Seek(jweak object);
  // Gives up after about that long, or after some millions of objects.
  Holdings::Walk Run(int64_t pause_ns);

  // As `static Cache.entries → HashMap → long[]`. Null if it was not reached.
  std::shared_ptr<const std::string> PathTo(Target target);

 private:
  static constexpr uint32_t kNone = 0;  // a node's number is its object's tag
  static constexpr uint32_t kUnreached = UINT32_MAX;

  struct Node {
    uint32_t referrer = kNone;
    uint32_t type = kNone;
    uint32_t depth = kUnreached;
    int32_t field = -1;  // JVMTI's index
    jvmtiHeapReferenceKind kind{};
  };

  struct Class {
    jclass reference = nullptr;
    std::string name{};
    bool is_leaf = false;               // an array of numbers
    int32_t weak_referent = -1;         // the index of a field that keeps nothing alive
    std::vector<std::string> fields{};  // by index, once they are needed
  };

  static jint OnReference(jvmtiHeapReferenceKind kind, const jvmtiHeapReferenceInfo* info,
                          jlong class_tag, jlong referrer_class_tag, jlong size, jlong* tag,
                          jlong* referrer_tag, jint length, void* self);
  jint Follow(Node edge, jlong referrer_class_tag, jlong& tag);
  bool IsClass(jlong tag) const { return tag != kNone && tag < std::ssize(classes_); }
  const Class& ClassOf(jlong tag) const { return classes_[IsClass(tag) ? tag : kNone]; }

  const std::vector<std::string>& FieldsOf(uint32_t type);
  std::string WithField(uint32_t type, int32_t field);
  std::string RootOf(const Node& first);

  JNIEnv* const jni_;
  const OwnJvmti jvmti_;
  LocalFrame frame_;
  std::vector<Class> classes_;  // by node
  std::deque<Node> nodes_;
  int64_t deadline_ns_ = 0;
  size_t references_ = 0;
  size_t links_ = 0;  // followed for paths
  bool has_given_up_ = false;
  std::map<std::string, std::shared_ptr<const std::string>> paths_;
};

}  // namespace candor
