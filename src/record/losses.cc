#include "src/record/losses.h"

namespace candor {

void Losses::Add(const SampleHeader& sample) {
  Entry& entry = EntryFor(sample.tid);
  entry.weight += sample.weight;
  entry.objects += sample.objects;
  ++entry.samples;
  changed_.store(true, std::memory_order_release);
}

Losses::Entry& Losses::EntryFor(pid_t tid) {
  for (size_t probe = 0; probe < kThreads; ++probe) {
    Entry& entry = entries_[(static_cast<size_t>(tid) + probe) % kThreads];
    pid_t owner = entry.tid.load();
    if (owner == 0 && entry.tid.compare_exchange_strong(owner, tid)) return entry;
    if (owner == tid) return entry;
  }
  return entries_.back();
}

}  // namespace candor
