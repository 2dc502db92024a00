#include "src/sources/lock/lock_source.h"

#include <memory>

#include "src/jvm/names.h"
#include "src/jvm/owners.h"
#include "src/profile/locks.h"

namespace candor {
namespace {

constexpr std::array kMonitorEvents = {JVMTI_EVENT_MONITOR_CONTENDED_ENTERED,
                                       JVMTI_EVENT_MONITOR_CONTENDED_ENTER};

jvmtiCapabilities MonitorCapability() {
  jvmtiCapabilities capabilities{};
  capabilities.can_generate_monitor_events = 1;
  return capabilities;
}

// Of the calling thread, so its class is alive. Empty past the outermost frame.
std::string MethodAtDepth(const JvmTraits& jvm, JNIEnv* jni, jthread current, int depth) {
  jvmtiEnv* const jvmti = jvm.Jvmti();
  const LocalFrame frame(jni);
  jmethodID method = nullptr;
  jlocation location = 0;
  jclass holder = nullptr;
  JvmtiString name(jvmti);
  if (jvmti->GetFrameLocation(current, depth, &method, &location) != JVMTI_ERROR_NONE ||
      !jvm.TheWalker().IsTrueId(method) ||
      jvmti->GetMethodDeclaringClass(method, &holder) != JVMTI_ERROR_NONE ||
      jvmti->GetMethodName(method, name.Out(), nullptr, nullptr) != JVMTI_ERROR_NONE) {
    return "";
  }
  return ClassName(SignatureOf(jvmti, holder)).append(".").append(name.Text());
}

}  // namespace

template <>
std::unique_ptr<EventSource> MakeSource<LockSource>(SourceHost& host) {
  return std::make_unique<LockSource>(host);
}

LockSource::LockSource(SourceHost& host)
    : EventSource(Event::kLock, host),
      jvm_(host.Traits()),
      watch_(host.TheWatch()),
      waits_(host, Event::kLock, &Member::lock_wait,
             [this](JNIEnv* jni, Member& member, bool) { return Probe(jni, member); }) {}

void LockSource::SetCallbacks(jvmtiEventCallbacks& callbacks) {
  self = this;
  callbacks.MonitorContendedEnter = [](jvmtiEnv*, JNIEnv* jni, jthread thread, jobject) {
    if (self->MayUnmount(jni, thread)) return self->reader_->NoteMonitorOf(jni, thread, true);
    self->waits_.Open();
  };
  callbacks.MonitorContendedEntered = [](jvmtiEnv*, JNIEnv* jni, jthread thread, jobject lock) {
    if (self->MayUnmount(jni, thread)) return self->reader_->NoteMonitorOf(jni, thread, false);
    if (const auto wait = self->waits_.Close())
      self->Host().Own().RunBriefly([&] { self->Record(jni, thread, lock, *wait); });
  };
}

bool LockSource::IsWanted(const SamplingOptions& options) const {
  return options.Has(Event::kLock) || options.Has(Event::kHolder);
}

bool LockSource::MustRestart(const Change& change) const {
  return change.Alters([](const SamplingOptions& options) { return options.Has(Event::kLock); });
}

void LockSource::Adapt(JNIEnv*, const SamplingOptions& options) {
  waits_.SetThreshold(options.IntervalOf(Event::kLock));
}

void LockSource::Start(JNIEnv* jni, const SamplingOptions& options) {
  if (!reader_) reader_.emplace(jni, Host());
  const bool is_timing = options.Has(Event::kLock);
  if (is_timing) waits_.Start(options.IntervalOf(Event::kLock));
  if (is_timing || jvm_.Jdk() >= 24) {
    const jvmtiCapabilities capability = MonitorCapability();
    Check(jvm_.Jvmti()->AddCapabilities(&capability), "report contended monitors");
    hears_monitors_ = true;
    for (const jvmtiEvent event : kMonitorEvents) SetEvent(jvm_.Jvmti(), event, true);
  }
  if (!is_timing) return;
  HookParks(jni);
  waits_.FindOlder(jni);
  watch_.survey.Listen(jni, Event::kLock, Survey::kUsualIntervalNs,
                       [this](const Survey::Round& round) { RecordVirtual(round); });
}

void LockSource::HookParks(JNIEnv* jni) try {
  if (!hook_) {
    hook_.emplace(
        jni, jvm_.Tables(), jvm_.Jdk(),
        NativeHook::Method{jvm_.Jdk() == 8 ? "sun/misc/Unsafe" : "jdk/internal/misc/Unsafe", "park",
                           "(ZJ)V"});
  }
  hook_->Install(jni, reinterpret_cast<void*>(Park));
} catch (const std::runtime_error& error) {
  Host().Warn(Event::kLock, {"monitors_only",
                             std::string("'lock' sees only monitors, not java.util.concurrent (") +
                                 error.what() + ")"});
}

void LockSource::Stop(JNIEnv* jni, bool) {
  if (std::exchange(hears_monitors_, false)) {
    for (const jvmtiEvent event : kMonitorEvents)
      jvm_.Jvmti()->SetEventNotificationMode(JVMTI_DISABLE, event, nullptr);
    const jvmtiCapabilities capability = MonitorCapability();
    jvm_.Jvmti()->RelinquishCapabilities(&capability);
  }
  if (hook_) hook_->Remove(jni);
  waits_.Stop();
  watch_.survey.Leave(Event::kLock);
}

void LockSource::Amend(Profile& profile, const SamplingOptions&, int64_t) const {
  watch_.survey.AddWarnings(Event::kLock, profile.ledger);
}

bool LockSource::MayUnmount(JNIEnv* jni, jthread thread) const {
  return jvm_.Jdk() >= 24 && jvm_.IsVirtual(jni, thread);
}

void LockSource::Park(JNIEnv* jni, jobject unsafe, jboolean is_absolute, jlong time) {
  self->waits_.Open();
  self->hook_->Original<ParkFunction>()(jni, unsafe, is_absolute, time);
  if (const auto wait = self->waits_.Close())
    self->Host().Own().RunBriefly([&] { self->OnUnparked(jni, *wait); });
}

void LockSource::OnUnparked(JNIEnv* jni, const OpenWaits::Closed& wait) {
  if (jni->ExceptionCheck() == JNI_TRUE) return;
  const LocalFrame frame(jni);
  jthread thread = nullptr;
  if (jvm_.Jvmti()->GetCurrentThread(&thread) != JVMTI_ERROR_NONE || thread == nullptr) return;
  jobject blocker = reader_->BlockerOf(jni, thread);
  if (blocker != nullptr && IsLock(jni, thread, blocker)) Record(jni, thread, blocker, wait);
}

bool LockSource::IsLock(JNIEnv* jni, jthread thread, jobject blocker) const {
  int depth = 0;
  return IsLockWait(TypeName(SignatureOf(jvm_.Jvmti(), jni->GetObjectClass(blocker))), [&] {
    // Most parks are for conditions and work, whose stacks need not be read to know that.
    if (depth == 0 && !reader_->MayBeLock(jni, blocker)) return std::string();
    return MethodAtDepth(jvm_, jni, thread, depth++);
  });
}

void LockSource::Record(JNIEnv* jni, jthread thread, jobject lock, const OpenWaits::Closed& wait) {
  const std::optional<OpenWaits::Ended> ended = waits_.Weigh(wait);
  if (!ended) return;
  const LocalFrame frame(jni);
  StackSample sample(jvm_, jni, thread, watch_.depth, jni->GetObjectClass(lock));
  ended->Fill(sample);
  Host().Deliver(Event::kLock, sample);
}

std::optional<std::string> LockSource::Probe(JNIEnv* jni, Member& member) {
  const Party party = reader_->PartyOn(jni, member);
  const std::optional<Wanted> lock = reader_->WantedBy(jni, party);
  if (!lock || (lock->monitor != 0 && MayUnmount(jni, party.thread))) return std::nullopt;
  return reader_->SignatureOf(jni, *lock);
}

void LockSource::RecordVirtual(const Survey::Round& round) {
  JNIEnv* const jni = round.jni;
  const auto wanted_by = [&](const Survey::Found& one) {
    return reader_->WantedBy(jni, reader_->PartyOf(jni, one.thread));
  };
  std::vector<Survey::Found> waiters;
  for (const Survey::Found& one : round.unmounted) {
    if (reader_->WantedBy(jni, {nullptr, one.thread, true})) waiters.push_back(one);
  }
  // Under a native frame a thread cannot unmount, but its hook did not know that.
  watch_.roster.ForEach([&](Member& member) {
    if (!member.is_carrier) return;
    const Party party = reader_->PartyOn(jni, member);
    const auto lock = MayUnmount(jni, party.thread) ? reader_->WantedBy(jni, party) : std::nullopt;
    if (lock && lock->monitor != 0)
      waiters.push_back({party.thread, VirtualThreads::State::kBlocked, 1});
  });
  std::string signature;
  watch_.survey.Record(round, Event::kLock, waiters,
                       [&](const Survey::Found& one, SampleRecord& sample) {
                         const std::optional<Wanted> lock = wanted_by(one);
                         if (lock) sample.subject = signature = reader_->SignatureOf(jni, *lock);
                         return lock.has_value();
                       });
}

}  // namespace candor
