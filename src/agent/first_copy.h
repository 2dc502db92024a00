#pragma once

#include <dlfcn.h>

namespace candor {

// One of the library's entry points, in the copy of it that this process loaded first. The loader
// knows every copy by one name, whatever its path. Null if that copy lacks it.
template <typename Function>
Function* InFirstCopy(const char* name) {
  void* const first = dlopen("libcandor.so", RTLD_NOW | RTLD_NOLOAD);
  return first == nullptr ? nullptr : reinterpret_cast<Function*>(dlsym(first, name));
}

// The same, but null also if this copy is the first.
template <typename Function>
Function* InEarlierCopy(const char* name) {
  static const char kInThisCopy = 0;
  Function* const function = InFirstCopy<Function>(name);
  Dl_info theirs{};
  Dl_info ours{};
  return dladdr(reinterpret_cast<void*>(function), &theirs) != 0 &&
                 dladdr(&kInThisCopy, &ours) != 0 && theirs.dli_fbase != ours.dli_fbase
             ? function
             : nullptr;
}

}  // namespace candor
