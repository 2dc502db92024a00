#pragma once

#include <optional>
#include <string>

#include "src/cli/attach/proc_entry.h"

namespace candor {

struct MappedFile {
  std::string path;      // as /proc shows it; empty if there is none
  bool deleted = false;  // or replaced
};

// What the files that a process has mapped say about it.
struct Mappings {
  MappedFile jvm;
  MappedFile candor;
  MappedFile perf_data;
  bool open_j9 = false;
  bool musl = false;
};

// Nothing if the caller may not look.
std::optional<Mappings> ReadMappings(const ProcEntry& process);

// The child of a fork has its parent's mappings and signal handlers, but none of its threads.
bool IsForkOfJvm(const ProcEntry& process, const ProcStatus& status, const Mappings& mappings);

}  // namespace candor
