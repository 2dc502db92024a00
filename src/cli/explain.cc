#include "src/analysis/explain/explain.h"

#include <algorithm>
#include <filesystem>

#include "src/cli/agent_options.h"
#include "src/cli/destinations.h"
#include "src/cli/inputs.h"
#include "src/cli/own_recording.h"
#include "src/cli/selection.h"
#include "src/cli/subcommands.h"
#include "src/cli/terminal.h"
#include "src/formats/jvm_text.h"
#include "src/formats/numbers.h"
#include "src/formats/safe_text.h"
#include "src/formats/text/findings_json.h"
#include "src/formats/text/findings_text.h"
#include "src/options/text.h"

namespace candor {
namespace {

struct ExplainFlags {
  bool is_json = false;
  std::string fail_on;
};

struct Subject {
  Profile profile;
  std::string file;
};

// A JVM goes by the name of its jar or its source file too, which may well lie in this folder.
bool NamesAFile(const std::string& word) {
  const std::filesystem::path path = word;
  const std::string extension = Lower(path.extension().native());
  if (word == "-" || FormatByExtension(word)) return true;
  if (extension == ".jar" || extension == ".war" || extension == ".java") return false;
  std::error_code error;
  return std::filesystem::exists(path, error) && !std::filesystem::is_directory(path, error) &&
         word.find_first_not_of("0123456789") != std::string::npos;
}

Subject FromFile(Arguments arguments) {
  if (!arguments.outputs.empty() || !RecordingOptions(arguments).empty()) {
    throw std::invalid_argument(
        Quoted(arguments.target) +
        " is a saved profile; -o, -d, --holders and --trace are for a running JVM");
  }
  arguments.inputs = {arguments.target};
  Inputs inputs(arguments, Inputs::Beside::kAll);
  Profile profile = Select(inputs.ReadAndMerge(), arguments);
  inputs.RefuseToOverwrite(Destinations::kStandardOutput);
  return {std::move(profile), arguments.target == "-" ? "" : arguments.target};
}

Subject FromJvm(Arguments arguments) {
  // Finer than usual, so that ten seconds show a slow leak, and the writes before slow reads.
  arguments.agent_options.insert(
      arguments.agent_options.begin(),
      {{"event", "all"}, {"examine", ""}, {"alloc", "256k"}, {"io", "200us"}});
  if (arguments.outputs.empty()) arguments.outputs = {"candor-%p-%t.jfr", Destinations::kUsualPage};
  if (std::ranges::count(arguments.outputs, Destinations::kStandardOutput) > 0)
    throw std::invalid_argument("the findings go to standard output; give -o a file");
  Target target(arguments);
  const Destinations destinations(arguments, Destinations::kUsualPage, target.PidOrPort());
  Profile profile = RecordToEnd(target, arguments);
  destinations.Save(profile, arguments.target);
  return {Select(std::move(profile), arguments), destinations.ReadableFile()};
}

void WriteHeading(const Profile& profile, const Page& page) {
  const size_t jvms = profile.jvms.size() - 1;
  std::string text = jvms == 1  ? JvmSummary(profile.jvms[1])
                     : jvms > 1 ? Counted(static_cast<double>(jvms), "JVM")
                                : "";
  if (profile.ledger.duration_ns > 0)
    text += (text.empty() ? "" : "; ") + Duration(static_cast<double>(profile.ledger.duration_ns)) +
            " recorded";
  if (text.empty()) return;
  page.Paragraph(SafeText(text), Ink::kFaint);
  page.Line("");
}

int ExplainSubject(const Arguments& arguments, const ExplainFlags& own) {
  const auto [profile, file] =
      NamesAFile(arguments.target) ? FromFile(arguments) : FromJvm(arguments);
  const Explanation all = Explain(profile, arguments.app_prefixes);
  if (own.is_json) {
    Print(ExplanationJson(all, file));
  } else {
    const ReportOptions terminal = ReportFor(stdout);
    const Sink out = Print;
    const Page page{out, terminal.colour, terminal.width};
    WriteHeading(profile, page);
    WriteExplanation(all, file, page);
  }
  for (const Warning& warning : profile.ledger.warnings) Say(warning.text);
  const size_t failures = own.fail_on == "problem" ? all.Problems()
                          : own.fail_on == "note"  ? all.findings.size()
                                                   : 0;
  return failures > 0 ? kExitChanged : 0;
}

}  // namespace

void AddExplain(CommandLine& line) {
  const auto own = std::make_shared<ExplainFlags>();
  const Flags flags =
      line.Add("explain", "Say why a JVM is slow or growing, from 30 s of it or a saved profile",
               [own](const Arguments& shared) { return ExplainSubject(shared, *own); });
  AddTargetFlags(flags);
  flags.Switch("--json", own->is_json, "Print the findings as JSON");
  flags.Choice("--fail-on", own->fail_on, {"problem", "note"},
               "Exit with 1 if there is such a finding");
  AddOutputFlag(flags, "candor-PID-TIME.jfr and .html");
  AddAppFlag(flags);
  AddSelectionFlags(flags);
  AddAgentFlags(flags, Purpose::kRecord, "duration holders examine trace onlythreads");
}

}  // namespace candor
