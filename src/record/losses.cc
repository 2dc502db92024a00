#include "src/record/losses.h"

#include <utility>

namespace candor {

void Losses::Add(const SampleHeader& sample) {
  Table& table = Enter();
  Entry& entry =
      EntryFor(table, (uint64_t{sample.labels} << 32) | static_cast<uint32_t>(sample.tid));
  entry.time_ns = sample.time_ns;
  entry.weight += sample.weight;
  entry.objects += sample.objects;
  ++entry.samples;
  table.changed = true;
  --table.writers;
}

Losses::Table& Losses::Enter() {
  for (;;) {
    const bool current = current_;
    ++tables_[current].writers;
    if (current == current_) return tables_[current];
    --tables_[current].writers;
  }
}

Losses::Entry& Losses::EntryFor(Table& table, uint64_t key) {
  const uint64_t start = (key * 0x9e3779b97f4a7c15) >> 32;
  for (size_t probe = 0; key != 0 && probe < kKeys; ++probe) {
    Entry& entry = table.entries[(start + probe) % kKeys];
    uint64_t owner = entry.key.load();
    if (owner == 0 && entry.key.compare_exchange_strong(owner, key)) return entry;
    if (owner == key) return entry;
  }
  return table.entries.back();
}

void Losses::FreeEntries(Table& table) {
  if (!std::exchange(table.holds_keys, false)) return;
  for (Entry& entry : table.entries) entry.key = 0;
}

}  // namespace candor
