#include "src/native/library_map.h"

#include <sys/auxv.h>

#include <algorithm>
#include <ctime>

namespace candor {
namespace {

// Bounds for a program that loads libraries without end.
constexpr size_t kMaxLibraries = 16384;
constexpr size_t kMaxGone = 256;

int64_t NowNs() {
  timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1'000'000'000 + now.tv_nsec;
}

}  // namespace

LibraryMap::Listing LibraryMap::ListIfChanged() const {
  Listing listing;
  ForEachLoaded([&](const dl_phdr_info& info) {
    if (listing.entries.empty()) {
      listing.time_ns = NowNs();
      listing.counts = {info.dlpi_adds, info.dlpi_subs};
      if (listing.counts == counts_) return false;
    }
    const LoadedImage image(info);
    const Extent code = image.Code();
    const uintptr_t start = info.dlpi_addr + code.start;
    listing.entries.push_back(
        {Library::Inspect(info, image), {start, start + code.size, info.dlpi_addr, kUntracked}});
    // The list grows at its end, so what precedes the loader or this very code is older than they.
    if (reinterpret_cast<uintptr_t>(&NowNs) - start < code.size ||
        info.dlpi_addr == getauxval(AT_BASE)) {
      listing.permanent = listing.entries.size();
    }
    return true;
  });
  return listing;
}

void LibraryMap::Refresh() {
  Listing listing = ListIfChanged();
  if (!listing.entries.empty()) Apply(listing);
  counts_ = listing.counts;
  refreshed_ns_ = listing.time_ns;
}

// The present mapping that `entry` continues, if any. Otherwise it numbers the entry's library.
std::vector<LibraryMap::Mapping>::iterator LibraryMap::FindSame(Listed& entry, bool may_be_new) {
  Mapping& mapping = entry.mapping;
  const auto same = std::ranges::find_if(present_, [&](const Mapping& old) {
    return old.bias == mapping.bias &&
           (old.library == kUntracked ||
            libraries_[old.library]->loader_name == entry.library.loader_name);
  });
  // An old library keeps its identity, whatever has become of its file.
  if (same != present_.end() && !may_be_new) return same;
  entry.library.Locate(mapping.start);
  mapping.library = Number(entry.library);
  return same != present_.end() && same->library == mapping.library ? same : present_.end();
}

void LibraryMap::Apply(Listing& listing) {
  const int64_t now_ns = listing.time_ns;
  const uint64_t loads = listing.counts.loads - counts_.loads;
  const size_t size = listing.entries.size();

  std::vector<Mapping> stayed;
  std::vector<Mapping> maybe_reloaded;
  std::vector<Mapping> came;
  size_t came_before_us = 0;
  for (size_t i = 0; i < size; ++i) {
    const bool may_be_new = i >= listing.permanent && size - i <= loads;
    const auto same = FindSame(listing.entries[i], may_be_new);
    if (same == present_.end()) {
      came.push_back(listing.entries[i].mapping);
      if (i < listing.permanent) came_before_us = came.size();
      continue;
    }
    (may_be_new ? maybe_reloaded : stayed).push_back(*same);
    present_.erase(same);
  }
  std::vector<Mapping> went = std::move(present_);

  // Misnaming a library that seems to have stayed takes two loads: a stranger's, then its own.
  const uint64_t unseen = loads - std::min<uint64_t>(loads, came.size());
  for (Mapping& mapping : maybe_reloaded) {
    if (unseen >= 2) {
      Retire(mapping, refreshed_ns_, now_ns);
      mapping.certain_from_ns = now_ns;
    }
    stayed.push_back(mapping);
  }

  const auto contested = [&](const Mapping& mapping, const std::vector<Mapping>& others) {
    return unseen > 0 || std::ranges::any_of(others, [&](const Mapping& other) {
             return other.start < mapping.end && mapping.start < other.end;
           });
  };
  for (const Mapping& mapping : went) {
    Retire(mapping, contested(mapping, came) ? refreshed_ns_ : now_ns, now_ns);
  }
  for (size_t i = came_before_us; i < came.size(); ++i) {
    came[i].certain_from_ns = contested(came[i], went) ? now_ns : refreshed_ns_;
  }
  present_ = std::move(stayed);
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
  bool claimed = time_ns <= forgotten_until_ns_;
  const auto owns = [&](const Mapping& mapping) {
    if (address < mapping.start || address >= mapping.end) return false;
    claimed = true;
    return mapping.library != kUntracked && time_ns >= mapping.certain_from_ns &&
           time_ns <= mapping.certain_until_ns;
  };
  const auto owner = [](const Mapping& mapping) {
    return Owner{Owner::Kind::kLibrary, mapping.library, mapping.bias};
  };

  const auto after = std::ranges::upper_bound(present_, address, {}, &Mapping::start);
  if (after != present_.begin() && owns(after[-1])) return owner(after[-1]);
  for (auto old = gone_.rbegin(); old != gone_.rend() && time_ns <= old->gone_by_ns; ++old) {
    if (owns(*old)) return owner(*old);
  }
  return {claimed ? Owner::Kind::kUncertain : Owner::Kind::kNone};
}

size_t LibraryMap::MemorySize() const {
  constexpr size_t kNodeOverhead = 48;
  return libraries_.size() * (sizeof(Library) + kNodeOverhead) + text_size_ +
         (present_.capacity() + gone_.size()) * sizeof(Mapping);
}

}  // namespace candor
