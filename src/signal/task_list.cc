#include "src/signal/task_list.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <string_view>

namespace candor {

size_t TaskList::Count() const {
  struct stat status {};
  if (!IsOpen() || fstat(dirfd(folder_.get()), &status) != 0) return 0;
  return status.st_nlink - 2;
}

std::vector<pid_t> TaskList::Tids() {
  std::vector<pid_t> tids;
  if (!IsOpen()) return tids;
  rewinddir(folder_.get());
  while (const dirent* entry = readdir(folder_.get())) {
    const auto tid = static_cast<pid_t>(std::strtol(entry->d_name, nullptr, 10));
    if (tid > 0) tids.push_back(tid);
  }
  return tids;
}

std::optional<TaskList::Task> TaskList::Describe(pid_t tid) {
  const std::string path = "/proc/self/task/" + std::to_string(tid) + "/stat";
  const int fd = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (fd < 0) return std::nullopt;
  std::array<char, 1024> buffer{};
  const ssize_t size = read(fd, buffer.data(), buffer.size() - 1);
  close(fd);

  // proc(5): the second field is the name, in parentheses, the third the state, and the 32nd
  // the blocked signals.
  const std::string_view line(buffer.data(), size > 0 ? size : 0);
  const size_t name_start = line.find('(') + 1;
  const size_t name_end = line.rfind(')');
  size_t space = name_end;
  for (int field = 2; field < 32 && space != std::string_view::npos; ++field) {
    space = line.find(' ', space + 1);
  }
  if (space == std::string_view::npos) return std::nullopt;
  const unsigned long long blocked = std::strtoull(&buffer.at(space), nullptr, 10);
  return Task{std::string(line.substr(name_start, name_end - name_start)), blocked,
              line[name_end + 2]};
}

bool TaskList::IsRunnable(pid_t tid) noexcept try {
  const std::optional<Task> task = Describe(tid);
  return task && task->IsRunnable();
} catch (const std::bad_alloc&) {
  return false;
}

bool TaskList::IsAsleep(pid_t tid) {
  const std::optional<Task> task = Describe(tid);
  return task && task->state == 'S';
}

}  // namespace candor
