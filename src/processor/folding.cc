// How an Aggregator stays within its limit of memory.

#include <algorithm>
#include <array>
#include <utility>

#include "src/processor/aggregator.h"

namespace candor {

// A stack or a thread is worth its share of an event, summed over events and journals, so that what
// is hot in the last minute counts for as much as what was hot for a month.
struct Aggregator::Worth {
  void Add(const SampleKey& key, double share) {
    stacks[key.stack] += share;
    threads[key.thread] += share;
  }

  std::vector<double> stacks;  // with their callees
  std::vector<double> threads;
};

void Aggregator::KeepWithinLimit() {
  // Unless a window asks for them, times are not worth much memory.
  constexpr size_t kMostExactTimes = 128 << 10;
  Journal& whole = taps_.at(kWholeTap).recent;
  if (!window_ns_ && !keeps_calls_ && whole.Size() > std::max(kMostExactTimes, coarsen_at_)) {
    whole.Coarsen();
    coarsen_at_ = whole.Size() * 3 / 2;
  }

  if (MemorySize() <= std::max(memory_limit_, least_size_ * 5 / 4)) return;
  Prune(Appraise(), 0);
  while (MemorySize() > memory_limit_ * 2 / 3) {
    const size_t size = MemorySize();
    const bool has_coarsened = std::ranges::any_of(Journals(), [&](Journal* journal) {
      return journal->MemorySize() > size / 4 && journal->Coarsen();
    });
    if (!has_coarsened && !FoldRarerHalf()) break;
  }
  least_size_ = MemorySize();
  coarsen_at_ = 0;
}

std::vector<Journal*> Aggregator::Journals() {
  std::vector<Journal*> journals;
  for (auto& [id, tap] : taps_) journals.insert(journals.end(), {&tap.earlier, &tap.recent});
  return journals;
}

Aggregator::Worth Aggregator::Appraise() {
  threads_.IndexOf(0, 0);
  const StackTree& tree = stacks_.Tree();
  Worth worth{std::vector<double>(tree.Size()), std::vector<double>(threads_.Sampled().size())};
  for (Journal* const journal : Journals()) {
    const auto weight_of = [](const Journal::Entry& entry) {
      return static_cast<double>(std::max<int64_t>(entry.weight, 1));
    };
    std::array<double, kMostEvents> totals{};
    for (const Journal::Entry& entry : journal->Entries())
      totals.at(static_cast<size_t>(entry.key.event)) += weight_of(entry);
    for (const Journal::Entry& entry : journal->Entries())
      worth.Add(entry.key, weight_of(entry) / totals.at(static_cast<size_t>(entry.key.event)));
  }
  for (const auto* const keys : {&last_wait_, &watched_}) {
    for (const auto& [number, key] : *keys) worth.Add(key, 1 / static_cast<double>(keys->size()));
  }
  for (auto stack = static_cast<StackId>(tree.Size() - 1); stack > 0; --stack)
    worth.stacks[tree.Caller(stack)] += worth.stacks[stack];
  return worth;
}

// False if nothing was left to fold.
bool Aggregator::FoldRarerHalf() {
  const size_t size = MemorySize();
  const Worth worth = Appraise();
  std::vector<double> candidates;
  for (StackId stack = 1; stack < worth.stacks.size(); ++stack) {
    if (stacks_.CanFold(stack)) candidates.push_back(worth.stacks[stack]);
  }
  for (size_t thread = 0; thread < worth.threads.size(); ++thread) {
    if (worth.threads[thread] > 0 && threads_.Sampled()[thread].tid != 0)
      candidates.push_back(worth.threads[thread]);
  }
  if (candidates.empty()) return false;
  const auto median = candidates.begin() + (std::ssize(candidates) - 1) / 2;
  std::nth_element(candidates.begin(), median, candidates.end());
  Prune(worth, *median);
  return MemorySize() < size;
}

void Aggregator::Prune(const Worth& worth, double threshold) {
  const std::vector<StackTable::Built> stacks = stacks_.Prune(worth.stacks, threshold);
  std::vector<bool> is_kept;
  is_kept.reserve(worth.threads.size());
  for (const double share : worth.threads) is_kept.push_back(share > threshold);
  const std::vector<uint32_t> threads = threads_.Prune(is_kept);
  const uint32_t other_threads = threads_.IndexOf(0, 0);

  const auto rekey = [&](SampleKey& key) {
    if (stacks[key.stack].reason == Reason::kFolded) key.reason = Reason::kFolded;
    key.stack = stacks[key.stack].stack;
    key.thread = is_kept[key.thread] ? threads[key.thread] : other_threads;
  };
  for (Journal* const journal : Journals()) journal->Rekey(rekey);
  for (auto& [number, key] : watched_) rekey(key);
  std::erase_if(last_wait_,
                [&](const auto& wait) { return !threads_.Knows(static_cast<pid_t>(wait.first)); });
  for (auto& [tid, key] : last_wait_) rekey(key);
}

}  // namespace candor
