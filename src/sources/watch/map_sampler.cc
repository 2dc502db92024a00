#include "src/sources/watch/map_sampler.h"

#include <algorithm>

namespace candor {
namespace {

constexpr const char* kNodeType = "Ljava/util/concurrent/ConcurrentHashMap$Node;";
constexpr const char* kTableType = "[Ljava/util/concurrent/ConcurrentHashMap$Node;";

}  // namespace

MapSampler::MapSampler(JNIEnv* jni, const VmTables& tables)
    : map_(jni, tables, "java/util/concurrent/ConcurrentHashMap"),
      view_(jni, tables, "java/util/concurrent/ConcurrentHashMap$CollectionView"),
      node_(jni, tables, "java/util/concurrent/ConcurrentHashMap$Node"),
      forwarding_(jni, tables, "java/util/concurrent/ConcurrentHashMap$ForwardingNode"),
      tree_(jni, tables, "java/util/concurrent/ConcurrentHashMap$TreeBin"),
      table_(map_.Field(jni, "table", kTableType)),
      view_map_(view_.Field(jni, "map", "Ljava/util/concurrent/ConcurrentHashMap;")),
      hash_(node_.Field(jni, "hash", "I")),
      key_(node_.Field(jni, "key", "Ljava/lang/Object;")),
      value_(node_.Field(jni, "val", "Ljava/lang/Object;")),
      next_(node_.Field(jni, "next", kNodeType)),
      next_table_(forwarding_.Field(jni, "nextTable", kTableType)),
      first_(tree_.Field(jni, "first", "Ljava/util/concurrent/ConcurrentHashMap$TreeNode;")) {}

jobjectArray MapSampler::TableOf(JNIEnv* jni, jobject map_or_set) const {
  jobject map =
      view_.HasInstance(jni, map_or_set) ? jni->GetObjectField(map_or_set, view_map_) : map_or_set;
  return static_cast<jobjectArray>(map_.HasInstance(jni, map) ? jni->GetObjectField(map, table_)
                                                              : nullptr);
}

void MapSampler::Sample(JNIEnv* jni, jobjectArray table, double buckets, double phase,
                        const Visitor& visit) const {
  const jsize length = table == nullptr ? 0 : jni->GetArrayLength(table);
  // Threads lie in the order of their ids, so a whole step would see one kind of those that
  // alternate.
  constexpr double kOddity = 1.0137;
  const double step = length <= buckets ? 1 : length / buckets * kOddity;
  for (int taken = 0; (taken + phase) * step < length; ++taken)
    VisitBucket(jni, table, static_cast<jsize>((taken + phase) * step), step, visit);
}

void MapSampler::VisitBucketOf(JNIEnv* jni, jobjectArray table, int32_t hash_code,
                               const Visitor& visit) const {
  if (table == nullptr) return;
  const auto hash = static_cast<uint32_t>(hash_code);
  VisitBucket(jni, table, static_cast<jsize>(hash ^ hash >> 16) & (jni->GetArrayLength(table) - 1),
              1, visit);
}

void MapSampler::VisitBucket(JNIEnv* jni, jobjectArray table, jsize place, double stands_for,
                             const Visitor& visit) const {
  constexpr int kLongestChain = 64;
  jobject node = jni->GetObjectArrayElement(table, place);
  if (node != nullptr && jni->GetIntField(node, hash_) < 0) {
    if (forwarding_.HasInstance(jni, node)) {
      auto* const doubled = static_cast<jobjectArray>(jni->GetObjectField(node, next_table_));
      for (const jsize half : {0, jni->GetArrayLength(table)})
        VisitBucket(jni, doubled, place + half, stands_for, visit);
    }
    node = tree_.HasInstance(jni, node) ? jni->GetObjectField(node, first_) : nullptr;
  }
  for (int left = kLongestChain; node != nullptr && left > 0; --left) {
    visit(jni->GetObjectField(node, key_), jni->GetObjectField(node, value_), stands_for);
    node = jni->GetObjectField(node, next_);
  }
}

}  // namespace candor
