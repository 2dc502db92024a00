#include "src/cli/attach/staged_library.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/statvfs.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <random>

#include "src/cli/attach/request.h"
#include "src/options/text.h"

namespace candor {
namespace {

bool AllowsCode(const Descriptor& file) {
  struct statvfs mount {};
  return fstatvfs(file.Get(), &mount) != 0 || (mount.f_flag & ST_NOEXEC) == 0;
}

struct stat Facts(const Descriptor& file) {
  struct stat facts {};
  fstat(file.Get(), &facts);
  return facts;
}

bool IsSameFile(const Descriptor& a, const Descriptor& b) {
  return Facts(a).st_dev == Facts(b).st_dev && Facts(a).st_ino == Facts(b).st_ino;
}

bool WriteAll(const Descriptor& file, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t size = TEMP_FAILURE_RETRY(write(file.Get(), bytes.data(), bytes.size()));
    if (size <= 0) return false;
    bytes.remove_prefix(size);
  }
  return true;
}

// Whether no third user could put another file in the place of one at this path.
bool IsGuarded(const RootFolder& root, std::string_view folder, uid_t user) {
  const uid_t its_root = Facts(root.Find("/").file).st_uid;
  for (; !folder.empty(); folder = FolderOf(folder)) {
    const struct stat facts = Facts(root.Find(std::string(folder)).file);
    if (facts.st_uid != user && facts.st_uid != its_root && facts.st_uid != 0) return false;
    if ((facts.st_mode & (S_IWGRP | S_IWOTH)) != 0 && (facts.st_mode & S_ISVTX) == 0) return false;
  }
  return true;
}

std::vector<std::string> FoldersToTry(const ProcEntry& process) {
  std::vector<std::string> folders = {"/tmp", "/var/tmp", "/dev/shm", "."};
  for (const std::string& variable : process.ReadList("environ")) {
    const auto [name, value] = Cut(variable, "=");
    if (name == "HOME" || name == "TMPDIR") folders.emplace_back(value);
  }
  return folders;
}

}  // namespace

StagedLibrary::StagedLibrary(const ProcEntry& process, const RootFolder& root,
                             const std::string& library)
    : owner_(process.Owner()) {
  const auto unreadable = [&](const std::string& reason) {
    return std::runtime_error("cannot read the agent " + Quoted(library) + " (" + reason +
                              "); check that Candor is installed whole");
  };
  const Descriptor ours(open(library.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
  if (!ours.IsOpen()) throw unreadable(std::strerror(errno));
  if (!S_ISREG(Facts(ours).st_mode)) throw unreadable("not a file");

  path_ = ReadLink(Descriptor(), PathTo(ours));
  const Descriptor theirs = root.Open(path_, S_IFREG);
  if (theirs.IsOpen() && IsSameFile(ours, theirs) && AllowsCode(theirs) &&
      path_.size() <= kLongestAttachArgument) {
    return;
  }

  const std::optional<std::string> bytes = ReadToEnd(ours);
  if (!bytes) throw unreadable("too large, or a read failed");
  std::string reasons;
  for (const std::string& name : FoldersToTry(process)) {
    RootFolder::Place folder = root.Find(name);
    if (!folder.file.IsOpen()) continue;
    reasons += (reasons.empty() ? "" : ", ") + Quoted(folder.path) + ": ";
    const std::string reason = IsGuarded(root, folder.path, owner_.uid)
                                   ? CopyTo(std::move(folder), *bytes)
                                   : "open to other users";
    if (reason.empty()) return;
    reasons += reason;
  }
  // Kubernetes gives a pod's volumes mode 777, and /tmp is often the only one.
  const bool in_container = process.Link("ns/mnt") != ReadLink(Descriptor(), "/proc/self/ns/mnt") &&
                            process.Status().inner_pid != process.Pid();
  if (in_container && CopyTo(root.Find("/tmp"), *bytes).empty()) return;
  throw process.Error("cannot load " + Quoted(library) + " and has no place for a copy (" +
                      reasons + "); make the library readable to it at that path");
}

StagedLibrary::~StagedLibrary() {
  if (!folder_of_copy_.IsOpen()) return;
  const ActingAs owner(owner_);
  unlinkat(folder_of_copy_.Get(), std::string(BaseName(path_)).c_str(), 0);
}

std::string StagedLibrary::CopyTo(RootFolder::Place folder, const std::string& bytes) {
  if (!AllowsCode(folder.file)) return "noexec";
  std::random_device random;
  const std::string name =
      "libcandor-" + std::to_string(uint64_t{random()} << 32 | random()) + ".so";
  path_ = folder.path + "/" + name;
  if (path_.size() > kLongestAttachArgument) return "too long";

  const ActingAs owner(owner_);
  // O_EXCL follows no link.
  const Descriptor copy(
      openat(folder.file.Get(), name.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0500));
  if (!copy.IsOpen()) return std::strerror(errno);
  if (!WriteAll(copy, bytes)) {
    std::string reason = std::strerror(errno);
    unlinkat(folder.file.Get(), name.c_str(), 0);
    return reason;
  }
  folder_of_copy_ = std::move(folder.file);
  return "";
}

}  // namespace candor
