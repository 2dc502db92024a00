#include "src/cli/arguments.h"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cstdio>
#include <map>

#include "src/cli/commands.h"
#include "src/cli/terminal.h"
#include "src/cli/version.h"
#include "src/options/option_table.h"
#include "src/options/text.h"

namespace candor {
namespace {

class Parser {
 public:
  explicit Parser(Arguments& arguments);
  std::optional<int> Parse(int count, char** words);

 private:
  CLI::App* Add(const char* name, const char* meaning, int (*command)(const Arguments&));
  void AddTarget(CLI::App* command);
  void AddOutputs(CLI::App* command, const std::string& otherwise);
  void AddAgentOption(CLI::App* command, const OptionSpec& spec);
  void AddAgentOptions(CLI::App* command, Scope scope);
  void AddAgentOptions(CLI::App* command, std::string_view names);
  void AddApp(CLI::App* command);
  void AddSelection(CLI::App* command);
  void AddLast(CLI::App* command);
  void AddLiveCommands();
  void AddFileCommands();
  std::string Explain(const CLI::ParseError& error, std::string_view first_word);

  Arguments& arguments_;
  CLI::App app_{"Candor, a profiler for HotSpot JVMs.", "candor"};
};

// Repeatable, with one value each time, so that it swallows no positional argument.
void AddList(CLI::App* command, const char* name, std::vector<std::string>& values,
             const char* type, const std::string& meaning) {
  command->add_option(name, values, meaning)->allow_extra_args(false)->type_name(type);
}

Parser::Parser(Arguments& arguments) : arguments_(arguments) {
  app_.set_version_flag("--version", std::string("candor ") + kVersion);
  app_.require_subcommand(1);
  app_.footer(
      "Begin with 'candor list', then 'candor record PID'. Each command has its own --help.");
  AddLiveCommands();
  AddFileCommands();
}

void Parser::AddLiveCommands() {
  Add("list", "List the running JVMs", List);

  CLI::App* command = Add("record", "Profile a running JVM, for 30 s unless told", Record);
  AddTarget(command);
  AddOutputs(command, "candor-PID-TIME.html");
  AddAgentOptions(command, Scope::kStart);
  AddApp(command);

  command = Add("run", "Profile the JVMs that a command starts", Run);
  command->add_option("COMMAND", arguments_.program, "The command and its arguments, after --")
      ->required();
  AddOutputs(command, "candor-PID-TIME.html");
  AddAgentOptions(command, Scope::kStart);
  AddApp(command);

  command = Add("top", "Show a JVM's hottest methods, live", Top);
  AddTarget(command);
  AddAgentOptions(
      command,
      "event alloc wall lock idle onlythreads interval duration engine walker native lines");
  AddApp(command);

  command = Add("start", "Start recording, and leave it running", Start);
  AddTarget(command);
  AddOutputs(command, "the agent's own file, or else wherever 'stop' says");
  AddAgentOptions(command, Scope::kStart);

  command = Add("stop", "Stop recording, and write the profile", Stop);
  AddTarget(command);
  AddOutputs(command, "the agent's own file, or else candor-PID-TIME.html");
  AddLast(command);
  AddAgentOptions(command, Scope::kDump);

  AddTarget(Add("status", "Say whether a JVM is being recorded", Status));

  command = Add("dump", "Write the profile so far; recording goes on", Dump);
  AddTarget(command);
  AddOutputs(command, "collapsed stacks on standard output");
  AddLast(command);
  AddSelection(command);
  AddAgentOptions(command, Scope::kDump);

  command = Add("heapdump", "Write a JVM's live objects, for a heap analyser", HeapDump);
  command->add_option("TARGET", arguments_.target, "A pid, a main class or jar")->required();
  AddList(command, "-o,--output,--file", arguments_.outputs, "FILE", "(candor-PID-TIME.hprof)");
  command->add_flag("--force", arguments_.force, "Replace the file if it exists");
}

void Parser::AddFileCommands() {
  const char* const inputs =
      "pprof, JFR, collapsed stacks or honest-profiler's log; - is standard input";
  CLI::App* command = Add("report", "Print a profile's hottest methods", Report);
  command->add_option("FILE", arguments_.inputs, inputs)->required();
  command
      ->add_option(
          "--by", arguments_.by,
          "What a row is: method (the default), line, thread, site, class, label or label:KEY")
      ->type_name("KIND");
  command->add_option("--sort", arguments_.sort, "The order of the rows (self)")
      ->transform(CLI::IsMember({"self", "total"}, CLI::ignore_case));
  command->add_option("-n,--top", arguments_.rows, "How many rows (30)")
      ->check(CLI::Range(1, 1 << 30));
  command->add_option("--callers", arguments_.callers_of, "Show who calls this method")
      ->type_name("METHOD");
  AddApp(command);
  AddSelection(command);
  AddAgentOptions(command, "event alloc wall lock live threads lines sig cutoff");

  command = Add("convert", "Change the format of profiles, merge or filter them", Convert);
  command->add_option("IN", arguments_.inputs, inputs)->required();
  AddOutputs(command, "standard output");
  AddList(command, "--include", arguments_.include, "PATTERN",
          "Keep only stacks with a frame or thread that holds this; * is a wildcard");
  AddList(command, "--exclude", arguments_.exclude, "PATTERN", "Leave such stacks out");
  AddSelection(command);
  command->add_flag("--reverse", arguments_.reverse, "Turn stacks round, leaf first");
  AddAgentOptions(command, Scope::kDump);

  command = Add("diff", "Say what changed between two profiles, beyond noise", ShowDiff);
  command->add_option("A B", arguments_.inputs, "Before and after")->required()->expected(2);
  AddList(command, "-o,--output", arguments_.outputs, "FILE",
          "Also write a differential flame graph (.html) or the text (.txt)");
  command
      ->add_option("--per", arguments_.per,
                   "Compare the cost of one operation, given how many each did")
      ->type_name("A_OPS,B_OPS");
  command
      ->add_option("--fail-above", arguments_.fail_above,
                   "Exit with 1 if something grew by more than this")
      ->type_name("PERCENT");
  AddApp(command);
  AddSelection(command);
  AddAgentOptions(command, "event alloc wall lock live");
}

CLI::App* Parser::Add(const char* name, const char* meaning, int (*command)(const Arguments&)) {
  return app_.add_subcommand(name, meaning)->ignore_case()->callback([this, command] {
    arguments_.command = command;
  });
}

void Parser::AddTarget(CLI::App* command) {
  command
      ->add_option("TARGET", arguments_.target,
                   "A pid, a main class or jar, or a controller's HOST:PORT")
      ->required();
  command->add_option("--tokenfile", arguments_.token_file, "The token of that controller")
      ->type_name("PATH");
}

void Parser::AddOutputs(CLI::App* command, const std::string& otherwise) {
  AddList(command, "-o,--output,--file", arguments_.outputs, "FILE",
          ".html, .pb.gz, .jfr, .txt or .collapsed; - is standard output; may be repeated (" +
              otherwise + ")");
}

void Parser::AddApp(CLI::App* command) {
  AddList(command, "--app", arguments_.app_prefixes, "PREFIX",
          "Charge library time to your code in this package");
}

void Parser::AddSelection(CLI::App* command) {
  command
      ->add_option("--from", arguments_.from,
                   "Leave out what came before: 90s from the start, -2m from the end, or 14:03:10")
      ->type_name("TIME");
  command->add_option("--to", arguments_.to, "Leave out what came after")->type_name("TIME");
  AddList(command, "--label", arguments_.labels, "KEY=VALUE",
          "Keep only samples with this label; * is a wildcard");
}

void Parser::AddLast(CLI::App* command) {
  command->add_option("--last", arguments_.last, "Only that much of the past, such as 30s")
      ->type_name("TIME");
}

void Parser::AddAgentOption(CLI::App* command, const OptionSpec& spec) {
  const std::map<std::string_view, std::string> letters = {
      {"event", "-e,"}, {"interval", "-i,"}, {"duration", "-d,"}};
  const std::string name(spec.name);
  std::string names = (letters.contains(name) ? letters.at(name) : "") + "--" + name;
  for (const std::string_view alias : Split(spec.aliases, " ")) names.append(",--").append(alias);
  std::string meaning(spec.meaning);
  if (spec.value.starts_with('[')) meaning.append("; --").append(name).append(spec.value);
  if (std::ranges::count(Split("report convert diff dump stop", " "), command->get_name()) > 0) {
    if (name == "event") meaning = "which events to show, or which one collapsed stacks are of";
    if (std::ranges::count(kEvents, spec.name, &EventInfo::name) > 0)
      meaning = "the same as -e " + name;
  }
  CLI::Option* const option = command->add_option(names)->description(meaning);
  if (spec.value.starts_with('=')) {
    option->type_name(std::string(spec.value.substr(1)));
  } else {
    // A value, if any, is joined with `=`; alone, the flag gives "true".
    option->expected(0);
  }
  option->group("Agent options")
      ->ignore_case()
      ->take_all()
      ->each([this, name](const std::string& value) {
        arguments_.agent_options.emplace_back(name, value == "true" ? "" : value);
      });
}

void Parser::AddAgentOptions(CLI::App* command, Scope scope) {
  for (const OptionSpec& spec : OptionTable()) {
    // The second list bears on files that the JVM writes, as it does only after `start`.
    if (spec.last_scope >= scope &&
        std::ranges::count(Split("file oneoff last", " "), spec.name) == 0 &&
        (command->get_name() == "start" ||
         std::ranges::count(Split("loop keep doe force", " "), spec.name) == 0)) {
      AddAgentOption(command, spec);
    }
  }
}

void Parser::AddAgentOptions(CLI::App* command, std::string_view names) {
  for (const OptionSpec& spec : OptionTable()) {
    if (std::ranges::count(Split(names, " "), spec.name) > 0) AddAgentOption(command, spec);
  }
}

std::string Parser::Explain(const CLI::ParseError& error, std::string_view first_word) {
  if (app_.got_subcommand("run") && dynamic_cast<const CLI::ExtrasError*>(&error) != nullptr) {
    return std::string(error.what()) + "; put -- before the command to run";
  }
  if (!app_.get_subcommands().empty()) {
    return std::string(error.what()) + "; see 'candor " +
           app_.get_subcommands().front()->get_name() + " --help'";
  }
  std::vector<std::string_view> names;
  for (const CLI::App* command : app_.get_subcommands({})) names.emplace_back(command->get_name());
  return "unknown command " + Quoted(first_word) + "; the nearest is " +
         Quoted(Nearest(first_word, names)) + ", and 'candor --help' lists them all";
}

std::optional<int> Parser::Parse(int count, char** words) {
  if (count < 2) {
    std::fputs(app_.help().c_str(), stderr);
    return kExitTrouble;
  }
  try {
    if (std::string_view(words[1]) == "help")
      app_.parse((count > 2 ? words[2] : "") + std::string(" --help"));
    app_.parse(count, words);
    return std::nullopt;
  } catch (const CLI::Success& asked) {
    return app_.exit(asked);
  } catch (const CLI::ParseError& error) {
    Say(Explain(error, words[1]));
    return kExitTrouble;
  }
}

}  // namespace

std::optional<int> ParseArguments(int count, char** words, Arguments& arguments) {
  return Parser(arguments).Parse(count, words);
}

}  // namespace candor
