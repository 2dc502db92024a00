#pragma once

#include <jvmti.h>

#include <atomic>
#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <variant>
#include <vector>

#include "src/processor/aggregator.h"
#include "src/record/mailbox.h"
#include "src/record/zeroed_pages.h"
#include "src/ringbuffer/ring.h"

namespace candor {

// The thread that drains the rings. It alone touches the profiles and the names; other threads send
// it messages. Everything but Run is callable from any thread, though not from a signal handler.
class Processor {
 public:
  // Where one kind of producer puts its samples, and counts those that find no room.
  struct Channel {
    // Enough for a stall of 50 ms at 30 MB/s.
    static constexpr size_t kRingSize = 2 << 20;

    Channel(Event carried, Doorbell& doorbell) : event(carried), ring(storage.Bytes(), doorbell) {}

    const Event event;
    ZeroedPages storage{kRingSize};
    Ring ring;
    Losses losses;
  };
  using Notice = std::variant<ThreadNotice, PreparedClass, ForgottenObjects, LabelsNotice, Span>;

  // Both run on the processor's thread, and must not call the JVM.
  struct Host {
    std::function<void()> chore;          // after each pass
    std::function<size_t()> memory_size;  // of the rest of Candor
  };
  using ProfileId = uint32_t;
  struct Settings {
    size_t memory_limit;  // for this profile and what all share
    std::optional<int64_t> window_ns;
    std::optional<int64_t> period_step_ns;  // opens kPeriodTap, with that Journal's step
    bool keeps_calls = false;
  };

  Processor(jvmtiEnv* jvmti, const StubNames& stubs, Host host);

  // Apart, so that a burst of one event cannot crowd out another.
  Channel& ChannelOf(Event event) { return channels_.at(static_cast<size_t>(event)); }

  // Returns after Quit. If it throws, it may be called again.
  void Run(JNIEnv* jni);
  void Quit();

  // If the processor has fallen far behind, the notice is lost, and snapshots say so.
  void Post(Notice notice);
  void RenewNames();  // has the samplers send all names and lines again

  // Each of the rest comes after every sample written before the call, and throws if the processor
  // does not answer. A profile takes samples from Begin to End, and again after another Begin.
  // While none does, the processor sleeps until it is asked something.
  void Begin(ProfileId id, const Settings& settings, Intake::Rules intake);
  void SetIntake(ProfileId id, Intake::Rules intake);
  void End(ProfileId id);
  void Drop(ProfileId id);

  // These are the Aggregator's. A tap that is opened here has no times.
  void Open(ProfileId id, TapId tap);
  void Close(ProfileId id, TapId tap);
  void Consume(ProfileId id, TapId tap);

  // The processor's thread only copies. The caller's reads the symbol tables, while draining goes
  // on.
  struct Taken {
    Profile profile;
    int64_t start_ns;
    std::vector<uint32_t> survivor_rows;  // past the samples for one that was left out
  };
  Taken Snapshot(ProfileId id, const Query& query, std::vector<Survivor> survivors);

 private:
  using Command = std::function<void()>;
  using Message = std::variant<Notice, Command>;

  // Each has tables of its own, so that folding one changes nothing of another.
  struct Held {
    explicit Held(const Processor& processor)
        : threads(processor.threads_),
          aggregator(processor.symbols_, threads, processor.labels_, processor.pass_start_ns_),
          refused_before(processor.mailbox_.Refused()) {}

    ThreadTable threads;
    Aggregator aggregator;
    size_t refused_before;  // notices
    size_t memory_limit = 0;
  };

  template <typename Result>
  Result Ask(std::function<Result()> question);
  Aggregator::Exported Export(ProfileId id, const Query& query,
                              std::span<const Survivor> survivors);
  void Pass();
  void TakeMail();
  bool DrainNames();
  bool Drain(Channel& channel, uint64_t limit);
  void Receive(Notice notice);
  size_t FixedMemorySize() const;
  void ShareOutMemory();

  jvmtiEnv* const jvmti_;
  const Host host_;
  Doorbell doorbell_;
  std::deque<Channel> channels_;  // by event
  ZeroedPages names_storage_{Channel::kRingSize};
  Ring names_{names_storage_.Bytes(), doorbell_};  // of the NameFeed
  Mailbox<Message> mailbox_;
  std::atomic<bool> quitting_{false};

  std::atomic<size_t> memory_limit_{0};  // the highest of those that run
  int64_t shared_out_ns_ = 0;
  int64_t pass_start_ns_ = 0;
  MethodDirectory methods_;
  NativeUnwinder native_;
  const Symbols symbols_;
  ThreadTable threads_;                   // with no samples, for a new profile to copy
  std::vector<Labels> labels_{Labels()};  // by number
  bool renews_names_ = false;
  size_t labels_size_ = 0;
  std::map<ProfileId, Held> held_;
  std::vector<Held*> running_;
  std::vector<Command> waiting_;  // for the samples that were written before them
  size_t marks_in_mail_ = 0;
};

}  // namespace candor
