#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "src/formats/sink.h"

namespace candor {

enum class Ink : uint8_t { kPlain, kBold, kFaint, kRed, kGreen };

struct Page {
  void Line(std::string_view text, Ink ink = Ink::kPlain) const;

  // Broken at spaces to fit the width, with later lines indented.
  void Paragraph(std::string_view text, Ink ink = Ink::kPlain) const;

  const Sink& out;
  bool colour = false;
  int width = 0;  // zero for no limit
};

// Figures, aligned to the right, and then a name, which is made safe and shortened to fit.
struct TableRow {
  std::vector<std::string> figures;
  std::string name;
  Ink ink = Ink::kPlain;
  size_t indent = 0;
};

void WriteTable(const std::vector<TableRow>& rows, const Page& page);

}  // namespace candor
