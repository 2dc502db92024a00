#include "src/native/native_unwinder.h"

#include <algorithm>
#include <fstream>
#include <map>

#include "src/native/function_name.h"
#include "src/native/kernel_symbols.h"
#include "src/native/rule_cache.h"
#include "src/native/symbol_sources.h"

namespace candor {
namespace {

// All that lacks unwind information there is assembly that pushes nothing and calls nothing, such
// as the copying routines.
bool IsHotSpot(const Library& library) {
  return library.name == "libjvm.so" && library.unwind_index != 0;
}

// The frames to name in one library.
struct FrameGroup {
  KnownLibrary known;
  std::vector<std::pair<NativeFrame, size_t>> frames{};  // with their places in the request
};

void NameGroup(FrameGroup& group, const std::string& debug_folder, std::vector<NativeName>& names) {
  std::ranges::sort(group.frames, {}, [](const auto& frame) { return frame.first.offset; });
  std::vector<NativeFrame> by_offset(group.frames.size());
  std::ranges::transform(group.frames, by_offset.begin(), &std::pair<NativeFrame, size_t>::first);
  SymbolSearch search(by_offset);
  SearchSymbolSources(group.known, debug_folder, search);
  for (size_t i = 0; i < by_offset.size(); ++i)
    names[group.frames[i].second] = {FunctionName(search.Symbol(i)), group.known.library.name};
}

}  // namespace

struct NativeUnwinder::Parts {
  // `apply` moves the cursor by a rule, or returns nothing to give the walk up.
  template <typename Cursor, typename Apply>
  std::optional<End> Follow(int64_t time_ns, Cursor& cursor, Apply apply,
                            std::vector<NativeFrame>& leaf_first);

  std::string debug_folder;
  LibraryMap libraries;
  PageCache pages{libraries};
  Dwarf dwarf{libraries, pages};
  RuleCache rules{libraries, pages, dwarf};
  std::optional<KernelSymbols> kernel;
};

NativeUnwinder::NativeUnwinder(std::string debug_folder) : parts_(std::make_unique<Parts>()) {
  parts_->debug_folder = std::move(debug_folder);
}

NativeUnwinder::~NativeUnwinder() = default;

void NativeUnwinder::Refresh() { parts_->libraries.Refresh(); }

void NativeUnwinder::Pin(const void* code) {
  const LibraryMap::Owner owner =
      parts_->libraries.Find(reinterpret_cast<uintptr_t>(code), parts_->libraries.RefreshedAtNs());
  if (owner.kind == LibraryMap::Owner::Kind::kLibrary) parts_->pages.Pin(owner.library, owner.bias);
}

NativeUnwinder::End NativeUnwinder::Unwind(const NativeStack& stack,
                                           std::vector<NativeFrame>& leaf_first) {
  if (stack.time_ns > parts_->libraries.RefreshedAtNs()) Refresh();
  const size_t earlier = leaf_first.size();
  SimpleCursor cursor(stack);
  const auto apply = [&](uint32_t, const RuleCache::Rule& rule) {
    return rule.simple && cursor.Apply(*rule.simple) ? std::optional(Dwarf::Step::kDone)
                                                     : std::nullopt;
  };
  if (const auto end = parts_->Follow(stack.time_ns, cursor, apply, leaf_first)) return *end;
  leaf_first.resize(earlier);
  return UnwindFully(stack, leaf_first);
}

NativeUnwinder::End NativeUnwinder::UnwindFully(const NativeStack& stack,
                                                std::vector<NativeFrame>& leaf_first) {
  if (stack.time_ns > parts_->libraries.RefreshedAtNs()) Refresh();
  Dwarf& dwarf = parts_->dwarf;
  if (!dwarf.Begin(stack)) return {End::Why::kNoUnwindInfo, 0, 0, 0};
  const auto apply = [&](uint32_t library, const RuleCache::Rule& rule) {
    return std::optional(dwarf.Apply(library, *rule.full));
  };
  return parts_->Follow(stack.time_ns, dwarf, apply, leaf_first).value();
}

template <typename Cursor, typename Apply>
std::optional<NativeUnwinder::End> NativeUnwinder::Parts::Follow(
    int64_t time_ns, Cursor& cursor, Apply apply, std::vector<NativeFrame>& leaf_first) {
  using enum End::Why;
  using Owner = LibraryMap::Owner;
  bool interrupted = true;
  for (size_t depth = 0;; ++depth) {
    const uintptr_t pc = cursor.Pc();
    const uintptr_t sp = cursor.Sp();
    const uintptr_t fp = cursor.Fp();
    // A call that never returns may be the last instruction of its function.
    const uintptr_t address = interrupted ? pc : pc - 1;
    const Owner owner = libraries.Find(address, time_ns);
    if (owner.kind == Owner::Kind::kNone) return End{kLeftLibraries, pc, sp, fp};
    if (owner.kind == Owner::Kind::kUncertain) return End{kNoUnwindInfo, pc, sp, fp};
    if (depth == kMaxFrames) return End{kTooDeep, pc, sp, fp};

    RuleCache::Found found = rules.Find(owner.library, address - owner.bias);
    if (found.rule == nullptr && interrupted && IsHotSpot(libraries[owner.library])) {
      found.rule = &RuleCache::Rule::Frameless();
    }
    leaf_first.push_back(found.frame);
    if (found.rule == nullptr) return End{kNoUnwindInfo, pc, sp, fp};
    if (found.rule->is_outermost) return End{kOutermost, pc, sp, fp};

    const std::optional<Dwarf::Step> step = apply(owner.library, *found.rule);
    if (!step) return std::nullopt;
    if (step == Dwarf::Step::kOutsideCopy) return End{kCopyEnded, pc, sp, fp};
    // A caller lies higher, but a handler may have its own stack, and vfork pops its return
    // address.
    const bool rose = found.signal_frame || cursor.Sp() > sp || (interrupted && cursor.Sp() == sp);
    if (step == Dwarf::Step::kFailed || !rose) return End{kNoUnwindInfo, pc, sp, fp};
    interrupted = found.signal_frame;
  }
}

NativeUnwinder::Describer NativeUnwinder::DescribeLater(std::span<const NativeFrame> frames) const {
  std::map<uint32_t, FrameGroup> groups;
  for (size_t place = 0; place < frames.size(); ++place) {
    const uint32_t library = frames[place].library;
    if (library >= parts_->libraries.Size()) continue;
    if (!groups.contains(library))
      groups.emplace(library, FrameGroup{parts_->libraries.Copy(library)});
    groups.at(library).frames.emplace_back(frames[place], place);
  }
  return
      [groups = std::move(groups), folder = parts_->debug_folder, size = frames.size()]() mutable {
        std::vector<Name> names(size);
        for (auto& [library, group] : groups) NameGroup(group, folder, names);
        return names;
      };
}

std::string_view NativeUnwinder::KernelName(uint64_t address) {
  if (!parts_->kernel) {
    std::ifstream listing(KernelSymbols::kListing);
    parts_->kernel.emplace(listing);
  }
  return parts_->kernel->At(address);
}

size_t NativeUnwinder::MemorySize() const {
  return sizeof(Parts) + parts_->libraries.MemorySize() + parts_->pages.MemorySize() +
         parts_->rules.MemorySize() + (parts_->kernel ? parts_->kernel->MemorySize() : 0);
}

}  // namespace candor
