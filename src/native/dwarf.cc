#include "src/native/dwarf.h"

#include <algorithm>
#include <cstring>

// No public header declares it, though every remote unwinder needs it.
extern "C" int UNW_OBJ(dwarf_search_unwind_table)(unw_addr_space_t, unw_word_t, unw_dyn_info_t*,
                                                  unw_proc_info_t*, int, void*);

namespace candor {
namespace {

// libunwind sees the current library here, where no stack can be. So its rules, which may point to
// expressions in the library, hold wherever that is loaded.
constexpr uint64_t kLibraryBase = uint64_t{1} << 62;

constexpr int kMaxReadsToDecode = 1 << 16;
constexpr int kMaxReadsToApply = 1 << 12;

// libunwind's dwarf_where_t.
enum Kind : uint8_t { kUndefined, kSame, kInFrame, kInRegister, kExpression, kValueExpression };
constexpr size_t kFrameBase = arch::kDwarfRegisters;
constexpr int kReturn = arch::kDwarfReturnAddress;
constexpr bool kCallsPush = arch::kBytesPushedByCall != 0;

Dwarf::View& ViewOf(void* argument) { return *static_cast<Dwarf::View*>(argument); }

int AccessMemory(unw_addr_space_t, unw_word_t address, unw_word_t* value, int write,
                 void* argument) {
  Dwarf::View& view = ViewOf(argument);
  *value = 0;
  if (write != 0 || --view.reads_left < 0) return -UNW_EINVAL;

  const std::span<const std::byte> bytes = view.stack->bytes;
  const uint64_t at = address - view.stack->start;
  if (at < bytes.size() && bytes.size() - at >= sizeof *value) {
    std::memcpy(value, &bytes[at], sizeof *value);
    return 0;
  }
  if (address - kLibraryBase > UINT32_MAX) {
    view.missed_stack = true;
    return -UNW_EINVAL;
  }
  const auto word = view.pages.Get<unw_word_t>(view.library, address - kLibraryBase);
  view.missed_library |= !word;
  *value = word.value_or(0);
  return word ? 0 : -UNW_EINVAL;
}

int AccessRegister(unw_addr_space_t, unw_regnum_t number, unw_word_t* value, int write,
                   void* argument) {
  if (write != 0 || static_cast<size_t>(number) >= arch::kSavedRegisters) return -UNW_EBADREG;
  *value = ViewOf(argument).stack->registers[arch::kSavedByDwarfNumber[number]];
  return 0;
}

int FindFunction(unw_addr_space_t space, unw_word_t pc, unw_proc_info_t* info, int need_rules,
                 void* argument) {
  return UNW_OBJ(dwarf_search_unwind_table)(space, pc, ViewOf(argument).table, info, need_rules,
                                            argument);
}

unw_accessors_t Accessors() {
  unw_accessors_t accessors{};
  accessors.find_proc_info = FindFunction;
  accessors.put_unwind_info = [](unw_addr_space_t, unw_proc_info_t*, void*) {};
  accessors.get_dyn_info_list_addr = [](unw_addr_space_t, unw_word_t*, void*) {
    return -UNW_ENOINFO;
  };
  accessors.access_mem = AccessMemory;
  accessors.access_reg = AccessRegister;
  accessors.access_fpreg = [](unw_addr_space_t, unw_regnum_t, unw_fpreg_t*, int, void*) {
    return -UNW_EBADREG;
  };
  return accessors;
}

struct RowCollector {
  uint64_t start;
  std::vector<FunctionRules::Row>& rows;

  static int Add(void* argument, void* rule, size_t size, unw_word_t from, unw_word_t to) {
    const RowCollector& self = *static_cast<RowCollector*>(argument);
    const uint64_t expected = self.start + (self.rows.empty() ? 0 : self.rows.back().end);
    if (size != sizeof(UnwindRule) || from != expected || to - self.start > UINT32_MAX) {
      return -UNW_EINVAL;
    }
    self.rows.push_back({static_cast<uint32_t>(to - self.start), {}});
    std::memcpy(&self.rows.back().rule, rule, size);
    return 0;
  }
};

}  // namespace

const UnwindRule& UnwindRule::Frameless() {
  static constexpr UnwindRule kRule = [] {
    UnwindRule rule{kReturn, {}, {}};
    rule.kinds.fill(kSame);
    rule.kinds[kFrameBase] = kInRegister;
    rule.values[kFrameBase] = arch::kDwarfSp;
    rule.values[kFrameBase + 1] = arch::kBytesPushedByCall;
    rule.kinds[kReturn] = kCallsPush ? kInFrame : kSame;
    rule.values[kReturn] = -arch::kBytesPushedByCall;
    return rule;
  }();
  return kRule;
}

bool UnwindRule::IsUsable() const {
  for (size_t i = 0; i <= kFrameBase; ++i) {
    if (kinds[i] == kInRegister && values[i] >= arch::kDwarfRegisters) return false;
  }
  // libunwind takes the frame address for the caller's sp, which it is not inside longjmp.
  const uint8_t sp = kinds[arch::kDwarfSp];
  return return_column == kReturn && (kinds[kReturn] != kSame || !kCallsPush) &&
         (kinds[kFrameBase] == kInRegister || kinds[kFrameBase] == kExpression) &&
         sp != kInRegister && sp != kInFrame;
}

bool UnwindRule::IsOutermost() const { return kinds[kReturn] == kUndefined; }

std::optional<SimpleRule> UnwindRule::Simplified() const {
  const auto offset = [&](size_t column) { return static_cast<int32_t>(values[column]); };
  const auto fits = [&](size_t column) {
    return offset(column) == static_cast<int64_t>(values[column]);
  };
  const auto is_saved = [&](size_t column) {
    return kinds[column] == kInFrame && fits(column) && offset(column) != 0;
  };
  const bool is_from_fp = values[kFrameBase] == arch::kDwarfFp;
  const bool has_expression = std::ranges::any_of(
      std::span(kinds).first(kFrameBase),
      [](uint8_t kind) { return kind == kExpression || kind == kValueExpression; });
  if (has_expression || kinds[kFrameBase] != kInRegister || !fits(kFrameBase + 1) ||
      (!is_from_fp && values[kFrameBase] != arch::kDwarfSp) || !is_saved(kReturn) ||
      (kinds[arch::kDwarfFp] != kSame && !is_saved(arch::kDwarfFp))) {
    return std::nullopt;
  }
  return SimpleRule{is_from_fp, offset(kFrameBase + 1), offset(kReturn),
                    is_saved(arch::kDwarfFp) ? offset(arch::kDwarfFp) : 0};
}

Dwarf::Dwarf(const LibraryMap& libraries, PageCache& pages)
    : libraries_(libraries), walk_{pages}, cursor_{} {}

Dwarf::~Dwarf() {
  if (space_ != nullptr) unw_destroy_addr_space(space_);
}

bool Dwarf::Start(unw_cursor_t& cursor, View& view) {
  if (space_ == nullptr) {
    unw_accessors_t accessors = Accessors();
    space_ = unw_create_addr_space(&accessors, 0);
  }
  return space_ != nullptr && unw_init_remote(&cursor, space_, &view) == 0;
}

std::optional<FunctionRules> Dwarf::Decode(uint32_t library, uint64_t entry, uint64_t start) {
  unw_dyn_info_t table{};
  table.format = UNW_INFO_FORMAT_REMOTE_TABLE;
  table.end_ip = UINT64_MAX;
  table.u.rti.segbase = kLibraryBase + libraries_[library].unwind_index;
  table.u.rti.table_data = kLibraryBase + entry;
  table.u.rti.table_len = 1;

  arch::SavedRegisters registers{};
  const uint64_t pc = kLibraryBase + start;
  registers[arch::kSavedPc] = pc;
  const NativeStack at_entry{registers, 0, {}, 0};
  View view{walk_.pages, &at_entry, library, &table, kMaxReadsToDecode};
  unw_cursor_t cursor;
  if (!Start(cursor, view)) return std::nullopt;

  FunctionRules function;
  RowCollector collector{pc, function.rows};
  if (unw_reg_states_iterate(&cursor, RowCollector::Add, &collector) < 0) {
    if (view.missed_library) return std::nullopt;
    function.rows.clear();
  }
  function.signal_frame = unw_is_signal_frame(&cursor) > 0;
  return function;
}

bool Dwarf::Begin(const NativeStack& stack) {
  walk_.stack = &stack;
  walk_.reads_left = kMaxReadsToApply;
  return Start(cursor_, walk_);
}

Dwarf::Step Dwarf::Apply(uint32_t library, const UnwindRule& rule) {
  walk_.library = library;
  walk_.reads_left = kMaxReadsToApply;
  walk_.missed_stack = false;
  if (unw_apply_reg_state(&cursor_, const_cast<UnwindRule*>(&rule)) >= 0 && Pc() != 0)
    return Step::kDone;
  return walk_.missed_stack ? Step::kOutsideCopy : Step::kFailed;
}

uintptr_t Dwarf::Register(int number) {
  unw_word_t value = 0;
  return unw_get_reg(&cursor_, number, &value) == 0 ? value : 0;
}

}  // namespace candor
