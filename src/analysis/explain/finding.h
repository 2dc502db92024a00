#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "src/profile/event.h"

namespace candor {

// What is wrong with a program, in words for its developer. docs/explain.md has each code's rule.
// The words hold names that the program chose, so each format makes them safe.
struct Finding {
  // Where a profile shows it.
  struct Proof {
    std::optional<Event> event{};  // one that it has; none for the profile as a whole
    std::string method{};          // as frames name it; empty for the event as a whole
  };

  std::string code;
  bool is_problem = false;  // else it is a note
  std::string title;
  std::vector<std::string> evidence{};
  std::string advice{};
  Proof proof{};
  // What it costs the program, as so many threads kept busy or waiting all the time.
  double impact = 0;
  std::map<std::string, double> figures{};
  std::vector<std::vector<std::string>> stacks{};  // each from its innermost frame

  // Findings that share one of these, a method or a phrase, are symptoms of one cause.
  std::vector<std::string> causes{};
  std::vector<std::string> also{};  // the codes of those that were joined to this one
};

struct Explanation {
  struct Gap {
    std::string check;
    std::string lack;  // "the lock event"
  };

  size_t Problems() const;

  std::vector<Finding> findings;  // problems first, each kind by impact
  std::vector<std::string> checked;
  std::vector<Gap> unchecked;
};

}  // namespace candor
