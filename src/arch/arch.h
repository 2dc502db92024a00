#pragma once

// All that Candor knows of the processor. Each kind has a folder, whose headers define the same
// names in candor::arch and are included from nowhere else:
//
//   platform.h      what Linux, ELF and DWARF lay down for it
//   instructions.h  the few instructions that are recognised in the JVM's code
//   frames.h        the shapes of HotSpot's frames
//   registers.h     what the registers of an interrupted thread tell
//
// What each name means is said in x86_64. Inline and async-signal-safe.

#if defined(__x86_64__)
#include "src/arch/x86_64/frames.h"
#include "src/arch/x86_64/instructions.h"
#include "src/arch/x86_64/platform.h"
#include "src/arch/x86_64/registers.h"
#elif defined(__aarch64__)
#include "src/arch/aarch64/frames.h"
#include "src/arch/aarch64/instructions.h"
#include "src/arch/aarch64/platform.h"
#include "src/arch/aarch64/registers.h"
#else
#error "src/arch has no folder for this processor"
#endif
