#include "src/cli/command_line.h"

#include <CLI/CLI.hpp>
#include <cstdio>
#include <utility>

#include "src/cli/terminal.h"
#include "src/cli/version.h"
#include "src/options/text.h"

namespace candor {

void Flags::Word(const char* name, std::string& value, const std::string& meaning) const {
  command_.add_option(name, value, meaning)->required();
}

void Flags::Words(const char* name, std::vector<std::string>& values, const std::string& meaning,
                  int count) const {
  CLI::Option* const option = command_.add_option(name, values, meaning)->required();
  if (count > 0) option->expected(count);
}

void Flags::Switch(const char* names, bool& is_on, const std::string& meaning) const {
  command_.add_flag(names, is_on, meaning);
}

void Flags::Count(const char* names, size_t& count, const std::string& meaning) const {
  command_.add_option(names, count, meaning)->check(CLI::Range(1, 1 << 30));
}

void Flags::Value(const char* names, std::string& value, const char* type,
                  const std::string& meaning) const {
  command_.add_option(names, value, meaning)->type_name(type);
}

void Flags::Choice(const char* names, std::string& value, const std::vector<std::string>& choices,
                   const std::string& meaning) const {
  command_.add_option(names, value, meaning)->transform(CLI::IsMember(choices, CLI::ignore_case));
}

void Flags::List(const char* names, std::vector<std::string>& values, const char* type,
                 const std::string& meaning) const {
  command_.add_option(names, values, meaning)->allow_extra_args(false)->type_name(type);
}

void Flags::Grouped(const char* heading, const std::string& names, std::string_view type,
                    const std::string& meaning,
                    std::function<void(const std::string&)> take) const {
  CLI::Option* const option = command_.add_option(names)->description(meaning);
  type.empty() ? option->expected(0) : option->type_name(std::string(type));
  // Alone, the flag gives "true".
  option->group(heading)->ignore_case()->take_all()->each(
      [take = std::move(take)](const std::string& value) { take(value == "true" ? "" : value); });
}

CommandLine::CommandLine()
    : app_(std::make_unique<CLI::App>("Candor, a profiler for HotSpot JVMs.", "candor")) {
  app_->set_version_flag("--version", std::string("candor ") + kVersion);
  app_->require_subcommand(1);
  app_->footer(
      "Begin with 'candor list', then 'candor explain PID'. Each command has its own --help.");
}

CommandLine::~CommandLine() = default;

Flags CommandLine::Add(const char* name, const char* meaning, Action action, const char* if_extra) {
  CLI::App* const command = app_->add_subcommand(name, meaning)->ignore_case();
  command->preparse_callback([this, action = std::move(action), if_extra](size_t /*words*/) {
    action_ = action;
    if_extra_ = if_extra;
  });
  return {*command, shared_};
}

std::string CommandLine::Explain(const std::exception& error, std::string_view first_word) const {
  if (if_extra_ != nullptr && dynamic_cast<const CLI::ExtrasError*>(&error) != nullptr)
    return std::string(error.what()) + "; " + if_extra_;
  if (!app_->get_subcommands().empty()) {
    return std::string(error.what()) + "; see 'candor " +
           app_->get_subcommands().front()->get_name() + " --help'";
  }
  std::vector<std::string_view> names;
  for (const CLI::App* command : app_->get_subcommands({})) names.emplace_back(command->get_name());
  return "unknown command " + Quoted(first_word) + "; the nearest is " +
         Quoted(Nearest(first_word, names)) + ", and 'candor --help' lists them all";
}

std::optional<int> CommandLine::Parse(const std::vector<std::string>& words) {
  if (words.empty()) {
    std::fputs(app_->help().c_str(), stderr);
    return kExitTrouble;
  }
  try {
    if (words[0] == "help") app_->parse((words.size() > 1 ? words[1] : "") + " --help");
    app_->parse(std::vector(words.rbegin(), words.rend()));
    return std::nullopt;
  } catch (const CLI::Success& asked) {
    return app_->exit(asked);
  } catch (const CLI::ParseError& error) {
    Say(Explain(error, words[0]));
    return kExitTrouble;
  }
}

}  // namespace candor
