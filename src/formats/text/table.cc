#include "src/formats/text/table.h"

#include <algorithm>
#include <array>

#include "src/formats/safe_text.h"

namespace candor {
namespace {

bool StartsCharacter(char byte) { return (byte & 0xc0) != 0x80; }

size_t Length(std::string_view text) { return std::ranges::count_if(text, StartsCharacter); }

// Packages go first, as in `j/u/HashMap.put`; then the start, since the end tells most.
std::string Shortened(std::string name, size_t room) {
  for (size_t start = 0; Length(name) > room && !name.starts_with('[');) {
    const size_t slash = name.find('/', start);
    if (slash == std::string::npos || slash > name.find('(')) break;
    size_t kept = std::min(start + 1, slash);
    while (!StartsCharacter(name[kept])) ++kept;
    name.erase(kept, slash - kept);
    start = kept + 1;
  }
  if (Length(name) <= room) return name;
  size_t start = name.size();
  for (size_t kept = 1; kept < room;) kept += StartsCharacter(name[--start]) ? 1 : 0;
  return "…" + name.substr(start);
}

}  // namespace

void Page::Line(std::string_view text, Ink ink) const {
  constexpr std::array kCodes = {"", "\x1b[1m", "\x1b[2m", "\x1b[31m", "\x1b[32m"};
  const bool inked = colour && ink != Ink::kPlain;
  std::string line = inked ? kCodes.at(static_cast<size_t>(ink)) : "";
  out(line.append(text).append(inked ? "\x1b[0m\n" : "\n"));
}

void Page::Paragraph(std::string_view text, Ink ink) const {
  std::string line;
  while (!text.empty()) {
    const std::string_view word = text.substr(0, text.find(' ', 1));
    text.remove_prefix(word.size());
    if (width > 0 && !line.empty() && Length(line) + Length(word) > static_cast<size_t>(width)) {
      Line(line, ink);
      line = " ";
    }
    line += word;
  }
  Line(line, ink);
}

void WriteTable(const std::vector<TableRow>& rows, const Page& page) {
  std::vector<size_t> widths;
  for (const TableRow& row : rows) {
    widths.resize(std::max(widths.size(), row.figures.size()));
    for (size_t i = 0; i < row.figures.size(); ++i) {
      widths[i] = std::max(widths[i], Length(row.figures[i]));
    }
  }
  for (const TableRow& row : rows) {
    std::string line;
    for (size_t i = 0; i < widths.size(); ++i) {
      const std::string figure = i < row.figures.size() ? row.figures[i] : "";
      line.append(widths[i] - Length(figure), ' ').append(figure).append("  ");
    }
    line.append(row.indent, ' ');
    constexpr int kLeastRoom = 16;
    const int room = std::max(page.width - static_cast<int>(Length(line)), kLeastRoom);
    line += page.width > 0 ? Shortened(SafeText(row.name), room) : SafeText(row.name);
    page.Line(line, row.ink);
  }
}

}  // namespace candor
