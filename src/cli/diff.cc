#include "src/analysis/diff/diff.h"

#include <charconv>
#include <cmath>

#include "src/cli/agent_options.h"
#include "src/cli/destinations.h"
#include "src/cli/inputs.h"
#include "src/cli/selection.h"
#include "src/cli/subcommands.h"
#include "src/cli/terminal.h"
#include "src/formats/html/html.h"
#include "src/formats/text/call_table.h"
#include "src/formats/text/diff_text.h"
#include "src/options/text.h"
#include "src/output/files.h"

namespace candor {
namespace {

struct DiffFlags {
  std::string per;
  std::string fail_above;
};

double Number(std::string_view text) {
  double number = NAN;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return end == text.data() + text.size() && std::isfinite(number) ? number : NAN;
}

std::pair<double, double> Operations(const std::string& text) {
  const auto [before, after] = Cut(text, ",:");
  if (Number(before) > 0 && Number(after) > 0) return {Number(before), Number(after)};
  throw std::invalid_argument(
      "--per " + Quoted(text) +
      ": give two numbers above zero, without separators of thousands, as in 52000,71300");
}

double Fraction(const std::string& text) {
  const auto [digits, rest] = Cut(text, "%");
  const double percent = Number(digits);
  if (!(percent >= 0) || !rest.empty())
    throw std::invalid_argument("--fail-above " + Quoted(text) + ": give a percentage, as in 5%");
  if (percent > 0 && percent < 1 && text.find('%') == std::string::npos) {
    throw std::invalid_argument("--fail-above " + Quoted(text) +
                                " could be a fraction or a percentage; end it in %");
  }
  return percent / 100;
}

int ShowDiff(const Arguments& arguments, const DiffFlags& own) {
  DiffOptions options;
  options.app_prefixes = arguments.app_prefixes;
  if (!own.per.empty()) options.operations = Operations(own.per);
  const double limit = own.fail_above.empty() ? 0 : Fraction(own.fail_above);
  std::vector<std::string> outputs = arguments.outputs;
  std::erase(outputs, Destinations::kStandardOutput);
  for (const std::string& output : outputs) {
    const Format format = SetOption("file", output, Scope::kDump, {}).FileFormat();
    if (format != Format::kHtml && format != Format::kText) {
      throw std::invalid_argument("cannot write a diff as " + Quoted(output) +
                                  "; end the name in .html or .txt");
    }
    CheckWritable(output);
  }
  if (NamedEvents(arguments).size() > 1)
    throw std::invalid_argument("compare one event at a time; choose it with -e");
  Inputs inputs(arguments);
  const Profile before = Select(inputs.Read(arguments.inputs[0]), arguments);
  const Profile after = Select(inputs.Read(arguments.inputs[1]), arguments);
  for (const std::string& output : outputs) inputs.RefuseToOverwrite(output);
  inputs.RefuseToOverwrite(Destinations::kStandardOutput);
  const std::vector<Event> events = ChosenEvents(arguments, before);
  if (events.size() > 1)
    Say("comparing " + Quoted(InfoOf(events.front()).name) + "; choose another event with -e");
  const Diff diff = Compare(before, after, events.front(), options);

  const auto write = [&](bool colour, const Sink& out) {
    const std::optional<Calls>& earlier = before.ledger.Find(events.front())->calls;
    const std::optional<Calls>& later = after.ledger.Find(events.front())->calls;
    if (earlier && later) WriteCallsDiff(*earlier, *later, {out, colour});
    WriteDiff(diff, colour, out);
  };
  std::string text;
  write(false, [&](std::string_view part) { text += part; });
  DiffPage page{before, after, events.front(), diff.scale, {}, text};
  if (diff.operations) page.operations = diff.operations->second;
  for (const auto& change : diff.changes) page.changed.push_back(change.method);
  const std::string title = TitleOf(arguments.inputs[0]) + " to " + TitleOf(arguments.inputs[1]);
  for (const std::string& output : outputs) {
    const bool is_page = SetOption("file", output, Scope::kDump, {}).FileFormat() == Format::kHtml;
    WriteWholeFile(output,
                   [&](const Sink& out) { is_page ? WriteDiffHtml(page, title, out) : out(text); });
    Say("wrote " + output);
  }
  write(ReportFor(stdout).colour, Print);
  return !own.fail_above.empty() && diff.Exceeds(limit) ? kExitChanged : 0;
}

}  // namespace

void AddDiff(CommandLine& line) {
  const auto own = std::make_shared<DiffFlags>();
  const Flags flags = line.Add("diff", "Say what changed between two profiles, beyond noise",
                               [own](const Arguments& shared) { return ShowDiff(shared, *own); });
  flags.Words("A B", flags.Shared().inputs, "Before and after", 2);
  flags.List("-o,--output", flags.Shared().outputs, "FILE",
             "Also write a differential flame graph (.html) or the text (.txt)");
  flags.Value("--per", own->per, "A_OPS,B_OPS",
              "Compare the cost of one operation, given how many each did");
  flags.Value("--fail-above", own->fail_above, "PERCENT",
              "Exit with 1 if something grew by more than this");
  AddAppFlag(flags);
  AddSelectionFlags(flags);
  AddAgentFlags(flags, Purpose::kShow, "event");
}

}  // namespace candor
