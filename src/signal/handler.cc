#include "src/signal/handler.h"

#include <algorithm>
#include <cerrno>
#include <utility>

#include "src/base/clock.h"
#include "src/labels/label_reader.h"
#include "src/signal/kernel_stack.h"
#include "src/walker/native_copy.h"

namespace candor {
namespace {

// A signal handler takes no argument of ours.
std::atomic<SignalHandler*> installed_handler{nullptr};

// Marks a signal that we have passed on, in case the next handler passes it back.
constexpr int kForwardedMark = 0x43616e64;

// A handler that took longer was preempted, and did not spend that time itself.
constexpr int64_t kLongestHandlerNs = 1'000'000;

// Timers count the handler's time too, so after a slow walk the next signal can be waiting, and the
// thread would never get any further. The budget alone would take a slow walk of few frames for a
// preempted one. So the thread then runs unsampled for as long again.
constexpr int64_t kLongestWithoutRestNs = 50'000;

// A thread's own stack for signals can be too small for a walk.
bool HasRoomToWalk(const void* context) {
  constexpr uintptr_t kNeededBytes = 20 << 10;
  const stack_t& stack = static_cast<const ucontext_t*>(context)->uc_stack;
  const uintptr_t left =
      reinterpret_cast<uintptr_t>(context) - reinterpret_cast<uintptr_t>(stack.ss_sp);
  return left >= std::min(kNeededBytes, stack.ss_size);
}

bool IsHandler(const struct sigaction& action) {
  return action.sa_handler != SIG_DFL && action.sa_handler != SIG_IGN;
}

bool IsOfClock(const siginfo_t& info, const ThreadSlot& slot) {
  return info.si_fd == slot.perf_fd || info.si_fd == slot.earlier_perf_fd;
}

// Its place, or kMostCounters. A descriptor's number may have been the clock's before.
size_t CounterThatSent(const siginfo_t& info, const ThreadSlot& slot) {
  if (info.si_code != POLL_IN) return kMostCounters;
  return std::ranges::find_if(slot.counters,
                              [&](const CounterSlot& counter) {
                                return counter.fd == info.si_fd &&
                                       (counter.is_on || !IsOfClock(info, slot));
                              }) -
         slot.counters.begin();
}

bool IsIgnored(int number) {
  struct sigaction current {};
  sigaction(number, nullptr, &current);
  return current.sa_handler == SIG_IGN;
}

}  // namespace

void SignalHandler::Configure(int depth, bool with_native_frames, int64_t interval_ns) {
  constexpr int64_t kUsualIntervalNs = 10'000'000;
  depth_ = depth;
  with_native_frames_ = with_native_frames;
  budget_share_ = Budget::ShareFor(interval_ns, kUsualIntervalNs);
}

int SignalHandler::SuitableSignal() const {
  return IsIgnored(SIGPROF) && !IsIgnored(SIGVTALRM) ? SIGVTALRM : SIGPROF;
}

void SignalHandler::Install(int number) {
  number_ = number;
  if (IsInstalled()) return;
  installed_handler = this;
  struct sigaction action {};
  action.sa_sigaction = OnSignal;
  sigaction(number_, nullptr, &previous_[number]);
  // Go's stacks have no room for a handler, so its threads bring another. That may in turn be too
  // small for a handler that we forward to.
  action.sa_flags =
      SA_SIGINFO | SA_RESTART |
      (IsHandler(previous_[number]) ? previous_[number].sa_flags & SA_ONSTACK : SA_ONSTACK);
  // Other profilers use these, and AsyncGetCallTrace must not nest (JDK-8339133).
  sigaddset(&action.sa_mask, SIGPROF);
  sigaddset(&action.sa_mask, SIGVTALRM);
  sigaddset(&action.sa_mask, SIGALRM);
  sigaction(number_, &action, nullptr);
  // Read back, as a preloaded library may have wrapped it.
  sigaction(number_, nullptr, &installed_);
}

void SignalHandler::Release() {
  if (!IsInstalled() || IsHandler(previous_[number_])) return;
  struct sigaction ignore {};
  ignore.sa_handler = SIG_IGN;
  sigaction(number_, &ignore, nullptr);
  sigaction(number_, &previous_[number_], nullptr);
}

bool SignalHandler::IsInstalled() const {
  struct sigaction current {};
  sigaction(number_, nullptr, &current);
  return installed_.sa_sigaction != nullptr && current.sa_sigaction == installed_.sa_sigaction;
}

void SignalHandler::OnSignal(int number, siginfo_t* info, void* context) {
  const int saved_errno = errno;
  SignalHandler& self = *installed_handler.load();
  const int64_t now_ns = NowNs();
  const pid_t tid = CurrentTid();
  ThreadSlot* const slot = self.slots_.Find(tid);
  if (!self.IsOurs(*info, slot)) {
    self.Forward(number, info, context);
  } else if (slot != nullptr) {
    slot->in_handler = true;
    self.Respond(*slot, *info, context, {.time_ns = now_ns, .tid = tid});
    slot->in_handler.store(false, std::memory_order_release);
  }
  errno = saved_errno;
}

void SignalHandler::Respond(ThreadSlot& slot, const siginfo_t& info, void* context,
                            SampleHeader sample) {
  slot.blocked_since_ns = 0;
  if (slot.request != nullptr) Answer(slot, context);
  const int64_t now_ns = sample.time_ns;
  int64_t done_ns = now_ns;
  // Returns its cost, as a Budget counts it.
  const auto take = [&](const Outlet& outlet, bool is_late, Ring::Bytes kernel_stack = {}) {
    const int frames = TakeSample(outlet, slot, sample, context, is_late, kernel_stack);
    const int64_t start_ns = std::exchange(done_ns, NowNs());
    return Budget::CostOf(done_ns - start_ns, frames);
  };
  int64_t cost_ns = 0;
  const bool rests = now_ns < slot.rests_until_ns;
  KernelStack kernel;
  perf_event_mmap_page* const kernel_stacks = slot.kernel_stacks;
  if (kernel_stacks != nullptr) kernel.TakeFrom(*kernel_stacks, now_ns);
  if (const size_t counter = CounterThatSent(info, slot); counter == kMostCounters) {
    sample.weight = KeepToBudget(slot, Pace(slot, info, context, now_ns), rests);
  } else if (!rests) {
    TakeCount(slot, counter, sample, context);
  }
  if (sample.weight > 0 && slot.is_chosen) {
    cost_ns =
        take(cpu_, info.si_code == SI_QUEUE && !RunsJava(slot), std::as_bytes(kernel.Addresses()));
    slot.budget.Spend(cost_ns);
  }
  // At any signal of ours, since one that is pending absorbs the next.
  sample.weight = rests || slot.wall_ns == 0 ? 0 : slot.wall_ns.exchange(0);
  const int64_t wall_cost_ns = sample.weight > 0 ? take(wall_, false) : 0;
  if (wall_cost_ns > 0) wall_cost_ns_ += wall_cost_ns;
  // Our own system calls are not the program's.
  if (kernel_stacks != nullptr) kernel.TakeFrom(*kernel_stacks, now_ns);
  const int64_t took_ns = (done_ns == now_ns ? NowNs() : done_ns) - now_ns;
  if (!rests && took_ns - cost_ns - wall_cost_ns > kLongestWithoutRestNs)
    slot.rests_until_ns = now_ns + took_ns + std::min(took_ns, kLongestHandlerNs);
  time_spent_ns_ += std::min(took_ns, cost_ns + kLongestHandlerNs);
}

bool SignalHandler::IsOurs(const siginfo_t& info, const ThreadSlot* slot) const {
  if (info.si_code == SI_TIMER || info.si_code == SI_QUEUE) return info.si_value.sival_ptr == this;
  return info.si_code == POLL_IN && slot != nullptr &&
         (IsOfClock(info, *slot) || CounterThatSent(info, *slot) < kMostCounters);
}

void SignalHandler::Forward(int number, siginfo_t* info, void* context) const {
  const struct sigaction& previous = previous_[number];
  if (!IsHandler(previous)) return;
  if (info->si_errno == kForwardedMark) return;
  const int earlier_errno = std::exchange(info->si_errno, kForwardedMark);
  // Until we return.
  syscall(SYS_rt_sigprocmask, SIG_BLOCK, &previous.sa_mask, nullptr, sizeof(uint64_t));
  if ((previous.sa_flags & SA_SIGINFO) != 0) {
    previous.sa_sigaction(number, info, context);
  } else {
    previous.sa_handler(number);
  }
  info->si_errno = earlier_errno;
}

// Signals merge, so a sample weighs all that has been counted since the last.
void SignalHandler::TakeCount(ThreadSlot& slot, size_t place, SampleHeader sample, void* context) {
  CounterSlot& counter = slot.counters[place];
  int64_t count = 0;
  if (!counter.is_on || syscall(SYS_read, counter.fd.load(), &count, sizeof(count)) < 0) return;
  sample.weight = count - counter.weighed.exchange(count);
  sample.objects = static_cast<double>(sample.weight);
  if (const std::optional<Outlet>& outlet = counters_[place];
      outlet && sample.weight > 0 && slot.is_chosen)
    TakeSample(*outlet, slot, sample, context, false);
}

void SignalHandler::Answer(ThreadSlot& slot, void* context) const {
  StackRequest* const request = slot.request.exchange(nullptr);
  if (request == nullptr) return;
  // The slot may have passed to another thread.
  request->walk = request->tid == slot.tid && HasRoomToWalk(context)
                      ? walker_.Run(slot.jni, context, slot.history, request->frames)
                      : Walk{Outcome::kUnknownState};
  request->labels = TheLabelReader().NumberFor(slot.jni);
  request->is_answered = true;
}

int SignalHandler::TakeSample(const Outlet& outlet, ThreadSlot& slot, SampleHeader sample,
                              void* context, bool is_late, Ring::Bytes kernel_stack) {
  sample.labels = TheLabelReader().NumberFor(slot.jni);
  const auto scratch =
      !HasRoomToWalk(context) ? scratch_.end() : std::ranges::find_if(scratch_, [](Scratch& each) {
        return !each.taken.exchange(true, std::memory_order_acquire);
      });
  if (scratch == scratch_.end()) {
    outlet.losses.Add(sample);
    return 0;
  }
  std::span frames(scratch->frames.data(), depth_ + 1);
  Walk walk = walker_.Run(slot.jni, context, slot.history, frames);
  // A nudge stands for Java code, though the thread may have called a native method before it came.
  if (is_late && walk.frame_count > 1 && frames[0].bci < 0) {
    frames = frames.subspan(1);
    --walk.frame_count;
  }
  if (!Write(outlet, sample, walk, std::as_bytes(frames.first(walk.frame_count)), context,
             with_native_frames_ && &outlet != &wall_ && !is_late, kernel_stack)) {
    outlet.losses.Add(sample);
  }
  scratch->taken.store(false, std::memory_order_release);
  return walk.frame_count;
}

bool SignalHandler::Write(const Outlet& outlet, SampleHeader sample, const Walk& walk,
                          Ring::Bytes frames, const void* context, bool wants_native_frames,
                          Ring::Bytes kernel_stack) {
  const SectionHeader kernel_section(Section::kKernelStack, kernel_stack.size());
  const Ring::Bytes kernel_header = kernel_stack.empty() ? Ring::Bytes() : BytesOf(kernel_section);
  sample.outcome = walk.outcome;
  sample.frame_count = walk.frame_count;
  const std::optional<NativeCopy> copy =
      wants_native_frames ? ChooseNativeCopy(context, walk, walker_.CodeCache()) : std::nullopt;
  if (copy) {
    const SectionHeader section(Section::kNativeStack, sizeof(copy->header) + copy->stack.size());
    // Copies are large, and must not crowd out samples.
    if (outlet.ring.Used() < outlet.ring.Capacity() / 2 &&
        outlet.ring.Write({BytesOf(sample), frames, BytesOf(section), BytesOf(copy->header),
                           copy->stack, kernel_header, kernel_stack})) {
      return true;
    }
    sample.native_left_out = true;
  }
  return outlet.ring.Write({BytesOf(sample), frames, kernel_header, kernel_stack});
}

}  // namespace candor
