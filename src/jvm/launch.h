#pragma once

#include <functional>
#include <string>
#include <string_view>

// What a profile may say of how a JVM was launched. A command line can hold passwords and tokens
// anywhere, so these keep only what has a shape that is known to be harmless.
//
// Pure; callable from any thread.
namespace candor {

// The main class, `module/class`, or the name of the jar or source file, from the properties
// `sun.java.command` and `java.class.path`. Never a part of the program's arguments.
std::string MainName(std::string_view command, std::string_view class_path);

// One of the JVM's arguments, with "..." for a value that is left out: `-Dkey=...`,
// `-XX:OnError=...`, `-javaagent:agent.jar=...`, but `-Xmx2g`. Empty if it is no flag.
std::string FlagWithoutSecrets(std::string_view argument);

// As `java -version` has it, from `java.vm.version`, which JDK 8 numbers differently.
std::string JavaVersion(std::string_view vm_version);

// `is_on` is asked about -XX flags, such as UseG1GC. Empty if it denies them all.
std::string CollectorName(const std::function<bool(std::string_view)>& is_on);

}  // namespace candor
