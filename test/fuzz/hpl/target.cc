// The input is honest-profiler's log.

#include "src/formats/read/read_hpl.h"
#include "test/fuzz/profile_checks.h"

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  if (candor::BeginsAsHpl({data, size})) candor::CheckProfileFile({data, size}, "input.hpl");
  return 0;
}
