#include "src/cli/attach/perf_data.h"

#include <cstdint>
#include <cstring>

namespace candor {
namespace {

// The layout is that of HotSpot's perfMemory.hpp, in the machine's byte order.
constexpr std::string_view kMagic = "\xca\xfe\xc0\xc0";
constexpr size_t kFirstEntryAt = 24;
constexpr size_t kNameAt = 4;  // within an entry, which starts with its size
constexpr size_t kValueAt = 16;

std::string_view From(std::string_view bytes, size_t at) {
  return at < bytes.size() ? bytes.substr(at) : std::string_view();
}

uint32_t Word(std::string_view bytes, size_t at) {
  uint32_t word = 0;
  if (at + sizeof(word) <= bytes.size()) std::memcpy(&word, &bytes[at], sizeof(word));
  return word;
}

std::string_view Text(std::string_view bytes) { return bytes.substr(0, bytes.find('\0')); }

}  // namespace

PerfData ParsePerfData(std::string_view bytes) {
  PerfData data;
  if (!bytes.starts_with(kMagic)) return data;
  std::string_view rest = From(bytes, Word(bytes, kFirstEntryAt));
  while (const uint32_t size = Word(rest, 0)) {
    const std::string_view entry = rest.substr(0, size);
    const std::string_view name = Text(From(entry, Word(entry, kNameAt)));
    const std::string_view value = From(entry, Word(entry, kValueAt));
    if (name == "sun.rt.createVmEndTime") data.started = (Word(value, 0) | Word(value, 4)) != 0;
    if (name == "sun.rt.jvmCapabilities") data.can_attach = value.starts_with('1');
    if (name == "sun.rt.javaCommand") data.command = Text(value);
    if (name == "java.property.java.version") data.version = Text(value);
    rest = From(rest, size);
  }
  return data;
}

std::optional<PerfData> ReadPerfData(const RootFolder& root, const Mappings& mappings) {
  if (mappings.perf_data.path.empty() || mappings.perf_data.deleted) return std::nullopt;
  const std::optional<std::string> bytes = root.Read(root.Inside(mappings.perf_data.path));
  if (!bytes) return std::nullopt;
  return ParsePerfData(*bytes);
}

}  // namespace candor
