#pragma once

#include <string>
#include <vector>

namespace candor {

// A new, empty folder that is removed with this object.
class Folder {
 public:
  Folder();
  ~Folder();
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;

  const std::string& Path() const { return path_; }
  std::string operator/(const std::string& name) const { return path_ + "/" + name; }

  // Sorted.
  std::vector<std::string> Names() const;

 private:
  std::string path_;
};

// Throws if there is no such file.
std::string ReadFile(const std::string& path);
void WriteFile(const std::string& path, const std::string& text);

}  // namespace candor
