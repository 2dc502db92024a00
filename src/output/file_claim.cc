#include "src/output/file_claim.h"

#include <fcntl.h>

#include <functional>
#include <utility>

#include "src/output/paths.h"

namespace candor {
namespace {

// F_OFD_GETLK and F_OFD_SETLK, which glibc 2.17 lacks. An ordinary lock would end whenever the
// program closed any descriptor of that folder.
constexpr int kFindLock = 36;
constexpr int kTakeLock = 37;

}  // namespace

FileClaim::FileClaim(std::string path) : path_(std::move(path)) {
  const std::filesystem::path real = RealPath(path_);
  folder_ = Descriptor(open(real.parent_path().c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  struct flock byte {};
  byte.l_start = static_cast<off_t>(std::hash<std::string>()(real.filename()) >> 2);
  byte.l_len = 1;
  // A folder can have only shared locks, so take one and then look for another.
  byte.l_type = F_RDLCK;
  if (fcntl(folder_.Get(), kTakeLock, &byte) != 0) return;
  byte.l_type = F_WRLCK;
  is_contested_ = fcntl(folder_.Get(), kFindLock, &byte) == 0 && byte.l_type != F_UNLCK;
}

}  // namespace candor
