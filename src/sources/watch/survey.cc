#include "src/sources/watch/survey.h"

#include <algorithm>

#include "src/profile/thread_groups.h"
#include "src/sources/watch/watch.h"

namespace candor {
namespace {

// Of tens of thousands, nearly all are parked in a few places, and each look misses the cache.
constexpr double kCrowd = 20'000;
constexpr int64_t kRestOfCrowd = 4;

}  // namespace

Survey::Survey(SourceHost& host, Lookout& lookout)
    : host_(host),
      lookout_(lookout),
      job_(lookout.Enlist([this](JNIEnv* jni, int64_t elapsed_ns) { Run(jni, elapsed_ns); })) {}

void Survey::Listen(JNIEnv* jni, Event event, int64_t interval_ns, Listener listener) {
  if (host_.Traits().Jdk() < 21) return;
  lookout_.Start(jni);
  lookout_.BetweenJobs([&] { listeners_[event] = std::move(listener); });
  if (host_.Traits().HasRunVirtualThreads()) has_threads_ = true;
  const std::lock_guard lock(mutex_);
  if (intervals_.empty()) seen_ns_ = unseen_ns_ = 0;
  intervals_[event] = interval_ns;
  Reschedule();
}

void Survey::Leave(Event event) {
  {
    const std::lock_guard lock(mutex_);
    if (intervals_.erase(event) == 0) return;
    Reschedule();
  }
  lookout_.BetweenJobs([&] { listeners_.erase(event); });
}

void Survey::OnClassSeen(std::string_view signature) {
  if (signature != kCarrierSignature) return;
  const std::lock_guard lock(mutex_);
  has_threads_ = true;
  Reschedule();
}

void Survey::Reschedule() {
  int64_t shortest_ns = 0;
  for (const auto& [event, interval_ns] : intervals_)
    shortest_ns = shortest_ns == 0 ? interval_ns : std::min(shortest_ns, interval_ns);
  lookout_.Schedule(job_, has_threads_ ? shortest_ns * (is_crowd_ ? kRestOfCrowd : 1) : 0);
}

VirtualThreads* Survey::Threads(JNIEnv* jni) {
  if (stacks_) return &threads_.value();
  // Asking sooner would initialize the JDK's scheduler before the program has configured it.
  if (!why_not_.empty() || !host_.Traits().HasRunVirtualThreads()) return nullptr;
  try {
    threads_.emplace(jni, host_.Traits(), host_.TheWatch().roster);
    stacks_.emplace(jni, host_);
    return &*threads_;
  } catch (const std::runtime_error& error) {
    const std::lock_guard lock(mutex_);
    why_not_ = error.what();
    return nullptr;
  }
}

void Survey::Run(JNIEnv* jni, int64_t elapsed_ns) {
  VirtualThreads* const threads = Threads(jni);
  if (threads == nullptr) return;
  std::vector<Found> found = threads->Sample(jni, phases_.Next());
  // So that each state gets its share of the stacks.
  std::ranges::stable_sort(found, {}, &Found::state);
  for (const auto& [event, listener] : listeners_) listener({jni, found, elapsed_ns});

  const auto untracked = static_cast<double>(threads->CountUntracked(jni));
  const std::lock_guard lock(mutex_);
  unseen_ns_ += untracked * static_cast<double>(elapsed_ns);
  double population = 0;
  for (const Found& one : found) population += one.stands_for;
  seen_ns_ += population * static_cast<double>(elapsed_ns);
  if (is_crowd_ == (population >= kCrowd)) return;
  is_crowd_ = !is_crowd_;
  Reschedule();
}

pid_t Survey::GroupOf(JNIEnv* jni, jthread thread) {
  const std::string name = host_.Traits().Threads().Name(jni, thread);
  return host_.TheWatch().groups.Of(name.empty() ? Groups::kUnnamed : name);
}

void Survey::Record(const Round& round, Event event, std::span<const Found> threads,
                    const Describer& describe) {
  double population = 0;
  for (const Found& one : threads) population += one.stands_for;
  const int64_t reading_ns = population < kCrowd ? 1'000'000 : 200'000;
  const auto most = static_cast<size_t>(std::clamp<int64_t>(reading_ns / usual_read_ns_, 4, 128));
  const auto weight_of = [&](const Found& one) {
    return one.stands_for * static_cast<double>(round.elapsed_ns);
  };
  const auto take = [&](const Found& one, int64_t weight_ns) {
    SampleRecord sample{
        {.time_ns = NowNs(), .weight = weight_ns, .tid = GroupOf(round.jni, one.thread)}};
    if (sample.header.tid == 0) return true;
    const std::optional<SeenStack> stack = stacks_->Read(round.jni, one.thread);
    const int64_t took_ns =
        std::clamp<int64_t>(NowNs() - sample.header.time_ns, 1000, 4 * usual_read_ns_);
    usual_read_ns_ += (took_ns - usual_read_ns_) / 16;
    if (!stack || !describe(one, sample)) return false;
    sample.frames = stack->frames;
    sample.header.outcome = stack->outcome;
    sample.header.labels = stack->labels;
    host_.Deliver(event, sample);
    return true;
  };
  const int64_t left_ns = ShareOut(threads, most, picks_[event].Next(), weight_of, take);
  if (const pid_t group = left_ns > 0 ? GroupOf(round.jni, threads.back().thread) : 0) {
    host_.Deliver(
        event,
        SampleRecord{.header = {.time_ns = NowNs(),
                                .weight = left_ns,
                                .tid = group,
                                .outcome = Outcome::kUnsampled},
                     .subject = InfoOf(event).leaf == Leaf::kClass ? Monitors::kUnknownClass : ""});
  }
}

void Survey::AddWarnings(Event event, Ledger& ledger) const {
  if (ledger.Find(event) == nullptr) return;
  const std::string name(InfoOf(event).name);
  const std::lock_guard lock(mutex_);
  if (!why_not_.empty()) {
    ledger.warnings.emplace_back(
        "virtual_threads",
        "'" + name + "' sees a virtual thread only while it is mounted (" + why_not_ + ")", name);
  } else if (unseen_ns_ > 0) {
    // In tens, so that the parts of a recording mostly agree.
    const auto percent =
        static_cast<int64_t>(std::ceil(10 * unseen_ns_ / (seen_ns_ + unseen_ns_))) * 10;
    ledger.warnings.emplace_back(
        "virtual_threads",
        "with -Djdk.trackAllThreads=false, up to " + std::to_string(percent) +
            "% of the virtual threads are seen by '" + name + "' only while they are mounted",
        name, Warning::Numbers{{"percent", percent}});
  }
}

}  // namespace candor
