#include "src/native/library_map.h"

#include <algorithm>
#include <ctime>

#include "src/base/clock.h"

namespace candor {
namespace {

// Bounds for a program that loads libraries without end.
constexpr size_t kMaxLibraries = 16384;
constexpr size_t kMaxGone = 256;

bool VisitImage(const Library& library, const std::optional<Load>& load, const Loader& loader,
                const std::function<void(const LoadedImage&)>& visit) {
  if (!load) return false;
  const OwnMemory memory;
  const LoadedImage image(memory, *load);
  visit(image);
  return image.Fingerprint() == library.fingerprint && loader.IsCurrent(memory, *load);
}

}  // namespace

bool KnownLibrary::WithImage(const std::function<void(const LoadedImage&)>& visit) const {
  return VisitImage(library, load, loader, visit);
}

void LibraryMap::Refresh() {
  const int64_t begin_ns = NowNs();
  Look look{begin_ns, begin_ns, loader_.Count()};
  if (look.counts && look.counts == refreshed_.counts) {
    refreshed_ = look;
    return;
  }
  const OwnMemory memory;
  const std::vector<Load> loads = loader_.List(memory);
  if (loads.empty()) return;

  std::vector<Mapping> came;
  std::vector<Mapping> went = present_;
  std::vector<Mapping> stayed;
  for (const Load& load : loads) {
    if (const auto same = std::ranges::find(went, load, &Mapping::load); same != went.end()) {
      stayed.push_back(*same);
      went.erase(same);
    } else if (!look.counts || load.serial < look.counts->loads) {
      if (const std::optional<Mapping> mapping = Inspect(memory, load)) came.push_back(*mapping);
    }
  }
  look.end_ns = NowNs();
  present_ = std::move(stayed);
  Apply(std::move(came), went, look);
  refreshed_ = look;
}

std::optional<LibraryMap::Mapping> LibraryMap::Inspect(const OwnMemory& memory, const Load& load) {
  const LoadedImage image(memory, load);
  const Extent code = image.Code();
  const uintptr_t start = load.bias + code.start;
  Library library = Library::Inspect(Loader::NameOf(memory, load), load.bias, image);
  library.Locate(start);
  if (library.fingerprint == 0 || !loader_.IsCurrent(memory, load)) return std::nullopt;
  return Mapping{start, start + code.size, load, Number(library)};
}

void LibraryMap::Apply(std::vector<Mapping> came, const std::vector<Mapping>& went,
                       const Look& look) {
  // Serials count the loads, so a gap in them is a library that came and went unseen.
  const uint64_t first_serial = refreshed_.counts ? refreshed_.counts->loads : 0;
  const auto has_gap_before = [&](uint64_t serial) {
    const uint64_t seen = std::ranges::count_if(came, [&](const Mapping& mapping) {
      return mapping.load.serial >= first_serial && mapping.load.serial < serial;
    });
    return look.counts && first_serial + seen < serial;
  };
  const auto overlaps = [](const Mapping& mapping, const std::vector<Mapping>& others) {
    return std::ranges::any_of(others, [&](const Mapping& other) {
      return other.start < mapping.end && mapping.start < other.end;
    });
  };
  const bool has_gap = look.counts && has_gap_before(look.counts->loads);
  for (const Mapping& mapping : went) {
    const bool is_contested = has_gap || overlaps(mapping, came);
    Retire(mapping, is_contested ? refreshed_.begin_ns : look.begin_ns, look.end_ns);
  }
  for (Mapping& mapping : came) {
    const bool is_contested = has_gap_before(mapping.load.serial) || overlaps(mapping, went);
    mapping.certain_from_ns = is_contested ? look.end_ns : refreshed_.end_ns;
  }
  present_.insert(present_.end(), came.begin(), came.end());
  std::ranges::sort(present_, {}, &Mapping::start);
}

void LibraryMap::Retire(Mapping mapping, int64_t certain_until_ns, int64_t now_ns) {
  mapping.certain_until_ns = certain_until_ns;
  mapping.gone_by_ns = now_ns;
  gone_.push_back(mapping);
  if (gone_.size() > kMaxGone) {
    forgotten_until_ns_ = gone_.front().gone_by_ns;
    gone_.pop_front();
  }
}

uint32_t LibraryMap::Number(const Library& library) {
  if (const auto known = numbers_.find(library); known != numbers_.end()) return known->second;
  if (libraries_.size() == kMaxLibraries) return kUntracked;
  const auto number = static_cast<uint32_t>(libraries_.size());
  libraries_.push_back(&numbers_.emplace(library, number).first->first);
  text_size_ += library.loader_name.size() + library.path.size() + library.name.size() +
                library.build_id.size();
  return number;
}

LibraryMap::Owner LibraryMap::Find(uintptr_t address, int64_t time_ns) const {
  if (time_ns > refreshed_.begin_ns) return {Owner::Kind::kUncertain};
  bool claimed = time_ns <= forgotten_until_ns_;
  const auto owns = [&](const Mapping& mapping) {
    if (address < mapping.start || address >= mapping.end) return false;
    claimed = true;
    return mapping.library != kUntracked && time_ns >= mapping.certain_from_ns &&
           time_ns <= mapping.certain_until_ns;
  };
  const auto owner = [](const Mapping& mapping) {
    return Owner{Owner::Kind::kLibrary, mapping.library, mapping.load.bias};
  };

  const auto after = std::ranges::upper_bound(present_, address, {}, &Mapping::start);
  if (after != present_.begin() && owns(after[-1])) return owner(after[-1]);
  for (auto old = gone_.rbegin(); old != gone_.rend() && time_ns <= old->gone_by_ns; ++old) {
    if (owns(*old)) return owner(*old);
  }
  return {claimed ? Owner::Kind::kUncertain : Owner::Kind::kNone};
}

bool LibraryMap::WithImage(uint32_t library,
                           const std::function<void(const LoadedImage&)>& visit) const {
  const std::optional<Load> load = LoadOf(library);
  return load && VisitImage(*libraries_[library], load, loader_, visit);
}

KnownLibrary LibraryMap::Copy(uint32_t library) const {
  return {*libraries_[library], LoadOf(library), loader_};
}

std::optional<Load> LibraryMap::LoadOf(uint32_t library) const {
  const auto mapping = std::ranges::find(present_, library, &Mapping::library);
  return mapping == present_.end() ? std::nullopt : std::optional(mapping->load);
}

size_t LibraryMap::MemorySize() const {
  constexpr size_t kNodeOverhead = 48;
  return libraries_.size() * (sizeof(Library) + kNodeOverhead) + text_size_ +
         (present_.capacity() + gone_.size()) * sizeof(Mapping);
}

}  // namespace candor
