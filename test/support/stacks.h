#pragma once

#include <string>
#include <vector>

namespace candor {

// Collapsed stacks, read back. Throws if the text breaks any rule of the format.
class Stacks {
 public:
  struct Line {
    std::string stack;
    std::vector<std::string> frames;
    double value;
  };

  explicit Stacks(const std::string& text);

  const std::vector<Line>& Lines() const { return lines_; }
  double Total() const { return Holding(""); }

  // The sum over the stacks that have these whole frames in a row, as in `A.caller;A.callee`.
  double Under(const std::string& frames) const { return Holding(";" + frames + ";"); }

  // The same for any piece of text.
  double Holding(const std::string& text) const;

 private:
  std::vector<Line> lines_;
};

}  // namespace candor
