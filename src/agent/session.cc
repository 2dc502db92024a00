#include "src/agent/session.h"

#include <unistd.h>

#include <algorithm>
#include <stdexcept>
#include <utility>
#include <vector>

#include "src/control/output.h"
#include "src/control/text.h"
#include "src/formats/ledger_json.h"
#include "src/formats/ledger_text.h"

namespace candor {
namespace {

// A reply is held whole in the JVM's process until the client has read it.
constexpr size_t kLongestReply = size_t{256} << 20;

bool IsAmong(const std::string& path, const std::vector<std::string>& files) {
  return std::ranges::any_of(
      files, [&](const std::string& file) { return RealPath(file) == RealPath(path); });
}

void CheckOutputs(std::vector<std::string> files, const std::string& ledger,
                  const std::string& log) {
  if (!ledger.empty() && ledger != kDiscard) {
    if (IsAmong(ledger, files)) {
      throw std::invalid_argument("the ledger would overwrite the profile " + Quoted(ledger));
    }
    files.push_back(ledger);
  }
  if (!log.empty() && log != kDiscard && IsAmong(log, files)) {
    throw std::invalid_argument("that would overwrite the log " + Quoted(log));
  }
  for (const std::string& file : files) CheckWritable(file);
}

}  // namespace

Session::Session(Options launch, Recorder& recorder, const Log& log)
    : recorder_(recorder), log_(log), options_(std::move(launch)) {
  const Paths paths = PathsFor(options_);
  CheckOutputs(FilesFor(paths.profile, options_.FileFormat(), options_.events), paths.ledger,
               log_.Path());
  launch_folder_pattern_ = FolderOf(options_.file);
  client_folder_ = RealPath(FolderOf(paths.profile));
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
      return (recording_ ? "started," : "stopped,") +
             (command.origin == Origin::kOwner && held_ ? held_->paths.profile : CurrentPath()) +
             '\n';
    case Command::Verb::kGet:
      return GetSetting(command.argument, options_, CurrentPath()) + '\n';
    case Command::Verb::kDump:
      return Dump(command);
    case Command::Verb::kStats:
      return LedgerJson(Snapshot().ledger);
    case Command::Verb::kHelp:
      return std::string(CommandsHelp());
  }
  return "";
}

void Session::StartWith(const Command& command) {
  Options before = recording_ ? held_->options : options_;
  before.one_off = false;
  Options options = ParseOptions(command.argument, Scope::kStart, before);
  if (options.one_off) {
    if (recording_) throw std::runtime_error("already recording; dump that profile, or stop first");
    if (held_ && held_->options.one_off && held_->paths.profile == kDiscard && !held_->fetched) {
      throw std::runtime_error(
          "the last recording has no file and was never dumped; 'candor stop' or 'dump' gets it");
    }
    before = Options{};
    before.file = kDiscard;
    options = ParseOptions(command.argument, Scope::kStart, before);
  }
  Confine(options, before, command.origin);
  if (recording_) {
    if (options == before) return;
    throw std::runtime_error("already recording with other options; stop first");
  }
  const std::string refusals = Start(std::move(options));
  if (!refusals.empty())
    throw std::runtime_error(refusals + "; the other events are being recorded");
}

std::string Session::Start() { return Start(options_); }

std::string Session::Start(Options options) {
  const Paths paths = PathsFor(options);
  CheckOutputs(FilesFor(paths.profile, options.FileFormat(), options.events), paths.ledger,
               log_.Path());
  const bool resume = held_ && !held_->options.one_off && !options.one_off &&
                      held_->paths.profile == paths.profile &&
                      held_->options.events == options.events;
  if (!resume && held_ && !log_.Guard([&] { Stop(); })) {
    log_.Write(LogLevel::kWarning, "a new recording replaces the one that could not be written");
  }

  std::string why;
  const std::vector<Recorder::Refusal> refusals = recorder_.Start(options, resume);
  for (const Recorder::Refusal& refusal : refusals)
    why.append(why.empty() ? "" : "; ").append(refusal.why);
  if (refusals.size() == options.events.size()) throw std::runtime_error(why);

  recording_ = true;
  ++sequence_;
  held_ = Held{options, paths};
  if (options.duration) deadline_ = Clock::now() + *options.duration;
  if (!options.one_off) options_ = std::move(options);
  options_.duration.reset();  // it was for this start alone
  options_.one_off = false;
  log_.Write(LogLevel::kDebug, "recording to " + paths.profile);
  return why;
}

void Session::Stop() {
  deadline_.reset();
  const bool was_recording = std::exchange(recording_, false);
  if (was_recording) recorder_.Stop();
  if (!held_ || held_->saved) return;
  const Profile profile = Snapshot();
  if (was_recording) Report(profile.ledger);
  // A link may have appeared since a client named these.
  if (held_->options.is_file_confined) CheckClientPath(held_->paths.profile);
  if (held_->options.is_ledger_confined) CheckClientPath(held_->paths.ledger);
  const std::string files = SaveProfile(
      profile, {held_->options.FileFormat(), held_->options.view, EventsOf(profile.ledger)},
      held_->paths.profile);
  SaveLedger(profile.ledger, held_->paths.ledger);
  held_->saved = true;
  log_.Write(LogLevel::kInfo, "wrote " + files + "; " + CostSummary(profile.ledger));
}

void Session::Set(const Command& command) {
  if (recording_) throw std::runtime_error("cannot set options while recording; stop first");
  Options options = ApplySet(command.argument, options_);
  if (options.one_off) throw std::invalid_argument("give 'oneoff' to start");
  Confine(options, options_, command.origin);
  options_ = std::move(options);
}

std::string Session::Dump(const Command& command) {
  Options base = held_ ? held_->options : options_;
  base.events.clear();
  base.file.clear();
  base.format.reset();
  base.ledger.clear();
  Options options = ParseOptions(command.argument, Scope::kDump, base);
  Confine(options, base, command.origin);

  const Profile profile = Snapshot();
  if (held_ && !recording_) held_->fetched = true;
  for (const Event event : options.events) {
    if (profile.ledger.Find(event) == nullptr) {
      throw std::runtime_error("the profile holds no " + Quoted(InfoOf(event).name) + " event");
    }
  }
  const std::vector<Event> events =
      options.events.empty() ? EventsOf(profile.ledger) : options.events;
  const Paths paths = PathsFor(options);
  const Output output{options.FileFormat(), options.view, events};
  if (events.empty() && (!paths.profile.empty() || output.format != Format::kCollapsed)) {
    throw std::runtime_error("nothing has been recorded yet; start first");
  }
  if (paths.profile.empty() && InfoOf(output.format).holds_one_event && options.events.size() > 1) {
    throw std::runtime_error("a reply holds one event; ask for each in turn, or give file=");
  }
  if (!paths.profile.empty()) {
    CheckOutputs(FilesFor(paths.profile, options.FileFormat(), events), paths.ledger, log_.Path());
    SaveProfile(profile, output, paths.profile);
    // A name with %n gives a new file each time.
    ++sequence_;
  }
  SaveLedger(profile.ledger, paths.ledger);
  if (!paths.profile.empty() || events.empty()) return "";

  std::string reply;
  WriteProfile(profile, output, [&](std::string_view text) {
    if (reply.append(text).size() > kLongestReply) {
      throw std::runtime_error("the profile is over 256 MiB; use dump file=NAME");
    }
  });
  return reply;
}

// The last recording's file, until another is set.
std::string Session::CurrentPath() const {
  return held_ && (recording_ || held_->options.file == options_.file) ? held_->paths.profile
                                                                       : PathsFor(options_).profile;
}

Profile Session::Snapshot() {
  Profile profile = held_ ? recorder_.Snapshot() : Profile{};
  for (const EventLedger& entry : profile.ledger.events) {
    for (std::string& doubt : Doubts(entry)) profile.ledger.warnings.push_back(std::move(doubt));
  }
  return profile;
}

PathFields Session::Fields() const { return {getpid(), std::time(nullptr), sequence_}; }

Session::Paths Session::PathsFor(const Options& options) const {
  const PathFields fields = Fields();
  return {ExpandPath(options.file, fields), ExpandPath(options.ledger, fields)};
}

// Any local user can reach the port, and must not write wherever the JVM's user can.
void Session::Confine(Options& options, const Options& before, Origin origin) const {
  for (const auto& [member, is_confined] : {std::pair{&Options::file, &Options::is_file_confined},
                                            {&Options::ledger, &Options::is_ledger_confined}}) {
    std::string& pattern = options.*member;
    if (pattern == before.*member) continue;
    options.*is_confined = origin == Origin::kNetwork;
    if (origin == Origin::kOwner) continue;
    // An absolute path replaces the folder.
    pattern = launch_folder_pattern_ / pattern;
    CheckClientPath(ExpandPath(pattern, Fields()));
  }
}

void Session::CheckClientPath(const std::string& path) const {
  CheckInside(path, client_folder_);
  // A later start can add an event without naming the file again.
  for (const EventInfo& info : kEvents) CheckInside(PathBeside(path, info.event), client_folder_);
  CheckWritable(path);
}

void Session::Report(const Ledger& ledger) const {
  for (const EventLedger& entry : ledger.events) {
    log_.Write(LogLevel::kInfo, EventSummary(entry));
    for (const std::string& doubt : Doubts(entry)) log_.Write(LogLevel::kWarning, doubt);
  }
}

}  // namespace candor
