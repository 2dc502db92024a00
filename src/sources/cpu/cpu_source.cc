#include "src/sources/cpu/cpu_source.h"

#include <map>
#include <tuple>

#include "src/jvm/owners.h"
#include "src/native/kernel_symbols.h"
#include "src/sources/cpu/counter_source.h"

namespace candor {
namespace {

SignalHandler::Outlet OutletOf(SourceHost& host, Event event) {
  return {host.RingOf(event), host.LossesOf(event)};
}

Walker::Choice WalkerFor(const SamplingOptions& options) {
  if (options.walker == WalkerChoice::kAsgct) return Walker::Choice::kAsgct;
  return options.walker == WalkerChoice::kTables ? Walker::Choice::kTables : Walker::Choice::kAuto;
}

std::map<Event, int64_t> CounterIntervals(const SamplingOptions& options) {
  std::map<Event, int64_t> intervals;
  for (const Event event : options.events) {
    if (InfoOf(event).is_counter) intervals[event] = options.IntervalOf(event);
  }
  return intervals;
}

EngineChoice EngineFor(const SamplingOptions& options) {
  if (options.engine == Engine::kTimer) return EngineChoice::kTimer;
  return options.engine == Engine::kPerf ? EngineChoice::kPerf : EngineChoice::kAuto;
}

}  // namespace

template <>
std::unique_ptr<EventSource> MakeSource<CpuSource>(SourceHost& host) {
  return std::make_unique<CpuSource>(host);
}

CpuSource::CpuSource(SourceHost& host)
    : EventSource(Event::kCpu, host),
      sampler_(host.Traits().TheWalker(), OutletOf(host, Event::kCpu), OutletOf(host, Event::kWall),
               {.thread = [&host](ThreadNotice notice) { host.Post(std::move(notice)); },
                .warning = [&host](const Warning& warning) { host.Warn(Event::kCpu, warning); }}) {}

// AsyncGetCallTrace refuses to walk without this event, which counts as on only with a callback.
void CpuSource::SetCallbacks(jvmtiEventCallbacks& callbacks) {
  callbacks.ClassLoad = [](jvmtiEnv*, JNIEnv*, jthread, jclass) {};
}

std::string CpuSource::WhyNot(const SamplingOptions& options) const {
  return options.engine == Engine::kPerf ? Engines::WhyNoPerfEvents() : "";
}

std::vector<Warning> CpuSource::Caveats(const SamplingOptions& options, bool is_launch) const {
  const JvmTraits& jvm = Host().Traits();
  std::vector<Warning> caveats;
  if (!jvm.WhyNoTables().empty()) {
    caveats.emplace_back("no_table_walker",
                         "the table walker is off in this JVM (" + jvm.WhyNoTables() +
                             "), so more stacks are incomplete, and some may end early unmarked");
  }
  if (!arch::kIsAsgctSafeAnywhere && jvm.Jdk() >= 21 && jvm.WhyNoTables().empty() &&
      options.walker == WalkerChoice::kAsgct) {
    caveats.emplace_back(
        "unheeded_option",
        "option 'walker' has no effect, as AsyncGetCallTrace can crash this JDK on this processor",
        "walker");
  }
  // Otherwise the table walker takes over what AsyncGetCallTrace gives up.
  const bool is_asgct_alone = !jvm.WhyNoTables().empty() || options.walker == WalkerChoice::kAsgct;
  const std::optional<VmFlag> limit = FindVmFlag(jvm.Tables(), "MaxJavaStackTraceDepth");
  if (is_asgct_alone && limit && *static_cast<const int32_t*>(limit->value) <= 0) {
    caveats.emplace_back(
        "no_stack_depth",
        "-XX:MaxJavaStackTraceDepth is zero or less, which can make every stack walk fail");
  }
  if (options.kernel_frames && KernelSymbols::AreHidden()) {
    caveats.emplace_back("no_kernel_names",
                         "the kernel hides its addresses from this JVM, so its frames show as one; "
                         "kernel.kptr_restrict=0 gives them names");
  }
  if (!jvm.Threads().CanList() && !is_launch) {
    caveats.emplace_back(
        "old_threads_unknown",
        "this JVM's tables are unfamiliar, so threads older than the recording show no Java "
        "frames");
  }
  return caveats;
}

bool CpuSource::IsWanted(const SamplingOptions& options) const {
  return options.Has(Event::kCpu) || options.Has(Event::kWall) || options.Has(Event::kHolder) ||
         options.Has(Event::kSafepoint) || options.HasCounter();
}

bool CpuSource::MustRestart(const Change& change) const {
  return change.Alters([](const SamplingOptions& o) {
    return std::tuple(o.Has(Event::kCpu), o.interval_min, o.interval_max, o.depth, o.native_frames,
                      o.kernel_frames, o.engine, o.walker, o.only_threads, CounterIntervals(o));
  });
}

bool CpuSource::Prepare(const SamplingOptions& options) {
  hears_class_loads_ = true;
  SetEvent(Host().Traits().Jvmti(), JVMTI_EVENT_CLASS_LOAD, true);
  Host().Traits().TheWalker().Choose(WalkerFor(options));
  sampler_.Start({PeriodRange::Between(options.interval_min.count(), options.interval_max.count()),
                  options.depth,
                  options.native_frames,
                  EngineFor(options),
                  options.Has(Event::kCpu),
                  {options.only_threads},
                  options.kernel_frames,
                  ChosenCounters(options, Host())});
  return true;
}

void CpuSource::Stop(JNIEnv*, bool will_restart) {
  sampler_.Stop();
  if (will_restart) return;
  if (JfrWantsSigprof() && !Host().IsJvmEnding()) sampler_.ReleaseSignal();
  if (std::exchange(hears_class_loads_, false))
    SetEvent(Host().Traits().Jvmti(), JVMTI_EVENT_CLASS_LOAD, false);
}

EventSource::Description CpuSource::Describe() const {
  const bool timer = sampler_.Used(TimerKind::kTick);
  return {.engine = sampler_.Used(TimerKind::kPerf) ? (timer ? "perf+timer" : "perf")
                                                    : (timer ? "timer" : "none"),
          .stretched_at_ns = sampler_.LastStretchedNs()};
}

void CpuSource::Amend(Profile& profile, const SamplingOptions&, int64_t start_ns) const {
  Ledger& ledger = profile.ledger;
  if (ledger.Find(Event::kCpu) == nullptr && ledger.Find(Event::kWall) == nullptr) return;
  JvmTraits& jvm = Host().Traits();
  // Without the tables nothing tells where the samples landed.
  if (jvm.WhyNoTables().empty() && jvm.TheWalker().LastInCoarseCodeNs() <= start_ns) return;
  if (jvm.IsAttached() && jvm.TheDebugInfo() == DebugInfo::kFromNowOn) {
    ledger.warnings.emplace_back(
        "coarse_code",
        "code compiled before the attach is less exact: its time can go to a neighbouring method "
        "or line. Starting the JVM with -XX:+UnlockDiagnosticVMOptions -XX:+DebugNonSafepoints "
        "avoids that");
  } else if (jvm.TheDebugInfo() == DebugInfo::kOff) {
    ledger.warnings.emplace_back(
        "no_debug_info",
        "-XX:+DebugNonSafepoints is off, so time in compiled code can be charged to the wrong "
        "method");
  }
}

void CpuSource::OnClassSeen(std::string_view signature) {
  if (signature == "Ljdk/jfr/internal/JVM;" && JfrWantsSigprof()) sampler_.YieldSigprof();
}

}  // namespace candor
