#pragma once

#include <string>
#include <utility>
#include <vector>

namespace candor {

// What the flags that several subcommands share were given, as typed. Each group is declared in the
// file that reads it, and stays empty in a subcommand without it.
struct Arguments {
  // target.h
  std::string target;
  std::string token_file;

  // agent_options.h: name and value
  std::vector<std::pair<std::string, std::string>> agent_options;

  // inputs.h
  std::vector<std::string> inputs;

  // destinations.h
  std::vector<std::string> outputs;
  std::vector<std::string> app_prefixes;

  // selection.h
  std::string from;
  std::string to;
  std::string slower_than;
  std::vector<std::string> labels;
  std::vector<std::string> jvms;
  std::vector<std::string> include;
  std::vector<std::string> exclude;
};

}  // namespace candor
