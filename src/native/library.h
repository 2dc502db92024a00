#pragma once

#include <compare>
#include <functional>
#include <string>

#include "src/native/input_file.h"
#include "src/native/loaded_image.h"

namespace candor {

// One version of one library, or of the executable, wherever and however often it is loaded.
struct Library {
  std::string loader_name;         // what dlopen found; empty for the executable
  std::string path;                // absolute; empty if there is no file to open
  std::string name;                // for people
  std::string build_id;            // may be empty
  std::optional<FileStamp> stamp;  // instead of a build id, if `path` was still the loaded file
  uint64_t fingerprint = 0;        // see LoadedImage
  uint64_t unwind_index = 0;       // where .eh_frame_hdr is, or 0

  auto operator<=>(const Library&) const = default;  // NOLINT(modernize-use-nullptr)

  // What memory tells. To be called in a visit of ForEachLoaded.
  static Library Inspect(const dl_phdr_info& info, const LoadedImage& image);

  // Fills in the rest, which is better done without the loader's lock. `code` is an address in it.
  void Locate(uintptr_t code);

  // Calls `visit` under the loader's lock, if this is still loaded and intact.
  void WithImage(const std::function<void(const LoadedImage&)>& visit) const;
};

}  // namespace candor
