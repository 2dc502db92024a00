#include "src/agent/session.h"

#include <unistd.h>

#include <algorithm>
#include <stdexcept>
#include <utility>
#include <vector>

#include "src/control/text.h"
#include "src/formats/ledger_json.h"
#include "src/formats/ledger_text.h"

namespace candor {
namespace {

// A reply is held whole in the JVM's process until the client has read it.
constexpr size_t kLongestReply = size_t{256} << 20;

std::vector<Event> EventsOf(const Ledger& ledger) {
  std::vector<Event> events;
  for (const EventLedger& entry : ledger.events) events.push_back(entry.event);
  return events;
}

std::vector<std::string> FilesFor(const std::string& path, const std::vector<Event>& events) {
  std::vector<std::string> files;
  files.reserve(events.size());
  for (const Event event : events) files.push_back(files.empty() ? path : PathBeside(path, event));
  return files;
}

bool IsAmong(const std::string& path, const std::vector<std::string>& files) {
  return std::ranges::any_of(
      files, [&](const std::string& file) { return RealPath(file) == RealPath(path); });
}

void CheckOutputs(std::vector<std::string> files, const std::string& ledger,
                  const std::string& log) {
  if (!ledger.empty() && ledger != "/dev/null") {
    if (IsAmong(ledger, files)) {
      throw std::invalid_argument("the ledger would overwrite the profile " + Quoted(ledger));
    }
    files.push_back(ledger);
  }
  if (!log.empty() && log != "/dev/null" && IsAmong(log, files)) {
    throw std::invalid_argument("that would overwrite the log " + Quoted(log));
  }
  for (const std::string& file : files) CheckWritable(file);
}

void WriteLedger(const Ledger& ledger, const std::string& path) {
  if (!path.empty()) WriteWholeFile(path, [&](const Sink& out) { out(LedgerJson(ledger)); });
}

// Returns the files' names, for the log.
std::string WriteProfile(const Profile& profile, const std::vector<Event>& events, const View& view,
                         const std::string& path) {
  const std::vector<std::string> files = FilesFor(path, events);
  std::string names;
  for (size_t i = 0; i < files.size(); ++i) {
    WriteWholeFile(files[i],
                   [&](const Sink& out) { WriteCollapsed(profile, events[i], view, out); });
    names.append(i == 0 ? "" : " and ").append(files[i]);
  }
  return names;
}

}  // namespace

Session::Session(Options launch, Recorder& recorder, const Log& log)
    : recorder_(recorder), log_(log), launch_(std::move(launch)), options_(launch_) {
  const Paths paths = PathsFor(options_);
  CheckOutputs(FilesFor(paths.profile, options_.events), paths.ledger, log_.Path());
  launch_folder_pattern_ = FolderOf(options_.file);
  client_folder_ = RealPath(FolderOf(paths.profile));
}

std::string Session::Execute(const Command& command) {
  switch (command.verb) {
    case Command::Verb::kStart:
      StartWith(command.argument);
      break;
    case Command::Verb::kStop:
      Stop();
      break;
    case Command::Verb::kSet:
      Set(command.argument);
      break;
    case Command::Verb::kStatus:
      return (recording_ ? "started," : "stopped,") + CurrentPath() + '\n';
    case Command::Verb::kGet:
      return GetSetting(command.argument, options_, CurrentPath()) + '\n';
    case Command::Verb::kDump:
      return Dump(command.argument);
    case Command::Verb::kStats:
      return LedgerJson(Snapshot().ledger);
    case Command::Verb::kHelp:
      return std::string(CommandsHelp());
  }
  return "";
}

void Session::StartWith(std::string_view option_text) {
  const Options& before = recording_ ? held_->options : options_;
  Options options = ParseOptions(option_text, Scope::kStart, before);
  Confine(options, before);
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
  CheckOutputs(FilesFor(paths.profile, options.events), paths.ledger, log_.Path());
  const bool resume =
      held_ && held_->paths.profile == paths.profile && held_->options.events == options.events;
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
  options_ = std::move(options);
  options_.duration.reset();  // it was for this start alone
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
  if (held_->options.file != launch_.file) CheckClientPath(held_->paths.profile);
  if (held_->options.ledger != launch_.ledger) CheckClientPath(held_->paths.ledger);
  const std::string files =
      WriteProfile(profile, EventsOf(profile.ledger), held_->options.view, held_->paths.profile);
  WriteLedger(profile.ledger, held_->paths.ledger);
  held_->saved = true;
  log_.Write(LogLevel::kInfo, "wrote " + files + "; " + CostSummary(profile.ledger));
}

void Session::Set(std::string_view argument) {
  if (recording_) throw std::runtime_error("cannot set options while recording; stop first");
  Options options = ApplySet(argument, options_);
  Confine(options, options_);
  options_ = std::move(options);
}

std::string Session::Dump(std::string_view option_text) {
  Options base = held_ ? held_->options : options_;
  base.events.clear();
  base.file.clear();
  base.ledger.clear();
  Options options = ParseOptions(option_text, Scope::kDump, base);
  Confine(options, base);

  const Profile profile = Snapshot();
  for (const Event event : options.events) {
    if (profile.ledger.Find(event) == nullptr) {
      throw std::runtime_error("the profile holds no " + Quoted(InfoOf(event).name) + " event");
    }
  }
  const std::vector<Event> events =
      options.events.empty() ? EventsOf(profile.ledger) : options.events;
  const Paths paths = PathsFor(options);
  if (paths.profile.empty() && options.events.size() > 1) {
    throw std::runtime_error("a reply holds one event; ask for each in turn, or give file=");
  }
  if (!paths.profile.empty()) {
    if (events.empty()) throw std::runtime_error("nothing has been recorded yet; start first");
    CheckOutputs(FilesFor(paths.profile, events), paths.ledger, log_.Path());
    WriteProfile(profile, events, options.view, paths.profile);
    // A name with %n gives a new file each time.
    ++sequence_;
  }
  WriteLedger(profile.ledger, paths.ledger);
  if (!paths.profile.empty() || events.empty()) return "";

  std::string reply;
  WriteCollapsed(profile, events.front(), options.view, [&](std::string_view text) {
    if (reply.append(text).size() > kLongestReply) {
      throw std::runtime_error("the profile is over 256 MiB; use dump file=NAME");
    }
  });
  return reply;
}

// The last recording's file, until another is set.
std::string Session::CurrentPath() const {
  return held_ && held_->options.file == options_.file ? held_->paths.profile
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

// Any local user can be a client, and must not write wherever the JVM's user can.
void Session::Confine(Options& options, const Options& before) const {
  for (const auto member : {&Options::file, &Options::ledger}) {
    std::string& pattern = options.*member;
    if (pattern == before.*member) continue;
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
