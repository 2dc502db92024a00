#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "src/formats/sink.h"
#include "src/output/paths.h"

// Writing output files. Errors are those of paths.h.
namespace candor {

// Throws if WriteWholeFile would fail now. Leaves nothing behind.
void CheckWritable(const std::string& path);

// Writes beside the file and renames, so that it is either the old one or all of the new one.
// `/dev/null` discards.
void WriteWholeFile(const std::string& path, const std::function<void(const Sink&)>& write);

// The same for several files, none of which is replaced unless all could be written.
void WriteWholeFiles(const std::vector<std::string>& paths,
                     const std::function<void(size_t index, const Sink&)>& write);

// Adds all of `bytes` to the file, which is made if it has gone, or none of them.
void AppendWhole(const std::string& path, std::string_view bytes);

}  // namespace candor
