#include "src/sources/nativemem/allocator_hooks.h"

#include <dlfcn.h>
#include <malloc.h>
#include <sys/mman.h>

#include <cstdlib>

namespace candor {
namespace {

NativeSampler* hooked_sampler = nullptr;

// Each hook's frame is where the unwinding begins, so none may be inlined in another or left early.
[[gnu::always_inline]] inline void* Sampled(void* block, size_t size, bool is_mapping = false) {
  if (block != nullptr && hooked_sampler->IsDue(size)) [[unlikely]] {
    // Within the call of the hook.
    const arch::Frame caller{reinterpret_cast<uintptr_t>(__builtin_return_address(0)) - 1,
                             reinterpret_cast<uintptr_t>(__builtin_dwarf_cfa()),
                             *static_cast<const uintptr_t*>(__builtin_frame_address(0))};
    hooked_sampler->Take(block, size, is_mapping, caller);
  }
  return block;
}

void* Malloc(size_t size) { return Sampled(std::malloc(size), size); }
void* Calloc(size_t count, size_t size) { return Sampled(std::calloc(count, size), count * size); }
void* AlignedAlloc(size_t alignment, size_t size) {
  return Sampled(std::aligned_alloc(alignment, size), size);
}
void* Memalign(size_t alignment, size_t size) { return Sampled(memalign(alignment, size), size); }

int PosixMemalign(void** block, size_t alignment, size_t size) {
  const int error = posix_memalign(block, alignment, size);
  if (error == 0) Sampled(*block, size);
  return error;
}

// Before the call, after which another thread can be given the address.
void Free(void* block) {
  hooked_sampler->OnFree(block);
  std::free(block);
}

void* Realloc(void* block, size_t size) {
  hooked_sampler->OnFree(block);
  return Sampled(std::realloc(block, size), size);
}

// Address space that is only reserved takes no memory.
void* Map(void* wanted, size_t size, int protection, int flags, int descriptor, off_t offset) {
  if ((flags & MAP_FIXED) != 0) hooked_sampler->OnUnmap(wanted, size);
  void* const start = mmap(wanted, size, protection, flags, descriptor, offset);
  if (start != MAP_FAILED && (flags & MAP_ANONYMOUS) != 0 && (protection & PROT_WRITE) != 0)
    Sampled(start, size, true);
  return start;
}

int Unmap(void* start, size_t size) {
  hooked_sampler->OnUnmap(start, size);
  return munmap(start, size);
}

void* Remap(void* start, size_t size, size_t new_size, int flags, void* wanted) {
  hooked_sampler->OnUnmap(start, size);
  return mremap(start, size, new_size, flags, wanted);
}

// libstdc++'s operators call malloc, but a preloaded allocator brings its own.
template <int kPlace, typename... Rest>
struct Operator {
  static void* New(size_t size, Rest... rest) {
    return Sampled(reinterpret_cast<decltype(New)*>(original)(size, rest...), size);
  }

  static void Delete(void* block, Rest... rest) {
    hooked_sampler->OnFree(block);
    reinterpret_cast<decltype(Delete)*>(original)(block, rest...);
  }

  static inline void* original = nullptr;
};

void* LibraryOf(void* function) {
  Dl_info found{};
  return function != nullptr && dladdr(function, &found) != 0 ? found.dli_fbase : nullptr;
}

std::vector<ImportHooks::Hook> OwnOperators() {
  std::vector<ImportHooks::Hook> hooks;
  const auto add = [&]<typename Function>(const char* name, void*& original, Function* hook) {
    original = dlsym(RTLD_DEFAULT, name);
    if (LibraryOf(original) == LibraryOf(reinterpret_cast<void*>(malloc)))
      hooks.emplace_back(name, reinterpret_cast<Function*>(original), hook);
  };
  add("_Znwm", Operator<0>::original, Operator<0>::New);
  add("_Znam", Operator<1>::original, Operator<1>::New);
  add("_ZdlPv", Operator<2>::original, Operator<2>::Delete);
  add("_ZdaPv", Operator<3>::original, Operator<3>::Delete);
  add("_ZdlPvm", Operator<4, size_t>::original, Operator<4, size_t>::Delete);
  add("_ZdaPvm", Operator<5, size_t>::original, Operator<5, size_t>::Delete);
  dlerror();
  return hooks;
}

// An allocator other than glibc's gets its own memory through these, which would count it twice.
bool IsNoAllocator(const ImportSlots& library) {
  return !library.Holds(reinterpret_cast<void*>(malloc)) ||
         library.FileName().starts_with("libc.so");
}

// The JVM maps its heap, its code and its metaspace, which are accounted for by themselves.
bool MapsForItself(const ImportSlots& library) {
  return !library.Holds(reinterpret_cast<void*>(malloc)) && library.FileName() != "libjvm.so";
}

template <typename Function, typename Original>
ImportHooks::Hook HookOf(std::string_view name, Original* original, Function* hook) {
  return {name, reinterpret_cast<Function*>(reinterpret_cast<void*>(original)), hook};
}

}  // namespace

std::vector<ImportHooks::Family*> MakeAllocatorHooks(NativeSampler& sampler) {
  hooked_sampler = &sampler;
  std::vector<ImportHooks::Hook> hooks = OwnOperators();
  hooks.insert(hooks.end(), {HookOf("malloc", malloc, Malloc), HookOf("calloc", calloc, Calloc),
                             HookOf("realloc", realloc, Realloc), HookOf("free", free, Free),
                             HookOf("aligned_alloc", aligned_alloc, AlignedAlloc),
                             HookOf("memalign", memalign, Memalign),
                             HookOf("posix_memalign", posix_memalign, PosixMemalign)});
  return {
      new ImportHooks::Family{std::move(hooks), IsNoAllocator},
      new ImportHooks::Family{{HookOf("mmap", mmap, Map), HookOf("mmap64", mmap64, Map),
                               HookOf("munmap", munmap, Unmap), HookOf("mremap", mremap, Remap)},
                              MapsForItself}};
}

}  // namespace candor
