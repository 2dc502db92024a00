#include "src/agent/jvm_traits.h"

#include <stdexcept>

#include "src/agent/walker_check.h"
#include "src/base/clock.h"
#include "src/jvm/exiting_thread.h"
#include "src/jvm/owners.h"
#include "src/jvm/read_vm_layout.h"
#include "src/signal/engines.h"
#include "src/walker/code_cache.h"
#include "src/walker/memory.h"

namespace candor {
namespace {

// The table walker has to prove itself on any later one.
constexpr int kNewestTestedJdk = 27;

void* FindAsyncGetCallTrace(const VmTables& tables) {
  void* const function = tables.Symbol("AsyncGetCallTrace");
  if (function == nullptr)
    throw std::runtime_error("this JVM has no AsyncGetCallTrace; Candor needs HotSpot");
  return function;
}

}  // namespace

JvmTraits::JvmTraits(JavaVM* vm, jvmtiEnv* jvmti)
    : jvmti_(jvmti),
      jdk_version_(JdkVersion(jvmti)),
      tables_(vm),
      heap_(tables_, jdk_version_),
      debug_info_(EnableDebugNonSafepoints(tables_)),
      walker_(FindAsyncGetCallTrace(tables_)) {}

void JvmTraits::Learn(JNIEnv* jni, const JavaThreads& threads, bool is_attach) {
  is_attached_ = is_attach;
  threads_ = &threads;
  can_list_threads_ = threads.CanList();
  if (is_attach) ReplayStubs();
  FindCarrierClass(jni);
  try {
    StartTableWalker(jni, threads);
  } catch (const std::runtime_error& error) {
    why_no_tables_ = error.what();
  }
}

void JvmTraits::StartTableWalker(JNIEnv* jni, const JavaThreads& threads) {
  if (!can_list_threads_) throw std::runtime_error("its threads are unfamiliar");
  if (!Memory::CanProbe()) throw std::runtime_error("the kernel does not tell what is readable");
  const VmLayout layout = ReadVmLayout(tables_, stubs_, jdk_version_, threads.JniEnvOffset());
  auto& cache = *reinterpret_cast<DecodeCache*>(decode_cache_.Bytes().data());
  if (jdk_version_ > kNewestTestedJdk) CheckTableWalker(jvmti_, jni, tables_, layout, cache);
  walker_.UseTables(layout, cache);
  if (debug_info_ == DebugInfo::kOff) {
    walker_.MarkCoarseUpTo(INT32_MAX);
  } else if (debug_info_ == DebugInfo::kFromNowOn && is_attached_) {
    walker_.MarkCoarseUpTo(NewestCompileId(layout));
  }
}

void JvmTraits::FindCarrierClass(JNIEnv* jni) {
  if (jdk_version_ < 21) return;
  const LocalFrame frame(jni);
  jclass found = tables_.FindBootClass(jni, "jdk/internal/misc/CarrierThread");
  carrier_class_ = static_cast<jclass>(jni->NewGlobalRef(found));
}

// The first virtual thread to start makes the first carrier. Events that told more would slow every
// virtual thread.
bool JvmTraits::HasRunVirtualThreads() const {
  jint status = 0;
  if (carrier_class_ != nullptr) jvmti_->GetClassStatus(carrier_class_, &status);
  return (status & JVMTI_CLASS_STATUS_INITIALIZED) != 0;
}

bool JvmTraits::MustStopAtEndOf(JNIEnv* jni, jthread thread) const {
  return jdk_version_ >= 26 && threads_ != nullptr &&
         IsEndingTheJvm(jvmti_, jni, tables_, threads_->Name(jni, thread));
}

void JvmTraits::ReplayStubs() {
  // Switching the event on can crash a running JDK 8 (JDK-8212155), so its stubs go unnamed.
  if (jdk_version_ == 8) return;
  SetEvent(jvmti_, JVMTI_EVENT_DYNAMIC_CODE_GENERATED, true);
  replaying_thread_ = CurrentTid();
  jvmti_->GenerateEvents(JVMTI_EVENT_DYNAMIC_CODE_GENERATED);
  replaying_thread_ = 0;
}

void JvmTraits::OnStub(const char* name, uintptr_t start, jint size) {
  if (replaying_thread_ == CurrentTid()) {
    stubs_.AddUnlessKnown(name, start, size);
  } else {
    stubs_.Add(name, start, size);
  }
}

std::string JvmTraits::WhyNot(Event event, const Options& options) const {
  if (event == Event::kWall && !why_no_tables_.empty())
    return "'wall' needs the table walker, which is off (" + why_no_tables_ + ")";
  if (event == Event::kCpu && options.engine == Engine::kPerf) return Engines::WhyNoPerfEvents();
  if (InfoOf(event).unit == Unit::kBytes && jdk_version_ < 11)
    return std::string("'").append(InfoOf(event).name).append("' needs JDK 11 or later");
  if (event == Event::kLive && !options.forces_live && heap_.KeepsWeaklyReachable()) {
    return "'live' would make generational ZGC keep garbage until a major collection, which can "
           "stall the program; live=force accepts that";
  }
  return "";
}

std::vector<std::string> JvmTraits::Caveats(const Options& options, bool is_launch) const {
  std::vector<std::string> caveats;
  const auto add_if = [&](bool applies, const char* caveat) {
    if (applies) caveats.emplace_back(caveat);
  };
  if (options.Has(Event::kCpu) || options.Has(Event::kWall))
    AddWalkingCaveats(options, is_launch, caveats);
  add_if(options.Has(Event::kLive) && heap_.KeepsWeaklyReachable(),
         "under generational ZGC, 'live' shows only what has outlived a major collection");
  add_if(options.Has(Event::kAlloc) && options.alloc_interval == 0 && !is_launch,
         "alloc=0 is exact only for threads that start during the recording; of an older one the "
         "JVM passes over up to a few megabytes, which can be all that it allocates");
  return caveats;
}

void JvmTraits::AddWalkingCaveats(const Options& options, bool is_launch,
                                  std::vector<std::string>& caveats) const {
  if (!why_no_tables_.empty()) {
    caveats.push_back("the table walker is off in this JVM (" + why_no_tables_ +
                      "), so more stacks are incomplete, and some may end early unmarked");
  }
  // Otherwise the table walker takes over what AsyncGetCallTrace gives up.
  const bool is_asgct_alone = !why_no_tables_.empty() || options.walker == WalkerChoice::kAsgct;
  const std::optional<VmFlag> limit = FindVmFlag(tables_, "MaxJavaStackTraceDepth");
  if (is_asgct_alone && limit && *static_cast<const int32_t*>(limit->value) <= 0) {
    caveats.emplace_back(
        "-XX:MaxJavaStackTraceDepth is zero or less, which can make every stack walk fail");
  }
  if (!can_list_threads_ && !is_launch) {
    caveats.emplace_back(
        "this JVM's tables are unfamiliar, so threads older than the recording show no Java "
        "frames");
  }
}

std::vector<std::string> JvmTraits::Warnings(const Ledger& ledger, int64_t start_ns) const {
  std::vector<std::string> warnings;
  const auto add_if = [&](bool applies, const char* warning) {
    if (applies) warnings.emplace_back(warning);
  };
  const auto has = [&](Event event) { return ledger.Find(event) != nullptr; };
  // Without the tables nothing tells where the samples landed.
  if ((has(Event::kCpu) || has(Event::kWall)) &&
      (!why_no_tables_.empty() || walker_.LastInCoarseCodeNs() > start_ns)) {
    add_if(
        is_attached_ && debug_info_ == DebugInfo::kFromNowOn,
        "code compiled before the attach is less exact: its time can go to a neighbouring method "
        "or line. Starting the JVM with -XX:+UnlockDiagnosticVMOptions -XX:+DebugNonSafepoints "
        "avoids that");
    add_if(debug_info_ == DebugInfo::kOff,
           "-XX:+DebugNonSafepoints is off, so time in compiled code can be charged to the wrong "
           "method");
  }
  if (HasRunVirtualThreads()) {
    add_if(has(Event::kWall), "'wall' sees a virtual thread only while it is mounted");
    add_if(has(Event::kLock), "'lock' does not see the waits of virtual threads");
  }
  return warnings;
}

}  // namespace candor
