#include "src/native/loader.h"

#include <dlfcn.h>
#include <link.h>
#include <pthread.h>
#include <sys/auxv.h>

#include <algorithm>
#include <climits>
#include <cstring>
#include <set>

namespace candor {
namespace {

uintptr_t AddressOf(const void* pointer) { return reinterpret_cast<uintptr_t>(pointer); }

// Among glibc's globals, _dl_load_adds follows a row of two or three recursive mutexes.
uintptr_t FindCountOfLoads(const OwnMemory& memory, uintptr_t globals) {
  constexpr size_t kMutex = sizeof(pthread_mutex_t);
  const auto is_mutex = [&](uintptr_t at) {
    const auto mutex = memory.Get<pthread_mutex_t>(at);
    return mutex && mutex->__data.__kind == PTHREAD_MUTEX_RECURSIVE &&
           mutex->__data.__list.__prev == nullptr && mutex->__data.__list.__next == nullptr;
  };
  for (uintptr_t at = globals; at < globals + kPageSize; at += sizeof(uintptr_t)) {
    if (!is_mutex(at) || !is_mutex(at + kMutex)) continue;
    return at + (is_mutex(at + 2 * kMutex) ? 3 : 2) * kMutex;
  }
  return 0;
}

// l_serial is the last field of a link_map that is zero in the first, differs in each, and is less
// than the count of loads.
size_t FindSerialOffset(const OwnMemory& memory, const std::vector<Load>& loads, uint64_t count) {
  constexpr size_t kLargestRecord = 1600;
  constexpr size_t kFewestToTell = 3;
  if (loads.size() < kFewestToTell) return 0;
  for (size_t offset = kLargestRecord; offset >= sizeof(link_map); offset -= sizeof(uint64_t)) {
    std::set<uint64_t> seen;
    const auto fits = [&](const Load& load) {
      const uint64_t serial = memory.Get<uint64_t>(load.record + offset).value_or(count);
      return serial < count && (serial == 0) == seen.empty() && seen.insert(serial).second;
    };
    if (std::ranges::all_of(loads, fits)) return offset;
  }
  return 0;
}

std::vector<Elf64_Phdr> SegmentsAt(const OwnMemory& memory, const Load& load, uintptr_t address,
                                   size_t count) {
  std::vector<Elf64_Phdr> segments(count);
  const auto is_its_dynamic = [&](const Elf64_Phdr& segment) {
    return segment.p_type == PT_DYNAMIC && load.bias + segment.p_vaddr == load.dynamic;
  };
  if (!memory.Read(address, segments.data(), count * sizeof(Elf64_Phdr)) ||
      std::ranges::none_of(segments, is_its_dynamic)) {
    segments.clear();
  }
  return segments;
}

std::vector<Elf64_Phdr> SegmentsByHeader(const OwnMemory& memory, const Load& load, uintptr_t at) {
  const auto header = memory.Get<Elf64_Ehdr>(at);
  if (!header || std::memcmp(header->e_ident, ELFMAG, SELFMAG) != 0) return {};
  return SegmentsAt(memory, load, at + header->e_phoff, header->e_phnum);
}

}  // namespace

Loader::Loader() {
  const auto* const debug = static_cast<const r_debug*>(dlsym(RTLD_DEFAULT, "_r_debug"));
  if (debug == nullptr) return;
  first_record_ = AddressOf(debug->r_map);
  own_bias_ = debug->r_ldbase;
  LearnPrivateData(AddressOf(dlsym(RTLD_DEFAULT, "_rtld_global")));
}

// The globals begin with the first record, and the number of records.
void Loader::LearnPrivateData(uintptr_t globals) {
  const OwnMemory memory;
  if (memory.Get<uintptr_t>(globals) != first_record_) return;
  std::vector<Load> loads = List(memory);
  std::erase_if(loads, [&](const Load& load) { return load.bias == own_bias_; });
  // The earliest are the least likely to be coming or going.
  constexpr size_t kEnoughToTell = 5;
  loads.resize(std::min(loads.size(), kEnoughToTell));
  loads_at_ = FindCountOfLoads(memory, globals);
  present_at_ = globals + sizeof(uintptr_t);
  serial_offset_ = FindSerialOffset(memory, loads, memory.Get<uint64_t>(loads_at_).value_or(0));
}

std::optional<Loader::Counts> Loader::Count() const {
  if (serial_offset_ == 0) return std::nullopt;
  return Counts{*reinterpret_cast<const volatile uint64_t*>(loads_at_),
                *reinterpret_cast<const volatile uint32_t*>(present_at_)};
}

std::vector<Load> Loader::List(const OwnMemory& memory) const {
  constexpr int kTries = 16;
  std::vector<Load> loads;
  for (int i = 0; i < kTries && loads.empty(); ++i) loads = TryToList(memory);
  if (serial_offset_ == 0 || loads.empty()) return loads;
  // A record joins the list just before it gets its serial.
  std::erase_if(loads, [&](const Load& load) {
    return load.serial == 0 && load.record != first_record_ && load.bias != own_bias_;
  });
  return loads;
}

std::vector<Load> Loader::TryToList(const OwnMemory& memory) const {
  std::vector<Load> loads;
  for (uintptr_t record = first_record_; record != 0;) {
    const auto map = memory.Get<link_map>(record);
    if (!map || AddressOf(map->l_prev) != (loads.empty() ? 0 : loads.back().record)) return {};
    Load& load = loads.emplace_back(Load{record, 0, map->l_addr, AddressOf(map->l_ld)});
    load.serial = SerialOf(memory, load);
    record = AddressOf(map->l_next);
  }
  // A record that was just freed can look like the last.
  if (!loads.empty() && !IsCurrent(memory, loads.back())) loads.clear();
  return loads;
}

uint64_t Loader::SerialOf(const OwnMemory& memory, const Load& load) const {
  if (serial_offset_ == 0) return std::hash<std::string>{}(NameOf(memory, load));
  return memory.Get<uint64_t>(load.record + serial_offset_).value_or(0);
}

bool Loader::IsCurrent(const OwnMemory& memory, const Load& load) const {
  if (load.record == first_record_) return true;
  const auto map = memory.Get<link_map>(load.record);
  const auto before = map ? memory.Get<link_map>(AddressOf(map->l_prev)) : std::nullopt;
  return map && before && AddressOf(before->l_next) == load.record && map->l_addr == load.bias &&
         SerialOf(memory, load) == load.serial;
}

std::string Loader::NameOf(const OwnMemory& memory, const Load& load) {
  const uintptr_t start =
      memory.Get<uintptr_t>(load.record + offsetof(link_map, l_name)).value_or(0);
  std::string name;
  // Page by page, as the next may not be there.
  while (name.size() < PATH_MAX) {
    const uintptr_t at = start + name.size();
    std::string part(kPageSize - at % kPageSize, '\0');
    if (!memory.Read(at, part.data(), part.size())) break;
    const size_t end = part.find('\0');
    name.append(part, 0, end);
    if (end != std::string::npos) break;
  }
  return name;
}

std::vector<Elf64_Phdr> Loader::SegmentsOf(const OwnMemory& memory, const Load& load) {
  std::vector<Elf64_Phdr> segments = SegmentsByHeader(memory, load, load.bias);
  if (segments.empty())
    segments = SegmentsAt(memory, load, getauxval(AT_PHDR), getauxval(AT_PHNUM));
  if (!segments.empty() || !memory.Get<char>(load.dynamic)) return segments;
  // It was linked for an address other than zero.
  constexpr uintptr_t kFarthest = 64 << 20;
  for (uintptr_t back = 0; segments.empty() && back < kFarthest; back += kPageSize)
    segments = SegmentsByHeader(memory, load, (load.dynamic & -kPageSize) - back);
  return segments;
}

}  // namespace candor
