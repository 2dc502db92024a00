#include "src/agent/recording.h"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "src/base/clock.h"
#include "src/base/refusal.h"
#include "src/formats/ledger_text.h"
#include "src/output/output.h"
#include "src/profile/doubts.h"

namespace candor {
namespace {

// A checkpoint comes after this long, then three times as late each time until they are this far
// apart.
constexpr std::chrono::nanoseconds kFirstCheckpoint = std::chrono::seconds(1);
constexpr std::chrono::nanoseconds kCheckpointEvery = std::chrono::seconds(9);
constexpr int kRestForEachNsOfCheckpoint = 200;

}  // namespace

std::optional<Recording::Clock::time_point> Earlier(std::optional<Recording::Clock::time_point> a,
                                                    std::optional<Recording::Clock::time_point> b) {
  return a && (!b || *a < *b) ? a : b;
}

Recording::Recording(Surroundings around, std::unique_ptr<Subscriber> subscriber)
    : around_(around), subscriber_(std::move(subscriber)), capture_(around.recorder.NewCapture()) {}

std::string Recording::Start(Options options, Paths paths) {
  std::string why;
  Options granted = options;
  for (const Capture::Refusal& refusal : capture_->Start(options)) {
    why.append(why.empty() || refusal.why.empty() ? "" : "; ").append(refusal.why);
    std::erase(granted.events, refusal.event);
  }
  if (granted.events.empty()) throw Refusal(ErrorCode::kUnavailableEvent, why);

  state_ = State::kRunning;
  options_ = std::move(options);
  options_.unheeded.clear();
  events_ = granted.events;
  fetched_.clear();
  fails_periods_ = false;
  saver_ = Saver::For({around_.recorder, *capture_, around_.rules, around_.history, around_.log,
                       subscriber_.get(), granted, std::move(paths)},
                      saver_.get());
  started_at_ = Clock::now();
  if (const auto period = saver_->FirstPeriod()) period_at_ = started_at_ + *period;
  if (saver_->NeedsCheckpoints()) checkpoint_at_ = started_at_ + kFirstCheckpoint;
  if (options_.duration) stop_at_ = started_at_ + *options_.duration;
  around_.log.Write(LogLevel::kDebug, "recording to " + Path());
  return why;
}

bool Recording::CanResume(const Options& options, const Paths& paths) const {
  return !options_.loop && !options.loop && Path() == paths.profile &&
         options_.events == options.events && options_.only_threads == options.only_threads &&
         options_.WritesInPieces() == options.WritesInPieces();
}

bool Recording::StopSampling() {
  stop_at_ = period_at_ = checkpoint_at_ = std::nullopt;
  if (!IsRunning()) return false;
  state_ = State::kUnsaved;
  stopped_at_ = std::chrono::system_clock::now();
  capture_->Stop();
  return true;
}

void Recording::Stop() {
  const bool was_running = StopSampling();
  if (state_ == State::kSaved) return;
  if (subscriber_) {
    SaveAll(Saver::Occasion::kStop);
    return;
  }
  const Log& log = around_.log;
  const Ledger ledger = TheLedger();
  for (const EventLedger& entry : was_running ? ledger.events : std::vector<EventLedger>()) {
    log.Write(LogLevel::kInfo, EventSummary(entry));
    for (const Warning& doubt : Doubts(entry)) log.Write(LogLevel::kWarning, doubt.text);
  }
  log.Write(LogLevel::kInfo,
            "wrote " + SaveAll(Saver::Occasion::kStop) + "; " + CostSummary(ledger));
}

void Recording::StopForExit() {
  if (options_.dumps_on_exit) {
    Stop();
  } else {
    StopSampling();
  }
}

void Recording::WriteNow() {
  if (!IsRunning() || Path() == kDiscard) return;
  around_.log.Write(LogLevel::kInfo,
                    "wrote " + SaveAll(Saver::Occasion::kRequest) + "; recording goes on");
}

std::string Recording::SaveAll(Saver::Occasion occasion) {
  const std::string files = saver_->Save(occasion);
  if (!saver_->Where().ledger.empty()) SaveLedger(TheLedger(), saver_->Where().ledger);
  if (occasion == Saver::Occasion::kStop) state_ = State::kSaved;
  const std::string heap = saver_->SaveHeap();
  return heap.empty() ? files : files + " and " + heap;
}

std::optional<Recording::Clock::time_point> Recording::NextDue() const {
  return Earlier(stop_at_, Earlier(period_at_, checkpoint_at_));
}

void Recording::Tick(Clock::time_point now) {
  if (subscriber_ && subscriber_->HasLeft()) {
    StopSampling();
  } else if ((stop_at_ && now >= *stop_at_) || (subscriber_ && subscriber_->WantsToStop())) {
    Stop();
  }
  if (period_at_ && now >= *period_at_) {
    // On the same beat, however late this one is.
    const auto period = saver_->Period().value();
    *period_at_ += period * ((now - *period_at_) / period + 1);
    SavePeriod();
  }
  // After a slow save, clients and the JVM's exit come first.
  const bool was_slow = Clock::now() - now > std::chrono::seconds(1);
  if (checkpoint_at_ && now >= *checkpoint_at_ && !was_slow) SaveCheckpoint(now);
}

void Recording::SavePeriod() {
  try {
    const std::string files = saver_->Save(Saver::Occasion::kPeriod);
    const bool resumes = std::exchange(fails_periods_, false);
    around_.log.Write(
        resumes ? LogLevel::kInfo : LogLevel::kDebug,
        "wrote " + files + (resumes ? ", with all that could not be written before" : ""));
  } catch (const std::exception& error) {
    if (std::exchange(fails_periods_, true)) return;
    around_.log.Write(
        LogLevel::kWarning,
        std::string(error.what()) + "; recording goes on, and its samples wait for the next try");
  }
}

void Recording::SaveCheckpoint(Clock::time_point now) {
  const int64_t cpu_before_ns = ReadClockNs(CLOCK_THREAD_CPUTIME_ID);
  try {
    saver_->SaveCheckpoint();
    fails_checkpoints_ = false;
  } catch (const std::exception& error) {
    if (!std::exchange(fails_checkpoints_, true)) {
      around_.log.Write(LogLevel::kWarning,
                        std::string(error.what()) + "; a crash would lose what is being recorded");
    }
  }
  const std::chrono::nanoseconds cost(ReadClockNs(CLOCK_THREAD_CPUTIME_ID) - cpu_before_ns);
  checkpoint_at_ =
      now + std::max(std::clamp(2 * (now - started_at_), kFirstCheckpoint, kCheckpointEvery),
                     cost * kRestForEachNsOfCheckpoint);
}

bool Recording::Holds(Event event) const { return std::ranges::count(events_, event) > 0; }

std::chrono::system_clock::time_point Recording::Until() const {
  return IsRunning() ? std::chrono::system_clock::now() : stopped_at_;
}

void Recording::NoteFetched(const std::vector<Event>& events) {
  for (const Event event : events) {
    if (!IsRunning() && std::ranges::count(fetched_, event) == 0) fetched_.push_back(event);
  }
}

}  // namespace candor
