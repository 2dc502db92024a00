#pragma once

#include <string>

#include "src/native/library_map.h"
#include "src/native/symbol_search.h"

namespace candor {

// Shows `search` the symbol tables that provably belong to the library, until it is complete: those
// of its file, of a separate debug file, and the exported symbols in its memory.
void SearchSymbolSources(const KnownLibrary& known, const std::string& debug_folder,
                         SymbolSearch& search);

}  // namespace candor
