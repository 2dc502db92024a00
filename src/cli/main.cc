#include <exception>
#include <new>

#include "src/cli/agent_options.h"
#include "src/cli/subcommands.h"
#include "src/cli/terminal.h"
#include "src/options/asprof_flags.h"

int main(int count, char** words) {
  try {
    candor::CommandLine line;
    for (candor::Subcommand* const add : candor::kSubcommands) add(line);
    std::vector<candor::Warning> remarks;
    if (const auto code = line.Parse(candor::FromAsprof({words + 1, words + count}, remarks)))
      return *code;
    for (const candor::Warning& remark : remarks) candor::Say(remark.text);
    for (const std::string& sentence : candor::Sentences(candor::OptionsOf(line.Shared()).unheeded))
      candor::Say(sentence);
    const int code = line.Run();
    candor::FlushOutput();
    return code;
  } catch (const std::bad_alloc&) {
    candor::Say(
        "there is not enough memory for this profile; raise the limit (ulimit -v, or the "
        "container's), or use a larger machine");
    return candor::kExitTrouble;
  } catch (const std::exception& error) {
    candor::Say(error.what());
    return candor::kExitTrouble;
  }
}
