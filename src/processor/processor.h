#pragma once

#include <jvmti.h>

#include <atomic>
#include <deque>
#include <functional>
#include <optional>
#include <variant>
#include <vector>

#include "src/processor/aggregator.h"
#include "src/record/mailbox.h"
#include "src/record/zeroed_pages.h"
#include "src/ringbuffer/ring.h"

namespace candor {

// The thread that drains the rings. It alone touches the profile and the names; other threads send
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
  using Notice = std::variant<ThreadNotice, PreparedClass, ForgottenObjects, LabelsNotice, GcPause>;

  // Both run on the processor's thread, and must not call the JVM.
  struct Host {
    std::function<void()> chore;          // after each pass
    std::function<size_t()> memory_size;  // of the rest of Candor
  };
  struct Settings {
    bool keeps_profile;
    size_t memory_limit;  // for all of Candor
    std::optional<int64_t> window_ns;
    std::optional<int64_t> period_step_ns;  // opens kPeriodTap, with that Journal's step
  };

  Processor(jvmtiEnv* jvmti, const StubNames& stubs, Host host);

  // Apart, so that a burst of one event cannot crowd out another.
  Channel& ChannelOf(Event event) { return channels_.at(static_cast<size_t>(event)); }

  // Returns after Quit. If it throws, it may be called again.
  void Run(JNIEnv* jni);
  void Quit();

  // If the processor has fallen far behind, the notice is lost, and snapshots say so.
  void Post(Notice notice);

  // Each of the rest comes after every sample written before the call, and throws if the processor
  // does not answer. Between End and Begin it sleeps until it is asked something.
  void Begin(const Settings& settings);
  void End();

  // These are the Aggregator's. A tap that is opened here has no times.
  void Open(TapId tap);
  void Close(TapId tap);
  void Consume(TapId tap);
  Aggregator::Exported Snapshot(const Query& query, std::vector<Survivor> survivors);

 private:
  using Command = std::function<void(JNIEnv*)>;
  using Message = std::variant<Notice, Command>;

  template <typename Result>
  Result Ask(std::function<Result(JNIEnv*)> question);
  void Pass(JNIEnv* jni);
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

  bool idle_ = true;
  std::atomic<size_t> memory_limit_{0};
  size_t refused_before_profile_ = 0;
  int64_t shared_out_ns_ = 0;
  int64_t pass_start_ns_ = 0;
  MethodDirectory methods_;
  NativeUnwinder native_;
  const Symbols symbols_;
  ThreadTable threads_;
  std::vector<Labels> labels_{Labels()};  // by number
  size_t labels_size_ = 0;
  std::optional<Aggregator> aggregator_{std::in_place, symbols_, threads_, labels_, 0};
  std::vector<Command> waiting_;  // for the samples that were written before them
};

}  // namespace candor
