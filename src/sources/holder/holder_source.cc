#include <algorithm>
#include <memory>

#include "src/jvm/names.h"
#include "src/jvm/owners.h"
#include "src/profile/markers.h"
#include "src/sources/holder/deadlocks.h"
#include "src/sources/lock/lock_source.h"

namespace candor {

// Looks for threads that wait for a lock, and charges their time to the stack of its holder.
class HolderSource : public EventSource {
 public:
  explicit HolderSource(SourceHost& host) : EventSource(Event::kHolder, host) {}

  std::string WhyNot(const SamplingOptions&) const override {
    return WhyNoTables(jvm_, Event::kHolder);
  }

  void Start(JNIEnv* jni, const SamplingOptions& options) override {
    reader_ = &static_cast<LockSource&>(Host().SourceOf(Event::kLock)).Reader();
    if (!deadlocks_) deadlocks_.emplace(jvm_, *reader_);
    watch_.lookout.Start(jni);
    watch_.lookout.Schedule(job_, std::max<int64_t>(options.IntervalOf(Event::kHolder), 1));
    watch_.survey.Listen(jni, Event::kHolder, Survey::kUsualIntervalNs,
                         [this](const Survey::Round& round) { LookAtUnmounted(round); });
  }

  void Stop(JNIEnv* jni, bool) override {
    watch_.lookout.Dismiss(job_);
    watch_.survey.Leave(Event::kHolder);
    if (deadlocks_) deadlocks_->Clear(jni);
  }

  // A later recording must hear of a deadlock too.
  bool MustRestart(const Change& change) const override { return change.cause.Has(Event::kHolder); }

  Description Describe() const override { return {.engine = "clock"}; }

  void Amend(Profile& profile, const SamplingOptions&, int64_t) const override {
    watch_.survey.AddWarnings(Event::kHolder, profile.ledger);
  }

 private:
  struct Waiter {
    Party party;
    Wanted lock;
    double weight_ns;
  };

  // What a lock's holder was seen to do. It serves all who wait for that lock, for one look.
  struct Sighting {
    Wanted lock;
    std::string signature;
    std::string_view why_none;
    SampleHeader header{};
    std::vector<RawFrame> frames{};
  };

  void LookAtMounted(JNIEnv* jni, int64_t elapsed_ns) {
    std::vector<Waiter> waiters;
    watch_.roster.ForEach([&](Member& member) {
      const Party party = reader_->PartyOn(jni, member);
      if (!AddIfWaiting(jni, party, static_cast<double>(elapsed_ns), waiters))
        jni->DeleteLocalRef(party.thread);
    });
    Charge(jni, waiters, mounted_picks_.Next());

    const auto warn = [&](const Deadlocks::Cycle& cycle) { WarnOf(jni, cycle); };
    for (const Deadlocks::Cycle& cycle : deadlocks_->Check(jni, warn)) {
      for (const auto& [waiter, lock] : cycle) {
        Write(jni, waiter, Sight(jni, lock), elapsed_ns,
              std::string(kDeadlockWith).append(NameOf(jni, waiter)).append("]"));
      }
    }
  }

  void LookAtUnmounted(const Survey::Round& round) {
    std::vector<Waiter> waiters;
    for (const Survey::Found& one : round.unmounted) {
      AddIfWaiting(round.jni, {nullptr, one.thread, true},
                   one.stands_for * static_cast<double>(round.elapsed_ns), waiters);
    }
    Charge(round.jni, waiters, unmounted_picks_.Next());
  }

  bool AddIfWaiting(JNIEnv* jni, const Party& party, double weight_ns,
                    std::vector<Waiter>& waiters) {
    const std::optional<Wanted> lock = reader_->WantedBy(jni, party);
    if (!lock || deadlocks_->Holds(jvm_.Threads().Id(jni, party.thread))) return false;
    waiters.push_back({party, *lock, weight_ns});
    return true;
  }

  void Charge(JNIEnv* jni, const std::vector<Waiter>& waiters, double phase) {
    constexpr size_t kMostWaiters = 4;
    std::vector<Sighting> sightings;
    ShareOut(
        waiters, kMostWaiters, phase, [](const Waiter& waiter) { return waiter.weight_ns; },
        [&](const Waiter& waiter, int64_t weight_ns) {
          auto sighting = std::ranges::find_if(
              sightings, [&](const Sighting& one) { return one.lock.IsSame(jni, waiter.lock); });
          if (sighting == sightings.end()) {
            sighting = sightings.insert(sighting, Sight(jni, waiter.lock));
            if (sighting->header.state != ThreadState::kRunning) SuspectHolder(jni, waiter.lock);
          }
          Write(jni, waiter.party, *sighting, weight_ns, "");
          return true;
        });
  }

  // Most of those who wait behind a deadlock are not in it, but their lock's holder is, or is
  // nearer.
  void SuspectHolder(JNIEnv* jni, Wanted lock) {
    constexpr int kFarthest = 4;
    for (int step = 0; step < kFarthest; ++step) {
      const LockReader::Holder holder = reader_->HolderOf(jni, lock);
      const auto next =
          holder.why_none.empty() ? reader_->WantedBy(jni, holder.party) : std::nullopt;
      if (!next) return;
      deadlocks_->Suspect(jni, holder.party);
      lock = *next;
    }
  }

  Sighting Sight(JNIEnv* jni, const Wanted& lock) {
    // A thread that goes in and out of native code is hard to catch.
    constexpr int kTries = 3;
    Sighting sighting{lock, reader_->SignatureOf(jni, lock), ""};
    for (int tries = 0; tries < kTries; ++tries) {
      const LockReader::Holder holder = reader_->HolderOf(jni, lock);
      sighting.why_none = holder.why_none;
      if (!holder.why_none.empty()) break;
      const std::optional<SeenStack> stack =
          StackOf(jni, holder.party, [&] { return reader_->StillHolds(jni, lock, holder); });
      sighting.why_none = stack ? "" : kChangingHands;
      if (!stack) continue;
      sighting.header = {.tid = TidOf(jni, holder.party),
                         .outcome = stack->outcome,
                         .state = stack->state,
                         .labels = stack->labels};
      sighting.frames.assign(stack->frames.begin(), stack->frames.end());
      break;
    }
    return sighting;
  }

  std::optional<SeenStack> StackOf(JNIEnv* jni, const Party& party,
                                   const std::function<bool()>& holds) {
    if (party.member != nullptr) {
      const auto is_there = [&] {
        return holds() &&
               (!party.is_virtual || jni->IsSameObject(reader_->PartyOn(jni, *party.member).thread,
                                                       party.thread) == JNI_TRUE);
      };
      const std::optional<SeenStack> stack = onlooker_.Anyhow(*party.member, is_there);
      if (!stack || stack->outcome != Outcome::kFrozen || stack->state == ThreadState::kRunning)
        return stack;
    }
    std::optional<SeenStack> stack = watch_.survey.Stacks().Read(jni, party.thread);
    if (!stack || !holds()) return std::nullopt;
    stack->state = ThreadState::kWaiting;
    return stack;
  }

  // Zero if `onlythreads` leaves it out.
  pid_t TidOf(JNIEnv* jni, const Party& party) {
    if (party.member == nullptr) return watch_.survey.GroupOf(jni, party.thread);
    return party.member->is_chosen ? party.member->tid.load() : 0;
  }

  // Without a holder, it goes under the waiter's thread.
  void Write(JNIEnv* jni, const Party& waiter, const Sighting& sighting, int64_t weight_ns,
             std::string_view marker) {
    constexpr size_t kWaiterFrames = 24;
    SampleRecord sample{sighting.header, sighting.frames, sighting.signature,
                        sighting.why_none.empty() ? marker : sighting.why_none};
    if (!sighting.why_none.empty()) sample.header.tid = TidOf(jni, waiter);
    if (sample.header.tid == 0) return;
    sample.header.time_ns = NowNs();
    sample.header.weight = weight_ns;
    sample.header.state = ThreadState::kRunning;
    const std::optional<SeenStack> stack = waiter.is_virtual
                                               ? watch_.survey.Stacks().Read(jni, waiter.thread)
                                               : onlooker_.FromOutside(*waiter.member);
    const std::optional<Wanted> still = stack ? reader_->WantedBy(jni, waiter) : std::nullopt;
    if (still && still->IsSame(jni, sighting.lock))
      sample.waiter = stack->frames.first(std::min(stack->frames.size(), kWaiterFrames));
    Host().Deliver(Event::kHolder, sample);
  }

  std::string NameOf(JNIEnv* jni, const Party& party) const {
    const std::string name = jvm_.Threads().Name(jni, party.thread);
    return !name.empty()
               ? name
               : "virtual thread #" + std::to_string(jvm_.Threads().Id(jni, party.thread));
  }

  void WarnOf(JNIEnv* jni, const Deadlocks::Cycle& cycle) {
    const std::string first = NameOf(jni, cycle.front().waiter);
    std::string text = "deadlock: '" + first + "'";
    for (size_t i = 0; i < cycle.size(); ++i) {
      text += std::string(i == 0 ? "" : ", which") + " waits for a " +
              TypeName(reader_->SignatureOf(jni, cycle[i].lock)) + " held by '" +
              NameOf(jni, cycle[(i + 1) % cycle.size()].waiter) + "'";
    }
    Host().Warn(Event::kHolder, {"deadlock", text, first, {{"threads", std::ssize(cycle)}}});
  }

  const JvmTraits& jvm_ = Host().Traits();
  Watch& watch_ = Host().TheWatch();
  Lookout::Job& job_ = watch_.lookout.Enlist(
      [this](JNIEnv* jni, int64_t elapsed_ns) { LookAtMounted(jni, elapsed_ns); });
  Onlooker onlooker_{Host()};
  LockReader* reader_ = nullptr;
  std::optional<Deadlocks> deadlocks_;
  Phases mounted_picks_, unmounted_picks_;
};

template <>
std::unique_ptr<EventSource> MakeSource<HolderSource>(SourceHost& host) {
  return std::make_unique<HolderSource>(host);
}

}  // namespace candor
