#pragma once

#include <jni.h>

#include <map>
#include <optional>
#include <set>
#include <string>

#include "src/agent/task_queues.h"
#include "src/jvm/boot_class.h"
#include "src/jvm/perf_counters.h"
#include "src/sources/watch/watch.h"

namespace candor {

// Reads the figures that a recording keeps as Vitals. For one Java thread at a time.
class VitalsReader {
 public:
  using Reading = std::map<std::string, int64_t>;

  explicit VitalsReader(SourceHost& host) : host_(host) {}

  // What is cheap enough for every second.
  Reading Read(JNIEnv* jni, bool has_cpu_limit);
  // Adds how much of each part of the process is resident, and the machine's limits.
  void AddResident(Reading& reading) const;

 private:
  int64_t Counter(const char* name);
  void AddQueues(JNIEnv* jni, Reading& reading);
  void AddPools(JNIEnv* jni, Reading& reading);

  SourceHost& host_;
  std::map<std::string, PerfCounter> counters_;
  Reading pools_;  // as last read
  bool lacks_pools_ = false;
  std::optional<TaskQueues> queues_;
  std::set<std::string> pool_names_;
  bool lacks_queues_ = false;
};

}  // namespace candor
