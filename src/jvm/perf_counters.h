#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "src/base/address.h"
#include "src/jvm/vm_tables.h"

namespace candor {

// One of the counters that HotSpot keeps for jstat, read in place. It reads as zero or empty if the
// JVM has none by that name, as with -XX:-UsePerfData. Times are nanoseconds. For any thread.
class PerfCounter {
 public:
  PerfCounter() = default;
  PerfCounter(const VmTables& tables, std::string_view name);  // a scan, once the JVM is live

  bool Exists() const { return address_ != 0; }
  int64_t Number() const { return Exists() ? Peek<int64_t>(address_) : 0; }
  std::string Text() const;

 private:
  uintptr_t address_ = 0;
  size_t length_ = 0;
};

}  // namespace candor
