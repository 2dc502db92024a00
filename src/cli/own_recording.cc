#include "src/cli/own_recording.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <random>

#include "src/cli/agent_options.h"
#include "src/cli/terminal.h"
#include "src/control/files.h"
#include "src/control/output.h"
#include "src/formats/read/read_profile.h"
#include "src/profile/edit/edit.h"

namespace candor {

OwnRecording::OwnRecording(Target& target, const Arguments& arguments, const std::string& longest)
    : target_(target) {
  std::string request = "start oneoff,duration=" + longest + "," + RecordingOptions(arguments);
  if (target.Process() != nullptr) {
    names_ = FilesFor(".candor-" + std::to_string(std::random_device()()) + ".pb.gz",
                      Format::kPprof, OptionsOf(arguments).events);
    request += OptionText("file", "/tmp/" + names_[0]);
  }
  try {
    target.Ask(request);
  } catch (const Target::Refusal& refusal) {
    if (!std::string_view(refusal.what()).ends_with("are being recorded")) throw;
    Say(refusal.what());
  }
}

OwnRecording::~OwnRecording() {
  for (const std::string& name : names_) unlinkat(target_.Process()->Tmp().Get(), name.c_str(), 0);
}

bool OwnRecording::IsItsFile(std::string_view path) { return path.starts_with("/tmp/.candor-"); }

bool OwnRecording::IsOurs(const Target::State& state) const {
  return names_.empty() ? !state.is_recording || state.path == kDiscard
                        : state.path == "/tmp/" + names_[0];
}

bool OwnRecording::IsRunning() {
  try {
    const Target::State state = target_.AskState();
    return state.is_recording && IsOurs(state);
  } catch (const std::exception&) {
    return target_.Process() != nullptr && target_.Process()->IsAlive();
  }
}

Profile OwnRecording::Finish() {
  std::string why = "someone has started another recording of " + target_.Name();
  try {
    if (IsOurs(target_.AskState())) {
      try {
        target_.Ask("stop");
      } catch (const Target::Refusal&) {
        // It has stopped, and its own file is not needed.
      }
      return target_.AskProfile();
    }
  } catch (const std::exception& error) {
    if (target_.Process() == nullptr) throw;
    for (int tries = 0; tries < 100 && target_.Process()->IsAlive(); ++tries) usleep(20'000);
    why = target_.Process()->IsAlive() ? error.what()
                                       : target_.Name() + " ended during the recording";
  }
  Profile profile = ReadFiles();
  if (profile.ledger.events.empty()) throw std::runtime_error(why + ", and it saved no profile");
  Say(why + "; this is what it saved");
  return profile;
}

Profile OwnRecording::ReadFiles() const {
  Profile profile;
  for (const std::string& name : names_) {
    const Descriptor file(openat(target_.Process()->Tmp().Get(), name.c_str(),
                                 O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC));
    struct stat status {};
    if (fstat(file.Get(), &status) != 0 || !S_ISREG(status.st_mode)) continue;
    Merge(profile, ReadProfile("/proc/self/fd/" + std::to_string(file.Get())));
  }
  return profile;
}

}  // namespace candor
