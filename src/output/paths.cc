#include "src/output/paths.h"

#include <array>
#include <cstdlib>
#include <stdexcept>
#include <system_error>

#include "src/base/refusal.h"
#include "src/options/quantities.h"
#include "src/options/text.h"

namespace candor {
namespace {

namespace fs = std::filesystem;

size_t StemSize(const std::string& path) {
  for (const std::string_view two_parts : {".pb.gz", ".hprof.txt", ".tree.html"}) {
    if (Lower(path).ends_with(two_parts)) return path.size() - two_parts.size();
  }
  return path.size() - fs::path(path).extension().native().size();
}

// What is between the braces that the text begins with, if it does.
std::string_view Braced(std::string_view text) {
  const size_t end = text.starts_with('{') ? text.find('}') : std::string_view::npos;
  return end == std::string_view::npos ? "" : text.substr(1, end - 1);
}

std::string Timestamp(std::time_t time) {
  std::tm local{};
  std::array<char, 32> text{};
  return {text.data(),
          std::strftime(text.data(), text.size(), "%Y%m%d-%H%M%S", localtime_r(&time, &local))};
}

}  // namespace

void FailToWrite(const std::string& path, int error) {
  throw WriteError(error, std::generic_category(), "cannot write " + Quoted(path));
}

fs::path RealPath(const std::string& path) {
  std::error_code error;
  fs::path real = fs::weakly_canonical(fs::absolute(path.empty() ? "." : path, error), error);
  if (error) FailToWrite(path, error.value());
  return real;
}

std::string ExpandPath(std::string_view pattern, const PathFields& fields) {
  std::string path;
  while (!pattern.empty()) {
    const std::string_view field = pattern.substr(0, 2);
    size_t used = 2;
    if (field == "%p") {
      path += std::to_string(fields.pid);
    } else if (field == "%t") {
      path += Timestamp(fields.time);
    } else if (const std::string_view most = Braced(pattern.substr(field.size())); field == "%n") {
      const int count = most.empty() ? INT32_MAX : ParseInteger(most, 1, INT32_MAX);
      path += std::to_string(fields.sequence % count);
      used += most.empty() ? 0 : most.size() + 2;
    } else if (const std::string name(Braced(pattern.substr(1))); field == "%{" && !name.empty()) {
      const char* const value = std::getenv(name.c_str());
      if (value == nullptr)
        throw std::runtime_error("the file's name needs the variable " + Quoted(name) +
                                 ", which is not set");
      path += value;
      used = name.size() + 3;
    } else {
      path += field.front();
      used = field == "%%" ? 2 : 1;
    }
    pattern.remove_prefix(used);
  }
  return path;
}

bool VariesOverTime(const std::string& pattern) {
  const std::string name = fs::path(pattern).filename();
  return ExpandPath(name, {0, 0, 0}) != ExpandPath(name, {0, 1, 1});
}

std::string BeforeExtension(const std::string& path, std::string_view addition) {
  return path == kDiscard ? path : std::string(path).insert(StemSize(path), addition);
}

std::string HeapDumpBeside(const std::string& path) {
  return path.substr(0, StemSize(path)) + ".hprof";
}

std::string PathBeside(const std::string& path, Event event) {
  return BeforeExtension(path, std::string(".").append(InfoOf(event).name));
}

fs::path FolderOf(const std::string& path) {
  // /dev is no place for a client's files.
  return path == kDiscard ? fs::path() : fs::path(path).parent_path();
}

void CheckInside(const std::string& path, const fs::path& folder) {
  if (path == kDiscard) return;
  const fs::path relative = RealPath(path).lexically_relative(folder);
  if (relative.empty() || *relative.begin() == "..") {
    throw Refusal(ErrorCode::kDenied, Quoted(path) + " is outside " + Quoted(folder.native()) +
                                          ", the only folder where clients may name files");
  }
}

}  // namespace candor
