#pragma once

#include <string>

#include "src/cli/command_line.h"
#include "src/options/options.h"

// The flags that are agent options. A bad one throws std::invalid_argument.
namespace candor {

// What a subcommand does with events, which its --help words differently.
enum class Purpose : uint8_t { kRecord, kShow };

// Declare the options of those names, with spaces between, where `event` brings each event's own;
// or all that bear on the purpose, and with `jvm_writes` also those on files that the JVM writes
// itself.
void AddAgentFlags(const Flags& flags, Purpose purpose, std::string_view names);
void AddAllAgentFlags(const Flags& flags, Purpose purpose, bool jvm_writes = false);

// Laid over `base`.
Options OptionsOf(const Arguments& arguments, Options base = {});

// As the agent takes them, each followed by a comma: those on what to record, or all.
std::string RecordingOptions(const Arguments& arguments);
std::string AllOptions(const Arguments& arguments);

// `name=value,`, unless the value cannot stand in such a list.
std::string OptionText(const std::string& name, const std::string& value);

// A path that the agent will take as it is.
std::string WithoutFields(const std::string& path);

// Empty if the flags name none, or all.
std::vector<Event> NamedEvents(const Arguments& arguments);

// The events that the flags name, which the profile must hold; all that it holds if they name none.
std::vector<Event> ChosenEvents(const Arguments& arguments, const Profile& profile);

}  // namespace candor
