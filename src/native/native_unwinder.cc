#include "src/native/native_unwinder.h"

#include <algorithm>
#include <numeric>

#include "src/native/function_name.h"
#include "src/native/rule_cache.h"
#include "src/native/symbol_sources.h"

namespace candor {
namespace {

// All that lacks unwind information there is assembly that pushes nothing and calls nothing, such
// as the copying routines.
bool IsHotSpot(const Library& library) {
  return library.name == "libjvm.so" && library.unwind_index != 0;
}

}  // namespace

struct NativeUnwinder::Parts {
  std::string debug_folder;
  LibraryMap libraries;
  PageCache pages{libraries};
  Dwarf dwarf{libraries, pages};
  RuleCache rules{libraries, pages, dwarf};
};

NativeUnwinder::NativeUnwinder(std::string debug_folder) : parts_(std::make_unique<Parts>()) {
  parts_->debug_folder = std::move(debug_folder);
}

NativeUnwinder::~NativeUnwinder() = default;

void NativeUnwinder::Refresh() { parts_->libraries.Refresh(); }

NativeUnwinder::End NativeUnwinder::Unwind(const NativeStack& stack,
                                           std::vector<NativeFrame>& leaf_first) {
  using enum End::Why;
  using Owner = LibraryMap::Owner;
  if (stack.time_ns > parts_->libraries.RefreshedAtNs()) Refresh();
  Dwarf& dwarf = parts_->dwarf;
  if (!dwarf.Begin(stack)) return {kNoUnwindInfo, 0, 0, 0};

  bool interrupted = true;
  for (size_t depth = 0;; ++depth) {
    const uintptr_t pc = dwarf.Pc();
    const uintptr_t sp = dwarf.Sp();
    const uintptr_t fp = dwarf.Fp();
    // A call that never returns may be the last instruction of its function.
    const uintptr_t address = interrupted ? pc : pc - 1;
    const Owner owner = parts_->libraries.Find(address, stack.time_ns);
    if (owner.kind == Owner::Kind::kNone) return {kLeftLibraries, pc, sp, fp};
    if (owner.kind == Owner::Kind::kUncertain) return {kNoUnwindInfo, pc, sp, fp};
    if (depth == kMaxFrames) return {kTooDeep, pc, sp, fp};

    RuleCache::Found found = parts_->rules.Find(owner.library, address - owner.bias);
    if (found.rule == nullptr && interrupted && IsHotSpot(parts_->libraries[owner.library])) {
      found.rule = &UnwindRule::Frameless();
    }
    leaf_first.push_back(found.frame);
    if (found.rule == nullptr) return {kNoUnwindInfo, pc, sp, fp};
    if (found.rule->IsOutermost()) return {kOutermost, pc, sp, fp};

    const Dwarf::Step step = dwarf.Apply(owner.library, *found.rule);
    if (step == Dwarf::Step::kOutsideCopy) return {kCopyEnded, pc, sp, fp};
    // A caller lies higher, but a handler may have its own stack, and vfork pops its return
    // address.
    const bool rose = found.signal_frame || dwarf.Sp() > sp || (interrupted && dwarf.Sp() == sp);
    if (step == Dwarf::Step::kFailed || !rose) return {kNoUnwindInfo, pc, sp, fp};
    interrupted = found.signal_frame;
  }
}

std::vector<NativeUnwinder::Name> NativeUnwinder::Describe(std::span<const NativeFrame> frames) {
  std::vector<size_t> order(frames.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {},
                    [&](size_t i) { return std::pair(frames[i].library, frames[i].offset); });

  std::vector<Name> names(frames.size());
  for (size_t first = 0; first < order.size();) {
    const uint32_t number = frames[order[first]].library;
    if (number >= parts_->libraries.Size()) break;
    std::vector<NativeFrame> group;
    for (size_t i = first; i < order.size() && frames[order[i]].library == number; ++i) {
      group.push_back(frames[order[i]]);
    }
    const Library& library = parts_->libraries[number];
    SymbolSearch search(group);
    SearchSymbolSources(parts_->libraries, number, parts_->debug_folder, search);
    for (size_t i = 0; i < group.size(); ++i) {
      names[order[first + i]] = {FunctionName(search.Symbol(i)), library.name};
    }
    first += group.size();
  }
  return names;
}

size_t NativeUnwinder::MemorySize() const {
  return sizeof(Parts) + parts_->libraries.MemorySize() + parts_->pages.MemorySize() +
         parts_->rules.MemorySize();
}

}  // namespace candor
