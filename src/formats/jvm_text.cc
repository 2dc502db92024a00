#include "src/formats/jvm_text.h"

#include <fmt/format.h>

#include <array>
#include <ctime>

namespace candor {
namespace {

std::string JoinKnown(std::vector<std::string> parts, std::string_view separator) {
  std::erase(parts, "");
  return fmt::format("{}", fmt::join(parts, separator));
}

std::string IfKnown(std::string_view prefix, const std::string& text) {
  return text.empty() ? "" : std::string(prefix) + text;
}

std::string PidText(const Jvm& jvm) { return jvm.pid == 0 ? "" : std::to_string(jvm.pid); }

std::string LimitsText(const Jvm& jvm) {
  const double cores = static_cast<double>(jvm.cpu_limit_millicores) / 1000;
  const double mebibytes = static_cast<double>(jvm.memory_limit_bytes) / (1 << 20);
  return JoinKnown({cores == 0 ? "" : fmt::format("{:g} CPU{}", cores, cores == 1 ? "" : "s"),
                    mebibytes == 0     ? ""
                    : mebibytes < 1024 ? fmt::format("{:.4g} MiB", mebibytes)
                                       : fmt::format("{:.4g} GiB", mebibytes / 1024)},
                   " and ");
}

std::string StartText(const Jvm& jvm) {
  const std::time_t seconds = jvm.start_ns / 1'000'000'000;
  std::tm utc{};
  std::array<char, 64> text{};
  if (seconds == 0 || gmtime_r(&seconds, &utc) == nullptr) return "";
  return {text.data(), std::strftime(text.data(), text.size(), "%F %T UTC", &utc)};
}

}  // namespace

std::string JvmName(const Jvm& jvm) {
  const std::string place =
      JoinKnown({IfKnown("pid ", PidText(jvm)), IfKnown("on ", jvm.host)}, " ");
  const std::string name = JoinKnown({jvm.main, place}, ", ");
  return name.empty() ? "[no JVM recorded]" : name;
}

std::string JvmSummary(const Jvm& jvm) {
  const std::string kind = JoinKnown(
      {IfKnown("JDK ", jvm.version), jvm.collector, IfKnown("limited to ", LimitsText(jvm))}, ", ");
  return JoinKnown({JvmName(jvm), kind}, "; ");
}

std::vector<std::pair<std::string, std::string>> JvmDetails(const Jvm& jvm) {
  std::vector<std::pair<std::string, std::string>> details = {{"Main", jvm.main},
                                                              {"Pid", PidText(jvm)},
                                                              {"Host", jvm.host},
                                                              {"Started", StartText(jvm)},
                                                              {"JDK", jvm.version},
                                                              {"Collector", jvm.collector},
                                                              {"Container limits", LimitsText(jvm)},
                                                              {"Flags", JoinKnown(jvm.flags, " ")}};
  std::erase_if(details, [](const auto& detail) { return detail.second.empty(); });
  return details;
}

}  // namespace candor
