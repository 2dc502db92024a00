#include "src/sources/watch/onlooker.h"

#include <algorithm>
#include <chrono>
#include <thread>

#include "src/labels/label_reader.h"
#include "src/sources/cpu/cpu_source.h"
#include "src/sources/watch/watch.h"

namespace candor {

std::span<RawFrame> Onlooker::Room() {
  frames_.resize(host_.TheWatch().depth + 1);
  return frames_;
}

std::span<const RawFrame> Onlooker::Plain(size_t count) {
  size_t kept = 0;
  for (RawFrame frame : std::span(frames_).first(count)) {
    if (frame.kind == RawKind::kStub) continue;
    if (frame.kind != RawKind::kJava && frame.kind != RawKind::kInterpreted)
      frame.bci = std::max(frame.bci, 0);
    frame.kind = RawKind::kJava;
    frames_[kept++] = frame;
  }
  return std::span(frames_).first(kept);
}

std::optional<SeenStack> Onlooker::FromOutside(Member& member) {
  const std::span<RawFrame> room = Room();
  std::optional<SeenStack> seen;
  host_.TheWatch().roster.While(member, [&](JNIEnv* jni) {
    const Look look = host_.Traits().TheWalker().LookAt(jni, room);
    if (look.result != Look::Result::kSeen) return;
    seen = {Plain(look.walk.frame_count), look.walk.outcome, look.state, look.is_in_native,
            TheLabelReader().NumberFor(jni)};
  });
  return seen;
}

std::optional<SeenStack> Onlooker::Anyhow(Member& member, const std::function<bool()>& holds) {
  std::optional<SeenStack> seen = FromOutside(member);
  if (!seen) return FromInside(member, holds);
  return holds() ? seen : std::nullopt;
}

std::optional<SeenStack> Onlooker::FromInside(Member& member, const std::function<bool()>& holds) {
  // A thread that is on a core answers within the first.
  constexpr int64_t kSpinNs = 60'000;
  constexpr int64_t kPatienceNs = 100'000'000;
  request_.tid = member.tid;
  request_.frames = Room();
  request_.is_answered = false;
  ThreadSlot* const slot =
      static_cast<CpuSource&>(host_.SourceOf(Event::kCpu)).Sampler().RequestStack(request_);
  if (slot == nullptr) return std::nullopt;

  const int64_t asked_ns = NowNs();
  while (!request_.is_answered && NowNs() - asked_ns < kSpinNs) continue;
  const bool has_held = holds();
  while (!request_.is_answered) {
    const int64_t waited_ns = NowNs() - asked_ns;
    StackRequest* own = &request_;
    if ((!has_held || waited_ns > kPatienceNs) &&
        slot->request.compare_exchange_strong(own, nullptr))
      return std::nullopt;
    std::this_thread::sleep_for(std::chrono::nanoseconds(waited_ns / 2));
  }
  if (!has_held) return std::nullopt;
  return SeenStack{.frames = Plain(request_.walk.frame_count),
                   .outcome = request_.walk.outcome,
                   .labels = request_.labels};
}

}  // namespace candor
