#include "src/sources/watch/groups.h"

#include "src/base/clock.h"
#include "src/profile/thread_groups.h"

namespace candor {

void Groups::Choose(ThreadFilter filter) {
  const std::lock_guard lock(mutex_);
  filter_ = std::move(filter);
}

pid_t Groups::Of(const std::string& name) {
  constexpr size_t kMostGroups = 128;
  const std::lock_guard lock(mutex_);
  if (!filter_.Accepts(name)) return 0;
  std::string pattern = NamePattern(name);
  if (tids_.size() >= kMostGroups && !tids_.contains(pattern)) pattern = kUnnamed;
  const auto [group, is_new] = tids_.try_emplace(pattern, kFirstGroupTid + tids_.size());
  if (is_new)
    host_.Post(ThreadNotice{ThreadNotice::Kind::kStarted, group->second, NowNs(), pattern});
  return group->second;
}

}  // namespace candor
