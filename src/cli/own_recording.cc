#include "src/cli/own_recording.h"

#include <poll.h>
#include <sys/socket.h>

#include <stdexcept>

#include "src/cli/agent_options.h"
#include "src/cli/interrupts.h"
#include "src/cli/run_folder.h"
#include "src/cli/terminal.h"
#include "src/options/text.h"

namespace candor {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

std::string Seconds(Clock::duration time) {
  return std::to_string(std::chrono::round<std::chrono::seconds>(time).count());
}

void AwaitEnd(OwnRecording& recording, const std::string& name, Clock::duration duration) {
  constexpr int kBarWidth = 20;
  const Progress progress;
  const Clock::time_point start = Clock::now();
  for (Clock::duration passed{}; passed < duration && !WasInterrupted() && recording.IsRunning();
       passed = Clock::now() - start) {
    std::string bar(static_cast<size_t>(kBarWidth * (passed / 1.0s) / (duration / 1.0s)), '#');
    bar.resize(kBarWidth, '.');
    progress.Show(std::string("recording ").append(name).append(" [").append(bar).append("] ") +
                  Seconds(passed) + " of " + Seconds(duration) + " s; Ctrl-C ends early");
    recording.Listen(std::min<Clock::duration>(500ms, duration - passed));
  }
  const Clock::duration passed = Clock::now() - start;
  if (recording.HasFinished() && passed + 1s < duration) {
    progress.Show("");
    Say(name + " exited or was stopped after " + Seconds(passed) + " s");
  }
}

}  // namespace

OwnRecording::OwnRecording(Target& target, const Arguments& arguments, const std::string& longest)
    : target_(target),
      connection_(target.Send("record duration=" + longest + "," + RecordingOptions(arguments))),
      failure_(target.Name() + " closed the connection"),
      pieces_(target.Name()) {
  while (unread_.find('\n') == std::string::npos && target.Receive(connection_, unread_)) continue;
  target.CheckReply(unread_);
  const std::string line = unread_.substr(0, unread_.find('\n'));
  const auto [word, refusals] = Cut(line, ",");
  if (word != "started") {
    throw std::runtime_error(target.Name() + " is not Candor's controller; it answers " +
                             Quoted(line));
  }
  if (!refusals.empty()) Say(std::string(refusals) + "; the other events are being recorded");
  pieces_.TakeFrom(unread_.erase(0, line.size() + 1));
}

void OwnRecording::Receive() {
  try {
    is_connected_ = target_.Receive(connection_, unread_);
    pieces_.TakeFrom(unread_);
  } catch (const std::runtime_error& error) {
    is_connected_ = false;
    failure_ = error.what();
  }
}

void OwnRecording::Listen(std::chrono::nanoseconds patience) {
  pollfd input{connection_.Get(), POLLIN, 0};
  auto wait = std::chrono::ceil<std::chrono::milliseconds>(patience).count();
  while (IsRunning() && poll(&input, 1, static_cast<int>(std::exchange(wait, 0))) == 1) Receive();
}

Profile OwnRecording::Recent(int seconds) {
  Listen({});
  while (IsRunning() && pieces_.IsEmpty()) Receive();
  if (!is_connected_ && !pieces_.IsComplete()) throw std::runtime_error(failure_);
  return pieces_.Recent(seconds);
}

Profile OwnRecording::Finish() {
  Listen({});
  constexpr std::string_view kStop = "stop\n";
  if (IsRunning()) send(connection_.Get(), kStop.data(), kStop.size(), MSG_NOSIGNAL);
  while (IsRunning()) Receive();
  if (pieces_.IsComplete()) return pieces_.All();
  const std::string why =
      target_.HasEnded() ? target_.Name() + " died during the recording" : failure_;
  if (pieces_.IsEmpty()) throw std::runtime_error(why + ", before it had sent any of its profile");
  Say(why + "; this is what it had sent");
  return pieces_.All();
}

Profile RecordToEnd(Target& target, const Arguments& arguments) {
  CatchInterrupts();
  RunFolder::RemoveAbandoned();
  OwnRecording recording(target, arguments, "30s");
  AwaitEnd(recording, target.Name(), OptionsOf(arguments).duration.value_or(30s));
  return recording.Finish();
}

}  // namespace candor
