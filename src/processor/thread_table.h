#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <unordered_map>
#include <vector>

#include "src/profile/profile.h"
#include "src/record/notices.h"

namespace candor {

// Tells which thread a sample belongs to, and what that thread was called at the time. A thread
// enters the profile once for each name under which it is sampled.
//
// A thread that puts each request's id in its name would fill the profile. So past kMostNames, the
// words with digits in its new names become `*`, and if those too are many, all become one.
class ThreadTable {
 public:
  static constexpr size_t kMostNames = 256;
  static constexpr size_t kMostPatterns = 64;

  void Note(const ThreadNotice& notice);

  // Forgets the threads and the names that had ended by `time_ns`. Their samples must be in.
  void ForgetEndedBy(int64_t time_ns);
  bool Knows(pid_t tid) const { return lives_.contains(tid); }

  // The thread's index in Sampled(). Tid zero stands for threads that cannot be told apart.
  uint32_t IndexOf(pid_t tid, int64_t time_ns);

  const std::vector<Thread>& Sampled() const { return sampled_; }
  void ClearSampled();

  // Takes out of Sampled() the threads and the names that have ended, unless they are `wanted`.
  // Returns the new indices by the old ones.
  static constexpr uint32_t kUnsampled = UINT32_MAX;
  std::vector<uint32_t> Prune(std::vector<bool> wanted);

  size_t MemorySize() const;

 private:
  struct Name {
    std::string text;
    int64_t from_ns = INT64_MIN;
    uint32_t index = kUnsampled;
  };
  struct Life {
    std::vector<Name> names;  // oldest first, never empty
    bool is_java = false;
    int64_t end_ns = INT64_MAX;
    std::map<std::string, uint32_t> indices{};  // by the names that it has in Sampled()
  };

  void Rename(pid_t tid, Life& life, const ThreadNotice& notice);
  void CorrectName(Life& life, const std::string& text);
  void End(pid_t tid, Life& life, int64_t time_ns);
  uint32_t Enter(pid_t tid, Life& life, std::string text);

  std::unordered_map<pid_t, std::vector<Life>> lives_;  // oldest first, never empty
  std::vector<pid_t> with_a_past_;                      // an ended life, or an earlier name
  std::vector<Thread> sampled_;
  size_t sampled_names_size_ = 0;
};

}  // namespace candor
