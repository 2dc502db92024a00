#include <fmt/format.h>

#include <algorithm>

#include "src/analysis/explain/diagnoses.h"
#include "src/analysis/explain/phrases.h"
#include "src/formats/numbers.h"

namespace candor {
namespace {

constexpr const char* kJitCause = "the JIT compiler";

// Of the samples that were running the interpreter, and not something that it had called.
Spread InterpretedOf(const Case& of) {
  const Profile& profile = of.profile;
  return of.SpreadOf(Event::kCpu, [&](const Sample& sample) {
    return profile.frames[profile.stacks.Leaf(sample.stack)].kind == FrameKind::kInterpreted;
  });
}

std::string FlagAgainstCompiling(const Case& of) {
  for (const std::string& flag : of.profile.jvms.back().flags) {
    if (flag == "-Xint" || flag == "-XX:-UseCompiler" || flag == "-XX:TieredStopAtLevel=0")
      return flag;
  }
  return "";
}

}  // namespace

std::vector<Finding> FindInterpretedCode(const Case& of) {
  const Spread all = InterpretedOf(of);
  const std::string flag = FlagAgainstCompiling(of);
  const Spot& top = all.Top();
  // A program that starts is interpreted too, but no one method stays so.
  if (!Clears(of, flag.empty() ? Load(top) : Load(all), CpuBar{0.25, 0.15})) return {};
  Finding finding =
      At(of, Event::kCpu, top,
         {.code = "interpreted",
          .is_problem = true,
          .title =
              Short(top.site.method) + " is hot, but is left in the interpreter and not compiled.",
          .evidence = {"Interpreted code takes " + CpuText(of, all) + ", hottest at " +
                       PlaceAndCall(top.site) + "."},
          .advice = flag.empty()
                        ? "The JIT compiler leaves out methods of over 8,000 bytes, and those that "
                          "-XX:CompileCommand excludes. Split the method, or remove the command."
                        : "Start the JVM without " + flag + ".",
          .impact = of.Threads(all.tally.weight),
          .figures = CpuFigures(of, all),
          .causes = {kJitCause}});
  return {finding};
}

std::vector<Finding> FindFullCodeCache(const Case& of) {
  const auto limit = static_cast<double>(of.profile.ledger.vitals.Last("code_limit").value_or(0));
  const auto used = static_cast<double>(
      std::ranges::max(of.Series("code_used"), {}, &Vitals::Point::value).value);
  if (limit <= 0 || used < 0.7 * limit) return {};
  const Spread interpreted = InterpretedOf(of);
  const double compiling = of.Threads(of.JvmCpuNs(JvmWork::kCompiling));
  const bool hurts = Clears(of, interpreted, CpuBar{0.15, 0.1}) || compiling >= 0.25;
  if (!hurts && used < 0.9 * limit) return {};
  return {
      At(of, Event::kCpu, interpreted.Top(),
         {.code = "code_cache_full",
          .is_problem = hurts,
          .title = "The code cache is full, or nearly, so hot code cannot stay compiled.",
          .evidence = {fmt::format(
              "It held {} of {}. Interpreted code takes {}, and compiling {} cores.",
              BytesText(used), BytesText(limit), CpuText(of, interpreted), Fixed(compiling, 2))},
          .advice = "Raise -XX:ReservedCodeCacheSize.",
          .impact = of.Threads(interpreted.tally.weight) + compiling,
          .figures = {{"code_cache_share", used / limit}},
          .causes = {kJitCause}})};
}

std::vector<Finding> FindDeoptimization(const Case& of) {
  const std::vector<bool> deoptimizes =
      of.StacksWith({"Deoptimization::", "[deoptimization]", "DeoptimizationScope::"});
  double all_ns = 0;
  for (const Sample& sample : of.profile.samples) {
    if (sample.event == Event::kCpu && deoptimizes[sample.stack])
      all_ns += static_cast<double>(sample.weight);
  }
  const double cores = of.Threads(all_ns);
  const double compiling = of.Threads(of.JvmCpuNs(JvmWork::kCompiling));
  if (cores >= 0.05 && all_ns >= 0.05 * of.cpu.tally.weight) {
    const Spot spot = of.SpreadOf(Event::kCpu, deoptimizes).Top();
    return {At(of, Event::kCpu, spot,
               {.code = "deoptimization",
                .is_problem = cores >= 0.1,
                .title = "The JVM keeps throwing compiled code away" +
                         (spot.site.method.empty() ? "." : ", at " + PlaceOf(spot.site) + "."),
                .evidence = {fmt::format("Deoptimization takes {} cores, and compiling {}.",
                                         Fixed(cores, 2), Fixed(compiling, 2))},
                .advice = "Look for a call site, a class or a MutableCallSite that keeps changing; "
                          "-Xlog:deoptimization=debug gives the reasons.",
                .impact = cores + compiling,
                .figures = {{"deoptimization_cores", cores}, {"compiler_cores", compiling}},
                .causes = {kJitCause}})};
  }
  if (compiling < 0.25) return {};
  return {{.code = "compiling",
           .title = "The JIT compiler is still busy, so the program may not be at its usual speed.",
           .evidence = {"Compiling takes " + Fixed(compiling, 2) + " cores."},
           .advice = "If the program has just started, explain it again once it has warmed up.",
           .impact = compiling,
           .figures = {{"compiler_cores", compiling}},
           .causes = {kJitCause}}};
}

}  // namespace candor
