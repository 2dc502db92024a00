#include "src/sources/nativemem/native_sampler.h"

#include <pthread.h>
#include <sys/prctl.h>
#include <ucontext.h>

#include <cerrno>
#include <cmath>
#include <memory>

#include "src/base/scope_guard.h"
#include "src/labels/label_reader.h"
#include "src/sources/sample_record.h"
#include "src/sources/watch/watch.h"

namespace candor {

NativeSampler& TheNativeSampler() {
  static auto* const sampler = new NativeSampler;
  return *sampler;
}

void NativeSampler::Start(SourceHost& host, const Settings& settings) {
  if (std::exchange(host_, &host) == nullptr) {
    pthread_atfork(nullptr, nullptr, [] {
      TheNativeSampler().Stop();
      TheNativeSampler().Blocks().Abandon();
    });
  }
  interval_ = settings.interval;
  records_all_ = settings.records_all;
  peak_stretch_ = 1;
  ++run_;
  is_on_ = true;
  for (Lane& lane : lanes_) lane.left = 0;
}

void NativeSampler::Free(void* block) noexcept {
  const int error = errno;
  host_->Own().Guard([&] { blocks_.Free(reinterpret_cast<uintptr_t>(block)); });
  errno = error;
}

void NativeSampler::OnUnmap(void* start, size_t size) noexcept {
  if (is_on_) host_->Own().Guard([&] { blocks_.Unmap(reinterpret_cast<uintptr_t>(start), size); });
}

void NativeSampler::Draw(Lane& lane, int64_t interval) {
  lane.dice = MixBits{}(lane.dice + NowNs());
  const double chance = (static_cast<double>(lane.dice >> 11) + 1) * 0x1p-53;
  lane.drawn_interval = interval;
  lane.left = std::llround(-std::log(chance) * static_cast<double>(interval));
}

void NativeSampler::Take(void* block, size_t size, bool is_mapping,
                         const arch::Frame& frame) noexcept {
  Lane& lane = OwnLane();
  if (!is_on_) lane.left = INT32_MAX;
  if (!is_on_ || lane.is_taken.exchange(true, std::memory_order_acquire)) return;
  const ScopeGuard leave([&, error = errno] {
    lane.is_taken.store(false, std::memory_order_release);
    errno = error;
  });
  const int64_t interval = interval_;
  if (std::exchange(lane.run, run_) != lane.run) {
    lane.budget = {};
    Draw(lane, interval);
    if (!IsDue(size)) return;
  }
  const AllocationWeight weight = WeighAllocation(static_cast<int64_t>(size), lane.drawn_interval);
  host_->Own().RunBriefly(
      [&] { Record(reinterpret_cast<uintptr_t>(block), is_mapping ? size : 0, weight, frame); });

  // With the processor's unwinding. So a thread gives about 2,500 samples a second at most.
  constexpr int64_t kCostOfSampleNs = 20'000;
  const int64_t now_ns = NowNs();
  lane.budget.Earn(
      now_ns - std::exchange(lane.taken_at_ns, now_ns),
      Budget::ShareFor(std::max<int64_t>(interval, 1), InfoOf(Event::kNativeMem).usual_interval));
  lane.budget.Spend(kCostOfSampleNs);
  if (lane.budget.Stretch() > peak_stretch_) peak_stretch_ = lane.budget.Stretch();
  Draw(lane, interval * lane.budget.Stretch());
}

void NativeSampler::Record(uintptr_t address, size_t mapped_size, AllocationWeight weight,
                           const arch::Frame& frame) {
  Watch& watch = host_->TheWatch();
  const Walker& walker = host_->Traits().TheWalker();
  SampleRecord sample{
      {.time_ns = NowNs(), .weight = weight.bytes, .objects = weight.objects, .tid = CurrentTid()}};
  Member* const member = watch.roster.Find(sample.header.tid);
  if (member == nullptr) {
    std::array<char, 17> name{};
    prctl(PR_GET_NAME, name.data());
    sample.header.tid = watch.groups.Of(name.data());
  }
  if (member != nullptr ? !member->is_chosen : sample.header.tid == 0) return;

  ucontext_t context{};
  arch::SetTo(context, frame);
  const size_t room = watch.depth + 1;
  const auto bytes = std::make_unique_for_overwrite<std::byte[]>(room * sizeof(RawFrame));
  const std::span frames(reinterpret_cast<RawFrame*>(bytes.get()), room);
  Walk walk{Outcome::kNoJavaFrames};
  if (member != nullptr) {
    watch.roster.While(*member, [&](JNIEnv* jni) {
      walk = walker.FromContext(jni, &context, frames);
      sample.header.labels = TheLabelReader().NumberFor(jni);
    });
  }
  sample.header.outcome = walk.outcome;
  sample.frames = frames.first(walk.frame_count);

  const std::optional<NativeCopy> copy = ChooseNativeCopy(&context, walk, walker.CodeCache());
  const auto write = [&](Event event) {
    Ring& ring = host_->RingOf(event);
    // Copies are large, and must not crowd out samples.
    sample.header.native_left_out = copy && ring.Used() > ring.Capacity() / 2;
    sample.native = sample.header.native_left_out ? std::nullopt : copy;
    return sample.WriteTo(ring);
  };
  if (records_all_ && !write(Event::kNativeMem))
    host_->LossesOf(Event::kNativeMem).Add(sample.header);
  sample.survivor_number = blocks_.Watch(address, mapped_size, weight, sample.header.labels);
  // A survivor whose stack found no room counts as dropped when it is reported.
  if (sample.survivor_number != 0U) write(Event::kNativeLive);
}

}  // namespace candor
