#include "src/cli/attach/system.h"

#include <dirent.h>
#include <fcntl.h>

#include <array>
#include <cerrno>
#include <charconv>
#include <climits>
#include <memory>

namespace candor {

std::string PathTo(const Descriptor& file) { return "/proc/self/fd/" + std::to_string(file.Get()); }

std::optional<std::string> ReadToEnd(const Descriptor& file) {
  constexpr size_t kMostBytes = 64 << 20;
  std::string text;
  std::array<char, 16384> block{};
  while (text.size() <= kMostBytes) {
    const ssize_t size = TEMP_FAILURE_RETRY(read(file.Get(), block.data(), block.size()));
    if (size < 0) break;
    if (size == 0) return text;
    text.append(block.data(), size);
  }
  return std::nullopt;
}

std::string ReadLink(const Descriptor& folder, const std::string& name) {
  std::array<char, PATH_MAX> path{};
  const ssize_t size = readlinkat(folder.Get(), name.c_str(), path.data(), path.size());
  return size > 0 ? std::string(path.data(), size) : "";
}

std::vector<std::string> NamesIn(const Descriptor& folder) {
  std::vector<std::string> names;
  const auto finish = [](DIR* open) { closedir(open); };
  const std::unique_ptr<DIR, decltype(finish)> listing(opendir(PathTo(folder).c_str()));
  if (listing == nullptr) return names;
  while (const dirent* const entry = readdir(listing.get())) {
    const std::string_view name = entry->d_name;
    if (name != "." && name != "..") names.emplace_back(name);
  }
  return names;
}

std::string_view BaseName(std::string_view path) { return path.substr(path.rfind('/') + 1); }

std::string_view FolderOf(std::string_view path) {
  const size_t slash = path.rfind('/');
  return path.substr(0, slash == std::string_view::npos ? 0 : slash);
}

uint64_t LeadingNumber(std::string_view text, int base) {
  uint64_t number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number, base);
  return number;
}

}  // namespace candor
