#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "src/cli/arguments.h"

namespace CLI {
class App;
}

// How a subcommand declares itself. CLI11 does the work, in one file, as it is slow to compile.
namespace candor {

// As with diff(1), 1 means that something differs.
inline constexpr int kExitChanged = 1;
inline constexpr int kExitTrouble = 2;

// The flags of one subcommand, which --help lists in the order of these calls. `names` is as in
// "-o,--output", and `type` stands for the value. Parsing fills the variables.
class Flags {
 public:
  Flags(CLI::App& command, Arguments& shared) : command_(command), shared_(shared) {}

  Arguments& Shared() const { return shared_; }

  // What must be given without a flag. A `count` of zero means one or more.
  void Word(const char* name, std::string& value, const std::string& meaning) const;
  void Words(const char* name, std::vector<std::string>& values, const std::string& meaning,
             int count = 0) const;

  void Switch(const char* names, bool& is_on, const std::string& meaning) const;
  void Count(const char* names, size_t& count, const std::string& meaning) const;
  void Value(const char* names, std::string& value, const char* type,
             const std::string& meaning) const;
  void Choice(const char* names, std::string& value, const std::vector<std::string>& choices,
              const std::string& meaning) const;

  // Repeatable, with one value each time, so that it swallows no word.
  void List(const char* names, std::vector<std::string>& values, const char* type,
            const std::string& meaning) const;

  // Repeatable, in any case, and under a heading of its own. Without a `type`, a value is optional
  // and joined with `=`; `take` gets an empty one if there is none.
  void Grouped(const char* heading, const std::string& names, std::string_view type,
               const std::string& meaning, std::function<void(const std::string&)> take) const;

 private:
  CLI::App& command_;
  Arguments& shared_;
};

class CommandLine {
 public:
  // Returns the exit code, or throws std::exception with one line for the user.
  using Action = std::function<int(const Arguments&)>;

  CommandLine();
  ~CommandLine();
  CommandLine(const CommandLine&) = delete;
  CommandLine& operator=(const CommandLine&) = delete;

  // `if_extra` is advice for when there are words that the subcommand has no use for.
  Flags Add(const char* name, const char* meaning, Action action, const char* if_extra = nullptr);

  // If there is nothing to run, because it asked for help or is wrong, says so and gives an exit
  // code.
  std::optional<int> Parse(const std::vector<std::string>& words);

  // Once it is parsed.
  const Arguments& Shared() const { return shared_; }
  int Run() const { return action_(shared_); }

 private:
  std::string Explain(const std::exception& error, std::string_view first_word) const;

  const std::unique_ptr<CLI::App> app_;
  Arguments shared_;
  Action action_;
  const char* if_extra_ = nullptr;
};

}  // namespace candor
