#include "src/agent/jvm_facts.h"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <charconv>
#include <span>

#include "src/agent/container_limits.h"
#include "src/base/clock.h"
#include "src/base/descriptor.h"
#include "src/base/kernel_file.h"
#include "src/jvm/launch.h"
#include "src/jvm/owners.h"
#include "src/jvm/vm_flags.h"
#include "src/options/text.h"

namespace candor {
namespace {

// The present time if the kernel does not tell, which still sets this JVM apart from others.
int64_t ProcessStartNs() {
  constexpr size_t kStartAfterName = 19;  // the 22nd field; the second can hold anything
  const std::string stat = KernelFile("/proc/self/stat");
  const auto fields = Split(std::string_view(stat).substr(stat.rfind(')') + 1), " ");
  const int64_t now_ns = ReadClockNs(CLOCK_REALTIME);
  if (fields.size() <= kStartAfterName) return now_ns;
  const std::string_view field = fields[kStartAfterName];
  int64_t ticks = 0;
  std::from_chars(field.data(), field.data() + field.size(), ticks);
  return now_ns - ReadClockNs(CLOCK_BOOTTIME) + ticks * (1'000'000'000 / sysconf(_SC_CLK_TCK));
}

std::string LaunchProperty(jvmtiEnv* jvmti, const char* name) {
  JvmtiString value(jvmti);
  jvmti->GetSystemProperty(name, value.Out());
  return std::string(value.Text());
}

// One of the lists that the JVM makes as it reads its options, and never changes afterwards.
std::span<const char* const> LaunchList(const VmTables& tables, std::string_view array,
                                        std::string_view count) {
  if (tables.TypeOf({"Arguments"}, {array}) != "char**" ||
      tables.TypeOf({"Arguments"}, {count}) != "int") {
    return {};
  }
  return {Peek<const char* const*>(tables.StaticAddress({"Arguments"}, {array}).value()),
          static_cast<size_t>(Peek<int>(tables.StaticAddress({"Arguments"}, {count}).value()))};
}

// Those of a flags file, and then those of the environment and the command line.
std::vector<std::string> LaunchFlags(const VmTables& tables) {
  constexpr size_t kMostFlags = 500;
  std::vector<std::string> flags;
  const auto add = [&](const std::string& argument) {
    std::string flag = FlagWithoutSecrets(argument);
    if (flag.empty() || flags.size() > kMostFlags) return;
    flags.push_back(flags.size() == kMostFlags ? "..." : std::move(flag));
  };
  for (const char* const flag : LaunchList(tables, "_jvm_flags_array", "_num_jvm_flags"))
    add(std::string("-XX:") + flag);
  for (const char* const argument : LaunchList(tables, "_jvm_args_array", "_num_jvm_args"))
    add(argument);
  return flags;
}

}  // namespace

Jvm JvmFacts::Gather() const {
  std::string collector =
      CollectorName([&](std::string_view name) { return IsFlagOn(tables_, name); });
  // On a small machine JDK 8 uses it without setting its flag.
  if (collector.empty() && JdkVersion(jvmti_) == 8 && FindVmFlag(tables_, "UseSerialGC"))
    collector = "Serial";
  const ContainerLimits limits = ReadContainerLimits(KernelFile);
  return {.host = std::string(Trim(KernelFile("/proc/sys/kernel/hostname"))),
          .pid = getpid(),
          .start_ns = ProcessStartNs(),
          .main = MainName(LaunchProperty(jvmti_, "sun.java.command"),
                           LaunchProperty(jvmti_, "java.class.path")),
          .version = JavaVersion(LaunchProperty(jvmti_, "java.vm.version")),
          .collector = std::move(collector),
          .flags = LaunchFlags(tables_),
          .cpu_limit_millicores = limits.millicores,
          .memory_limit_bytes = limits.memory_bytes};
}

const Jvm& JvmFacts::Get() const {
  const std::lock_guard lock(mutex_);
  if (!jvm_) jvm_ = Gather();
  return *jvm_;
}

void JvmFacts::Claim(JNIEnv* jni, Profile& profile) const {
  profile.jvms = {Jvm(), Get()};
  profile.jvms.back().own_packages =
      packages_.With(jni, profile, LaunchProperty(jvmti_, "java.class.path"));
  for (Thread& thread : profile.threads) thread.jvm = 1;
}

}  // namespace candor
