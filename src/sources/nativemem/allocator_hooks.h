#pragma once

#include <vector>

#include "src/native/import_hooks.h"
#include "src/sources/nativemem/native_sampler.h"

namespace candor {

// The families of hooks that feed that sampler: one for `malloc` and its kin, and one for
// `mmap`. Once, while setting up.
std::vector<ImportHooks::Family*> MakeAllocatorHooks(NativeSampler& sampler);

}  // namespace candor
