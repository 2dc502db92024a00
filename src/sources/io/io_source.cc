#include <netdb.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <sys/uio.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <map>
#include <memory>

#include "src/jvm/owners.h"
#include "src/native/import_hooks.h"
#include "src/sources/event_source.h"
#include "src/sources/io/blocked_call.h"
#include "src/sources/io/peers.h"
#include "src/sources/io/pollers.h"
#include "src/sources/watch/open_waits.h"

namespace candor {

// Times the socket and file calls that the JDK's own libraries make to the C library. A virtual
// thread waits for a socket in the JDK's pollers instead, and is sampled there.
class IoSource : public EventSource {
 public:
  explicit IoSource(SourceHost& host) : EventSource(Event::kIo, host) { self = this; }

  std::string WhyNot(const SamplingOptions&) const override {
    return WhyNoTables(jvm_, Event::kIo);
  }

  // Stopping would lose the calls that are under way.
  bool MustRestart(const Change&) const override { return false; }
  void Adapt(JNIEnv*, const SamplingOptions& options) override {
    waits_.SetThreshold(options.IntervalOf(Event::kIo));
  }

  void Start(JNIEnv* jni, const SamplingOptions& options) override {
    peers_.Start();
    // Any busy server reaches the limit, and each sample also asks the kernel for the peer.
    constexpr int kMostPerSecond = 300;
    waits_.Start(options.IntervalOf(Event::kIo), kMostPerSecond);
    if (!TheImportHooks().Install(family_)) Host().Warn(Event::kIo, LateHooks(Event::kIo));
    waits_.FindOlder(jni);
    watch_.survey.Listen(jni, Event::kIo, Survey::kUsualIntervalNs,
                         [this](const Survey::Round& round) { RecordVirtual(round); });
  }

  void Stop(JNIEnv*, bool) override {
    if (family_.is_on) TheImportHooks().Remove(family_);
    waits_.Stop();
    watch_.survey.Leave(Event::kIo);
  }

  void CatchUp(JNIEnv* jni, int64_t least_age_ns) override { waits_.CatchUp(jni, least_age_ns); }
  Description Describe() const override {
    return {.engine = "hooks", .peak_interval = waits_.PeakThresholdNs()};
  }

  void Chore() override {
    if (family_.is_on) TheImportHooks().FollowLoads();
  }

 private:
  static constexpr int kNoDescriptor = -1;

  // Of this thread's last `connect`, since a socket has no peer until that has succeeded.
  struct Connecting {
    int descriptor;
    socklen_t size;
    sockaddr_storage address;
  };
  static inline thread_local Connecting connecting;

  // `name` gives the subject, if the call is recorded.
  template <typename Call, typename Name>
  static auto Time(int descriptor, Call call, Name name) {
    if (Member* const member = self->waits_.Open())
      member->io_descriptor.store(descriptor, std::memory_order_relaxed);
    const auto result = call();
    const int error = errno;
    const auto wait = self->waits_.Close();
    // A child of fork or vfork comes here too, and must leave the JVM alone.
    if (const auto ended = wait ? self->waits_.Weigh(*wait) : std::nullopt;
        ended && CurrentTid() == OwnTid())
      self->Host().Own().RunBriefly([&] { self->Record(*ended, name()); });
    errno = error;
    return result;
  }

  template <typename Call>
  static auto Time(int descriptor, Call call) {
    return Time(descriptor, call, [descriptor] {
      std::optional<std::string> name = self->peers_.NameOf(descriptor);
      if (name != Peers::kUnconnected || connecting.descriptor != descriptor ||
          connecting.size == 0)
        return name;
      return std::optional(
          self->peers_.NameOf(reinterpret_cast<sockaddr*>(&connecting.address), connecting.size));
    });
  }

  // For a function whose first argument is the descriptor.
  template <auto kFunction, typename Result, typename... Rest>
  static ImportHooks::Hook Plain(std::string_view name, Result (*original)(int, Rest...)) {
    return {name, original, +[](int descriptor, Rest... rest) {
              return Time(descriptor, [&] { return kFunction(descriptor, rest...); });
            }};
  }

  static int Connect(int descriptor, const sockaddr* address, socklen_t size) {
    connecting = {descriptor, std::min<socklen_t>(size, sizeof(sockaddr_storage)), {}};
    std::memcpy(&connecting.address, address, connecting.size);
    return Time(descriptor, [&] { return connect(descriptor, address, size); });
  }

  static int Accept(int descriptor, sockaddr* address, socklen_t* size) {
    thread_local int noted = kNoDescriptor;
    if (std::exchange(noted, descriptor) != descriptor)
      self->Host().Own().Guard([&] { self->peers_.NoteListener(descriptor); });
    return Time(descriptor, [&] { return accept(descriptor, address, size); });
  }

  // With several descriptors it is a selector, which waits for work and for no one peer.
  static int Poll(pollfd* wanted, nfds_t count, int timeout) {
    const auto call = [&] { return poll(wanted, count, timeout); };
    return count == 1 ? Time(wanted->fd, call) : call();
  }

  static int Resolve(const char* host, const char* service, const addrinfo* hints,
                     addrinfo** found) {
    return Time(
        kNoDescriptor, [&] { return getaddrinfo(host, service, hints, found); },
        [&] { return self->peers_.Bounded(std::string("looking up ").append(host ? host : "")); });
  }

  static int SyncMapping(void* start, size_t size, int flags) {
    return Time(
        kNoDescriptor, [&] { return msync(start, size, flags); }, [] { return "a mapped file"; });
  }

  static std::vector<ImportHooks::Hook> Hooks() {
#define CANDOR_PLAIN(function) Plain<function>(#function, function)
    return {CANDOR_PLAIN(read),
            CANDOR_PLAIN(readv),
            CANDOR_PLAIN(pread64),
            CANDOR_PLAIN(write),
            CANDOR_PLAIN(writev),
            CANDOR_PLAIN(pwrite64),
            CANDOR_PLAIN(recv),
            CANDOR_PLAIN(recvfrom),
            CANDOR_PLAIN(recvmsg),
            CANDOR_PLAIN(send),
            CANDOR_PLAIN(sendto),
            CANDOR_PLAIN(sendmsg),
            CANDOR_PLAIN(fsync),
            CANDOR_PLAIN(fdatasync),
            CANDOR_PLAIN(sendfile64),
            {"connect", connect, Connect},
            {"accept", accept, Accept},
            {"poll", poll, Poll},
            {"getaddrinfo", getaddrinfo, Resolve},
            {"msync", static_cast<decltype(SyncMapping)*>(msync), SyncMapping}};
#undef CANDOR_PLAIN
  }

  static bool IsOfTheJdk(const ImportSlots& library) {
    const std::string_view name = library.FileName();
    return name == "libjava.so" || name == "libnio.so" || name == "libnet.so";
  }

  void Record(const OpenWaits::Ended& call, const std::optional<std::string>& subject) {
    JNIEnv* const jni = Host().CurrentJni();
    if (!subject || jni == nullptr || !jvm_.TheWalker().RunsNative(jni)) return;
    const LocalFrame frame(jni);
    jthread thread = nullptr;
    jvm_.Jvmti()->GetCurrentThread(&thread);
    StackSample sample(jvm_, jni, thread, watch_.depth, *subject);
    call.Fill(sample);
    Host().Deliver(Event::kIo, sample);
  }

  std::optional<std::string> Probe(Member& member, bool is_older) {
    if (!is_older)
      return member.io_descriptor == kNoDescriptor ? std::nullopt
                                                   : peers_.NameOf(member.io_descriptor);
    bool is_in_native = false;
    watch_.roster.While(member, [&](JNIEnv* jni) {
      const VmLayout& layout = jvm_.TheWalker().Layout();
      // Candor's own threads have no Java frames.
      is_in_native =
          jvm_.TheWalker().RunsNative(jni) &&
          Peek<uintptr_t>(layout.ThreadOf(jni) + layout.thread.anchor + layout.anchor.sp) != 0;
    });
    const std::optional<int> descriptor =
        is_in_native ? DescriptorThatBlocks(member.tid) : std::nullopt;
    return descriptor ? peers_.NameOf(*descriptor) : std::nullopt;
  }

  void RecordVirtual(const Survey::Round& round) try {
    if (has_failed_) return;
    if (!pollers_) pollers_.emplace(round.jni, jvm_);
    const VirtualThreads& threads = *watch_.survey.Threads(round.jni);
    std::vector<Survey::Found> found;
    std::map<jthread, int> descriptors;
    pollers_->Sample(round.jni, threads.Maps(), phases_.Next(),
                     [&](jthread thread, int descriptor, double stands_for) {
                       // A pinned one waits for the poller on its carrier.
                       if (threads.StateOf(round.jni, thread) < VirtualThreads::State::kPinned)
                         return;
                       found.push_back({thread, VirtualThreads::State::kWaiting, stands_for});
                       descriptors[thread] = descriptor;
                     });
    std::optional<std::string> peer;
    watch_.survey.Record(
        round, Event::kIo, found, [&](const Survey::Found& one, SampleRecord& sample) {
          peer = peers_.NameOf(descriptors.at(one.thread));
          if (peer) sample.subject = *peer;
          return peer && threads.StateOf(round.jni, one.thread) >= VirtualThreads::State::kPinned;
        });
  } catch (const std::runtime_error& error) {
    has_failed_ = true;
    Host().Warn(Event::kIo, {"virtual_threads",
                             std::string("'io' does not see the sockets of virtual threads (") +
                                 error.what() + ")",
                             "io"});
  }

  static inline IoSource* self = nullptr;

  const JvmTraits& jvm_ = Host().Traits();
  Watch& watch_ = Host().TheWatch();
  Peers peers_;
  OpenWaits waits_{
      Host(), Event::kIo, &Member::io_wait,
      [this](JNIEnv*, Member& member, bool is_older) { return Probe(member, is_older); }};
  ImportHooks::Family family_{Hooks(), IsOfTheJdk};
  std::optional<Pollers> pollers_;
  bool has_failed_ = false;
  Phases phases_;
};

template <>
std::unique_ptr<EventSource> MakeSource<IoSource>(SourceHost& host) {
  return std::make_unique<IoSource>(host);
}

}  // namespace candor
