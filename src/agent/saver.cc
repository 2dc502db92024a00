#include "src/agent/saver.h"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <system_error>

#include "src/base/refusal.h"
#include "src/formats/jfr/write_jfr.h"
#include "src/options/text.h"
#include "src/output/output.h"

namespace candor {
namespace {

// Each time replaces the files with all that has been recorded.
class WholeSaver : public Saver {
 public:
  explicit WholeSaver(Setting setting) : Saver(std::move(setting)) {}

 private:
  std::string Write(Occasion /*occasion*/) override {
    if (setting_.paths.profile == kDiscard) return setting_.paths.profile;
    return WriteFiles(setting_.capture.Snapshot(Unsaved()));
  }

  bool HasRisk() const override { return true; }
};

bool IsGauge(Event event) { return InfoOf(event).IsGauge(); }

// Each time appends a chunk, so that the file is whole up to the last.
class JfrSaver : public Saver {
 public:
  explicit JfrSaver(Setting setting) : Saver(std::move(setting)) {}

  std::optional<std::chrono::nanoseconds> Period() const override {
    return std::chrono::seconds(5);
  }
  std::optional<std::chrono::nanoseconds> FirstPeriod() const override {
    return std::chrono::seconds(1);
  }

 private:
  bool HasRisk() const override { return true; }
  bool SavesAllAtRisk(Occasion occasion) const override { return occasion == Occasion::kStop; }

  void WriteCheckpoint() override {
    std::vector<Event> gauges;
    std::ranges::copy_if(setting_.options.events, std::back_inserter(gauges), IsGauge);
    std::optional<Profile> state;
    if (!gauges.empty()) state = setting_.capture.Snapshot({.events = gauges});
    if (owns_files_ || state)
      checkpoint_.Link(setting_.paths.profile, std::move(state), Format::kJfr, setting_.log);
  }

  std::string Write(Occasion occasion) override {
    const std::string& path = setting_.paths.profile;
    Query query{.tap = kPeriodTap, .events = setting_.options.events};
    // A gauge is a state, and other tools add the chunks up.
    if (occasion == Occasion::kPeriod) std::erase_if(query.events, IsGauge);
    if (query.events.empty()) return path;
    std::string chunk;
    JfrWriter writer = writer_;
    const Profile whole = setting_.capture.Snapshot(query);
    const std::optional<Profile> kept = Filtered(whole, setting_.options.view);
    writer.WriteChunk(kept ? *kept : whole, [&](std::string_view part) { chunk += part; });
    if (owns_files_) {
      AppendWhole(path, chunk);
    } else {
      WriteWholeFile(path, [&](const Sink& out) { out(chunk); });
    }
    writer_ = writer;
    setting_.capture.ConsumePeriod();
    return path;
  }

  JfrWriter writer_;
};

// Each time ends a period. Its files are named for its start, and replace none.
class RotatingSaver : public Saver {
 public:
  explicit RotatingSaver(Setting setting) : Saver(std::move(setting)) {
    if (setting_.history.rotated_pattern != setting_.options.file)
      setting_.history = {setting_.options.file, {}};
  }

  std::optional<std::chrono::nanoseconds> Period() const override { return setting_.options.loop; }

 private:
  Query Unsaved() const override {
    return {.tap = kPeriodTap, .detail = DetailFor(setting_.options.FileFormat())};
  }

  bool HasRisk() const override { return Period() > std::chrono::seconds(10); }

  std::string Write(Occasion occasion) override {
    const Options& options = setting_.options;
    const Profile profile = setting_.capture.Snapshot(Unsaved());
    // `%n{MAX}` asks for its files to be replaced in turn.
    if (options.file.find("%n{") == std::string::npos)
      setting_.paths.profile = OutputRules::Unused(options, setting_.paths.profile);
    std::string names = WriteMakingRoom(profile);
    setting_.capture.ConsumePeriod();

    std::vector<OwnFile> files;
    for (const std::string& path :
         FilesFor(setting_.paths.profile, options.FileFormat(), options.events))
      files.push_back(Inspect(path));
    if (options.keep) setting_.history.periods.push_back(std::move(files));
    KeepOnly(options.keep.value_or(INT32_MAX));
    if (occasion != Occasion::kStop) {
      setting_.paths.profile = setting_.rules.PathsFor(options).profile;
      setting_.rules.Advance();
      setting_.rules.ClaimProfile(options, setting_.paths);
    }
    return names;
  }

  // The oldest period would go right after this one is written, so on a full disk it goes first,
  // unless it is the only one.
  std::string WriteMakingRoom(const Profile& profile) {
    try {
      return WriteFiles(profile);
    } catch (const std::system_error& error) {
      const int keep = setting_.options.keep.value_or(INT32_MAX);
      const bool is_full = error.code().value() == ENOSPC || error.code().value() == EDQUOT;
      if (!is_full || keep == 1 || std::ssize(setting_.history.periods) < keep) throw;
      KeepOnly(keep - 1);
      return WriteFiles(profile);
    }
  }

  static OwnFile Inspect(const std::string& path) {
    struct stat file {};
    lstat(path.c_str(), &file);
    return {path, file.st_ino, file.st_mtim.tv_sec * 1'000'000'000 + file.st_mtim.tv_nsec};
  }

  // A file that someone has replaced or changed is no longer ours.
  void KeepOnly(int count) {
    auto& periods = setting_.history.periods;
    for (; std::ssize(periods) > count; periods.pop_front()) {
      for (const OwnFile& file : periods.front()) {
        const OwnFile now = Inspect(file.path);
        if (now.inode == file.inode && now.changed_ns == file.changed_ns) unlink(file.path.c_str());
      }
    }
  }
};

// Hands the `candor` command a part each second, and now and then the whole in their place.
class PieceSaver : public Saver {
 public:
  explicit PieceSaver(Setting setting) : Saver(std::move(setting)) {}

  std::optional<std::chrono::nanoseconds> Period() const override {
    return std::chrono::seconds(1);
  }

 private:
  bool HasRisk() const override { return false; }

  std::string Write(Occasion occasion) override {
    constexpr int kPartsPerWhole = 60;
    const std::string& path = setting_.paths.profile;
    if (occasion == Occasion::kStop) {
      Deliver(Whole(Piece::Kind::kLast), true);
    } else if (setting_.subscriber == nullptr || !setting_.subscriber->IsBehind()) {
      // The whole is taken first, so that the next part repeats nothing of it.
      const std::string whole = ++parts_ % kPartsPerWhole == 0 ? Whole(Piece::Kind::kWhole) : "";
      Deliver(ProfileAsPiece(setting_.capture.Snapshot({.tap = kPeriodTap}), Piece::Kind::kPart),
              false);
      setting_.capture.ConsumePeriod();
      if (!whole.empty()) Deliver(whole, true);
    }
    return path;
  }

  std::string Whole(Piece::Kind kind) {
    return ProfileAsPiece(setting_.capture.Snapshot({}), kind);
  }

  void Deliver(const std::string& piece, bool replaces) {
    if (setting_.subscriber != nullptr) {
      setting_.subscriber->Send(piece);
    } else if (replaces) {
      WriteWholeFile(setting_.paths.profile, [&](const Sink& out) { out(piece); });
    } else {
      AppendWhole(setting_.paths.profile, piece);
    }
  }

  int parts_ = 0;
};

std::unique_ptr<Saver> NewSaver(Saver::Setting setting) {
  if (setting.options.streams) return std::make_unique<PieceSaver>(std::move(setting));
  if (setting.options.loop) return std::make_unique<RotatingSaver>(std::move(setting));
  if (setting.options.WritesInPieces()) return std::make_unique<JfrSaver>(std::move(setting));
  return std::make_unique<WholeSaver>(std::move(setting));
}

}  // namespace

std::unique_ptr<Saver> Saver::For(Setting setting, Saver* earlier) {
  std::unique_ptr<Saver> saver = NewSaver(std::move(setting));
  if (earlier != nullptr) {
    saver->owns_files_ = earlier->owns_files_;
    saver->checkpoint_ = earlier->checkpoint_;
  }
  return saver;
}

std::string Saver::Save(Occasion occasion) {
  // Another program may have taken the name meanwhile.
  if (!setting_.options.replaces_files && !owns_files_)
    setting_.paths.profile = OutputRules::Unused(setting_.options, setting_.paths.profile);
  setting_.rules.CheckConfined(setting_.options, setting_.paths);
  std::string names = Write(occasion);
  owns_files_ |= access(setting_.paths.profile.c_str(), F_OK) == 0;
  if (SavesAllAtRisk(occasion)) checkpoint_.Remove();
  return names;
}

bool Saver::NeedsCheckpoints() const {
  return setting_.paths.profile != kDiscard && setting_.options.dumps_on_exit && HasRisk();
}

void Saver::SaveCheckpoint() {
  setting_.rules.CheckConfined(setting_.options, setting_.paths);
  WriteCheckpoint();
}

void Saver::WriteCheckpoint() {
  const Options& options = setting_.options;
  Profile profile = setting_.capture.Snapshot(Unsaved());
  const Output output{options.FileFormat(), options.view, EventsOf(profile.ledger)};
  checkpoint_.Write(std::move(profile), output, setting_.paths.profile, setting_.log);
}

std::string Saver::WriteFiles(const Profile& profile) const {
  const Options& options = setting_.options;
  return SaveProfile(profile, {options.FileFormat(), options.view, EventsOf(profile.ledger)},
                     setting_.paths.profile);
}

std::string Saver::SaveHeap() {
  if (!setting_.options.dumps_heap) return "";
  std::string path = OutputRules::HeapDumpOf(setting_.options, setting_.paths.profile);
  const std::string draft = path + "." + std::to_string(getpid()) + ".tmp";
  setting_.recorder.DumpHeap(draft);
  if (std::rename(draft.c_str(), path.c_str()) != 0) {
    throw WriteError(errno, std::generic_category(), "the heap dump stays in " + Quoted(draft));
  }
  return path;
}

}  // namespace candor
