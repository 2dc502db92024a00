#pragma once

#include <chrono>
#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "src/agent/checkpoint.h"
#include "src/agent/output_rules.h"
#include "src/agent/recorder.h"
#include "src/agent/subscriber.h"

namespace candor {

// Writes one recording: whole, as a JFR stream, as one file for each period, or in pieces.
class Saver {
 public:
  // A file as we left it.
  struct OwnFile {
    std::string path;
    uint64_t inode;
    int64_t changed_ns;
  };
  // What earlier recordings of this JVM have left that bears on the next.
  struct History {
    std::string rotated_pattern;
    std::deque<std::vector<OwnFile>> periods;  // oldest first
  };
  struct Setting {
    Recorder& recorder;
    Capture& capture;
    OutputRules& rules;
    History& history;
    const Log& log;
    Subscriber* subscriber;  // in place of files, if not null
    Options options;         // with only the events that are recorded
    Paths paths;
  };

  enum class Occasion : uint8_t { kPeriod, kRequest, kStop };

  // `earlier` is that of the last run of this profile, if there was one.
  static std::unique_ptr<Saver> For(Setting setting, Saver* earlier);
  virtual ~Saver() = default;

  // How often Save is to be called while recording, if at all, and how soon at first.
  virtual std::optional<std::chrono::nanoseconds> Period() const { return std::nullopt; }
  virtual std::optional<std::chrono::nanoseconds> FirstPeriod() const { return Period(); }

  // Returns the files' names, as a phrase. If it throws, nothing is lost, and the next call writes
  // what this one would have.
  std::string Save(Occasion occasion);

  // Keeps beside the file what a crash would lose, until Save has written it.
  bool NeedsCheckpoints() const;
  void SaveCheckpoint();

  // Has the JVM write its heap beside the profile, if the options ask for that, and returns where.
  std::string SaveHeap();

  const Paths& Where() const { return setting_.paths; }

 protected:
  explicit Saver(Setting setting) : setting_(std::move(setting)) {}
  virtual std::string Write(Occasion occasion) = 0;

  // Whether Period leaves a need for checkpoints, and whether that occasion ends the need for one.
  virtual bool HasRisk() const = 0;
  virtual bool SavesAllAtRisk(Occasion /*occasion*/) const { return true; }
  virtual void WriteCheckpoint();

  // All that is in no file yet.
  virtual Query Unsaved() const { return {.detail = DetailFor(setting_.options.FileFormat())}; }

  std::string WriteFiles(const Profile& profile) const;

  Setting setting_;
  bool owns_files_ = false;  // this profile has been written to them
  Checkpoint checkpoint_;
};

}  // namespace candor
