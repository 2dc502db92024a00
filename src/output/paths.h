#pragma once

#include <cerrno>
#include <ctime>
#include <filesystem>
#include <string>
#include <string_view>

#include "src/options/options.h"

// Naming output files. Errors are std::runtime_error, in one line with path and cause.
namespace candor {

struct PathFields {
  int pid;           // %p
  std::time_t time;  // %t, as 20261225-134501 in local time
  int sequence;      // %n
};

// `%n{9}` starts again after 8, and `%{HOME}` is that variable. `%%` is a percent sign, and any
// other `%` stays as it is.
std::string ExpandPath(std::string_view pattern, const PathFields& fields);

// Whether its file name holds `%t` or `%n`.
bool VariesOverTime(const std::string& pattern);

// The extension may have two parts, as `.pb.gz` and `.hprof.txt` do.
std::string BeforeExtension(const std::string& path, std::string_view addition);

// `app.collapsed` and `app.hprof.txt` give `app.hprof`.
std::string HeapDumpBeside(const std::string& path);

// `app.collapsed` gives `app.alloc.collapsed`.
std::string PathBeside(const std::string& path, Event event);

// `app.collapsed` gives `app.checkpoint.collapsed`.
inline std::string CheckpointBeside(const std::string& path) {
  return BeforeExtension(path, ".checkpoint");
}

// Absolute, with its links followed as far as it exists. An empty path is the working directory.
std::filesystem::path RealPath(const std::string& path);

// The folder that a file of this name is in, as the name spells it.
std::filesystem::path FolderOf(const std::string& path);

// Throws unless the path, with its links followed, is inside `folder`, which is a RealPath.
void CheckInside(const std::string& path, const std::filesystem::path& folder);

[[noreturn]] void FailToWrite(const std::string& path, int error = errno);

}  // namespace candor
