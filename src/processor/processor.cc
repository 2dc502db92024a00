#include "src/processor/processor.h"

#include <chrono>
#include <future>
#include <memory>
#include <stdexcept>
#include <string>
#include <utility>

#include "src/base/clock.h"
#include "src/jvm/owners.h"
#include "src/profile/doubts.h"

namespace candor {
namespace {

using namespace std::chrono_literals;

// Waking costs about as much as a sample does, so wake seldom: a filling ring rings the bell.
constexpr auto kPassEvery = 100ms;
constexpr auto kAnswerWithin = 20s;

size_t HeapSizeOf(const Processor::Notice& notice) {
  if (const auto* thread = std::get_if<ThreadNotice>(&notice)) return thread->name.capacity();
  if (const auto* prepared = std::get_if<PreparedClass>(&notice)) return prepared->MemorySize();
  if (const auto* span = std::get_if<Span>(&notice)) return span->name.size();
  const auto* forgotten = std::get_if<ForgottenObjects>(&notice);
  return forgotten == nullptr ? 0 : std::span(forgotten->numbers).size_bytes();
}

}  // namespace

Processor::Processor(jvmtiEnv* jvmti, const StubNames& stubs, Host host)
    : jvmti_(jvmti), host_(std::move(host)), symbols_{methods_, stubs, native_} {
  for (const EventInfo& info : kEvents) channels_.emplace_back(info.event, doorbell_);
  TheNameFeed().Connect(names_);
}

void Processor::Run(JNIEnv* jni) {
  methods_.SetDescriber([this, jni](jmethodID id) { return DescribeMethod(jvmti_, jni, id); },
                        JdkVersion(jvmti_) >= kFirstJdkToTakeStaleIds);
  while (!quitting_) {
    Pass();
    host_.chore();
    doorbell_.Wait(!waiting_.empty() ? 1ms : running_.empty() ? 24h : kPassEvery);
  }
}

void Processor::Quit() {
  quitting_ = true;
  doorbell_.Ring();
}

void Processor::Post(Notice notice) {
  // Sets of labels have a limit of their own, and are never sent again.
  if (std::holds_alternative<LabelsNotice>(notice)) return mailbox_.Post(std::move(notice));
  constexpr size_t kLeastRoom = 2 << 20;
  const size_t room = std::max(memory_limit_ / 8, kLeastRoom);
  const size_t size = HeapSizeOf(notice);
  mailbox_.Offer(std::move(notice), size, room);
  if (mailbox_.MemorySize() > room / 8) doorbell_.Ring();
}

void Processor::RenewNames() {
  mailbox_.Post(Command([this] {
    renews_names_ = true;
    doorbell_.Ring();
  }));
  doorbell_.Ring();
}

// The order matters. A notice is posted before the samples that need it, so the samples below these
// heads have theirs in the mailbox. A command is posted after the samples that it must cover, so it
// waits for the next pass, whose heads are past them.
void Processor::Pass() {
  pass_start_ns_ = NowNs();
  std::array<uint64_t, kMostEvents> heads{};
  for (size_t i = 0; i < channels_.size(); ++i) heads.at(i) = channels_[i].ring.Head();
  const auto due = std::ssize(waiting_);
  TakeMail();
  if (!running_.empty()) native_.Refresh();
  if (!DrainNames()) return;
  bool drained = true;
  for (size_t i = 0; i < channels_.size(); ++i) drained &= Drain(channels_[i], heads.at(i));
  if (!drained) return;

  // A source that looks at a thread from outside can deliver that sample after the thread's end.
  constexpr int64_t kLatestSampleNs = 100'000'000;
  threads_.ForgetEndedBy(pass_start_ns_ - kLatestSampleNs);
  const bool has_turned_over =
      methods_.TurnOverIfDue(pass_start_ns_, std::exchange(renews_names_, false));
  for (auto& [id, held] : held_) {
    held.threads.ForgetEndedBy(pass_start_ns_ - kLatestSampleNs);
    if (has_turned_over) held.aggregator.ForgetMethodIds();
  }
  for (Held* const held : running_) held->aggregator.Advance(pass_start_ns_);
  if (pass_start_ns_ - shared_out_ns_ >= Journal::kSecond) ShareOutMemory();
  const std::vector<Command> commands(waiting_.begin(), waiting_.begin() + due);
  waiting_.erase(waiting_.begin(), waiting_.begin() + due);
  for (const Command& command : commands) command();
}

// Only as far as an empty command that it posts itself: the program can post faster than this
// takes.
void Processor::TakeMail() {
  mailbox_.Post(Command());
  ++marks_in_mail_;
  for (Message message; marks_in_mail_ > 0 && mailbox_.Take(message);) {
    auto* const command = std::get_if<Command>(&message);
    if (command == nullptr) {
      Receive(std::get<Notice>(std::move(message)));
    } else if (*command) {
      waiting_.push_back(std::move(*command));
    } else {
      --marks_in_mail_;
    }
  }
}

bool Processor::DrainNames() {
  const bool reached =
      names_.Drain(names_.Head(), [&](Ring::Bytes record) { methods_.AddFromFeed(record); });
  names_.Rewind();
  return reached;
}

bool Processor::Drain(Channel& channel, uint64_t limit) {
  const bool reached = channel.ring.Drain(limit, [&](Ring::Bytes record) {
    for (Held* const held : running_) held->aggregator.Add(channel.event, SampleView(record));
  });
  channel.ring.Rewind();
  channel.losses.Collect([&](const Loss& loss) {
    for (Held* const held : running_) held->aggregator.AddLoss(channel.event, loss, pass_start_ns_);
  });
  return reached;
}

void Processor::Receive(Notice notice) {
  if (auto* thread = std::get_if<ThreadNotice>(&notice)) {
    threads_.Note(*thread);
    for (auto& [id, held] : held_) held.threads.Note(*thread);
  } else if (auto* prepared = std::get_if<PreparedClass>(&notice)) {
    methods_.Add(std::move(*prepared));
  } else if (auto* span = std::get_if<Span>(&notice)) {
    for (Held* const held : running_) held->aggregator.Add(*span);
  } else if (auto* set = std::get_if<LabelsNotice>(&notice)) {
    constexpr size_t kMapNode = 128;
    for (const auto& [key, value] : set->labels)
      labels_size_ += kMapNode + key.size() + value.size();
    if (labels_.size() <= set->number) labels_.resize(set->number + 1);
    labels_[set->number] = std::move(set->labels);
  } else if (auto* forgotten = std::get_if<ForgottenObjects>(&notice)) {
    waiting_.emplace_back([this, gone = std::move(*forgotten)] {
      for (Held* const held : running_) held->aggregator.Forget(gone);
    });
  }
}

template <typename Result>
Result Processor::Ask(std::function<Result()> question) {
  const auto task = std::make_shared<std::packaged_task<Result()>>(std::move(question));
  std::future<Result> answer = task->get_future();
  mailbox_.Post(Command([task] { (*task)(); }));
  doorbell_.Ring();
  if (answer.wait_for(kAnswerWithin) != std::future_status::ready) {
    throw std::runtime_error("the processor thread does not answer");
  }
  return answer.get();
}

void Processor::Begin(ProfileId id, const Settings& settings, Intake::Rules intake) {
  Ask<void>([this, id, settings, intake = std::move(intake)] {
    Held& held = held_.try_emplace(id, *this).first->second;
    held.aggregator.SetIntake(intake);
    held.aggregator.KeepCalls(settings.keeps_calls);
    held.aggregator.SetWindow(settings.window_ns);
    held.aggregator.ForgetAllObjects();
    held.aggregator.Close(kPeriodTap);
    if (settings.period_step_ns)
      held.aggregator.Open(kPeriodTap, *settings.period_step_ns, pass_start_ns_);
    held.memory_limit = settings.memory_limit;
    running_.push_back(&held);
    ShareOutMemory();
    native_.Refresh();
    native_.Pin(reinterpret_cast<const void*>(jvmti_->functions->GetVersionNumber));
  });
}

void Processor::SetIntake(ProfileId id, Intake::Rules intake) {
  Ask<void>([this, id, intake = std::move(intake)] { held_.at(id).aggregator.SetIntake(intake); });
}

void Processor::End(ProfileId id) {
  Ask<void>([this, id] {
    if (held_.contains(id)) std::erase(running_, &held_.at(id));
  });
}

void Processor::Open(ProfileId id, TapId tap) {
  Ask<void>(
      [this, id, tap] { held_.at(id).aggregator.Open(tap, Journal::kTimeless, pass_start_ns_); });
}

// Nobody need wait for these three.
void Processor::Drop(ProfileId id) {
  mailbox_.Post(Command([this, id] {
    if (held_.contains(id)) std::erase(running_, &held_.at(id));
    held_.erase(id);
  }));
  doorbell_.Ring();
}

void Processor::Close(ProfileId id, TapId tap) {
  mailbox_.Post(Command([this, id, tap] { held_.at(id).aggregator.Close(tap); }));
}

void Processor::Consume(ProfileId id, TapId tap) {
  mailbox_.Post(Command([this, id, tap] { held_.at(id).aggregator.Consume(tap); }));
}

Processor::Taken Processor::Snapshot(ProfileId id, const Query& query,
                                     std::vector<Survivor> survivors) {
  auto exported = Ask<Aggregator::Exported>(
      [this, id, query, survivors = std::move(survivors)] { return Export(id, query, survivors); });
  if (auto names = exported.nameless.NameIn(exported.profile); !names.empty()) {
    mailbox_.Post(Command([this, id, names = std::move(names)] {
      if (held_.contains(id)) held_.at(id).aggregator.Learn(names);
    }));
  }
  return {std::move(exported.profile), exported.start_ns, std::move(exported.survivor_rows)};
}

Aggregator::Exported Processor::Export(ProfileId id, const Query& query,
                                       std::span<const Survivor> survivors) {
  Held& held = held_.at(id);
  Aggregator::Exported exported = held.aggregator.Export(query, survivors);
  size_t memory = FixedMemorySize();
  for (const auto& [other_id, other] : held_) memory += other.aggregator.MemorySize();
  exported.profile.ledger.own_memory_bytes = static_cast<int64_t>(memory);
  if (const size_t lost = mailbox_.Refused() - held.refused_before; lost != 0) {
    exported.profile.ledger.warnings.push_back(MissedNotices(static_cast<int64_t>(lost)));
  }
  return exported;
}

size_t Processor::FixedMemorySize() const {
  size_t size = sizeof(*this) + host_.memory_size() + methods_.MemorySize() + native_.MemorySize() +
                symbols_.stubs.MemorySize() + threads_.MemorySize() + labels_size_ +
                mailbox_.MemorySize() + sizeof(NameFeed) + names_storage_.ResidentSize();
  for (const Channel& channel : channels_) size += sizeof(channel) + channel.storage.ResidentSize();
  return size;
}

// A profile gets half of what is left, since a snapshot of it, or folding it, needs the other.
void Processor::ShareOutMemory() {
  if (running_.empty()) return;
  shared_out_ns_ = pass_start_ns_;
  memory_limit_ = std::ranges::max(running_, {}, &Held::memory_limit)->memory_limit;
  methods_.SetLimit(memory_limit_);
  const size_t fixed = FixedMemorySize();
  for (Held* const held : running_) {
    const size_t left = held->memory_limit - std::min(held->memory_limit, fixed);
    held->aggregator.SetMemoryLimit(std::max(left / 2, held->memory_limit / 16));
  }
}

}  // namespace candor
