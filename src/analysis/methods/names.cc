#include "src/analysis/methods/names.h"

#include <algorithm>
#include <initializer_list>

namespace candor {
namespace {

bool HasAny(std::string_view name, std::initializer_list<std::string_view> parts) {
  return std::ranges::any_of(parts, [&](auto part) { return name.find(part) != name.npos; });
}

bool IsLibraryFile(std::string_view name) {
  return name.ends_with(".so") || HasAny(name, {".so.", ".so]"});
}

}  // namespace

bool IsJavaMethod(std::string_view name, FrameKind kind) {
  switch (kind) {
    case FrameKind::kInterpreted:
    case FrameKind::kC1:
    case FrameKind::kC2:
    case FrameKind::kInlined:
      return true;
    case FrameKind::kJava:
      break;
    default:
      return false;
  }
  name = name.substr(0, name.find('('));
  if (name.starts_with('[') || name.starts_with('/') || IsLibraryFile(name)) return false;
  // perf's map files spell a method `java/util/HashMap::put`.
  if (HasAny(name, {"::"})) return name.find('/') < name.find("::");
  // GCC names the parts of a function `f.cold` and `f.isra.0`.
  const bool is_part =
      name.ends_with(".cold") && name.front() >= '_' && name.find_first_of("./") == name.rfind('.');
  return HasAny(name, {"."}) && !is_part && !HasAny(name, {".isra.", ".part.", ".constprop."});
}

bool IsMarker(std::string_view name) {
  return name.starts_with('[') && name.ends_with(']') && !IsLibraryFile(name) && name != "[stub]" &&
         name != "[vdso]";
}

bool IsStandardLibrary(std::string_view method) {
  const std::string_view root = method.substr(0, method.find_first_of("./"));
  return root == "java" || root == "javax" || root == "jdk" || root == "sun" || root == "kotlin" ||
         root == "scala";
}

bool HasAnyPrefix(std::string_view method, const std::vector<std::string>& prefixes) {
  const std::string name = Dotted(method);
  return std::ranges::any_of(prefixes, [&](const std::string& typed) {
    std::string prefix = Dotted(typed);
    prefix.erase(prefix.find_last_not_of(".*") + 1);
    if (!name.starts_with(prefix)) return false;
    const char next = name[prefix.size()];
    return prefix.empty() || next == '\0' || next == '.' || next == '$';
  });
}

std::string Dotted(std::string_view name) {
  name = name.substr(0, name.find('('));
  std::string dotted;
  for (size_t i = 0; i < name.size(); ++i) {
    const bool is_scope = name.substr(i, 2) == "::";
    dotted += is_scope || name[i] == '/' || name[i] == '#' ? '.' : name[i];
    if (is_scope) ++i;
  }
  return dotted;
}

JvmWork JvmWorkOf(std::string_view name) {
  if (HasAny(name, {"CompileBroker::", "CompilerThre", "Compile::", "Compilation::"})) {
    return JvmWork::kCompiling;
  }
  if (HasAny(name, {"GC Thread", "GCTask", "GangWorker::", "WorkerThread::", "ConcurrentGCThread::",
                    "CollectedHeap::", "VM_G1", "VM_GenCollect", "VM_Parallel", "VM_Serial", "G1 ",
                    "ZWorker", "ZDriver", "Shenandoah"})) {
    return JvmWork::kCollecting;
  }
  if (HasAny(name, {"thread_native_entry", "java_start", "Thread::", "libjvm.so", "JavaMain",
                    "VM Thread", "VM Periodic"})) {
    return JvmWork::kOther;
  }
  return JvmWork::kUnknown;
}

}  // namespace candor
