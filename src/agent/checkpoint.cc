#include "src/agent/checkpoint.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdio>
#include <utility>

#include "src/output/paths.h"

namespace candor {
namespace {

std::string CrashedBeside(const std::string& path) { return BeforeExtension(path, ".crashed"); }

// A JVM that has died is often started again at once, and must not write over what it left.
void SetAsideEarlier(const std::string& beside, const Log& log) {
  const std::string left = CheckpointBeside(beside);
  const std::string kept = CrashedBeside(beside);
  bool has_any = std::rename(left.c_str(), kept.c_str()) == 0;
  for (const EventInfo& info : kEvents) {
    has_any |= std::rename(PathBeside(left, info.event).c_str(),
                           PathBeside(kept, info.event).c_str()) == 0;
  }
  if (!has_any) return;
  log.Write(LogLevel::kInfo, "an earlier JVM died before it finished " + beside +
                                 "; its last checkpoint is now " + kept);
}

}  // namespace

std::vector<std::string> Checkpoint::FilesBeside(const std::string& path, Format format,
                                                 const std::vector<Event>& events) {
  std::vector<std::string> files = FilesFor(CheckpointBeside(path), format, events);
  for (std::string& file : FilesFor(CrashedBeside(path), format, events))
    files.push_back(std::move(file));
  return files;
}

std::string Checkpoint::Prepare(const std::string& beside, const Log& log) const {
  if (files_.empty()) SetAsideEarlier(beside, log);
  return CheckpointBeside(beside);
}

void Checkpoint::Write(Profile profile, const Output& output, const std::string& beside,
                       const Log& log) {
  Save(std::move(profile), output, Prepare(beside, log), beside);
}

void Checkpoint::Link(const std::string& file, std::optional<Profile> state, Format format,
                      const Log& log) {
  const std::string name = Prepare(file, log);
  // Where there are no hard links, the file still holds all but the last seconds.
  if (linkat(AT_FDCWD, file.c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW) == 0)
    files_.insert(name);
  if (!state) return;
  const Event event = state->ledger.events.front().event;
  Save(std::move(*state), {format, {}, {event}}, PathBeside(name, event), file);
}

void Checkpoint::Save(Profile profile, const Output& output, const std::string& path,
                      const std::string& beside) {
  profile.ledger.warnings.emplace_back(
      "checkpoint",
      "this is a checkpoint, written while recording went on; the last seconds are missing");
  SaveProfile(profile, output, path);
  struct stat original {};
  const bool has_original = stat(beside.c_str(), &original) == 0;
  for (const std::string& file : FilesFor(path, output.format, output.events)) {
    files_.insert(file);
    // Whoever has closed the profile to others wants no open copy of it.
    if (has_original) chmod(file.c_str(), original.st_mode & ACCESSPERMS);
  }
}

void Checkpoint::Remove() {
  for (const std::string& file : std::exchange(files_, {})) unlink(file.c_str());
}

}  // namespace candor
