#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "src/agent/log.h"
#include "src/agent/saver.h"

namespace candor {

// One profile: when it runs, and when its files are written. For one thread at a time. Methods
// throw std::exception, with one line for the user.
class Recording {
 public:
  using Clock = std::chrono::steady_clock;

  struct Surroundings {
    Recorder& recorder;
    OutputRules& rules;
    Saver::History& history;
    const Log& log;
  };

  // With a subscriber, the profile goes there and to no file.
  explicit Recording(Surroundings around, std::unique_ptr<Subscriber> subscriber = nullptr);

  // Returns why some event is left out, if one is. No other method may be called until it has
  // succeeded once. After a stop the samples add up.
  std::string Start(Options options, Paths paths);
  bool CanResume(const Options& options, const Paths& paths) const;

  // Stop writes the profile unless it is saved already. If that fails it stays, for a later try.
  void Stop();
  void StopForExit();
  bool StopSampling();  // false if it had stopped already

  // Writes the files, and goes on recording.
  void WriteNow();

  // Does what the time or the subscriber asks for: the end, the next period, a checkpoint.
  std::optional<Clock::time_point> NextDue() const;
  void Tick(Clock::time_point now);

  bool IsRunning() const { return state_ == State::kRunning; }
  bool FailsToWrite() const { return fails_periods_; }
  bool Holds(Event event) const;
  const std::vector<Event>& Events() const { return events_; }
  const Options& TheOptions() const { return options_; }
  const std::string& Path() const { return saver_->Where().profile; }

  // The time that the profile reaches to.
  std::chrono::system_clock::time_point Until() const;

  Capture& Samples() { return *capture_; }
  Ledger TheLedger() { return capture_->Snapshot({.detail = Query::Detail::kLedger}).ledger; }

  // Once it has stopped, a profile that is in no file is needed until a client has fetched it.
  void NoteFetched(const std::vector<Event>& events);
  bool WasFetched() const { return !fetched_.empty(); }
  bool WasFetchedWhole() const { return fetched_.size() == events_.size(); }

 private:
  enum class State : uint8_t { kRunning, kUnsaved, kSaved };

  std::string SaveAll(Saver::Occasion occasion);
  void SavePeriod();
  void SaveCheckpoint(Clock::time_point now);

  const Surroundings around_;
  const std::unique_ptr<Subscriber> subscriber_;
  const std::unique_ptr<Capture> capture_;
  std::unique_ptr<Saver> saver_;
  Options options_;
  std::vector<Event> events_;  // that the JVM gave
  std::vector<Event> fetched_;
  State state_ = State::kSaved;
  bool fails_periods_ = false;
  bool fails_checkpoints_ = false;
  Clock::time_point started_at_;
  std::optional<Clock::time_point> stop_at_, period_at_, checkpoint_at_;
  std::chrono::system_clock::time_point stopped_at_;
};

// The earlier of two times, either of which may be missing.
std::optional<Recording::Clock::time_point> Earlier(std::optional<Recording::Clock::time_point> a,
                                                    std::optional<Recording::Clock::time_point> b);

}  // namespace candor
