#pragma once

// Known call chains, optimized and without frame pointers. Each ends by calling `leaf(argument)`.

namespace chains {

using Leaf = void (*)(void*);

// Outer calls Middle, which has a frame of variable size, which calls Inner.
void Outer(Leaf leaf, void* argument);

// Calls qsort, which calls Compare.
void Sort(Leaf leaf, void* argument);

void Recurse(int depth, Leaf leaf, void* argument);

// Calls into libc and the vDSO with the trap flag set: every instruction raises SIGTRAP.
void SingleStep();

extern "C" {
// Keeps a frame pointer, but has no unwind information.
void WithoutUnwindInfo(Leaf leaf, void* argument);

// Its call is its last instruction, so that it returns into the function after it.
void EndsWithCall(Leaf leaf, void* argument);

// Shares its unwind information with the function before it.
void SecondOfTwo(Leaf leaf, void* argument);

// Its unwind information claims that the return address is in a register that does not exist.
void WithBadRule(Leaf leaf, void* argument);
}

}  // namespace chains
