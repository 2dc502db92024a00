#pragma once

#include <string>
#include <vector>

#include "src/cli/command_line.h"
#include "src/cli/event_files.h"
#include "src/profile/profile.h"

namespace candor {

void AddInputWords(const Flags& flags, const char* name);

// The saved profiles that a command is given.
class Inputs {
 public:
  // Which of the files of a recording's other events are read too.
  enum class Beside : uint8_t { kNamed, kNamedAndPartners, kAll };

  explicit Inputs(const Arguments& arguments, Beside beside = Beside::kNamed)
      : arguments_(arguments), beside_(beside) {}

  // If the flags name an event that the file lacks, it is in the file beside it; or else, if the
  // file does not say what it measures, it is the file's.
  Profile Read(const std::string& path);
  Profile ReadAndMerge();

  void MentionEventsLeftOut(const Profile& profile) const;

  // Throws if writing there would destroy what was read, or another file of the same recording.
  // "-" is standard output.
  void RefuseToOverwrite(const std::string& output) const;

 private:
  bool IsNamed(const std::string& path) const;
  void SettleEvent(Profile& profile, const EventFiles& files,
                   const std::vector<Event>& missing) const;

  const Arguments& arguments_;
  const Beside beside_;
  std::vector<EventFiles> read_;
};

std::string TitleOf(const std::string& path);

}  // namespace candor
