#include <fcntl.h>
#include <sys/sendfile.h>
#include <sys/stat.h>

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <random>
#include <system_error>

#include "src/cli/interrupts.h"
#include "src/cli/subcommands.h"
#include "src/cli/target.h"
#include "src/cli/terminal.h"
#include "src/formats/numbers.h"
#include "src/options/text.h"
#include "src/output/files.h"

namespace candor {
namespace {

void GiveUpIfInterrupted() {
  if (!WasInterrupted()) return;
  throw std::runtime_error(
      "interrupted, so no file is kept; the JVM ends a dump that it has begun");
}

// The caller's file. It is made under another name beside its own, and appears whole.
class HeapDumpFile {
 public:
  // Throws now, before the JVM is paused, if the file could not be written.
  HeapDumpFile(std::string path, bool replaces)
      : path_(std::move(path)),
        replaces_(replaces),
        folder_(RealPath(std::filesystem::path(path_).parent_path())),
        draft_(folder_ / (".candor-" + std::to_string(std::random_device()()) + ".hprof")) {
    struct stat facts {};
    if (lstat(path_.c_str(), &facts) == 0) {
      if (!S_ISREG(facts.st_mode) && !S_ISLNK(facts.st_mode)) {
        throw std::runtime_error(Quoted(path_) + " is not a plain file; give -o FILE");
      }
      if (!replaces_) throw std::runtime_error(Quoted(path_) + " exists; --force replaces it");
    } else if (errno != ENOENT) {
      Fail();
    }
    CreateDraft();
    unlink(draft_.c_str());
  }
  ~HeapDumpFile() { unlink(draft_.c_str()); }
  HeapDumpFile(const HeapDumpFile&) = delete;
  HeapDumpFile& operator=(const HeapDumpFile&) = delete;

  std::string Folder() const { return folder_; }

  // Returns its size.
  off_t Take(const Descriptor& dump) const {
    struct stat facts {};
    if (fstat(dump.Get(), &facts) != 0) Fail();
    // A link saves the time and the room of a copy.
    const bool is_ours_alone = facts.st_uid == geteuid() && (facts.st_mode & 077) == 0;
    if (!is_ours_alone ||
        linkat(AT_FDCWD, PathTo(dump).c_str(), AT_FDCWD, draft_.c_str(), AT_SYMLINK_FOLLOW) != 0) {
      CopyToDraft(dump);
    }
    if (!Publish()) Fail();
    return facts.st_size;
  }

 private:
  [[noreturn]] void Fail() const {
    const int error = errno;
    throw std::system_error(error, std::generic_category(), "cannot write " + Quoted(path_));
  }

  Descriptor CreateDraft() const {
    Descriptor draft(open(draft_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600));
    if (!draft.IsOpen()) Fail();
    return draft;
  }

  void CopyToDraft(const Descriptor& dump) const {
    constexpr size_t kStep = 16 << 20;
    const Descriptor draft = CreateDraft();
    for (ssize_t size = 0; (size = sendfile(draft.Get(), dump.Get(), nullptr, kStep)) != 0;) {
      if (size < 0 && errno != EINTR) Fail();
      GiveUpIfInterrupted();
    }
    // A network's disk may only now say that it is full.
    if (fsync(draft.Get()) != 0) Fail();
  }

  // Unless forced, it spares even a file that has appeared during the dump.
  bool Publish() const {
    if (replaces_) return std::rename(draft_.c_str(), path_.c_str()) == 0;
    if (link(draft_.c_str(), path_.c_str()) == 0) return true;
    // Some file systems have no links; those too tell first whether the name is taken.
    return errno != EEXIST && std::rename(draft_.c_str(), path_.c_str()) == 0;
  }

  const std::string path_;
  const bool replaces_;
  const std::filesystem::path folder_;
  const std::filesystem::path draft_;
};

int HeapDump(const Arguments& arguments, bool replaces) {
  Target target(arguments);
  if (target.Process() == nullptr) {
    throw std::runtime_error("a heap cannot be dumped through the port " + Quoted(target.Name()) +
                             "; run candor on the JVM's machine, and give its pid");
  }
  const std::string pattern =
      arguments.outputs.empty() ? "candor-%p-%t.hprof" : arguments.outputs.front();
  if (arguments.outputs.size() > 1 || pattern.empty() || pattern == "-" ||
      pattern == "/dev/stdout") {
    throw std::runtime_error("a heap dump goes to one file; give -o FILE");
  }
  const std::string path = ExpandPath(pattern, {target.PidOrPort(), std::time(nullptr), 0});
  CatchInterrupts();
  const HeapDumpFile file(path, replaces);
  off_t size = 0;
  {
    const Progress progress;
    progress.Show(target.Name() + " is paused while it dumps its heap");
    target.Process()->DumpHeap(file.Folder(), GiveUpIfInterrupted,
                               [&](const Descriptor& dump) { size = file.Take(dump); });
  }
  Say("wrote " + path + " (" + Amount(Unit::kBytes, static_cast<double>(size)) + ")");
  return 0;
}

}  // namespace

void AddHeapDump(CommandLine& line) {
  const auto force = std::make_shared<bool>();
  const Flags flags =
      line.Add("heapdump", "Write a JVM's live objects, for a heap analyser",
               [force](const Arguments& shared) { return HeapDump(shared, *force); });
  flags.Word("TARGET", flags.Shared().target, "A pid, a main class or jar");
  flags.List("-o,--output,--file", flags.Shared().outputs, "FILE", "(candor-PID-TIME.hprof)");
  flags.Switch("--force", *force, "Replace the file if it exists");
}

}  // namespace candor
