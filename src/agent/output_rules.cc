#include "src/agent/output_rules.h"

#include <unistd.h>

#include <algorithm>
#include <stdexcept>

#include "src/agent/checkpoint.h"
#include "src/base/refusal.h"
#include "src/options/text.h"
#include "src/output/output.h"
#include "src/output/own_files.h"

namespace candor {
namespace {

bool IsAmong(const std::string& path, const std::vector<std::string>& files) {
  return std::ranges::any_of(
      files, [&](const std::string& file) { return RealPath(file) == RealPath(path); });
}

std::string WithPid(const std::string& path, int tries) {
  return BeforeExtension(
      path, "." + std::to_string(getpid()) + (tries == 0 ? "" : "-" + std::to_string(tries)));
}

bool AnyExists(const std::vector<std::string>& files) {
  return std::ranges::any_of(files, [](const std::string& file) {
    return file != kDiscard && access(file.c_str(), F_OK) == 0;
  });
}

bool IsEmptyFile(const std::string& path) {
  std::error_code missing;
  return std::filesystem::is_regular_file(path, missing) &&
         std::filesystem::is_empty(path, missing);
}

[[noreturn]] void RefuseToReplace(const std::string& path) {
  CheckWritable(path);  // which may know a better reason
  throw Refusal(
      ErrorCode::kDenied,
      Quoted(path) + " is not a Candor profile, so a client of the port cannot replace it");
}

}  // namespace

OutputRules::OutputRules(const Options& launch, const Log& log) : log_(log) {
  const Paths paths = PathsFor(launch);
  Check(launch, paths);
  launch_folder_pattern_ = FolderOf(launch.file);
  client_folder_ = RealPath(FolderOf(paths.profile));
}

PathFields OutputRules::Fields() const { return {getpid(), std::time(nullptr), sequence_}; }

Paths OutputRules::PathsFor(const Options& options) const {
  const PathFields fields = Fields();
  const bool needs_time = options.loop && !VariesOverTime(options.file);
  Paths paths{ExpandPath(needs_time ? BeforeExtension(options.file, "-%t") : options.file, fields),
              ExpandPath(options.ledger, fields)};
  if (!options.replaces_files) paths.profile = Unused(options, paths.profile);
  return paths;
}

std::vector<std::string> OutputRules::FilesOf(const Options& options, const std::string& profile) {
  if (options.streams) return {profile};
  std::vector<std::string> files = FilesFor(profile, options.FileFormat(), options.events);
  if (options.dumps_heap) files.push_back(HeapDumpOf(options, profile));
  return files;
}

std::string OutputRules::HeapDumpOf(const Options& options, const std::string& profile) {
  return options.names_heap_dump ? std::filesystem::path(profile).replace_extension().native()
                                 : HeapDumpBeside(profile);
}

std::string OutputRules::Unused(const Options& options, const std::string& profile) {
  std::string path = profile;
  for (int tries = 0; AnyExists(FilesOf(options, path)); ++tries) path = WithPid(profile, tries);
  return path;
}

void OutputRules::Claim(const Options& options, Paths& paths) {
  ClaimProfile(options, paths);
  paths.ledger_claim = ClaimFile({}, paths.ledger);
  if (paths.ledger_claim) paths.ledger = paths.ledger_claim->Path();
}

void OutputRules::ClaimProfile(const Options& options, Paths& paths) {
  paths.profile_claim = ClaimFile(options, paths.profile);
  if (paths.profile_claim) paths.profile = paths.profile_claim->Path();
}

std::shared_ptr<FileClaim> OutputRules::ClaimFile(const Options& options,
                                                  const std::string& wanted) {
  if (wanted.empty() || wanted == kDiscard) return nullptr;
  std::erase_if(claims_, [](const auto& entry) { return entry.second.expired(); });
  if (const auto held = claims_.find(wanted); held != claims_.end()) return held->second.lock();

  // In containers every JVM can have the same pid. The bound is for a folder that is locked whole.
  constexpr int kMostTries = 1000;
  auto claim = std::make_shared<FileClaim>(wanted);
  bool is_taken = claim->IsContested();
  for (int tries = 0; is_taken && tries < kMostTries; ++tries) {
    claim = std::make_shared<FileClaim>(WithPid(wanted, tries));
    is_taken = claim->IsContested() || AnyExists(FilesOf(options, claim->Path()));
  }
  if (claim->Path() != wanted) {
    log_.Write(options.loop ? LogLevel::kDebug : LogLevel::kWarning,
               "another JVM is recording to " + wanted + ", so this one writes " + claim->Path() +
                   "; %p in the name gives each its own");
  }
  claims_[wanted] = claim;
  return claim;
}

void OutputRules::Check(const Options& options, const Paths& paths) const {
  std::vector<std::string> files;
  if (!paths.profile.empty()) files = FilesOf(options, paths.profile);
  if (!paths.ledger.empty() && paths.ledger != kDiscard) {
    if (IsAmong(paths.ledger, files)) {
      throw std::invalid_argument("the ledger would overwrite the profile " + Quoted(paths.ledger));
    }
    files.push_back(paths.ledger);
  }
  if (const std::string& log = log_.Path(); !log.empty() && log != kDiscard && IsAmong(log, files))
    throw std::invalid_argument("that would overwrite the log " + Quoted(log));
  for (const std::string& file : files) CheckWritable(file);
}

void OutputRules::Confine(Options& options, const Options& before, Origin origin) const {
  if (origin != Origin::kOwner && options.dumps_heap && !before.dumps_heap) {
    throw Refusal(
        ErrorCode::kDenied,
        "a heap dump stops the JVM and holds its secrets, so it cannot be asked for over the port");
  }
  for (const auto& [member, is_confined] : {std::pair{&Options::file, &Options::is_file_confined},
                                            {&Options::ledger, &Options::is_ledger_confined}}) {
    std::string& pattern = options.*member;
    if (pattern == before.*member) continue;
    options.*is_confined = origin != Origin::kOwner;
    if (origin == Origin::kOwner) continue;
    if (pattern.find("%{") != std::string::npos)
      throw Refusal(ErrorCode::kDenied, "a client of the port cannot read the JVM's variables");
    // An absolute path replaces the folder.
    pattern = launch_folder_pattern_ / pattern;
  }
  Paths named = PathsFor(options);
  if (options.file == before.file) named.profile.clear();
  if (options.ledger == before.ledger) named.ledger.clear();
  CheckConfined(options, named);
  for (const std::string& path : {named.profile, named.ledger}) {
    // Later it may be ours, as collapsed stacks of no samples. Now it may be a lock or a log.
    if (origin != Origin::kOwner && IsEmptyFile(path) &&
        FormatByExtension(path) != Format::kCollapsed)
      RefuseToReplace(path);
  }
}

void OutputRules::CheckConfined(const Options& options, const Paths& paths) const {
  if (options.is_file_confined && !paths.profile.empty())
    CheckClientProfile(options, paths.profile);
  if (options.is_ledger_confined && !paths.ledger.empty()) CheckClientFile(paths.ledger);
}

void OutputRules::CheckClientProfile(const Options& options, const std::string& path) const {
  // A later start can add an event without naming the file again.
  std::vector<Event> events = {Event{}};
  for (const EventInfo& info : kEvents) events.push_back(info.event);
  for (const std::string& file : FilesFor(path, Format::kCollapsed, events)) CheckClientFile(file);
  for (const std::string& file : Checkpoint::FilesBeside(path, Format::kCollapsed, events))
    CheckClientFile(file);
  if (const std::string heap = HeapDumpOf(options, path); options.dumps_heap) {
    // Nothing tells a dump of ours from another, but only a dump has that name.
    heap.ends_with(".hprof") ? CheckInside(heap, client_folder_) : CheckClientFile(heap);
  }
  CheckWritable(path);
}

void OutputRules::CheckClientFile(const std::string& path) const {
  CheckInside(path, client_folder_);
  if (HoldsOtherData(path)) RefuseToReplace(path);
}

}  // namespace candor
