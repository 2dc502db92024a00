#include "src/options/asprof_options.h"

#include <algorithm>
#include <array>
#include <stdexcept>

#include "src/options/text.h"

namespace candor {
namespace {

enum class Fate : uint8_t {
  kAlwaysSo,  // Candor does that, or needs no such help
  kRenamed,   // the text is Candor's option, to which any value is added
  kNoEffect,  // the text says why
  kRefused,   // the text says what to do
};

struct Foreign {
  std::string_view names;  // separated by spaces; one that takes a value ends in `=`
  Fate fate;
  std::string_view text{};
};

constexpr auto kForeign = std::to_array<Foreign>({
    {"norm samples summary fdtransfer nofree nobatch tlab mcache framebuf= libpath= jfropts= "
     "clock= width= height=",
     Fate::kAlwaysSo},
    {"memlimit=", Fate::kRenamed, "memory"},
    {"ttsp", Fate::kRenamed, "event=safepoint"},
    {"quiet", Fate::kRenamed, "loglevel=warn"},
    {"cstack=", Fate::kRenamed},
    {"alluser all-user", Fate::kNoEffect, "time in the kernel is always counted"},
    {"chunksize= chunktime=", Fate::kNoEffect, "a chunk of JFR is written every five seconds"},
    {"inverted", Fate::kNoEffect, "the flame graph always grows downwards"},
    {"lib", Fate::kNoEffect, "native frames do not keep their library's name"},
    {"features=", Fate::kNoEffect, "the stack walkers have nothing to tune"},
    {"ratelimit=", Fate::kNoEffect,
     "each event limits its own rate, and weighs its samples to match"},
    {"filter=", Fate::kRefused, "choose threads by name, with onlythreads=GLOB"},
    {"allkernel all-kernel", Fate::kRefused,
     "give kernel for its frames; CPU time is always counted whole"},
    {"nativelock=", Fate::kRefused,
     "give wall, which shows the Java frames that wait in native code"},
    {"proc=", Fate::kRefused, "leave it out; Candor looks at no other process"},
    {"begin= end= nostop", Fate::kRefused,
     "for time to safepoint give event=safepoint, and for Java methods trace=METHOD"},
    {"signal=", Fate::kRefused, "leave it out; Candor shares SIGPROF with other handlers"},
    {"sched target-cpu= record-cpu", Fate::kRefused,
     "leave it out; give threads to tell threads apart"},
    {"jfrsync=", Fate::kRefused, "start the JDK's recorder beside Candor, with jcmd PID JFR.start"},
    {"server=", Fate::kRefused, "give port=N for commands, or http=N for profiles"},
});

bool Lists(const Foreign& row, const std::string& word) {
  return std::ranges::count(Split(row.names, " "), word) > 0;
}

const Foreign* FindForeign(std::string_view name) {
  const auto* const row = std::ranges::find_if(kForeign, [&](const Foreign& one) {
    return Lists(one, Lower(name)) || Lists(one, Lower(name) + "=");
  });
  return row == kForeign.end() ? nullptr : row;
}

std::string ForNativeStacks(const std::string& mode) {
  if (mode == "no") return "native=0";
  if (mode == "vm" || mode == "vmx") return "walker=tables";
  if (mode == "fp" || mode == "dwarf" || mode == "lbr") return "";
  throw std::invalid_argument("option " + Quoted("cstack=" + mode) +
                              ": give no, fp, dwarf, vm or vmx");
}

// Empty if nothing is left of it.
std::string Translated(const Foreign& row, std::string_view option, std::vector<Warning>& remarks) {
  const auto [name, value] = Cut(option, "=");
  const std::string text(row.text);
  if (row.fate == Fate::kRefused)
    throw std::invalid_argument("Candor has nothing for async-profiler's " + Quoted(name) + "; " +
                                text);
  if (row.fate == Fate::kNoEffect)
    remarks.emplace_back("unheeded_option", "option " + Quoted(name) + " has no effect, as " + text,
                         name);
  if (row.fate != Fate::kRenamed) return "";
  if (text.empty()) return ForNativeStacks(Lower(value));
  return row.names.ends_with('=') ? text + "=" + std::string(value) : text;
}

}  // namespace

bool IsAsprofOption(std::string_view name) { return FindForeign(name) != nullptr; }

bool AsprofOptionTakesValue(std::string_view name) {
  return IsAsprofOption(name) && Lists(*FindForeign(name), Lower(name) + "=");
}

std::vector<std::string> InOwnWords(std::string_view list, Scope scope,
                                    std::vector<Warning>& remarks) {
  const std::vector<std::string_view> given = Split(list, ",");
  // There it narrows the main event to the time before safepoints.
  const bool has_ttsp = std::ranges::count(given, "ttsp") > 0;
  std::vector<std::string> options;
  for (const std::string_view option : given) {
    const std::string name = Lower(Cut(option, "=").first);
    if ((has_ttsp && name == "event") || (name == "quiet" && scope != Scope::kLaunch)) continue;
    const Foreign* const row = FindForeign(name);
    std::string own = row != nullptr                       ? Translated(*row, option, remarks)
                      : Lower(option) == "event=cpu-clock" ? "event=cpu"
                                                           : std::string(option);
    if (!own.empty()) options.push_back(std::move(own));
  }
  return options;
}

}  // namespace candor
