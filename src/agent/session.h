#pragma once

#include <chrono>
#include <list>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "src/agent/recording.h"

namespace candor {

// What each command does, and to which recording. For one thread at a time. Methods throw
// std::exception, with one line for the user.
//
// `start` and `stop` run either the standing recording, whose options last and whose stretches add
// up, or a one-off. Beside those run the recordings of subscribers and of watches, which change
// nothing of them and end with their clients.
class Session {
 public:
  using Clock = Recording::Clock;

  // A stretch of some recording that someone is waiting for. It ends with this.
  class Watch {
   public:
    explicit Watch(std::shared_ptr<Recording> recording)
        : recording_(std::move(recording)), tap_(recording_->Samples().OpenTap()) {}
    ~Watch() { recording_->Samples().CloseTap(tap_); }
    Watch(const Watch&) = delete;
    Watch& operator=(const Watch&) = delete;

    const Recording& Watched() const { return *recording_; }
    Profile Snapshot(const std::vector<Event>& events) const;

   private:
    const std::shared_ptr<Recording> recording_;
    const TapId tap_;
  };

  static constexpr size_t kMostSubscribers = 8;

  // Throws if the launch's files could not be written.
  Session(Options launch, Recorder& recorder, const Log& log);

  // Returns the reply. `record` needs Subscribe.
  std::string Execute(const Command& command);
  void Subscribe(const Command& command, std::unique_ptr<Subscriber> subscriber);

  // Starts with the options as they stand. Returns why some event is left out, if one is.
  std::string Start() { return Start(options_); }

  void StopForExit();

  // Writes the files, and goes on recording.
  void WriteNow();

  // For calling after anything that a client has done, and when due.
  std::optional<Clock::time_point> NextDue() const;
  void Tick(Clock::time_point now);

  // The one-off, or else the standing recording; null before the first start.
  Recording* Started() const { return one_off_ ? one_off_.get() : standing_.get(); }

  // The same, but throws unless there is one that has these events.
  Recording& StartedWith(const std::vector<Event>& events) const;

  std::unique_ptr<Watch> BeginWatch(Event event);

 private:
  bool IsRecording() const { return Started() != nullptr && Started()->IsRunning(); }
  Recording* Addressed() const;
  void StartWith(const Command& command);
  std::string Start(Options options);
  void MakeWayFor(const Options& options, bool resumes);
  std::shared_ptr<Recording> NewGuest(std::unique_ptr<Subscriber> subscriber = nullptr);
  void Stop();
  void Set(const Command& command);
  std::string Status(Origin origin) const;
  std::string Dump(const Command& command);
  std::string Fetch(const Command& command);
  std::string CurrentPath() const;

  Recorder& recorder_;
  const Log& log_;
  Options options_;  // for the next start
  OutputRules rules_;
  Saver::History history_, one_off_history_;
  std::optional<Clock::time_point> tick_at_;

  std::shared_ptr<Recording> standing_, one_off_;  // at most one of them runs
  std::list<std::shared_ptr<Recording>> subscribed_;
  std::vector<std::weak_ptr<Recording>> watched_;
};

}  // namespace candor
