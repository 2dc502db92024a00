#pragma once

#include <array>

#include "src/cli/command_line.h"

// Each of these is in a file of its own, with the subcommand's flags and what it does.
namespace candor {

using Subcommand = void(CommandLine& line);

Subcommand AddList, AddExplain, AddRecord, AddRun, AddTop, AddControlCommands, AddHeapDump,
    AddReport, AddConvert, AddDiff;

// In the order of --help.
inline constexpr std::array kSubcommands = {
    AddList,     AddExplain, AddRecord,  AddRun, AddTop, AddControlCommands,
    AddHeapDump, AddReport,  AddConvert, AddDiff};

}  // namespace candor
