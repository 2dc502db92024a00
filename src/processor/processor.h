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
  using Notice = std::variant<ThreadNotice, PreparedClass, UnloadedClasses, ForgottenObjects>;

  // `chore` runs after each pass, and must not call the JVM.
  Processor(jvmtiEnv* jvmti, const StubNames& stubs, std::function<void()> chore);

  // Apart, so that a burst of one event cannot crowd out another.
  Channel& ChannelOf(Event event) { return channels_.at(static_cast<size_t>(event)); }

  // Returns after Quit. If it throws, it may be called again.
  void Run(JNIEnv* jni);
  void Quit();

  // Between End and Begin it sleeps until it is asked something. Begin throws as Snapshot does.
  void Begin(bool keeps_profile);
  void End() { idle_ = true; }

  void Post(Notice notice) { mailbox_.Post(std::move(notice)); }

  // Covers every sample written before the call. Throws if the processor does not answer.
  Profile Snapshot(std::vector<Survivor> survivors);

 private:
  using Command = std::function<void(JNIEnv*)>;
  using Message = std::variant<Notice, Command>;

  template <typename Result>
  Result Ask(std::function<Result(JNIEnv*)> question);
  void Pass(JNIEnv* jni);
  bool Drain(Channel& channel, uint64_t limit);
  void Receive(Notice notice);

  jvmtiEnv* const jvmti_;
  const std::function<void()> chore_;
  Doorbell doorbell_;
  std::deque<Channel> channels_;  // by event
  Mailbox<Message> mailbox_;
  std::atomic<bool> idle_{true};
  std::atomic<bool> quitting_{false};

  MethodDirectory methods_;
  NativeUnwinder native_;
  const Symbols symbols_;
  ThreadTable threads_;
  std::optional<Aggregator> aggregator_{std::in_place, symbols_, threads_};
  std::vector<Command> waiting_;  // for the samples that were written before them
};

}  // namespace candor
