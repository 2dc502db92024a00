#include <poll.h>
#include <termios.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>

#include "src/cli/agent_options.h"
#include "src/cli/destinations.h"
#include "src/cli/interrupts.h"
#include "src/cli/own_recording.h"
#include "src/cli/subcommands.h"
#include "src/cli/terminal.h"
#include "src/formats/safe_text.h"

namespace candor {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr int kShownSeconds = 5;

// The whole terminal, if there is one, given back as it was.
class Screen {
 public:
  Screen()
      : is_terminal_(TerminalRows() > 0),
        has_keys_(is_terminal_ && tcgetattr(STDIN_FILENO, &modes_) == 0) {
    if (is_terminal_) Print("\x1b[?1049h\x1b[?25l");
    termios raw = modes_;
    raw.c_lflag &= ~(ICANON | ECHO);
    raw.c_cc[VSUSP] = _POSIX_VDISABLE;  // it would leave the terminal as we have set it
    if (has_keys_) tcsetattr(STDIN_FILENO, TCSANOW, &raw);
  }
  ~Screen() {
    if (has_keys_) tcsetattr(STDIN_FILENO, TCSANOW, &modes_);
    if (is_terminal_) std::fputs("\x1b[?25h\x1b[?1049l", stdout);
    std::fflush(stdout);
  }
  Screen(const Screen&) = delete;
  Screen& operator=(const Screen&) = delete;

  void Show(std::string_view text) const {
    if (is_terminal_) {
      Print("\x1b[H\x1b[J");
      size_t end = 0;
      for (int row = 1; row < TerminalRows() && end < text.size(); ++row)
        end = std::min(text.find('\n', end), text.size() - 1) + 1;
      text = text.substr(0, end);
    }
    Print(text);
    if (!is_terminal_) Print("\n");
    FlushOutput();
  }

  // Zero if none comes in that time.
  char AwaitKey(std::chrono::milliseconds time) const {
    pollfd keys{has_keys_ ? STDIN_FILENO : -1, POLLIN, 0};
    char key = 0;
    if (poll(&keys, 1, static_cast<int>(time.count())) == 1 && read(STDIN_FILENO, &key, 1) != 1)
      return 'q';
    return key;
  }

 private:
  termios modes_{};
  const bool is_terminal_;
  const bool has_keys_;
};

// Of its own recording, or else of the one that the JVM has running.
Profile Recent(Target& target, std::optional<OwnRecording>& own) {
  return own ? own->Recent(kShownSeconds) : target.AskProfile(std::to_string(kShownSeconds));
}

// False if the recording ended first.
bool Watch(Target& target, std::optional<OwnRecording>& own, const Arguments& arguments,
           Clock::time_point end) {
  const Screen screen;
  screen.Show("recording " + SafeText(target.Name()) + "\n");
  ReportOptions report = ReportFor(stdout);
  report.app_prefixes = arguments.app_prefixes;
  report.with_ledger = report.names_jvms = false;
  if (OptionsOf(arguments).view.lines) report.by = ReportOptions::By::kLine;
  for (size_t shown = 0; Clock::now() < end;) {
    const char key = screen.AwaitKey(1s);
    if (key == 'q' || WasInterrupted()) return true;
    if (key == 't') report.sort_by_total = !report.sort_by_total;
    if (key == 'e') ++shown;

    const Profile recent = Recent(target, own);
    const auto seconds = std::chrono::round<std::chrono::seconds>(
        std::chrono::nanoseconds(recent.ledger.duration_ns));
    const std::vector<Event> events = ChosenEvents(arguments, recent);
    report.width = ReportFor(stdout).width;
    report.rows = TerminalRows() == 0 ? 20 : std::max(TerminalRows() - 7, 1);
    std::string text = SafeText(target.Name()) + ", the last " + std::to_string(seconds.count()) +
                       " s" +
                       (TerminalRows() == 0 ? "\n" : "   q quit, t self or total, e next event\n");
    WriteReport(recent, events.at(shown % events.size()), report,
                [&](std::string_view part) { text += part; });
    screen.Show(text);
    if (own ? own->HasFinished() : !target.AskState().is_recording) return Clock::now() + 1s >= end;
  }
  return true;
}

int Top(const Arguments& arguments) {
  const std::chrono::nanoseconds duration = OptionsOf(arguments).duration.value_or(1h);
  Target target(arguments);
  CatchInterrupts();
  std::optional<OwnRecording> recording;
  const Target::State state = target.AskState();
  const bool has_wishes = std::ranges::any_of(arguments.agent_options, [](const auto& option) {
    return option.first != "duration" && option.first != "lines";
  });
  if (!state.is_recording || state.IsOfAnotherCommand() || has_wishes)
    recording.emplace(target, arguments, "1h");
  try {
    if (!Watch(target, recording, arguments, Clock::now() + duration))
      Say(target.Name() + " has ended, or someone has stopped the recording");
  } catch (const std::exception&) {
    if (!target.HasEnded()) throw;
    Say(target.Name() + " has ended");
  }
  return 0;
}

}  // namespace

void AddTop(CommandLine& line) {
  const Flags flags = line.Add("top", "Show a JVM's hottest methods, live", Top);
  AddTargetFlags(flags);
  AddAgentFlags(flags, Purpose::kRecord,
                "event idle onlythreads interval duration engine walker native lines");
  AddAppFlag(flags);
}

}  // namespace candor
