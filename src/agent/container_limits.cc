#include "src/agent/container_limits.h"

#include <algorithm>
#include <charconv>
#include <string_view>
#include <vector>

#include "src/options/text.h"

namespace candor {
namespace {

// Zero for no limit, which is spelled "max", -1, or nearly 2^63.
int64_t LimitIn(std::string_view text) {
  int64_t limit = 0;
  std::from_chars(text.data(), text.data() + text.size(), limit);
  return limit > 0 && limit < int64_t{1} << 52 ? limit : 0;
}

int64_t Millicores(std::string_view quota, std::string_view period) {
  return LimitIn(period) == 0 ? 0 : LimitIn(quota) * 1000 / LimitIn(period);
}

void Tighten(int64_t& limit, int64_t other) {
  if (other != 0 && (limit == 0 || other < limit)) limit = other;
}

// In a list with commas. Version 2 has one hierarchy for all, with an empty list.
bool ListsController(std::string_view list, std::string_view controller) {
  return controller.empty() ? list.empty() : std::ranges::count(Split(list, ","), controller) > 0;
}

// The folder of this process's group and those above it, as far as they are mounted.
std::vector<std::string> GroupFolders(std::string_view groups, std::string_view mounts,
                                      std::string_view controller) {
  std::string_view group;
  for (const std::string_view line : Split(groups, "\n")) {
    const auto [controllers, path] = Cut(Cut(line, ":").second, ":");
    if (ListsController(controllers, controller)) group = path;
  }
  std::vector<std::string> folders;
  // 35 24 0:30 /root /mount/point rw shared:9 - cgroup cgroup rw,cpu,cpuacct
  for (const std::string_view line : Split(mounts, "\n")) {
    const std::vector<std::string_view> fields = Split(line, " ");
    if (fields.size() < 10) continue;
    const std::string_view type = fields[fields.size() - 3];
    if (controller.empty() ? type != "cgroup2"
                           : type != "cgroup" || !ListsController(fields.back(), controller)) {
      continue;
    }
    const std::string_view root = fields[3] == "/" ? "" : fields[3];
    if (group.empty() || !group.starts_with(root) || group.starts_with("/..")) continue;
    std::string_view below = group.substr(root.size());
    if (!below.empty() && !below.starts_with('/')) continue;
    for (; below.size() > 1; below = below.substr(0, below.rfind('/')))
      folders.emplace_back(fields[4]).append(below);
    folders.emplace_back(fields[4]);
    break;
  }
  return folders;
}

}  // namespace

ContainerLimits ReadContainerLimits(const std::function<std::string(const std::string&)>& read) {
  const std::string groups = read("/proc/self/cgroup");
  const std::string mounts = read("/proc/self/mountinfo");
  ContainerLimits limits;
  for (const std::string& folder : GroupFolders(groups, mounts, "")) {
    const std::string cpu = read(folder + "/cpu.max");
    const auto [quota, period] = Cut(cpu, " ");
    Tighten(limits.millicores, Millicores(quota, period));
    Tighten(limits.memory_bytes, LimitIn(read(folder + "/memory.max")));
  }
  for (const std::string& folder : GroupFolders(groups, mounts, "cpu")) {
    Tighten(limits.millicores,
            Millicores(read(folder + "/cpu.cfs_quota_us"), read(folder + "/cpu.cfs_period_us")));
  }
  for (const std::string& folder : GroupFolders(groups, mounts, "memory"))
    Tighten(limits.memory_bytes, LimitIn(read(folder + "/memory.limit_in_bytes")));
  return limits;
}

Throttling ReadThrottling(const std::function<std::string(const std::string&)>& read) {
  const std::string groups = read("/proc/self/cgroup");
  const std::string mounts = read("/proc/self/mountinfo");
  Throttling worst;
  for (const std::string_view controller : {"", "cpu"}) {
    for (const std::string& folder : GroupFolders(groups, mounts, controller)) {
      const std::string text = read(folder + "/cpu.stat");
      Throttling group;
      for (const std::string_view line : Split(text, "\n")) {
        const auto [key, number] = Cut(line, " ");
        if (key == "nr_periods") group.periods = LimitIn(number);
        if (key == "nr_throttled") group.throttled = LimitIn(number);
      }
      if (std::pair(group.throttled, group.periods) > std::pair(worst.throttled, worst.periods))
        worst = group;
    }
  }
  return worst;
}

}  // namespace candor
