#include "src/agent/vitals_reader.h"

#include <sched.h>
#include <sys/mman.h>
#include <sys/syscall.h>

#include <algorithm>
#include <vector>

#include "src/agent/container_limits.h"
#include "src/base/kernel_file.h"
#include "src/base/seccomp.h"
#include "src/jvm/owners.h"
#include "src/jvm/vm_flags.h"

namespace candor {
namespace {

// Of `VmRSS:     1234 kB`.
int64_t BytesInStatus(const std::string& status, std::string_view key) {
  const size_t at = status.find(key);
  return at == std::string::npos
             ? 0
             : std::strtoll(status.c_str() + at + key.size(), nullptr, 10) * 1024;
}

int64_t ResidentBytesIn(AddressRange range) {
  const size_t page = sysconf(_SC_PAGESIZE);
  std::vector<unsigned char> pages(std::min<size_t>((range.end - range.begin) / page + 1, 1 << 16));
  int64_t bytes = 0;
  for (uintptr_t at = range.begin & -page; at + page <= range.end; at += pages.size() * page) {
    const size_t count = std::min(pages.size(), (range.end - at) / page);
    if (mincore(reinterpret_cast<void*>(at), count * page, pages.data()) != 0) continue;
    for (const unsigned char state : std::span(pages).first(count))
      bytes += (state & 1) * static_cast<int64_t>(page);
  }
  return bytes;
}

// The lowest of the kernel's limits that can be read. A thread takes two mappings.
int64_t ThreadLimit() {
  const auto number_in = [](const char* path) {
    const int64_t number = std::strtoll(KernelFile(path).c_str(), nullptr, 10);
    return number > 0 ? number : INT32_MAX;
  };
  return std::min({number_in("/sys/fs/cgroup/pids.max"), number_in("/proc/sys/kernel/threads-max"),
                   number_in("/proc/sys/kernel/pid_max"),
                   number_in("/proc/sys/vm/max_map_count") / 2});
}

AddressRange HeapRange(const VmTables& tables) {
  const auto heap = tables.StaticAddress({"Universe"}, {"_collectedHeap"});
  const auto reserved = tables.Offset({"CollectedHeap"}, {"_reserved"});
  const auto start = tables.Offset({"MemRegion"}, {"_start"});
  const auto words = tables.Offset({"MemRegion"}, {"_word_size"});
  if (!heap || !reserved || !start || !words) return {};
  const uintptr_t region = Peek<uintptr_t>(*heap) + *reserved;
  const auto begin = Peek<uintptr_t>(region + *start);
  return {begin, begin + Peek<size_t>(region + *words) * kWord};
}

jobject CallForObject(JNIEnv* jni, jobject object, const char* name, const char* signature) {
  jmethodID method = jni->GetMethodID(jni->GetObjectClass(object), name, signature);
  CheckNoException(jni, "describe its memory");
  jobject result = jni->CallObjectMethod(object, method);
  CheckNoException(jni, "describe its memory");
  return result;
}

}  // namespace

int64_t VitalsReader::Counter(const char* name) {
  return counters_.try_emplace(name, host_.Traits().Tables(), name).first->second.Number();
}

VitalsReader::Reading VitalsReader::Read(JNIEnv* jni, bool has_cpu_limit) {
  JvmTraits& jvm = host_.Traits();
  cpu_set_t cores;
  CPU_ZERO(&cores);
  sched_getaffinity(0, sizeof(cores), &cores);
  Reading reading = {{"cores", CPU_COUNT(&cores)},
                     {"heap_used", jvm.TheHeap().UsedBytes()},
                     {"heap_limit", jvm.TheHeap().MostBytes()},
                     {"resident", BytesInStatus(KernelFile("/proc/self/status"), "VmRSS:")}};
  if (Counter("java.threads.live") > 0) {
    reading.insert(
        {{"threads", Counter("java.threads.live")},
         {"classes", Counter("java.cls.loadedClasses") + Counter("java.cls.sharedLoadedClasses") -
                         Counter("java.cls.unloadedClasses") -
                         Counter("java.cls.sharedUnloadedClasses")},
         {"classes_unloaded", Counter("java.cls.unloadedClasses")},
         {"compilations", Counter("sun.ci.totalCompiles")}});
  }
  if (const Throttling held = has_cpu_limit ? ReadThrottling(KernelFile) : Throttling();
      held.periods > 0)
    reading.insert({{"cpu_periods", held.periods}, {"cpu_periods_throttled", held.throttled}});
  // Asking runs Java code, which allocates.
  if (!host_.IsJvmEnding() && jvm.TheHeap().HasRoom()) {
    if (!lacks_pools_) AddPools(jni, pools_);
    if (!lacks_queues_) AddQueues(jni, reading);
  }
  reading.insert(pools_.begin(), pools_.end());
  return reading;
}

void VitalsReader::AddQueues(JNIEnv* jni, Reading& reading) try {
  // Programs that make pool after pool must not crowd out the other series.
  constexpr size_t kMostNames = 24;
  if (!queues_) queues_.emplace(jni, host_.Traits().Tables(), host_.Traits().Jdk());
  for (const auto& [pool, length] : queues_->Read(jni, host_.TheWatch().roster)) {
    if (pool_names_.size() < (length > 0 ? kMostNames : kMostNames / 2)) pool_names_.insert(pool);
    if (pool_names_.contains(pool)) reading["queued " + pool] = length;
  }
} catch (const std::runtime_error&) {
  lacks_queues_ = true;
}

// The counters for these are brought up to date only by a collection.
void VitalsReader::AddPools(JNIEnv* jni, Reading& reading) try {
  constexpr std::string_view kWhat = "describe its memory";
  const LocalFrame frame(jni);
  jclass factory = jni->FindClass("java/lang/management/ManagementFactory");
  CheckNoException(jni, kWhat);
  jmethodID list = jni->GetStaticMethodID(factory, "getMemoryPoolMXBeans", "()Ljava/util/List;");
  CheckNoException(jni, kWhat);
  jobject all = jni->CallStaticObjectMethod(factory, list);
  CheckNoException(jni, kWhat);
  auto* const pools =
      static_cast<jobjectArray>(CallForObject(jni, all, "toArray", "()[Ljava/lang/Object;"));
  reading.clear();
  for (jsize i = 0; i < jni->GetArrayLength(pools); ++i) {
    const LocalFrame inner(jni);
    jobject pool = jni->GetObjectArrayElement(pools, i);
    const std::string name =
        TextOf(jni, CallForObject(jni, pool, "getName", "()Ljava/lang/String;"));
    const std::string key = name == "Metaspace"        ? "metaspace"
                            : name.starts_with("Code") ? "code"
                                                       : "";
    if (key.empty()) continue;
    jobject usage = CallForObject(jni, pool, "getUsage", "()Ljava/lang/management/MemoryUsage;");
    const auto figure = [&](const char* field) {
      jfieldID id = jni->GetFieldID(jni->GetObjectClass(usage), field, "J");
      CheckNoException(jni, kWhat);
      return std::max<jlong>(jni->GetLongField(usage, id), 0);
    };
    reading[key + "_used"] += figure("used");
    reading[key + "_limit"] += figure("max");
  }
} catch (const std::runtime_error&) {
  lacks_pools_ = true;  // as in a runtime without java.management
}

void VitalsReader::AddResident(Reading& reading) const {
  const JvmTraits& jvm = host_.Traits();
  reading["machine_memory"] = BytesInStatus(KernelFile("/proc/meminfo"), "MemTotal:");
  reading["thread_limit"] = ThreadLimit();
  if (TryOut({{SYS_mincore}}) != Verdict::kHarmless) return;
  const std::string status = KernelFile("/proc/self/status");
  int64_t stacks = 0;
  const Roster& roster = host_.TheWatch().roster;
  roster.ForEach([&](Member& member) {
    const VmLayout& layout = jvm.TheWalker().Layout();
    AddressRange stack;
    roster.While(member, [&](JNIEnv* jni) { stack = layout.StackOf(layout.ThreadOf(jni)); });
    // A thread that was ending as the recording began can be freed during that read.
    constexpr size_t kLargerThanAnyStack = size_t{1} << 32;
    if (stack.end - stack.begin < kLargerThanAnyStack) stacks += ResidentBytesIn(stack);
  });
  // ZGC's heap is shared memory, which it may map in several places.
  const bool is_shared = IsFlagOn(jvm.Tables(), "UseZGC");
  reading["resident"] = BytesInStatus(status, "VmRSS:");
  reading.insert({{"resident_heap", is_shared ? BytesInStatus(status, "RssShmem:")
                                              : ResidentBytesIn(HeapRange(jvm.Tables()))},
                  {"resident_code", ResidentBytesIn(jvm.TheWalker().CodeCache())},
                  {"resident_stacks", stacks},
                  {"resident_files", BytesInStatus(status, "RssFile:")}});
  if (reading.contains("metaspace_used"))
    reading["resident_metaspace"] = reading.at("metaspace_used");
}

}  // namespace candor
