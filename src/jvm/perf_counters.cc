#include "src/jvm/perf_counters.h"

namespace candor {
namespace {

// The format of the hsperfdata files, which jstat of any JDK reads.
struct PerfPrologue {
  int32_t magic, version, used, overflow;
  int64_t changed_at;
  int32_t first_entry, entries;
};

struct PerfEntry {
  int32_t size, name, length, kind, data;
};

}  // namespace

PerfCounter::PerfCounter(const VmTables& tables, std::string_view name) {
  const auto start_at = tables.StaticAddress({"PerfMemory"}, {"_prologue"});
  const uintptr_t start = start_at ? Peek<uintptr_t>(*start_at) : 0;
  if (start == 0) return;
  const PerfPrologue prologue = *reinterpret_cast<const PerfPrologue*>(start);
  for (int32_t at = prologue.first_entry; at + std::ssize(name) < prologue.used;) {
    const PerfEntry entry = *reinterpret_cast<const PerfEntry*>(start + at);
    // One that is being added has no size yet.
    if (entry.size <= 0 || entry.size > prologue.used - at) return;
    if (name == reinterpret_cast<const char*>(start + at + entry.name)) {
      address_ = start + at + entry.data;
      length_ = entry.length;
      return;
    }
    at += entry.size;
  }
}

std::string PerfCounter::Text() const {
  std::string text;
  while (text.size() < length_ && Peek<char>(address_ + text.size()) != 0)
    text += Peek<char>(address_ + text.size());
  return text;
}

}  // namespace candor
