#include "test/support/stacks.h"

#include <utf8.h>

#include <sstream>
#include <stdexcept>

namespace candor {

Stacks::Stacks(const std::string& text) {
  if (!utf8::is_valid(text)) throw std::runtime_error("not UTF-8");
  if (!text.empty() && text.back() != '\n') throw std::runtime_error("the last line has no end");
  std::istringstream lines(text);
  for (std::string row; std::getline(lines, row);) {
    const size_t space = row.find_last_not_of("0123456789");
    if (space == std::string::npos || row[space] != ' ' || space + 1 == row.size()) {
      throw std::runtime_error("no value in: " + row);
    }
    Line line{row.substr(0, space), {}, std::stod(row.substr(space))};
    if (line.value == 0) throw std::runtime_error("an empty line: " + row);
    if (!lines_.empty() && lines_.back().stack >= line.stack) {
      throw std::runtime_error("not merged and sorted at: " + row);
    }
    std::istringstream frames(line.stack + ";");
    for (std::string frame; std::getline(frames, frame, ';');) {
      if (frame.empty()) throw std::runtime_error("an empty frame in: " + row);
      line.frames.push_back(frame);
    }
    lines_.push_back(std::move(line));
  }
}

double Stacks::Holding(const std::string& text) const {
  double sum = 0;
  for (const Line& line : lines_) {
    if ((";" + line.stack + ";").find(text) != std::string::npos) sum += line.value;
  }
  return sum;
}

}  // namespace candor
