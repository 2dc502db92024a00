#include "src/output/files.h"

#include <fcntl.h>
#include <linux/stat.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <chrono>
#include <cstdio>
#include <deque>
#include <stdexcept>
#include <system_error>

#include "src/base/descriptor.h"
#include "src/base/refusal.h"
#include "src/base/seccomp.h"
#include "src/options/text.h"

namespace candor {
namespace {

namespace fs = std::filesystem;

bool IsStandardStream(const struct stat& file) {
  return std::ranges::any_of(std::array{STDOUT_FILENO, STDERR_FILENO}, [&](int descriptor) {
    struct stat stream {};
    return fstat(descriptor, &stream) == 0 && stream.st_dev == file.st_dev &&
           stream.st_ino == file.st_ino;
  });
}

// In a sticky folder such as /tmp, the right to write a file is not the right to replace it.
bool IsKeptByStickyFolder(const fs::path& path, const struct stat& file) {
  struct stat folder {};
  const uid_t user = geteuid();
  return user != 0 && user != file.st_uid && stat(path.parent_path().c_str(), &folder) == 0 &&
         (folder.st_mode & S_ISVTX) != 0 && user != folder.st_uid;
}

bool IsMountPoint(const fs::path& path) {
  struct statx status {};
  return TryOut({{SYS_statx, {AT_FDCWD}}}) == Verdict::kHarmless &&
         syscall(SYS_statx, AT_FDCWD, path.c_str(), 0, 0, &status) == 0 &&
         (status.stx_attributes & STATX_ATTR_MOUNT_ROOT) != 0;
}

bool WriteAll(const Descriptor& file, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t size = write(file.Get(), bytes.data(), bytes.size());
    if (size < 0 && errno != EINTR) return false;
    bytes.remove_prefix(std::max<ssize_t>(size, 0));
  }
  return true;
}

// A new file beside the target, removed again unless it is put in the target's place.
class Replacement {
 public:
  explicit Replacement(const std::string& path) : path_(path), target_(RealPath(path)) {
    struct stat old {};
    const bool exists = stat(target_.c_str(), &old) == 0;
    if (!exists && errno != ENOENT) FailToWrite(path);
    // Following links ourselves would get round the kernel's guard on those that others planted.
    if (access(path.c_str(), F_OK) != 0 && errno == EACCES) FailToWrite(path);
    // Renaming would replace a device or a pipe, not write to it.
    if (!target_.has_filename() || (exists && !S_ISREG(old.st_mode))) {
      throw Refusal(ErrorCode::kCannotWrite,
                    "cannot write " + Quoted(path) + ": it is not a regular file");
    }
    if (exists && IsStandardStream(old)) {
      throw Refusal(ErrorCode::kCannotWrite, "cannot write " + Quoted(path) +
                                                 ": that would replace the program's own output");
    }
    if (exists && IsMountPoint(target_)) {
      throw Refusal(
          ErrorCode::kCannotWrite,
          "cannot write " + Quoted(path) + ": a mounted file cannot be replaced; mount its folder");
    }
    if (exists && access(target_.c_str(), W_OK) != 0) FailToWrite(path);
    if (exists && IsKeptByStickyFolder(target_, old)) FailToWrite(path, EPERM);

    const auto unique = std::chrono::steady_clock::now().time_since_epoch().count();
    temporary_ = target_.parent_path() /
                 (".candor-" + std::to_string(getpid()) + "-" + std::to_string(unique) + ".tmp");
    const mode_t mode = exists ? old.st_mode & ACCESSPERMS : DEFFILEMODE;
    file_ = Descriptor(open(temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode));
    if (!file_.IsOpen()) FailToWrite(path);
    if (exists) fchmod(file_.Get(), mode);
  }
  ~Replacement() { unlink(temporary_.c_str()); }
  Replacement(const Replacement&) = delete;
  Replacement& operator=(const Replacement&) = delete;

  void Write(std::string_view text) {
    constexpr size_t kBufferSize = 16 << 10;
    if (buffer_.size() + text.size() < kBufferSize) {
      buffer_ += text;
    } else if (!WriteAll(file_, std::exchange(buffer_, {})) || !WriteAll(file_, text)) {
      FailToWrite(path_);
    }
  }

  void Close() {
    if (!WriteAll(file_, buffer_) || close(file_.Release()) != 0) FailToWrite(path_);
  }

  void Commit() {
    if (std::rename(temporary_.c_str(), target_.c_str()) != 0) FailToWrite(path_);
  }

 private:
  const std::string path_;
  const fs::path target_;
  fs::path temporary_;
  // Not stdio, whose buffer a forked child would write a second time when it exits.
  Descriptor file_;
  std::string buffer_;
};

}  // namespace

void CheckWritable(const std::string& path) {
  if (path != kDiscard) const Replacement trial(path);
}

void WriteWholeFile(const std::string& path, const std::function<void(const Sink&)>& write) {
  WriteWholeFiles({path}, [&](size_t, const Sink& out) { write(out); });
}

void WriteWholeFiles(const std::vector<std::string>& paths,
                     const std::function<void(size_t, const Sink&)>& write) {
  std::deque<Replacement> files;
  for (size_t i = 0; i < paths.size(); ++i) {
    if (paths[i] == kDiscard) continue;
    Replacement& file = files.emplace_back(paths[i]);
    write(i, [&](std::string_view text) { file.Write(text); });
    file.Close();
  }
  for (Replacement& file : files) file.Commit();
}

void AppendWhole(const std::string& path, std::string_view bytes) {
  const Descriptor file(
      open(path.c_str(), O_WRONLY | O_APPEND | O_CREAT | O_NONBLOCK | O_CLOEXEC, DEFFILEMODE));
  struct stat before {};
  if (!file.IsOpen() || fstat(file.Get(), &before) != 0) FailToWrite(path);
  if (!S_ISREG(before.st_mode) || IsStandardStream(before)) FailToWrite(path, EINVAL);
  if (WriteAll(file, bytes)) return;
  const int error = errno;
  FailToWrite(path, ftruncate(file.Get(), before.st_size) == 0 ? error : errno);
}

}  // namespace candor
