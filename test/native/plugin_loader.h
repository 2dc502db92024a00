#pragma once

#include <dlfcn.h>

#include <cstdio>
#include <stdexcept>
#include <string>

#include "test/native/snapshot.h"
#include "test/support/folder.h"

namespace candor {

// The bytes of one of the variants in BUILD.
inline std::string Variant(const std::string& name) { return ReadFile("test/native/" + name); }

// Puts a new file at `path`, leaving any that was there intact for those who have it mapped.
inline void Replace(const std::string& path, const std::string& bytes) {
  WriteFile(path + ".new", bytes);
  std::rename((path + ".new").c_str(), path.c_str());
}

// A copy of plugin.cc, loaded for as long as this lives.
class Plugin {
 public:
  Plugin(const std::string& path, const std::string& variant) {
    Replace(path, Variant(variant));
    handle_ = dlopen(path.c_str(), RTLD_NOW);
    if (handle_ == nullptr) throw std::runtime_error(dlerror());
  }
  ~Plugin() { dlclose(handle_); }
  Plugin(const Plugin&) = delete;
  Plugin& operator=(const Plugin&) = delete;

  void* Address() const { return dlsym(handle_, "Exported"); }

  Snapshot Sample() const {
    Snapshot snapshot;
    reinterpret_cast<void (*)(void (*)(void*), void*)>(Address())(Snapshot::Take, &snapshot);
    return snapshot;
  }

 private:
  void* handle_;
};

}  // namespace candor
