#include "src/native/own_exceptions.h"

#include <elf.h>

#include <atomic>
#include <cstring>
#include <span>

// The linker's and libgcc's names.
extern "C" [[gnu::visibility("hidden")]] const char kOwnImage[] __asm__("__ehdr_start");
extern "C" void RegisterUnwindTables(const void* eh_frame) __asm__("__register_frame");

namespace candor {

void KeepExceptionsFromLoader() {
  static std::atomic_flag is_done;
  if (is_done.test_and_set()) return;
  const auto& header = *reinterpret_cast<const Elf64_Ehdr*>(kOwnImage);
  const auto* const first = reinterpret_cast<const Elf64_Phdr*>(kOwnImage + header.e_phoff);
  for (const Elf64_Phdr& segment : std::span(first, header.e_phnum)) {
    if (segment.p_type != PT_GNU_EH_FRAME) continue;
    // Version 1 of .eh_frame_hdr, with a distance of four bytes to .eh_frame.
    const char* const index = kOwnImage + segment.p_vaddr;
    if (std::memcmp(index, "\x01\x1b", 2) != 0) return;
    int32_t distance = 0;
    std::memcpy(&distance, index + 4, sizeof distance);
    RegisterUnwindTables(index + 4 + distance);
  }
}

}  // namespace candor
