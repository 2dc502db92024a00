// The recordings that a Session runs for as long as their clients stay.

#include <algorithm>
#include <stdexcept>

#include "src/agent/session.h"
#include "src/base/refusal.h"

namespace candor {
namespace {

Options WithoutFiles(Options options) {
  options.file = kDiscard;
  options.ledger.clear();
  options.dumps_heap = options.streams = false;
  options.loop = options.duration = std::nullopt;
  options.keep.reset();
  options.is_file_confined = options.is_ledger_confined = false;
  return options;
}

Paths NoPaths() { return {std::string(kDiscard), ""}; }

}  // namespace

std::shared_ptr<Recording> Session::NewGuest(std::unique_ptr<Subscriber> subscriber) {
  tick_at_ = Clock::now();
  return std::make_shared<Recording>(
      Recording::Surroundings{recorder_, rules_, one_off_history_, log_}, std::move(subscriber));
}

void Session::Subscribe(const Command& command, std::unique_ptr<Subscriber> subscriber) {
  Subscriber& client = *subscriber;
  Options options = ParseOptions(command.argument, Scope::kStart, WithoutFiles({}));
  if (options.file != kDiscard || !options.ledger.empty())
    throw std::invalid_argument("'record' writes no file; its client gets the profile");
  if (subscribed_.size() >= kMostSubscribers) {
    throw Refusal(ErrorCode::kBusy,
                  std::to_string(kMostSubscribers) + " commands are recording this JVM already");
  }
  options.streams = true;
  const auto recording = NewGuest(std::move(subscriber));
  const std::string why = recording->Start(options, NoPaths());
  client.Send("started," + why + '\n');
  subscribed_.push_back(recording);
}

std::unique_ptr<Session::Watch> Session::BeginWatch(Event event) {
  if (IsRecording() && Started()->Holds(event))
    return std::make_unique<Watch>(one_off_ ? one_off_ : standing_);
  // Whoever stopped it wants no sampling.
  if (standing_ && !IsRecording())
    throw Refusal(ErrorCode::kNotRecording, "the recording has been stopped; start it again");
  std::erase_if(watched_, [](const auto& recording) { return recording.expired(); });
  for (const auto& recording : watched_) {
    const auto shared = recording.lock();
    if (shared->IsRunning() && shared->Holds(event)) return std::make_unique<Watch>(shared);
  }
  Options options = WithoutFiles(options_);
  if (!options.Has(event)) options.events = {event};
  const auto recording = NewGuest();
  const std::string why = recording->Start(options, NoPaths());
  if (!recording->Holds(event)) throw Refusal(ErrorCode::kUnavailableEvent, why);
  watched_.push_back(recording);
  return std::make_unique<Watch>(recording);
}

Profile Session::Watch::Snapshot(const std::vector<Event>& events) const {
  return recording_->Samples().Snapshot(
      {.tap = tap_, .detail = Query::Detail::kStacks, .events = events});
}

}  // namespace candor
