#include "src/cli/attach/mappings.h"

#include "src/options/text.h"

namespace candor {
namespace {

// libcandor.so, a copy such as libcandor-1f2e.so, or a version such as libcandor.so.1.
bool IsCandor(std::string_view name) {
  return name.starts_with("libcandor.so") ||
         (name.starts_with("libcandor-") && name.ends_with(".so"));
}

void Note(std::string_view line, bool is_emulated, Mappings& mappings) {
  constexpr std::string_view kDeleted = " (deleted)";
  const size_t slash = line.find('/');
  if (slash == std::string_view::npos) return;
  const std::string_view rights = Cut(line, " ").second.substr(0, 4);
  std::string_view path = line.substr(slash);
  const bool deleted = path.ends_with(kDeleted);
  if (deleted) path.remove_suffix(kDeleted.size());
  const std::string_view name = BaseName(path);

  // Tools such as jstat map other JVMs' counters, but only to read them.
  if (rights == "rw-s" && BaseName(FolderOf(path)).starts_with("hsperfdata_")) {
    mappings.perf_data = {std::string(path), deleted};
  }
  // Debuggers and linkers map libraries too, but not to run them.
  if (rights.find('x') == std::string_view::npos && !is_emulated) return;
  if (name.starts_with("libjvm.so")) mappings.jvm = {std::string(path), deleted};
  if (IsCandor(name)) mappings.candor = {std::string(path), deleted};
  if (name.starts_with("libj9vm")) mappings.open_j9 = true;
  if (name.starts_with("ld-musl-")) mappings.musl = true;
}

}  // namespace

std::optional<Mappings> ReadMappings(const ProcEntry& process) {
  const std::optional<std::string> text = process.Read("maps");
  if (!text) return std::nullopt;
  Mappings mappings;
  // qemu only reads the code that it runs.
  const bool is_emulated = BaseName(process.Link("exe")).starts_with("qemu-");
  for (const std::string_view line : Split(*text, "\n")) Note(line, is_emulated, mappings);
  return mappings;
}

bool IsForkOfJvm(const ProcEntry& process, const ProcStatus& status, const Mappings& mappings) {
  // A daemon such as jsvc forks first and makes its JVM after.
  if (!process.ForkedWithoutExec()) return false;
  const auto counters_pid = static_cast<pid_t>(LeadingNumber(BaseName(mappings.perf_data.path)));
  return status.threads == 1 ||
         (counters_pid != 0 && status.inner_pid != 0 && counters_pid != status.inner_pid);
}

}  // namespace candor
