#include "src/cli/attach/jvm_list.h"

#include <fcntl.h>

#include <algorithm>
#include <limits>
#include <optional>
#include <stdexcept>
#include <tuple>
#include <utility>

#include "src/cli/attach/java_command.h"
#include "src/cli/attach/jvm_process.h"
#include "src/cli/attach/mappings.h"
#include "src/cli/attach/perf_data.h"
#include "src/options/text.h"

namespace candor {
namespace {

bool IsNumber(std::string_view text) {
  return !text.empty() && text.find_first_not_of("0123456789") == std::string_view::npos;
}

// From the `release` file, which is up to five folders above the library.
std::string ReleaseVersion(const RootFolder& root, const MappedFile& jvm) {
  if (jvm.path.empty() || jvm.deleted) return "";
  const std::string library = root.Inside(jvm.path);
  std::string_view folder = library;
  for (int level = 0; level < 5; ++level) {
    folder = FolderOf(folder);
    const std::string text = root.Read(std::string(folder) + "/release").value_or("");
    for (const std::string_view line : Split(text, "\n")) {
      const auto [key, value] = Cut(line, "\"");
      if (key == "JAVA_VERSION=") return std::string(Cut(value, "\"").first);
    }
  }
  return "";
}

std::optional<JvmInfo> Describe(pid_t pid) {
  const ProcEntry process(pid);
  const ProcStatus status = process.Status();
  if (status.HasEnded() || status.threads < 2) return std::nullopt;
  const std::optional<Mappings> seen = ReadMappings(process);
  const Mappings mappings = seen.value_or(Mappings());
  const bool is_jvm = seen ? !mappings.jvm.path.empty() && !IsForkOfJvm(process, status, mappings)
                           : status.name == "java" || process.HasThread("VM Thread");
  if (!is_jvm) return std::nullopt;

  const RootFolder root(process);
  const PerfData counters = ReadPerfData(root, mappings).value_or(PerfData());
  const JavaCommand command = ReadJavaCommand(process, root).value_or(JavaCommand());
  JvmInfo info{pid,
               UserName(status.owner.uid),
               command.main,
               command.arguments,
               counters.version,
               !mappings.candor.path.empty()};
  // The counters are second best: they cannot tell a space in a jar's path from one after it.
  if ((info.main.empty() || !command.unread_file.empty()) && !counters.command.empty()) {
    std::tie(info.main, info.arguments) = Cut(counters.command, " ");
  }
  if (info.main.empty()) info.main = status.name;
  if (info.jdk.empty()) info.jdk = ReleaseVersion(root, mappings.jvm);
  return info;
}

// What people may call a JVM, besides the whole of `main`.
std::vector<std::string_view> ShortNames(std::string_view main) {
  const std::string_view last = BaseName(main);
  for (const std::string_view ending : {".jar", ".war", ".java"}) {
    if (!main.ends_with(ending)) continue;
    return {last, last.substr(0, last.size() - ending.size()),
            main.substr(0, main.size() - ending.size())};
  }
  return {last, last.substr(last.rfind('.') + 1), last.substr(last.find_last_of(".$") + 1),
          FolderOf(main)};  // the module of MODULE/CLASS
}

// Zero for none; higher is closer.
int Match(std::string_view name, std::string_view main) {
  if (name.empty()) return 0;
  const auto closeness = [&](std::string_view known) {
    return known == name ? 2 : static_cast<int>(Lower(known) == Lower(name));
  };
  // A whole name is no closer than a short one: `app.jar` may mean `/srv/app.jar` as well.
  int best = closeness(main);
  for (const std::string_view known : ShortNames(main)) best = std::max(best, closeness(known));
  if (best != 0 || name.find('/') == std::string_view::npos) return best;
  // The same jar by a longer or shorter path.
  if (name.starts_with("./")) name.remove_prefix(2);
  if (main.starts_with("./")) main.remove_prefix(2);
  const std::string wanted = "/" + std::string(name);
  const std::string known = "/" + std::string(main);
  return static_cast<int>(wanted.ends_with(known) || known.ends_with(wanted));
}

std::string Listed(const std::vector<JvmInfo>& jvms) {
  constexpr size_t kMost = 10;
  std::string text;
  for (size_t i = 0; i < std::min(jvms.size(), kMost); ++i) {
    text += (i == 0 ? "" : ", ") + std::to_string(jvms[i].pid) + " " + Quoted(jvms[i].main);
  }
  return jvms.size() > kMost ? text + " and more in `candor list`" : text;
}

}  // namespace

std::vector<JvmInfo> ListJvms() {
  std::vector<JvmInfo> jvms;
  for (const std::string& name : NamesIn(Descriptor(open("/proc", O_PATH | O_CLOEXEC)))) {
    if (!IsNumber(name)) continue;
    if (auto info = Describe(LeadingNumber(name))) jvms.push_back(std::move(*info));
  }
  std::ranges::sort(jvms, {}, &JvmInfo::pid);
  return jvms;
}

pid_t ChooseJvm(std::string_view name, const std::vector<JvmInfo>& jvms) {
  std::vector<JvmInfo> closest;
  int best = 1;
  for (const JvmInfo& jvm : jvms) {
    const int match = Match(name, jvm.main);
    if (match < best) continue;
    if (match > std::exchange(best, match)) closest.clear();
    closest.push_back(jvm);
  }
  if (closest.size() == 1) return closest[0].pid;
  if (!closest.empty()) {
    throw std::runtime_error("several JVMs match " + Quoted(name) +
                             "; give the pid of one: " + Listed(closest));
  }
  throw std::runtime_error("no JVM matches " + Quoted(name) +
                           (jvms.empty() ? ", and none is running here; start it first"
                                         : "; choose one of: " + Listed(jvms)));
}

pid_t FindJvm(std::string_view target) {
  if (!IsNumber(target)) return ChooseJvm(target, ListJvms());
  const uint64_t pid = LeadingNumber(target);
  if (pid == 0 || pid > std::numeric_limits<pid_t>::max()) {
    throw std::runtime_error(Quoted(target) + " is not a pid; see `candor list`");
  }
  return JvmProcess(pid).Pid();
}

}  // namespace candor
