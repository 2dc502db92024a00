#include "src/processor/processor.h"

#include <chrono>
#include <future>
#include <memory>
#include <stdexcept>
#include <utility>

#include "src/record/clock.h"

namespace candor {
namespace {

using namespace std::chrono_literals;

// Waking costs about as much as a sample does, so wake seldom: a filling ring rings the bell.
constexpr auto kPassEvery = 100ms;
constexpr auto kAnswerWithin = 20s;

}  // namespace

void Processor::Run(JNIEnv* jni) {
  while (!quitting_) {
    Pass(jni);
    chore_();
    doorbell_.Wait(!waiting_.empty() ? 1ms : idle_ ? 24h : kPassEvery);
  }
}

void Processor::Quit() {
  quitting_ = true;
  doorbell_.Ring();
}

// The order matters. A notice is posted before the samples that need it, so the samples below these
// heads have theirs in the mailbox. A command is posted after the samples that it must cover, so it
// waits for the next pass, whose heads are past them.
void Processor::Pass(JNIEnv* jni) {
  const int64_t start_ns = NowNs();
  const uint64_t signals_head = signals_.ring.Head();
  const uint64_t events_head = jvmti_events_.ring.Head();
  const auto due = std::ssize(waiting_);
  for (Message message; mailbox_.Take(message);) {
    if (auto* command = std::get_if<Command>(&message)) {
      waiting_.push_back(std::move(*command));
    } else {
      Receive(std::get<Notice>(std::move(message)));
    }
  }
  if (!idle_ || signals_.ring.Used() != 0) native_.Refresh();
  const bool signals_drained = Drain(signals_, signals_head);
  if (!Drain(jvmti_events_, events_head) || !signals_drained) return;

  threads_.ForgetEndedBy(start_ns);
  const std::vector<Command> commands(waiting_.begin(), waiting_.begin() + due);
  waiting_.erase(waiting_.begin(), waiting_.begin() + due);
  for (const Command& command : commands) command(jni);
}

bool Processor::Drain(Channel& channel, uint64_t limit) {
  const bool reached = channel.ring.Drain(
      limit, [&](Ring::Bytes record) { aggregator_->Add(channel.event, SampleView(record)); });
  channel.ring.Rewind();
  channel.losses.Collect([&](const Loss& loss) { aggregator_->AddLoss(channel.event, loss); });
  return reached;
}

void Processor::Receive(Notice notice) {
  if (auto* thread = std::get_if<ThreadNotice>(&notice)) {
    threads_.Note(*thread);
  } else if (auto* prepared = std::get_if<PreparedClass>(&notice)) {
    methods_.Add(std::move(*prepared));
  } else {
    waiting_.emplace_back([this, gone = std::get<UnloadedClasses>(std::move(notice))](JNIEnv*) {
      methods_.Remove(gone);
      aggregator_->ForgetMethodIds();
    });
  }
}

template <typename Result>
Result Processor::Ask(std::function<Result(JNIEnv*)> question) {
  const auto task = std::make_shared<std::packaged_task<Result(JNIEnv*)>>(std::move(question));
  std::future<Result> answer = task->get_future();
  mailbox_.Post(Command([task](JNIEnv* jni) { (*task)(jni); }));
  doorbell_.Ring();
  if (answer.wait_for(kAnswerWithin) != std::future_status::ready) {
    throw std::runtime_error("the processor thread does not answer");
  }
  return answer.get();
}

Profile Processor::Snapshot() {
  return Ask<Profile>([this](JNIEnv* jni) {
    Profile profile =
        aggregator_->Export([&](jmethodID method) { return DescribeMethod(jvmti_, jni, method); });
    profile.ledger.own_memory_bytes = static_cast<int64_t>(
        sizeof(*this) + aggregator_->MemorySize() + methods_.MemorySize() + native_.MemorySize() +
        symbols_.stubs.MemorySize() + signals_.storage.ResidentSize() +
        jvmti_events_.storage.ResidentSize());
    return profile;
  });
}

void Processor::Begin(bool keeps_profile) {
  idle_ = false;
  Ask<void>([this, keeps_profile](JNIEnv*) {
    if (!keeps_profile) aggregator_.emplace(symbols_, threads_);
  });
}

}  // namespace candor
