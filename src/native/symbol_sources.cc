#include "src/native/symbol_sources.h"

#include <climits>
#include <cstdlib>

#include "src/native/elf_file.h"

namespace candor {
namespace {

bool HasBuildIdOf(const ElfFile& file, const Library& library) {
  return !library.build_id.empty() && file.BuildId() == library.build_id;
}

void Scan(const ElfFile& file, SymbolSearch& search) {
  search.Scan(file.File(), file.FindSymbols(SHT_SYMTAB));
  search.Scan(file.File(), file.FindSymbols(SHT_DYNSYM));
}

bool ScanByBuildId(const Library& library, const std::string& debug_folder, SymbolSearch& search) {
  if (library.build_id.empty()) return false;
  std::string digits;
  for (const unsigned char byte : library.build_id) {
    for (const int digit : {byte / 16, byte % 16}) digits += "0123456789abcdef"[digit];
  }
  const ElfFile file(debug_folder + "/.build-id/" + digits.insert(2, "/") + ".debug");
  if (!HasBuildIdOf(file, library)) return false;
  Scan(file, search);
  return true;
}

// Looks where GDB does.
void ScanByDebugLink(const Library& library, const ElfFile::DebugLink& link,
                     const std::string& debug_folder, SymbolSearch& search) {
  char resolved[PATH_MAX];
  if (realpath(library.path.c_str(), resolved) == nullptr) return;
  std::string folder = resolved;
  folder.resize(folder.rfind('/') + 1);
  for (const std::string& place : {folder, folder + ".debug/", debug_folder + folder}) {
    const ElfFile file(place + link.name);
    // The build id saves reading hundreds of megabytes for the checksum.
    const bool have_ids = !library.build_id.empty() && !file.BuildId().empty();
    if (have_ids ? HasBuildIdOf(file, library) : file.Checksum() == link.checksum) {
      Scan(file, search);
      if (search.IsComplete()) return;
    }
  }
}

}  // namespace

void SearchSymbolSources(const KnownLibrary& known, const std::string& debug_folder,
                         SymbolSearch& search) {
  const Library& library = known.library;
  std::optional<ElfFile::DebugLink> link;
  if (const ElfFile file(library.path);
      HasBuildIdOf(file, library) || library.stamp == file.File().Stamp()) {
    Scan(file, search);
    link = file.FindDebugLink();
  }
  if (search.IsComplete()) return;
  if (!ScanByBuildId(library, debug_folder, search) && link) {
    ScanByDebugLink(library, *link, debug_folder, search);
  }
  if (search.IsComplete()) return;
  SymbolSearch further = search;
  const auto scan = [&](const LoadedImage& image) { further.Scan(image, image.ExportedSymbols()); };
  if (known.WithImage(scan)) search = std::move(further);
}

}  // namespace candor
