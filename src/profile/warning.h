#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace candor {

// What a profile's reader should know. People read the text; programs go by the rest.
struct Warning {
  using Numbers = std::map<std::string, int64_t>;

  Warning(std::string_view word, std::string sentence, std::string_view about = {},
          Numbers amounts = {});

  bool operator==(const Warning&) const = default;

  // A word from docs/ledger.md, or a later release's. Empty if the file was saved without codes,
  // and then the text is all that is known.
  std::string code;
  std::string text;
  std::string subject;  // the event, option or the like, where a code can apply to several
  Numbers numbers;
};

std::vector<std::string> Sentences(const std::vector<Warning>& warnings);

// Whether a file needs more than the sentences.
bool HasCodes(const std::vector<Warning>& warnings);

// False, with nothing added, if one of them says the same.
bool AddOnce(std::vector<Warning>& warnings, Warning warning);

}  // namespace candor
