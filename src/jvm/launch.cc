#include "src/jvm/launch.h"

#include <algorithm>
#include <array>
#include <utility>

namespace candor {
namespace {

constexpr size_t kLongestLaunchText = 200;
constexpr std::string_view kFlagLetters =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.+-";

// Flags whose value is one of a few words that the JVM knows.
constexpr auto kFlagsOfOneWord = std::to_array<std::string_view>(
    {"-Xshare", "-Xverify", "-Xcheck", "-verbose", "-XX:CompilationMode",
     "-XX:NativeMemoryTracking", "-XX:ShenandoahGCMode", "-XX:ShenandoahGCHeuristics"});

// The names of flags that take text end in these.
constexpr auto kEndsOfTextFlags = std::to_array<std::string_view>(
    {"File", "Path", "Error", "Dir", "Command", "Options", "Recording", "Flags", "At", "Exit"});

std::string_view UpTo(std::string_view text, char end) { return text.substr(0, text.find(end)); }

std::string WithoutFolders(std::string_view path) {
  return std::string(path.substr(path.rfind('/') + 1, kLongestLaunchText));
}

// 200, 75.0, 512m
bool IsPlainAmount(std::string_view value) {
  if (value.starts_with('-')) value.remove_prefix(1);
  if (value.size() > 1 && value.find_last_of("kKmMgGtT") == value.size() - 1)
    value.remove_suffix(1);
  return !value.empty() && value.find_first_not_of("0123456789.") == std::string_view::npos;
}

bool IsHarmlessValue(std::string_view name, std::string_view value) {
  if (std::ranges::count(kFlagsOfOneWord, name) > 0)
    return value.find_first_not_of(kFlagLetters) == std::string_view::npos;
  const auto ends_name = [&](std::string_view end) { return name.ends_with(end); };
  return name.starts_with("-XX:") && IsPlainAmount(value) &&
         std::ranges::none_of(kEndsOfTextFlags, ends_name);
}

}  // namespace

std::string MainName(std::string_view command, std::string_view class_path) {
  // The launcher joins the arguments on with spaces, and a path can have spaces too. But with -jar
  // the class path begins with the jar; JDK 8 appends those of Java agents.
  const std::string_view jar = UpTo(class_path, ':');
  if (!jar.empty() && command.starts_with(jar) && UpTo(command.substr(jar.size()), ' ').empty())
    return WithoutFolders(jar);
  const std::string_view first = UpTo(command, ' ');
  if (first.starts_with("jdk.compiler/com.sun.tools.javac.launcher.") && first != command) {
    const std::string_view source = UpTo(command.substr(first.size() + 1), ' ');
    if (source.ends_with(".java")) return WithoutFolders(source);
  }
  return std::string(first.substr(0, kLongestLaunchText));
}

std::string FlagWithoutSecrets(std::string_view argument) {
  if (!argument.starts_with('-')) return "";
  for (const std::string_view kind : {"-javaagent:", "-agentpath:", "-agentlib:"}) {
    if (!argument.starts_with(kind)) continue;
    const std::string_view agent = UpTo(argument, '=');
    return std::string(kind) + WithoutFolders(agent.substr(kind.size())) +
           (agent == argument ? "" : "=...");
  }
  const size_t end = argument.find_first_not_of(kFlagLetters, argument.starts_with("-XX:") ? 4 : 1);
  const std::string_view name = argument.substr(0, std::min(end, kLongestLaunchText));
  if (name == argument) return std::string(name);
  if (argument.size() <= kLongestLaunchText && IsHarmlessValue(name, argument.substr(end + 1)))
    return std::string(argument);
  const char separator = argument[name.size()];
  return std::string(name) + (separator == '=' ? "=..." : separator == ':' ? ":..." : "...");
}

std::string JavaVersion(std::string_view vm_version) {
  // Its 25.392-b08 is 1.8.0_392-b08, whereas JDK 25 has 25.0.1+8.
  const size_t end = vm_version.find_first_not_of("0123456789", 3);
  if (vm_version.starts_with("25.") && end != std::string_view::npos &&
      vm_version.substr(end).starts_with("-b")) {
    return std::string("1.8.0_").append(vm_version.substr(3));
  }
  return std::string(vm_version);
}

std::string CollectorName(const std::function<bool(std::string_view)>& is_on) {
  constexpr auto kCollectors =
      std::to_array<std::pair<const char*, const char*>>({{"UseG1GC", "G1"},
                                                          {"UseZGC", "ZGC"},
                                                          {"UseShenandoahGC", "Shenandoah"},
                                                          {"UseParallelGC", "Parallel"},
                                                          {"UseConcMarkSweepGC", "CMS"},
                                                          {"UseParNewGC", "ParNew"},
                                                          {"UseEpsilonGC", "Epsilon"},
                                                          {"UseSerialGC", "Serial"}});
  for (const auto& [flag, name] : kCollectors) {
    if (is_on(flag)) return name;
  }
  return "";
}

}  // namespace candor
