#include "src/native/input_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

namespace candor {
namespace {

FileStamp StampOf(const struct stat& status) {
  // Unsigned, since a file may claim any date.
  const uint64_t modified =
      static_cast<uint64_t>(status.st_mtim.tv_sec) * 1'000'000'000 + status.st_mtim.tv_nsec;
  return {status.st_dev, status.st_ino, static_cast<uint64_t>(status.st_size),
          static_cast<int64_t>(modified)};
}

}  // namespace

std::optional<FileStamp> FileStamp::Of(const std::string& path) {
  struct stat status;
  if (stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
  return StampOf(status);
}

InputFile::InputFile(const std::string& path) {
  // Merely opening a pipe or a device can block, or have effects.
  if (!FileStamp::Of(path)) return;
  fd_ = open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NOCTTY | O_NONBLOCK);
  struct stat status;
  if (IsOpen() && fstat(fd_, &status) == 0) stamp_ = StampOf(status);
}

InputFile::~InputFile() {
  if (IsOpen()) close(fd_);
}

bool InputFile::Read(uint64_t at, void* into, size_t size) const {
  for (size_t done = 0; done < size;) {
    const ssize_t got =
        pread(fd_, static_cast<char*>(into) + done, size - done, static_cast<off_t>(at + done));
    if (got < 0 && errno == EINTR) continue;
    if (got <= 0) return false;
    done += got;
  }
  return true;
}

}  // namespace candor
