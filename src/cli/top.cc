#include <algorithm>
#include <chrono>
#include <memory>

#include "src/cli/agent_options.h"
#include "src/cli/destinations.h"
#include "src/cli/interrupts.h"
#include "src/cli/own_recording.h"
#include "src/cli/screen.h"
#include "src/cli/subcommands.h"
#include "src/cli/terminal.h"
#include "src/formats/safe_text.h"
#include "src/formats/text/listing_table.h"

namespace candor {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr int kShownSeconds = 5;

// What the keys have chosen.
class TopView {
 public:
  TopView(const Arguments& arguments, const std::string& callers_of) {
    const View view = OptionsOf(arguments).view;
    methods_ = view.lines ? By::kLine : By::kMethod;
    report_ = ReportFor(stdout);
    report_.by = view.threads ? By::kThread : methods_;
    report_.callers_of = callers_of;
    report_.app_prefixes = arguments.app_prefixes;
    report_.with_ledger = report_.names_jvms = false;
  }

  void Press(char key) {
    if (key == 't') report_.sort_by_total = !report_.sort_by_total;
    if (key == 'h') report_.by = report_.by == By::kThread ? methods_ : By::kThread;
    if (key == 'h' || key == 'e' || key == '0') report_.callers_of.clear();
    if (const size_t row = key - '1'; row < 9 && row < rows_.size())
      report_.callers_of = rows_[row];
  }

  std::string TextOf(const Profile& profile, Event event) {
    report_.width = ReportFor(stdout).width;
    report_.rows = TerminalRows() == 0 ? 20 : std::max(TerminalRows() - 8, 1);
    std::string text;
    try {
      WriteReport(profile, event, report_, [&](std::string_view part) { text += part; });
    } catch (const std::runtime_error& error) {
      if (report_.callers_of.empty()) throw;
      text = SafeText(error.what()) + '\n';
    }
    rows_.clear();
    if (report_.callers_of.empty() && report_.by == By::kMethod) {
      for (const Listing::Item& item : Ranked(ListMethods(profile, event, report_), report_).items)
        rows_.push_back(item.name);
    }
    return text;
  }

 private:
  using By = ReportOptions::By;

  By methods_;
  ReportOptions report_;
  std::vector<std::string> rows_;  // as last shown
};

// The last seconds of its own recording, or else of the one that the JVM has running.
class TopSource {
 public:
  TopSource(Target& target, const Arguments& arguments) : target_(target), arguments_(arguments) {
    const Target::State state = target.AskState();
    const bool has_wishes = std::ranges::any_of(arguments.agent_options, [](const auto& option) {
      return option.first != "duration" && option.first != "lines" && option.first != "threads";
    });
    if (!state.is_recording || state.IsOfAnotherCommand() || has_wishes)
      own_ = std::make_unique<OwnRecording>(target, arguments, "1h");
  }

  Profile Recent() {
    Profile profile =
        own_ ? own_->Recent(kShownSeconds) : target_.AskProfile(std::to_string(kShownSeconds));
    events_ = ChosenEvents(arguments_, profile);
    return profile;
  }

  Event Shown() const { return events_.at(place_); }
  bool HasEnded() const { return own_ ? own_->HasFinished() : !target_.AskState().is_recording; }

  // Past the last that is recorded, it records the table's next one in their place.
  void ShowNextEvent() {
    if (events_.empty() || ++place_ < events_.size()) return;
    place_ = 0;
    for (size_t step = 1; step <= kEvents.size(); ++step) {
      const EventInfo& info =
          kEvents[(static_cast<size_t>(events_.back()) + step) % kEvents.size()];
      if (!info.has_calls && !info.is_counter && TryToRecord(info)) return;
    }
  }

 private:
  bool TryToRecord(const EventInfo& info) try {
    Arguments next = arguments_;
    std::erase_if(next.agent_options,
                  [](const auto& option) { return option.first != "onlythreads"; });
    next.agent_options.emplace_back("event", info.name);
    own_ = std::make_unique<OwnRecording>(target_, next, "1h");
    arguments_ = std::move(next);
    return true;
  } catch (const Refusal&) {
    return false;
  }

  Target& target_;
  Arguments arguments_;
  std::unique_ptr<OwnRecording> own_;
  std::vector<Event> events_;
  size_t place_ = 0;
};

// False if the recording ended first.
bool Watch(const std::string& name, TopSource& source, TopView view, Clock::time_point end) {
  constexpr const char* kKeys =
      "\nq quit, t self or total, e next event, h threads, 1-9 that method's callers, 0 back";
  const Screen screen;
  screen.Show("recording " + name + "\n");
  while (Clock::now() < end) {
    const char key = screen.AwaitKey(1s);
    if (key == 'q' || WasInterrupted()) return true;
    view.Press(key);
    if (key == 'e') source.ShowNextEvent();
    const Profile recent = source.Recent();
    const auto seconds = std::chrono::round<std::chrono::seconds>(
        std::chrono::nanoseconds(recent.ledger.duration_ns));
    screen.Show(name + ", the last " + std::to_string(seconds.count()) + " s" +
                (TerminalRows() == 0 ? "" : kKeys) + "\n" + view.TextOf(recent, source.Shown()));
    if (source.HasEnded()) return Clock::now() + 1s >= end;
  }
  return true;
}

int Top(const Arguments& arguments, const std::string& callers_of) {
  const std::chrono::nanoseconds duration = OptionsOf(arguments).duration.value_or(1h);
  Target target(arguments);
  CatchInterrupts();
  TopSource source(target, arguments);
  try {
    if (!Watch(SafeText(target.Name()), source, {arguments, callers_of}, Clock::now() + duration))
      Say(target.Name() + " has ended, or someone has stopped the recording");
  } catch (const std::exception&) {
    if (!target.HasEnded()) throw;
    Say(target.Name() + " has ended");
  }
  return 0;
}

}  // namespace

void AddTop(CommandLine& line) {
  const auto callers_of = std::make_shared<std::string>();
  const Flags flags =
      line.Add("top", "Show a JVM's hottest methods, live",
               [callers_of](const Arguments& shared) { return Top(shared, *callers_of); });
  AddTargetFlags(flags);
  AddAgentFlags(flags, Purpose::kRecord,
                "event idle onlythreads interval duration engine walker native lines threads");
  flags.Value("--callers", *callers_of, "METHOD", "Show who calls this method");
  AddAppFlag(flags);
}

}  // namespace candor
