#include "src/agent/session.h"

#include <algorithm>
#include <stdexcept>
#include <utility>
#include <vector>

#include "src/base/refusal.h"
#include "src/formats/ledger_json.h"
#include "src/options/text.h"
#include "src/output/output.h"

namespace candor {
namespace {

Recording& NeedEvents(Recording* recording, const std::vector<Event>& events) {
  if (recording == nullptr)
    throw Refusal(ErrorCode::kNotRecording, "nothing has been recorded yet; start first");
  for (const Event event : events) {
    if (recording->Holds(event)) continue;
    throw Refusal(ErrorCode::kUnavailableEvent, "the profile holds no " +
                                                    Quoted(InfoOf(event).name) +
                                                    " event; add it to the agent's options");
  }
  return *recording;
}

}  // namespace

Session::Session(Options launch, Recorder& recorder, const Log& log)
    : recorder_(recorder), log_(log), options_(std::move(launch)), rules_(options_, log) {
  if (options_.start) return;
  for (const Warning& warning : std::exchange(options_.unheeded, {}))
    log_.Write(LogLevel::kWarning, warning.text);
}

std::string Session::Execute(const Command& command) {
  switch (command.verb) {
    case Command::Verb::kStart:
      StartWith(command);
      break;
    case Command::Verb::kStop:
      Stop();
      break;
    case Command::Verb::kSet:
      Set(command);
      break;
    case Command::Verb::kStatus:
      return Status(command.origin);
    case Command::Verb::kGet:
      return GetSetting(command.argument, options_, CurrentPath()) + '\n';
    case Command::Verb::kDump:
      return Dump(command);
    case Command::Verb::kStats:
      return LedgerJson(Addressed() != nullptr ? Addressed()->TheLedger() : Ledger());
    case Command::Verb::kFetch:
      return Fetch(command);
    case Command::Verb::kRecord:
      throw std::invalid_argument("'record' needs a connection");
    case Command::Verb::kHelp:
      return std::string(CommandsHelp());
  }
  return "";
}

// What `status`, `stop` and `dump` mean. Whoever has started a recording must get that one.
Recording* Session::Addressed() const {
  return Started() != nullptr || subscribed_.empty() ? Started() : subscribed_.back().get();
}

Recording& Session::StartedWith(const std::vector<Event>& events) const {
  return NeedEvents(Started(), events);
}

void Session::StartWith(const Command& command) {
  Options before = IsRecording() ? Started()->TheOptions() : options_;
  before.one_off = false;
  Options options = ParseOptions(command.argument, Scope::kStart, before);
  if (options.one_off) {
    if (IsRecording())
      throw Refusal(ErrorCode::kAlreadyRecording,
                    "already recording; dump that profile, or stop first");
    before = Options{};
    before.file = kDiscard;
    options = ParseOptions(command.argument, Scope::kStart, before);
  }
  rules_.Confine(options, before, command.origin);
  if (IsRecording()) {
    options.unheeded.clear();
    if (options == before) return;
    throw Refusal(ErrorCode::kAlreadyRecording, "already recording with other options; stop first");
  }
  const std::string refusals = Start(std::move(options));
  if (!refusals.empty())
    throw Refusal(ErrorCode::kUnavailableEvent, refusals + "; the other events are being recorded");
}

std::string Session::Start(Options options) {
  Paths paths = rules_.PathsFor(options);
  rules_.Check(options, paths);
  rules_.Claim(options, paths);
  const bool resumes = !options.one_off && standing_ && standing_->CanResume(options, paths);
  MakeWayFor(options, resumes);

  const auto recording =
      resumes ? standing_
              : std::make_shared<Recording>(Recording::Surroundings{
                    recorder_, rules_, options.one_off ? one_off_history_ : history_, log_});
  std::string why = recording->Start(options, paths);
  tick_at_ = Clock::now();
  if (paths.profile != kDiscard) rules_.Advance();
  one_off_ = options.one_off ? recording : nullptr;
  if (options.one_off) return why;
  standing_ = recording;
  options_ = std::move(options);
  options_.duration.reset();  // it was for this start alone
  options_.unheeded.clear();
  return why;
}

// A new recording puts the earlier ones out of a client's reach.
void Session::MakeWayFor(const Options& options, bool resumes) {
  if (options.one_off && one_off_ && one_off_->Path() == kDiscard && !one_off_->WasFetched()) {
    throw Refusal(
        ErrorCode::kAlreadyRecording,
        "the last recording has no file and was never dumped; 'candor stop' or 'dump' gets it");
  }
  const bool adds_to_unsaved = resumes && !options.WritesInPieces();
  for (Recording* const earlier : {one_off_.get(), adds_to_unsaved ? nullptr : standing_.get()}) {
    try {
      if (earlier != nullptr) earlier->Stop();
    } catch (const std::exception& error) {
      if (earlier->WasFetchedWhole()) continue;
      throw Refusal(ErrorCode::kCannotWrite,
                    "the last recording is still unwritten (" + std::string(error.what()) +
                        "); mend that, or get it with 'candor dump' or 'dump file=NAME'");
    }
  }
}

void Session::Stop() {
  if (Started() == nullptr) {
    for (const auto& recording : std::exchange(subscribed_, {})) recording->Stop();
    return;
  }
  for (const auto& watched : watched_) {
    if (const auto recording = watched.lock()) recording->StopSampling();
  }
  Started()->Stop();
}

void Session::StopForExit() {
  std::list<std::shared_ptr<Recording>> all = std::exchange(subscribed_, {});
  all.insert(all.begin(), {one_off_, standing_});
  for (const auto& recording : all) {
    if (recording) log_.Guard([&] { recording->StopForExit(); });
  }
}

void Session::WriteNow() {
  if (Started() != nullptr) Started()->WriteNow();
}

std::optional<Session::Clock::time_point> Session::NextDue() const {
  auto next = Earlier(tick_at_, Started() != nullptr ? Started()->NextDue() : std::nullopt);
  for (const auto& recording : subscribed_) next = Earlier(next, recording->NextDue());
  return next;
}

void Session::Tick(Clock::time_point now) {
  if (Started() != nullptr) log_.Guard([&] { Started()->Tick(now); });
  subscribed_.remove_if([&](const auto& recording) {
    log_.Guard([&] { recording->Tick(now); });
    return !recording->IsRunning();
  });
  if (tick_at_ && now >= *tick_at_) {
    tick_at_.reset();
    if (const auto rest = recorder_.Tick()) tick_at_ = now + *rest;
  }
}

void Session::Set(const Command& command) {
  if (IsRecording())
    throw Refusal(ErrorCode::kAlreadyRecording, "cannot set options while recording; stop first");
  Options options = ApplySet(command.argument, options_);
  if (options.one_off) throw std::invalid_argument("give 'oneoff' to start");
  rules_.Confine(options, options_, command.origin);
  options_ = std::move(options);
  options_.unheeded.clear();  // another `set` may follow
}

std::string Session::Status(Origin origin) const {
  if (Addressed() != Started()) return "started," + std::string(kClientsOwn) + '\n';
  return (IsRecording() ? "started," : "stopped,") +
         (origin == Origin::kOwner && Started() != nullptr ? Started()->Path() : CurrentPath()) +
         '\n';
}

std::string Session::Dump(const Command& command) {
  Options base = Addressed() != nullptr ? Addressed()->TheOptions() : options_;
  base.events.clear();
  base.file.clear();
  base.format.reset();
  base.ledger.clear();
  base.loop.reset();
  base.keep.reset();
  base.dumps_heap = base.streams = false;
  Options options = ParseOptions(command.argument, Scope::kDump, base);
  rules_.Confine(options, base, command.origin);
  const Format format = options.FileFormat();
  const bool is_reply = options.file.empty();
  if (Addressed() == nullptr && is_reply && format == Format::kCollapsed && options.events.empty())
    return "";
  Recording& recording = NeedEvents(Addressed(), options.events);
  const bool takes_one = is_reply && InfoOf(format).holds_one_event;
  if (takes_one && options.events.size() > 1)
    throw Refusal(ErrorCode::kBadOption,
                  "a reply holds one event; ask for each in turn, or give file=");
  if (options.events.empty()) options.events = recording.Events();
  if (takes_one) options.events.resize(1);

  const Paths paths = rules_.PathsFor(options);
  rules_.Check(options, paths);
  Profile profile = recording.Samples().Snapshot(
      {.detail = DetailFor(format), .events = options.events, .last = options.last});
  for (const Warning& warning : options.unheeded) {
    log_.Write(LogLevel::kWarning, warning.text);
    profile.ledger.warnings.push_back(warning);
  }
  const Output output{format, options.view, options.events};
  SaveLedger(profile.ledger, paths.ledger);
  std::string reply;
  if (is_reply) {
    reply = ProfileAsReply(profile, output);
  } else {
    SaveProfile(profile, output, paths.profile);
    rules_.Advance();
  }
  recording.NoteFetched(options.events);
  return reply;
}

std::string Session::Fetch(const Command& command) {
  Recording& recording = NeedEvents(Addressed(), {});
  const auto last = Lower(command.argument) == "window"
                        ? recording.TheOptions().window
                        : ParseOptions(command.argument, Scope::kDump).last;
  std::string reply =
      ProfileAsPiece(recording.Samples().Snapshot({.last = last}), Piece::Kind::kLast);
  recording.NoteFetched(recording.Events());
  return reply;
}

// The last recording's file, until another is set.
std::string Session::CurrentPath() const {
  return Started() != nullptr && (IsRecording() || Started()->TheOptions().file == options_.file)
             ? Started()->Path()
             : rules_.PathsFor(options_).profile;
}

}  // namespace candor
