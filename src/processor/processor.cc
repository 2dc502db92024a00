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

Processor::Processor(jvmtiEnv* jvmti, const StubNames& stubs, std::function<void()> chore)
    : jvmti_(jvmti), chore_(std::move(chore)), symbols_{methods_, stubs, native_} {
  for (const EventInfo& info : kEvents) channels_.emplace_back(info.event, doorbell_);
}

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
  std::array<uint64_t, kEvents.size()> heads{};
  for (size_t i = 0; i < heads.size(); ++i) heads.at(i) = channels_[i].ring.Head();
  const auto due = std::ssize(waiting_);
  for (Message message; mailbox_.Take(message);) {
    if (auto* command = std::get_if<Command>(&message)) {
      waiting_.push_back(std::move(*command));
    } else {
      Receive(std::get<Notice>(std::move(message)));
    }
  }
  if (!idle_ || ChannelOf(Event::kCpu).ring.Used() != 0) native_.Refresh();
  bool drained = true;
  for (size_t i = 0; i < heads.size(); ++i) drained &= Drain(channels_[i], heads.at(i));
  if (!drained) return;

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
  } else if (auto* forgotten = std::get_if<ForgottenObjects>(&notice)) {
    waiting_.emplace_back(
        [this, gone = std::move(*forgotten)](JNIEnv*) { aggregator_->Forget(gone); });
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

Profile Processor::Snapshot(std::vector<Survivor> survivors) {
  return Ask<Profile>([this, survivors = std::move(survivors)](JNIEnv* jni) {
    Profile profile = aggregator_->Export(
        [&](jmethodID method) { return DescribeMethod(jvmti_, jni, method); }, survivors);
    profile.ledger.own_memory_bytes =
        static_cast<int64_t>(sizeof(*this) + aggregator_->MemorySize() + methods_.MemorySize() +
                             native_.MemorySize() + symbols_.stubs.MemorySize());
    for (const Channel& channel : channels_)
      profile.ledger.own_memory_bytes += static_cast<int64_t>(channel.storage.ResidentSize());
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
