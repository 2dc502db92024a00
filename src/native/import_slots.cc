#include "src/native/import_slots.h"

#include <dlfcn.h>
#include <linux/futex.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <span>

namespace candor {
namespace {

// By having the kernel add zero to it.
bool IsWritable(void* place) {
  uint32_t unused = 0;
  return syscall(SYS_futex, &unused, FUTEX_WAKE_OP_PRIVATE, 0, 0, place,
                 FUTEX_OP(FUTEX_OP_ADD, 0, FUTEX_OP_CMP_EQ, 0)) >= 0;
}

}  // namespace

ImportSlots::ImportSlots(const Loader& loader, const OwnMemory& memory, const Load& load)
    : load_(load), path_(Loader::NameOf(memory, load)) {
  handle_ = dlopen(path_.empty() ? nullptr : path_.c_str(), RTLD_LAZY | RTLD_NOLOAD);
  if (handle_ == nullptr) dlerror();  // which the program must not find
  if (reinterpret_cast<uintptr_t>(handle_) == load.record && loader.IsCurrent(memory, load))
    segments_ = Loader::SegmentsOf(memory, load);
}

ImportSlots::~ImportSlots() {
  if (handle_ != nullptr) dlclose(handle_);
}

bool ImportSlots::Holds(const void* address) const {
  return std::ranges::any_of(segments_, [&](const Elf64_Phdr& segment) {
    return segment.p_type == PT_LOAD &&
           reinterpret_cast<uintptr_t>(address) - load_.bias - segment.p_vaddr < segment.p_memsz;
  });
}

uintptr_t ImportSlots::Entry(int64_t tag) const {
  for (const auto* entry = reinterpret_cast<const Elf64_Dyn*>(load_.dynamic);
       entry->d_tag != DT_NULL; ++entry) {
    if (entry->d_tag == tag) return entry->d_un.d_val;
  }
  return 0;
}

// glibc relocates these in place, except where they are read-only.
uintptr_t ImportSlots::Pointer(int64_t tag) const {
  const uintptr_t pointer = Entry(tag);
  return pointer == 0 || Holds(reinterpret_cast<void*>(pointer)) ? pointer : pointer + load_.bias;
}

void ImportSlots::ForEach(const std::function<void(const Slot&)>& visit) const {
  if (segments_.empty()) return;
  const auto* const symbols = reinterpret_cast<const Elf64_Sym*>(Pointer(DT_SYMTAB));
  const auto* const names = reinterpret_cast<const char*>(Pointer(DT_STRTAB));
  const auto visit_all = [&](int64_t table, int64_t size, size_t without_symbols) {
    const std::span all(reinterpret_cast<const Elf64_Rela*>(Pointer(table)),
                        Entry(size) / sizeof(Elf64_Rela));
    for (const Elf64_Rela& relocation : all.subspan(std::min(without_symbols, all.size()))) {
      const uintptr_t address = load_.bias + relocation.r_offset;
      if (std::ranges::count(arch::kImportRelocations, ELF64_R_TYPE(relocation.r_info)) == 0 ||
          relocation.r_addend != 0 || address % sizeof(void*) != 0) {
        continue;
      }
      const Elf64_Sym& symbol = symbols[ELF64_R_SYM(relocation.r_info)];
      auto** const place = reinterpret_cast<void**>(address);
      const bool is_own = reinterpret_cast<uintptr_t>(*place) == load_.bias + symbol.st_value;
      visit({names + symbol.st_name, place, table == DT_JMPREL && Holds(*place) && !is_own});
    }
  };
  if (symbols == nullptr || names == nullptr) return;
  visit_all(DT_RELA, DT_RELASZ, Entry(DT_RELACOUNT));
  visit_all(DT_JMPREL, DT_PLTRELSZ, 0);
}

// A page stays as it was found: another tool may have made it writable, and count on that.
void ImportSlots::Write(void** place, void* function) {
  const size_t size = sysconf(_SC_PAGESIZE);
  auto* const page = reinterpret_cast<void*>(reinterpret_cast<uintptr_t>(place) & -size);
  const bool was_writable = IsWritable(place);
  if (!was_writable && mprotect(page, size, PROT_READ | PROT_WRITE) != 0) return;
  std::atomic_ref(*place).store(function);
  if (!was_writable) mprotect(page, size, PROT_READ);
}

}  // namespace candor
