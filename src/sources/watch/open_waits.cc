#include "src/sources/watch/open_waits.h"

#include <algorithm>

#include "src/jvm/owners.h"
#include "src/profile/durations.h"

namespace candor {
namespace {

constexpr int64_t kOlderIntervalNs = 25'000'000;

}  // namespace

void OpenWaits::Ended::Fill(StackSample& sample) const {
  sample.header.time_ns = time_ns;
  sample.header.weight = weight_ns;
  sample.header.objects = waits;
  sample.duration_ns = whole_ns;
}

OpenWaits::OpenWaits(SourceHost& host, Event event, OpenWait Member::*wait, Probe probe)
    : host_(host),
      watch_(host.TheWatch()),
      event_(event),
      wait_(wait),
      probe_(std::move(probe)),
      job_(watch_.lookout.Enlist([this](JNIEnv* jni, int64_t) { FollowOlder(jni); })),
      onlooker_(host) {}

void OpenWaits::Start(int64_t threshold_ns, int most_per_second) {
  thinner_.Start(threshold_ns, most_per_second);
  watch_.roster.ForEach([&](Member& member) { (member.*wait_).charged_until_ns = 0; });
  is_on_ = true;
}

void OpenWaits::Stop() {
  is_on_ = false;
  watch_.lookout.Dismiss(job_);
}

Member* OpenWaits::Open() {
  Member* const member = is_on_ ? watch_.roster.Own() : nullptr;
  if (member == nullptr) return nullptr;
  OpenWait& wait = member->*wait_;
  const int64_t now_ns = NowNs();
  wait.is_older.store(false, std::memory_order_relaxed);
  wait.since_ns.store(now_ns, std::memory_order_relaxed);
  wait.charged_until_ns.store(now_ns, std::memory_order_release);
  return member;
}

std::optional<OpenWaits::Closed> OpenWaits::Close() {
  Member* const member = is_on_ ? watch_.roster.Own() : nullptr;
  const int64_t charged_ns = member ? (member->*wait_).charged_until_ns.exchange(0) : 0;
  if (charged_ns == 0 || !member->is_chosen) return std::nullopt;
  return Closed{(member->*wait_).since_ns, charged_ns, NowNs()};
}

std::optional<OpenWaits::Ended> OpenWaits::Weigh(const Closed& wait) {
  const int64_t waited_ns = std::max<int64_t>(wait.time_ns - wait.charged_until_ns, 1);
  if (wait.charged_until_ns != wait.since_ns)
    return Ended{wait.time_ns, waited_ns, 1, wait.time_ns - wait.since_ns};
  const int64_t weight_ns = thinner_.Weigh(waited_ns, wait.time_ns);
  if (weight_ns == 0) return std::nullopt;
  return Ended{
      wait.time_ns, weight_ns, static_cast<double>(weight_ns) / static_cast<double>(waited_ns), {}};
}

void OpenWaits::FindOlder(JNIEnv* jni) {
  const int64_t now_ns = NowNs();
  bool has_any = false;
  watch_.lookout.BetweenJobs([&] {
    watch_.roster.ForEach([&](Member& member) {
      const LocalFrame frame(jni);
      OpenWait& wait = member.*wait_;
      int64_t none = 0;
      if (!probe_(jni, member, true) ||
          !wait.charged_until_ns.compare_exchange_strong(none, now_ns))
        return;
      wait.since_ns = now_ns;
      wait.is_older = has_any = true;
    });
  });
  if (!has_any) return;
  watch_.lookout.Start(jni);
  watch_.lookout.Schedule(job_, kOlderIntervalNs);
}

void OpenWaits::FollowOlder(JNIEnv* jni) {
  constexpr int64_t kLongestIntervalNs = 1'000'000'000;
  const int64_t now_ns = NowNs();
  int64_t age_ns = 0;
  watch_.roster.ForEach([&](Member& member) {
    OpenWait& wait = member.*wait_;
    int64_t charged_ns = wait.charged_until_ns;
    if (charged_ns == 0 || !wait.is_older) return;
    if (Charge(jni, member)) {
      age_ns = now_ns - wait.since_ns;
    } else {
      wait.charged_until_ns.compare_exchange_strong(charged_ns, 0);
    }
  });
  if (job_.interval_ns == 0) return;
  watch_.lookout.Schedule(
      job_, age_ns == 0 ? 0 : std::clamp(age_ns / 20, kOlderIntervalNs, kLongestIntervalNs));
}

void OpenWaits::CatchUp(JNIEnv* jni, int64_t least_age_ns) {
  const int64_t now_ns = NowNs();
  watch_.lookout.BetweenJobs([&] {
    watch_.roster.ForEach([&](Member& member) {
      const OpenWait& wait = member.*wait_;
      if (wait.charged_until_ns != 0 && now_ns - wait.since_ns >= least_age_ns) Charge(jni, member);
    });
  });
}

// False if the thread no longer waits.
bool OpenWaits::Charge(JNIEnv* jni, Member& member) {
  const LocalFrame frame(jni);
  OpenWait& wait = member.*wait_;
  int64_t charged_ns = wait.charged_until_ns;
  const std::optional<std::string> subject = probe_(jni, member, wait.is_older);
  if (!subject) return false;
  const std::optional<SeenStack> stack = onlooker_.FromOutside(member);
  const int64_t now_ns = NowNs();
  // If it has moved on meanwhile, its own hook has charged it.
  if (stack && charged_ns != 0 &&
      wait.charged_until_ns.compare_exchange_strong(charged_ns, now_ns) && member.is_chosen) {
    host_.Deliver(event_, SampleRecord{.header = {.time_ns = now_ns,
                                                  .weight = now_ns - charged_ns,
                                                  .objects = Durations::kUnended,
                                                  .tid = member.tid,
                                                  .outcome = stack->outcome,
                                                  .labels = stack->labels},
                                       .frames = stack->frames,
                                       .subject = *subject});
  }
  return true;
}

}  // namespace candor
