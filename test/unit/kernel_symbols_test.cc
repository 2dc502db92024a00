#include "src/native/kernel_symbols.h"

#include <gtest/gtest.h>

#include <sstream>

namespace candor {
namespace {

TEST(KernelSymbols, NameOnlyWhatAFunctionCovers) {
  std::istringstream listing(
      "ffffffffc0000000 t fuse_read\t[fuse]\n"
      "0000000000000000 A fixed_percpu_data\n"
      "ffffffff81000000 T vfs_read\n"
      "ffffffff81000100 t copy.isra.0\n"
      "ffffffff81000200 D jiffies\n"
      "nonsense\n\n");
  const KernelSymbols symbols(listing);
  EXPECT_EQ(symbols.At(0xffffffff810000ff), "vfs_read");
  EXPECT_EQ(symbols.At(0xffffffff81000100), "copy");
  EXPECT_EQ(symbols.At(0xffffffffc0000040), "fuse_read");
  for (const uint64_t address : {uint64_t{8}, 0xffffffff81000208, 0xffffffffd0000000})
    EXPECT_EQ(symbols.At(address), "") << address;
}

}  // namespace
}  // namespace candor
