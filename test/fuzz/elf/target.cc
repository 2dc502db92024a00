// The input is a library: as a file with symbols and a debug link, and in memory, with exported
// symbols and unwind tables. Nothing may throw.

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <sstream>

#include "src/native/elf_file.h"
#include "src/native/function_name.h"
#include "src/native/kernel_symbols.h"
#include "src/native/loaded_image.h"
#include "src/native/native_unwinder.h"
#include "src/native/symbol_search.h"
#include "test/fuzz/elf/fake_loader.h"
#include "test/fuzz/require.h"

namespace candor {
namespace {

constexpr uint64_t kPlacesInCode = 24;

std::string PathOfCopy(std::string_view bytes) {
  static const int kFile = memfd_create("input", 0);
  Require(
      ftruncate(kFile, 0) == 0 && pwrite(kFile, bytes.data(), bytes.size(), 0) == std::ssize(bytes),
      "the input can be copied");
  return "/proc/self/fd/" + std::to_string(kFile);
}

void ReadAsFile(std::string_view bytes) {
  const ElfFile file(PathOfCopy(bytes));
  Require(bytes.find(file.BuildId()) != bytes.npos, "the build id is in the file");
  if (const auto link = file.FindDebugLink()) {
    Require(!link->name.empty() && link->name.find('/') == std::string::npos,
            "a debug link stays in its folder", link->name);
    Require(file.Checksum().has_value(), "a file with sections has a checksum");
  }
  std::vector<NativeFrame> frames;
  for (uint64_t offset = 0; offset < 4096; offset += 16) frames.push_back({0, 1, offset});
  SymbolSearch search(frames);
  for (const uint32_t type : {SHT_SYMTAB, SHT_DYNSYM}) {
    search.Scan(file.File(), file.FindSymbols(type));
  }
  for (size_t i = 0; i < frames.size(); ++i) {
    const std::string& symbol = search.Symbol(i);
    if (i > 0 && symbol == search.Symbol(i - 1)) continue;
    Require(bytes.find(symbol) != bytes.npos, "a symbol is in the file", symbol);
    Require(FunctionName(symbol).size() < 1 << 20, "a name is under 1 MiB", symbol);
  }
}

void ReadAsLoaded(std::span<const char> memory) {
  const OwnMemory own_memory;
  const Extent code = LoadedImage(own_memory, Loader().List(own_memory).front()).Code();
  // Return addresses all over the code, so that a walk goes on whatever a frame's size.
  std::array<uintptr_t, kPlacesInCode> words;
  for (uint64_t i = 0; i < words.size(); ++i) {
    words[i] = reinterpret_cast<uintptr_t>(&memory[0]) + code.start + code.size * i / words.size();
  }
  constexpr uintptr_t kStackStart = 1 << 16;
  arch::SavedRegisters registers;
  registers.fill(kStackStart);

  NativeUnwinder unwinder("/dev/null");
  std::vector<NativeFrame> frames;
  for (const uintptr_t pc : words) {
    registers[arch::kSavedPc] = pc;
    const size_t before = frames.size();
    unwinder.Unwind({registers, kStackStart, std::as_bytes(std::span(words)), 0}, frames);
    Require(frames.size() - before <= NativeUnwinder::kMaxFrames, "a walk is bounded");
    if (frames.size() == before) continue;
    const uint64_t offset = pc - reinterpret_cast<uintptr_t>(&memory[0]);
    Require(offset - frames[before].offset < std::max(frames[before].size, 10U),
            "the leaf is the function that the thread was in");
  }
  std::ranges::sort(frames, {}, &NativeFrame::offset);
  frames.erase(std::unique(frames.begin(), frames.end()), frames.end());
  Require(unwinder.Describe(frames).size() == frames.size(), "each frame has a name");
  Require(unwinder.MemorySize() < 16 << 20, "the caches are bounded");
}

}  // namespace
}  // namespace candor

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  std::istringstream listing({data, size});
  candor::Require(candor::KernelSymbols(listing).At(0xffffffff81000010).size() <= size,
                  "a name is in its listing");
  candor::ReadAsFile({data, size});
  const std::span<const char> memory = candor::LoadAsOnlyLibrary({data, size});
  if (!memory.empty()) candor::ReadAsLoaded(memory);
  return 0;
}
