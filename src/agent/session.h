#pragma once

#include <chrono>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "src/agent/log.h"
#include "src/agent/recorder.h"
#include "src/control/command.h"
#include "src/control/files.h"

namespace candor {

// The recording's state machine: what each command does, and when files are written. For one thread
// at a time. Methods throw std::exception, with one line for the user.
class Session {
 public:
  using Clock = std::chrono::steady_clock;

  // Throws if the launch's files could not be written.
  Session(Options launch, Recorder& recorder, const Log& log);

  // Returns the reply.
  std::string Execute(const Command& command);

  // Starts with the options as they stand. Returns why some event is left out, if one is.
  std::string Start();

  // Writes the profile unless it is saved already. If that fails it stays, for a later try.
  void Stop();

  // When `duration` runs out.
  std::optional<Clock::time_point> Deadline() const { return deadline_; }

 private:
  struct Paths {
    std::string profile;
    std::string ledger;
  };
  // The profile that the recorder holds.
  struct Held {
    Options options;
    Paths paths;
    bool saved = false;
    bool fetched = false;
  };

  void StartWith(const Command& command);
  std::string Start(Options options);
  void Set(const Command& command);
  std::string Dump(const Command& command);
  std::string CurrentPath() const;
  Profile Snapshot();
  PathFields Fields() const;
  Paths PathsFor(const Options& options) const;
  void Confine(Options& options, const Options& before, Origin origin) const;
  void CheckClientPath(const std::string& path) const;
  void Report(const Ledger& ledger) const;

  Recorder& recorder_;
  const Log& log_;
  Options options_;                              // for the next start
  std::filesystem::path launch_folder_pattern_;  // empty for the working directory
  std::filesystem::path client_folder_;
  int sequence_ = 0;
  bool recording_ = false;
  std::optional<Clock::time_point> deadline_;
  std::optional<Held> held_;
};

}  // namespace candor
