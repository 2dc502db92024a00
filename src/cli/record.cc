#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <chrono>
#include <random>

#include "src/cli/agent_options.h"
#include "src/cli/commands.h"
#include "src/cli/destinations.h"
#include "src/cli/target.h"
#include "src/cli/terminal.h"
#include "src/control/output.h"
#include "src/formats/read/read_profile.h"
#include "src/profile/edit/edit.h"

namespace candor {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

// Files in the JVM's /tmp, which the agent writes when it stops. They matter if that is because the
// JVM exits.
class LastWords {
 public:
  LastWords(JvmProcess* process, const std::vector<Event>& events) : process_(process) {
    if (process == nullptr) return;
    names_ = FilesFor(".candor-" + std::to_string(std::random_device()()) + ".pb.gz",
                      Format::kPprof, events);
  }
  ~LastWords() {
    for (const std::string& name : names_) unlinkat(process_->Tmp().Get(), name.c_str(), 0);
  }
  LastWords(const LastWords&) = delete;
  LastWords& operator=(const LastWords&) = delete;

  std::string Option() const {
    return names_.empty() ? "" : OptionText("file", "/tmp/" + names_[0]);
  }

  // With no event if there are none.
  Profile Read() const {
    Profile profile;
    for (const std::string& name : names_) {
      const Descriptor file(openat(process_->Tmp().Get(), name.c_str(),
                                   O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC));
      struct stat status {};
      if (fstat(file.Get(), &status) != 0 || !S_ISREG(status.st_mode)) continue;
      Merge(profile, ReadProfile("/proc/self/fd/" + std::to_string(file.Get())));
    }
    return profile;
  }

 private:
  JvmProcess* const process_;
  std::vector<std::string> names_;
};

std::string Seconds(Clock::duration time) {
  return std::to_string(std::chrono::round<std::chrono::seconds>(time).count());
}

void AwaitEnd(Target& target, Clock::duration duration) {
  constexpr int kBarWidth = 20;
  const Progress progress;
  const Clock::time_point start = Clock::now();
  for (Clock::duration passed{}; passed < duration && !WasInterrupted();
       passed = Clock::now() - start) {
    if (target.Process() != nullptr && !target.Process()->IsAlive()) return;
    std::string bar(static_cast<size_t>(kBarWidth * (passed / 1.0s) / (duration / 1.0s)), '#');
    bar.resize(kBarWidth, '.');
    progress.Show("recording " + target.Name() + " [" + bar + "] " + Seconds(passed) + " of " +
                  Seconds(duration) + " s; Ctrl-C ends early");
    Pause(std::min<Clock::duration>(200ms, duration - passed));
  }
}

Profile Collect(Target& target, const LastWords& last_words) {
  try {
    try {
      target.Ask("stop");
    } catch (const Target::Refusal&) {
      // It has stopped, and its own file is not needed.
    }
    return target.AskProfile();
  } catch (const std::exception&) {
    if (target.Process() == nullptr) throw;
    for (int tries = 0; tries < 100 && target.Process()->IsAlive(); ++tries) usleep(20'000);
    Profile profile = last_words.Read();
    if (!profile.ledger.events.empty()) {
      Say(target.Name() + " ended during the recording; this is what it saved");
      return profile;
    }
    if (target.Process()->IsAlive()) throw;
    throw std::runtime_error(
        target.Name() + " was killed or crashed during the recording, and its profile is lost");
  }
}

}  // namespace

int Record(const Arguments& arguments) {
  const Options options = OptionsOf(arguments);
  const std::chrono::nanoseconds duration = options.duration.value_or(30s);
  Target target(arguments);
  const Destinations destinations(arguments, Destinations::kUsualPage, target.PidOrPort());
  CatchInterrupts();
  if (target.AskState().is_recording) {
    throw std::runtime_error(
        target.Name() +
        " is being recorded already; 'candor dump' gives that profile, and 'candor stop' ends it");
  }

  const LastWords last_words(target.Process(), options.events);
  try {
    // The agent has the duration too, in case this program is killed.
    target.Ask("start oneoff,duration=30s," + last_words.Option() + RecordingOptions(arguments));
  } catch (const Target::Refusal& refusal) {
    if (!std::string_view(refusal.what()).ends_with("are being recorded")) throw;
    Say(refusal.what());
  }
  AwaitEnd(target, duration);
  destinations.Present(Collect(target, last_words), arguments.target, true);
  return 0;
}

}  // namespace candor
