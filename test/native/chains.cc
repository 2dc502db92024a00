#include "test/native/chains.h"

#include <alloca.h>

#include <cstdlib>
#include <ctime>

namespace chains {
namespace {

// After a call, this keeps it from becoming a jump.
void Keep(const void* pointer = nullptr) { asm volatile("" : : "r"(pointer) : "memory"); }

struct Item {
  Leaf leaf;
  void* argument;
};

int Compare(const void* left, const void*) {
  const auto& item = *static_cast<const Item*>(left);
  item.leaf(item.argument);
  return 0;
}

[[gnu::noinline]] void Inner(Leaf leaf, void* argument) {
  leaf(argument);
  Keep();
}

[[gnu::noinline]] void Middle(Leaf leaf, void* argument) {
  volatile size_t size = 1000;
  Keep(alloca(size));
  Inner(leaf, argument);
  Keep();
}

}  // namespace

void Outer(Leaf leaf, void* argument) {
  Middle(leaf, argument);
  Keep();
}

[[gnu::noinline]] void Sort(Leaf leaf, void* argument) {
  Item items[] = {{leaf, argument}, {leaf, argument}};
  std::qsort(items, 2, sizeof(Item), Compare);
}

[[gnu::noinline]] void Recurse(int depth, Leaf leaf, void* argument) {
  depth == 1 ? leaf(argument) : Recurse(depth - 1, leaf, argument);
  Keep();
}

extern "C" void FlipTrapFlag();
extern "C" int SpinPause();

void SingleStep() {
  FlipTrapFlag();
  timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  SpinPause();
  Sort([](void*) {}, nullptr);
  Outer([](void*) {}, nullptr);
  FlipTrapFlag();
  Keep();
}

asm(R"(
  .pushsection .text
  .macro begin name
    .globl \name
    .type \name, @function
    \name:
  .endm
  .macro end name
    .size \name, . - \name
  .endm
  .macro call_leaf
    mov %rdi, %rax
    mov %rsi, %rdi
    call *%rax
  .endm

  begin FlipTrapFlag
    .cfi_startproc
    pushf
    .cfi_adjust_cfa_offset 8
    xorq $0x100, (%rsp)
    popf
    .cfi_adjust_cfa_offset -8
    ret
    .cfi_endproc
  end FlipTrapFlag

  # As in HotSpot: no unwind information and no size.
  begin SpinPause
    pause
    movq $1, %rax
    ret

  begin WithoutUnwindInfo
    push %rbp
    mov %rsp, %rbp
    call_leaf
    pop %rbp
    ret
  end WithoutUnwindInfo

  begin EndsWithCall
    .cfi_startproc
    push %rax
    .cfi_adjust_cfa_offset 8
    call_leaf
    .cfi_endproc
  end EndsWithCall

  begin FirstOfTwo
    .cfi_startproc
    pop %rax
    ret
  end FirstOfTwo
  begin SecondOfTwo
    push %rax
    .cfi_adjust_cfa_offset 8
    call_leaf
    pop %rax
    .cfi_adjust_cfa_offset -8
    ret
    .cfi_endproc
  end SecondOfTwo

  begin WithBadRule
    .cfi_startproc
    push %rax
    .cfi_register 16, 2000000000
    call_leaf
    pop %rax
    ret
    .cfi_endproc
  end WithBadRule
  .popsection
)");

}  // namespace chains
