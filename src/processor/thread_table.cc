#include "src/processor/thread_table.h"

#include <algorithm>
#include <utility>

#include "src/profile/thread_groups.h"

namespace candor {

void ThreadTable::Note(const ThreadNotice& notice) {
  using Kind = ThreadNotice::Kind;
  if (notice.kind == Kind::kEnded && !lives_.contains(notice.tid)) return;
  std::vector<Life>& lives = lives_[notice.tid];
  Life* const current = lives.empty() || lives.back().end_ns != INT64_MAX ? nullptr : &lives.back();

  if (notice.kind == Kind::kEnded) {
    if (current != nullptr) End(notice.tid, *current, notice.time_ns);
    return;
  }
  const bool is_java = notice.kind != Kind::kFoundByScan;
  const bool succeeds = notice.kind == Kind::kStarted && current != nullptr && current->is_java &&
                        current->names.back().text != notice.name;
  if (succeeds) End(notice.tid, *current, notice.time_ns);
  if (current == nullptr || succeeds) {
    lives.push_back({{{notice.name}}, is_java});
  } else if (!current->is_java) {
    current->is_java = is_java;
    CorrectName(*current, notice.name);
  } else if (is_java) {
    Rename(notice.tid, *current, notice);
  }
}

void ThreadTable::Rename(pid_t tid, Life& life, const ThreadNotice& notice) {
  if (life.names.back().text == notice.name) return;
  if (life.names.size() == 1) with_a_past_.push_back(tid);
  life.names.push_back({notice.name, std::max(notice.time_ns, life.names.back().from_ns)});
}

// The kernel's name for a new thread is its parent's, or the start of its Java name.
void ThreadTable::CorrectName(Life& life, const std::string& text) {
  Name& name = life.names.back();
  name.text = text;
  if (name.index == kUnsampled) return;
  sampled_[name.index].name = text;
  life.indices = {{text, name.index}};
}

void ThreadTable::End(pid_t tid, Life& life, int64_t time_ns) {
  life.end_ns = time_ns;
  with_a_past_.push_back(tid);
}

void ThreadTable::ForgetEndedBy(int64_t time_ns) {
  for (const pid_t tid : std::exchange(with_a_past_, {})) {
    const auto found = lives_.find(tid);
    if (found == lives_.end()) continue;
    std::vector<Life>& lives = found->second;
    std::erase_if(lives, [&](const Life& life) { return life.end_ns <= time_ns; });
    if (lives.empty()) {
      lives_.erase(found);
      continue;
    }
    std::vector<Name>& names = lives.front().names;
    names.erase(names.begin(), std::ranges::upper_bound(names, time_ns, {}, &Name::from_ns) - 1);
    names.front().from_ns = INT64_MIN;
    names.shrink_to_fit();
    if (lives.front().end_ns != INT64_MAX || names.size() > 1) with_a_past_.push_back(tid);
  }
}

uint32_t ThreadTable::IndexOf(pid_t tid, int64_t time_ns) {
  std::vector<Life>& lives = lives_[tid];
  if (lives.empty()) lives.push_back({{{tid == 0 ? "other threads" : "unnamed thread"}}});
  Life& life = *std::find_if(lives.begin(), lives.end() - 1,
                             [&](const Life& earlier) { return time_ns < earlier.end_ns; });
  Name& name = *(std::ranges::upper_bound(life.names, time_ns, {}, &Name::from_ns) - 1);
  if (name.index == kUnsampled) name.index = Enter(tid, life, name.text);
  return name.index;
}

uint32_t ThreadTable::Enter(pid_t tid, Life& life, std::string text) {
  const auto is_past = [&](size_t limit) {
    return life.indices.size() >= limit && !life.indices.contains(text);
  };
  if (is_past(kMostNames)) text = NamePattern(text);
  if (is_past(kMostNames + kMostPatterns)) text = "other names";
  const auto [entry, is_new] = life.indices.try_emplace(text, sampled_.size());
  if (is_new) {
    sampled_names_size_ += text.size();
    sampled_.push_back({std::move(text), tid});
  }
  return entry->second;
}

void ThreadTable::ClearSampled() {
  sampled_ = {};
  sampled_names_size_ = 0;
  for (auto& [tid, lives] : lives_) {
    for (Life& life : lives) {
      life.indices.clear();
      for (Name& name : life.names) name.index = kUnsampled;
    }
  }
}

std::vector<uint32_t> ThreadTable::Prune(std::vector<bool> wanted) {
  std::vector<uint32_t*> held_indices;
  for (auto& [tid, lives] : lives_) {
    for (Life& life : lives) {
      for (Name& name : life.names) {
        if (name.index == kUnsampled) continue;
        wanted[name.index] = true;
        held_indices.push_back(&name.index);
      }
      std::erase_if(life.indices, [&](const auto& entry) { return !wanted[entry.second]; });
      for (auto& [text, index] : life.indices) held_indices.push_back(&index);
    }
  }
  std::vector<Thread> earlier = std::exchange(sampled_, {});
  std::vector<uint32_t> moved(earlier.size(), kUnsampled);
  sampled_names_size_ = 0;
  for (size_t index = 0; index < earlier.size(); ++index) {
    if (!wanted[index]) continue;
    moved[index] = static_cast<uint32_t>(sampled_.size());
    sampled_names_size_ += earlier[index].name.size();
    sampled_.push_back(std::move(earlier[index]));
  }
  for (uint32_t* const index : held_indices) *index = moved[*index];
  return moved;
}

size_t ThreadTable::MemorySize() const {
  constexpr size_t kPerLivingThread = 240;
  constexpr size_t kMapNode = 80;
  return lives_.size() * kPerLivingThread + sampled_.size() * (sizeof(Thread) + kMapNode) +
         2 * sampled_names_size_;
}

}  // namespace candor
