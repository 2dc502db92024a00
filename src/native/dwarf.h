#pragma once

#include <array>
#include <compare>
#include <vector>

#include "src/arch/arch.h"
#include "src/native/native_stack.h"
#include "src/native/page_cache.h"
#include "src/native/simple_rule.h"

#include CANDOR_LIBUNWIND_HEADER

namespace candor {

// How to find a caller's registers. libunwind hands these out as opaque bytes, but it indexes
// arrays with them unchecked, so we mirror its dwarf_reg_state_t in order to check them first.
struct UnwindRule {
  uint64_t return_column;
  // The registers, then the frame address's base and offset.
  std::array<uint8_t, arch::kDwarfRegisters + 2> kinds;
  std::array<uint64_t, arch::kDwarfRegisters + 2> values;
  auto operator<=>(const UnwindRule&) const = default;  // NOLINT(modernize-use-nullptr)

  // For code that has pushed nothing.
  static const UnwindRule& Frameless();

  bool IsUsable() const;
  bool IsOutermost() const;
  std::optional<SimpleRule> Simplified() const;
};

// The rules of one function, in the order of their addresses.
struct FunctionRules {
  struct Row {
    uint32_t end;  // from the start of the function
    UnwindRule rule;
  };
  std::vector<Row> rows;  // none if the information is malformed
  bool signal_frame = false;
};

// All our use of libunwind: it decodes rules, and applies them to a copy of a stack. We never call
// unw_step, which guesses from the frame pointer where it finds no rule.
class Dwarf {
 public:
  enum class Step : uint8_t { kDone, kOutsideCopy, kFailed };

  Dwarf(const LibraryMap& libraries, PageCache& pages);
  ~Dwarf();
  Dwarf(const Dwarf&) = delete;
  Dwarf& operator=(const Dwarf&) = delete;

  // Decodes the function at `start`, whose entry in the library's .eh_frame_hdr is at `entry`.
  // Gives nothing if the library cannot be read. A walk may be under way.
  std::optional<FunctionRules> Decode(uint32_t library, uint64_t entry, uint64_t start);

  // Starts a walk at the innermost frame. `stack` must outlast it.
  bool Begin(const NativeStack& stack);

  // Moves to the caller, by a rule that was decoded from `library`.
  Step Apply(uint32_t library, const UnwindRule& rule);

  // Of the current frame, or 0 if unknown.
  uintptr_t Pc() { return arch::WithoutSignature(Register(arch::kDwarfPc)); }
  uintptr_t Sp() { return Register(arch::kDwarfSp); }
  uintptr_t Fp() { return Register(arch::kDwarfFp); }

  // What libunwind's callbacks can see.
  struct View {
    PageCache& pages;
    const NativeStack* stack = nullptr;
    uint32_t library = 0;
    unw_dyn_info_t* table = nullptr;
    int reads_left = 0;  // malformed information can loop
    bool missed_stack = false;
    bool missed_library = false;
  };

 private:
  bool Start(unw_cursor_t& cursor, View& view);
  uintptr_t Register(int number);

  const LibraryMap& libraries_;
  unw_addr_space_t space_ = nullptr;
  View walk_;
  unw_cursor_t cursor_;
};

}  // namespace candor
