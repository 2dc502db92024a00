#pragma once

#include <cstdint>
#include <functional>
#include <string_view>

#include "src/native/loader.h"

namespace candor {

// The places where a loaded library keeps the addresses of other libraries' functions.
//
// This alone of Candor's code takes the loader's lock: nothing else keeps a library from unloading,
// or tells that it has been relocated. So use it on a thread that may wait for good.
class ImportSlots {
 public:
  struct Slot {
    std::string_view name;
    void** place;
    bool is_unbound;  // the loader has yet to look the function up
  };

  // Has no slots if the library has gone.
  ImportSlots(const Loader& loader, const OwnMemory& memory, const Load& load);
  ~ImportSlots();
  ImportSlots(const ImportSlots&) = delete;
  ImportSlots& operator=(const ImportSlots&) = delete;

  std::string_view FileName() const { return std::string_view(path_).substr(path_.rfind('/') + 1); }
  bool Holds(const void* address) const;

  void ForEach(const std::function<void(const Slot&)>& visit) const;

  // One thread at a time.
  static void Write(void** place, void* function);

 private:
  uintptr_t Entry(int64_t tag) const;
  uintptr_t Pointer(int64_t tag) const;

  const Load load_;
  const std::string path_;
  void* handle_ = nullptr;
  std::vector<Elf64_Phdr> segments_;
};

}  // namespace candor
