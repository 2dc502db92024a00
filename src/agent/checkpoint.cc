#include "src/agent/checkpoint.h"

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
  if (std::rename(left.c_str(), kept.c_str()) != 0) return;
  for (const EventInfo& info : kEvents)
    std::rename(PathBeside(left, info.event).c_str(), PathBeside(kept, info.event).c_str());
  log.Write(LogLevel::kInfo, "an earlier JVM died before it wrote " + beside +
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

void Checkpoint::Write(Profile profile, const Output& output, const std::string& beside,
                       const Log& log) {
  if (files_.empty()) SetAsideEarlier(beside, log);
  profile.ledger.warnings.emplace_back(
      "this is a checkpoint, written while recording went on; the last seconds are missing");
  SaveProfile(profile, output, CheckpointBeside(beside));
  files_ = FilesFor(CheckpointBeside(beside), output.format, output.events);
  // Whoever has closed the profile to others wants no open copy of it.
  if (struct stat file{}; stat(beside.c_str(), &file) == 0) {
    for (const std::string& path : files_) chmod(path.c_str(), file.st_mode & ACCESSPERMS);
  }
}

void Checkpoint::Remove() {
  for (const std::string& file : std::exchange(files_, {})) unlink(file.c_str());
}

}  // namespace candor
