#include "src/formats/text/findings_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <map>

#include "src/analysis/methods/names.h"
#include "src/formats/numbers.h"
#include "src/formats/safe_text.h"

namespace candor {
namespace {

std::string ShellWord(std::string_view word) {
  const auto is_plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 ||
           std::string_view("._/-+:").find(static_cast<char>(letter)) != std::string_view::npos;
  };
  if (std::ranges::all_of(word, is_plain)) return std::string(word);
  std::string quoted = "'";
  for (const char letter : SafeText(word))
    quoted += letter == '\'' ? "'\\''" : std::string(1, letter);
  return quoted + "'";
}

void WriteIndented(const std::string& text, const Page& page, Ink ink = Ink::kPlain) {
  constexpr int kIndent = 3;
  const Sink indented = [&](std::string_view line) {
    page.out(std::string(kIndent, ' ').append(line));
  };
  Page{indented, page.colour, std::max(page.width - kIndent, 0)}.Paragraph(SafeText(text), ink);
}

void WriteFinding(const Finding& finding, size_t number, const std::string& file,
                  const Page& page) {
  page.Paragraph(
      SafeText((finding.is_problem ? std::to_string(number) + ". " : "Note: ") + finding.title),
      finding.is_problem ? Ink::kBold : Ink::kPlain);
  for (const std::string& sentence : finding.evidence) WriteIndented(sentence, page);
  WriteIndented(finding.advice, page, Ink::kGreen);
  if (!file.empty()) page.Line("   More: " + CommandFor(finding, file), Ink::kFaint);
  page.Line("");
}

}  // namespace

std::string CommandFor(const Finding& finding, const std::string& file) {
  const auto& [event, method] = finding.proof;
  std::string command = "candor report " + ShellWord(file.starts_with('-') ? "./" + file : file);
  if (!event) return command;
  command.append(" -e ").append(InfoOf(*event).name);
  return method.empty() ? command : command + " --callers " + ShellWord(Dotted(method));
}

void WriteExplanation(const Explanation& all, const std::string& file, const Page& page) {
  if (all.Problems() == 0) {
    page.Line("No problem was found.", Ink::kBold);
    page.Line("");
  }
  for (size_t i = 0; i < all.findings.size(); ++i) WriteFinding(all.findings[i], i + 1, file, page);
  if (!all.checked.empty())
    page.Paragraph(fmt::format("Checked: {}.", fmt::join(all.checked, ", ")), Ink::kFaint);
  std::map<std::string, std::vector<std::string>> by_lack;
  for (const auto& [check, lack] : all.unchecked) by_lack[lack].push_back(check);
  for (const auto& [lack, checks] : by_lack)
    page.Paragraph(fmt::format("Not checked, for lack of {}: {}.", lack, fmt::join(checks, ", ")),
                   Ink::kFaint);
}

void WriteTopProblems(const Explanation& all, const std::string& file, const Page& page) {
  constexpr size_t kMost = 3;
  if (all.Problems() == 0) return;
  page.Line("");
  for (size_t i = 0; i < std::min(all.Problems(), kMost); ++i)
    WriteFinding(all.findings[i], i + 1, file, page);
  if (all.Problems() > kMost)
    page.Line("'candor explain' lists " +
                  Counted(static_cast<double>(all.Problems() - kMost), "more problem") + ".",
              Ink::kFaint);
}

}  // namespace candor
