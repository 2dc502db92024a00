#pragma once

#include <compare>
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

  // What memory tells.
  static Library Inspect(std::string loader_name, uintptr_t bias, const LoadedImage& image);

  // Fills in the rest, from the file system. `code` is an address in the library.
  void Locate(uintptr_t code);
};

}  // namespace candor
