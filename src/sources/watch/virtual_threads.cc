#include "src/sources/watch/virtual_threads.h"

#include <algorithm>
#include <cmath>

#include "src/jvm/owners.h"

namespace candor {
namespace {

constexpr const char* kSetType = "Ljava/util/Set;";
constexpr const char* kScopeType = "Ljdk/internal/vm/StackableScope;";
// So that a small executor is seen whole beside a huge one.
constexpr double kFewestBuckets = 32;

}  // namespace

VirtualThreads::VirtualThreads(JNIEnv* jni, const JvmTraits& jvm, const Roster& roster)
    : jvm_(jvm),
      roster_(roster),
      maps_(jni, jvm.Tables()),
      thread_(jni, jvm.Tables(), "java/lang/Thread"),
      virtual_(jni, jvm.Tables(), "java/lang/VirtualThread"),
      continuation_(jni, jvm.Tables(), "jdk/internal/vm/Continuation"),
      task_(jni, jvm.Tables(), "java/lang/VirtualThread$VThreadContinuation$1"),
      containers_(jni, jvm.Tables(), "jdk/internal/vm/ThreadContainers"),
      executor_(jni, jvm.Tables(), "java/util/concurrent/ThreadPerTaskExecutor"),
      shared_(jni, jvm.Tables(), "jdk/internal/vm/SharedThreadContainer"),
      scope_(jni, jvm.Tables(), "jdk/internal/vm/StackableScope"),
      flock_container_(jni, jvm.Tables(), "jdk/internal/misc/ThreadFlock$ThreadContainerImpl"),
      flock_(jni, jvm.Tables(), "jdk/internal/misc/ThreadFlock"),
      state_(virtual_.Field(jni, "state", "I")),
      carrier_(virtual_.Field(jni, "carrierThread", "Ljava/lang/Thread;")),
      mounted_(thread_.Field(jni, "cont", "Ljdk/internal/vm/Continuation;")),
      target_(continuation_.Field(jni, "target", "Ljava/lang/Runnable;")),
      task_thread_(task_.Field(jni, "val$vthread", "Ljava/lang/VirtualThread;")),
      scopes_(thread_.Field(jni, "headStackableScopes", kScopeType)),
      earlier_scope_(scope_.Field(jni, "previous", kScopeType)),
      executor_threads_(executor_.Field(jni, "threads", kSetType)),
      shared_threads_(shared_.Field(jni, "virtualThreads", kSetType)),
      container_flock_(flock_container_.Field(jni, "flock", "Ljdk/internal/misc/ThreadFlock;")),
      flock_threads_(flock_.Field(jni, "threads", kSetType)) {
  using enum State;
  // The numbers differ between updates. Any other state is one of waiting.
  const std::map<std::string, State> named = {{"NEW", kGone},          {"TERMINATED", kGone},
                                              {"PINNED", kPinned},     {"TIMED_PINNED", kPinned},
                                              {"BLOCKING", kBlocked},  {"BLOCKED", kBlocked},
                                              {"UNBLOCKED", kBlocked}, {"STARTED", kReady},
                                              {"RUNNABLE", kReady},    {"UNPARKED", kReady},
                                              {"YIELDED", kReady},     {"RUNNING", kMounted}};
  for (const auto& [name, state] : named) {
    if (const auto number = virtual_.Constant(jni, name.c_str())) states_[*number] = state;
  }
  registry_ = jni->NewGlobalRef(containers_.Static(jni, "CONTAINER_REGISTRY", kSetType));
  jobject root =
      containers_.Static(jni, "ROOT_CONTAINER", "Ljdk/internal/vm/ThreadContainers$RootContainer;");
  const BootClass tracking(jni, jvm.Tables(),
                           "jdk/internal/vm/ThreadContainers$RootContainer$TrackingRootContainer");
  if (tracking.HasInstance(jni, root)) {
    root_set_ = jni->NewGlobalRef(tracking.Static(jni, "VTHREADS", kSetType));
    return;
  }
  const BootClass counting(jni, jvm.Tables(),
                           "jdk/internal/vm/ThreadContainers$RootContainer$CountingRootContainer");
  root_count_ = jni->NewGlobalRef(
      counting.Static(jni, "VTHREAD_COUNT", "Ljava/util/concurrent/atomic/LongAdder;"));
}

VirtualThreads::State VirtualThreads::StateOf(JNIEnv* jni, jthread thread) const {
  constexpr jint kWithoutSuspension = 0xff;
  const auto named = states_.find(jni->GetIntField(thread, state_) & kWithoutSuspension);
  return named == states_.end() ? State::kWaiting : named->second;
}

jthread VirtualThreads::MountedOn(JNIEnv* jni, Member& carrier) const {
  jthread thread = carrier.is_carrier ? Roster::ThreadOf(jni, carrier) : nullptr;
  jobject continuation = thread ? jni->GetObjectField(thread, mounted_) : nullptr;
  jobject task = continuation ? jni->GetObjectField(continuation, target_) : nullptr;
  return task_.HasInstance(jni, task) ? jni->GetObjectField(task, task_thread_) : nullptr;
}

Member* VirtualThreads::CarrierOf(JNIEnv* jni, jthread thread) const {
  jthread carrier = jni->GetObjectField(thread, carrier_);
  return carrier == nullptr ? nullptr : roster_.WithId(jvm_.Threads().Id(jni, carrier));
}

void VirtualThreads::AddSetOf(JNIEnv* jni, jobject container, double stands_for,
                              std::vector<Set>& sets) const {
  jobject set = nullptr;
  if (executor_.HasInstance(jni, container)) {
    set = jni->GetObjectField(container, executor_threads_);
  } else if (shared_.HasInstance(jni, container)) {
    set = jni->GetObjectField(container, shared_threads_);
  } else if (flock_container_.HasInstance(jni, container)) {
    set = jni->GetObjectField(jni->GetObjectField(container, container_flock_), flock_threads_);
  }
  if (jobjectArray table = maps_.TableOf(jni, set)) sets.push_back({table, stands_for});
}

// A structured scope is in the registry only if its owner may be in no set.
void VirtualThreads::AddSetsOfScopes(JNIEnv* jni, jthread owner, double stands_for,
                                     std::vector<Set>& sets) const {
  if (root_set_ == nullptr || owner == nullptr) return;
  for (jobject scope = jni->GetObjectField(owner, scopes_); scope != nullptr;
       scope = jni->GetObjectField(scope, earlier_scope_)) {
    if (flock_container_.HasInstance(jni, scope)) AddSetOf(jni, scope, stands_for, sets);
  }
}

std::vector<VirtualThreads::Set> VirtualThreads::FindSets(JNIEnv* jni, double phase) const {
  constexpr double kRegistryBuckets = 64;
  std::vector<Set> sets;
  if (jobjectArray table = maps_.TableOf(jni, root_set_)) sets.push_back({table, 1});
  static auto* const referent = BootClass(jni, jvm_.Tables(), "java/lang/ref/Reference")
                                    .Field(jni, "referent", "Ljava/lang/Object;");
  maps_.Sample(jni, maps_.TableOf(jni, registry_), kRegistryBuckets, phase,
               [&](jobject reference, jobject, double stands_for) {
                 AddSetOf(jni, jni->GetObjectField(reference, referent), stands_for, sets);
               });
  roster_.ForEach([&](Member& member) {
    jthread thread = Roster::ThreadOf(jni, member);
    AddSetsOfScopes(jni, thread, 1, sets);
    jni->DeleteLocalRef(thread);
  });
  return sets;
}

std::vector<VirtualThreads::Found> VirtualThreads::Sample(JNIEnv* jni, double phase) {
  constexpr int kDeepestScope = 8;
  constexpr size_t kMostSets = 64;
  std::vector<Found> found;
  std::vector<Set> sets = FindSets(jni, phase);
  for (int depth = 0; depth < kDeepestScope && !sets.empty(); ++depth) {
    const size_t step = (sets.size() + kMostSets - 1) / kMostSets;
    double all_buckets = 0;
    for (const Set& set : sets) all_buckets += jni->GetArrayLength(set.table);
    std::vector<Set> inner;
    for (auto at = static_cast<size_t>(phase * static_cast<double>(step)); at < sets.size();
         at += step) {
      const double of_set = sets[at].stands_for * static_cast<double>(step);
      const double share = jni->GetArrayLength(sets[at].table) / all_buckets;
      // The choices at one level must not decide those at the next.
      phase = std::fmod(phase * 97 + 0.31, 1.0);
      maps_.Sample(jni, sets[at].table, std::max(kFewestBuckets, buckets_ * share), phase,
                   [&](jthread thread, jobject, double stands_for) {
                     if (!virtual_.HasInstance(jni, thread)) return;
                     AddSetsOfScopes(jni, thread, of_set * stands_for, inner);
                     found.push_back({thread, StateOf(jni, thread), of_set * stands_for});
                   });
    }
    sets = std::move(inner);
  }
  // An empty bucket costs little, and a thread several misses of the processor's cache.
  constexpr double kEnoughThreads = 256;
  buckets_ = std::clamp(buckets_ * (kEnoughThreads + 32) / (static_cast<double>(found.size()) + 32),
                        256.0, 8192.0);
  std::erase_if(found, [](const Found& one) { return one.state < State::kWaiting; });
  return found;
}

jthread VirtualThreads::WithId(JNIEnv* jni, int64_t id) const {
  jthread found = nullptr;
  for (const Set& set : FindSets(jni, 0)) {
    maps_.VisitBucketOf(jni, set.table, static_cast<int32_t>(id),
                        [&](jthread thread, jobject, double) {
                          if (jvm_.Threads().Id(jni, thread) == id) found = thread;
                        });
  }
  return found;
}

int64_t VirtualThreads::CountUntracked(JNIEnv* jni) const {
  if (root_count_ == nullptr) return 0;
  const jlong count = jni->CallLongMethod(
      root_count_, jni->GetMethodID(jni->GetObjectClass(root_count_), "sum", "()J"));
  CheckNoException(jni, "count its virtual threads");
  return count;
}

}  // namespace candor
