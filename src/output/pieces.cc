#include "src/output/pieces.h"

#include <algorithm>
#include <array>
#include <stdexcept>

#include "src/options/quantities.h"
#include "src/options/text.h"

namespace candor {
namespace {

constexpr std::array<std::string_view, 3> kKindNames = {"part", "whole", "last"};

[[noreturn]] void RefusePiece(std::string_view line) {
  throw std::runtime_error("a piece of a profile cannot begin " + Quoted(line));
}

}  // namespace

std::string PieceText(const Piece& piece) {
  std::string text(kKindNames.at(static_cast<size_t>(piece.kind)));
  for (const std::string& file : piece.files) text.append(" ").append(std::to_string(file.size()));
  text += '\n';
  for (const std::string& file : piece.files) text += file;
  return text;
}

std::optional<Piece> TakePiece(std::string_view& text) {
  constexpr size_t kLongestLine = 1024;
  const std::string_view line = text.substr(0, text.substr(0, kLongestLine).find('\n'));
  if (line.size() >= kLongestLine) RefusePiece(line);
  if (line.size() == text.size()) return std::nullopt;

  const auto [word, numbers] = Cut(line, " ");
  const auto* const name = std::ranges::find(kKindNames, word);
  if (name == kKindNames.end() || numbers.empty()) RefusePiece(line);
  std::string_view rest = text.substr(line.size() + 1);
  std::vector<std::string_view> files;
  for (const std::string_view number : Split(numbers, " ")) {
    size_t size = 0;
    try {
      size = ParseInteger(number, 1, INT32_MAX);
    } catch (const std::invalid_argument&) {
      RefusePiece(line);
    }
    if (size > rest.size()) return std::nullopt;
    files.push_back(rest.substr(0, size));
    rest.remove_prefix(size);
  }
  text = rest;
  return Piece{static_cast<Piece::Kind>(name - kKindNames.begin()), {files.begin(), files.end()}};
}

}  // namespace candor
