// Points the table walker at unmapped memory, at garbage, and at true stacks with words changed.

#include <sys/mman.h>

#include <array>
#include <cstdio>
#include <random>

#include "test/walker/test_agent.h"

namespace candor {
namespace {

constexpr size_t kWords = 2048;
constexpr size_t kForbiddenSize = 1 << 20;

const auto forbidden = reinterpret_cast<uintptr_t>(
    mmap(nullptr, kForbiddenSize, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
std::mt19937_64 dice(1);
std::array<RawFrame, 65> frames;
int walks, frames_from_unmapped, whole_from_garbage;

// What would take a walker furthest: addresses that look right.
uintptr_t Plausible(const VmLayout& layout, uintptr_t pc, uintptr_t stack) {
  const auto in = [](AddressRange range) {
    return range.begin + dice() % std::max<size_t>(range.end - range.begin, 1);
  };
  const AddressRange& heap = layout.heaps.at(dice() % 3).reserved;
  const std::array choices = {dice(),
                              dice() % 256,
                              forbidden + dice() % kForbiddenSize / 8 * 8,
                              stack + dice() % (kWords / 4) * 8,
                              in(layout.code_cache),
                              in({heap.begin, heap.begin + (1 << 20)}),
                              in(layout.interpreter),
                              layout.call_stub_return,
                              pc + dice() % 512};
  return choices.at(dice() % choices.size());
}

}  // namespace

void OnSignal(const Walkers& walkers, ucontext_t& context) {
  const VmLayout& layout = walkers.layout;
  const uintptr_t thread = reinterpret_cast<uintptr_t>(walkers.jni) - layout.thread.jni_env;
  // With an anchor it would not look at the registers.
  if (Peek<uintptr_t>(thread + layout.thread.anchor + layout.anchor.sp) != 0) return;
  const uintptr_t pc = arch::Registers(&context).Top().pc;
  if (!layout.code_cache.Contains(pc)) return;

  std::array<uintptr_t, kWords> garbage{};
  const auto start = reinterpret_cast<uintptr_t>(garbage.data());
  for (uintptr_t& word : garbage) word = Plausible(layout, pc, start);
  for (int round = 0; round < 20; ++round, walks += 3) {
    ucontext_t wrong = context;
#ifdef __aarch64__
    auto* const registers = &wrong.uc_mcontext.regs[0];
#else
    auto* const registers = &wrong.uc_mcontext.gregs[0];
#endif
    for (auto& value : std::span(registers, arch::kSavedRegisters))
      value = Plausible(layout, pc, start);
    registers[arch::kSavedSp] = round % 2 == 0 ? forbidden + 4096 : dice();
    frames_from_unmapped += walkers.Tables(wrong, frames).frame_count;
    registers[arch::kSavedSp] = start + dice() % 64 * 8;
    whole_from_garbage += walkers.Tables(wrong, frames).outcome == Outcome::kWhole ? 1 : 0;

    // The thread stands still, and gets its word back before it goes on.
    const uintptr_t sp = arch::Registers(&context).Top().sp;
    auto& word = reinterpret_cast<volatile uintptr_t*>(sp)[dice() % 64];
    const uintptr_t saved = word;
    word = Plausible(layout, pc, sp);
    walkers.Tables(context, frames);
    word = saved;
  }
}

void Report(jvmtiEnv*, JNIEnv*) {
  std::printf("truth walks %d\ntruth frames_from_unmapped %d\ntruth whole_from_garbage %d\n", walks,
              frames_from_unmapped, whole_from_garbage);
  std::fflush(stdout);
}

}  // namespace candor
