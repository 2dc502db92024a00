#pragma once

#include <sys/types.h>

#include <string>
#include <string_view>
#include <vector>

namespace candor {

// The texts are the JVM's own choice: pass them through SafeText on their way to a terminal.
struct JvmInfo {
  pid_t pid = 0;
  std::string user;
  std::string main;       // class, jar or module, as `jps -l` shows; else the program's name
  std::string arguments;  // those after `main`
  std::string jdk;        // such as 17.0.9 or 1.8.0_392; empty if unknown
  bool has_candor = false;
};

// The JVMs in /proc, by pid. Only reads. Of another user's JVM, only root sees `jdk` and
// `has_candor`.
std::vector<JvmInfo> ListJvms();

// The JVM with this pid, main class (full or simple), module or jar (with or without its folder and
// `.jar`). Letter case counts only where it decides. Throws std::runtime_error, naming the
// candidates, unless there is exactly one.
pid_t FindJvm(std::string_view target);

// The same for a name, among these.
pid_t ChooseJvm(std::string_view name, const std::vector<JvmInfo>& jvms);

}  // namespace candor
