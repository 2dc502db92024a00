#include "src/options/asprof_flags.h"

#include <algorithm>
#include <cctype>
#include <map>
#include <optional>
#include <span>
#include <stdexcept>

#include "src/options/asprof_options.h"
#include "src/options/option_table.h"
#include "src/options/text.h"

namespace candor {
namespace {

// A flag and its value, or a word that stands alone.
struct Piece {
  bool IsFlag() const { return word.size() > 1 && word.front() == '-'; }
  std::string_view Name() const {
    return std::string_view(word).substr(std::min(word.find_first_not_of('-'), word.size()));
  }

  std::string word;
  std::optional<std::string> value{};
};

bool IsOneOf(std::string_view word, std::string_view words) {
  return std::ranges::count(Split(words, " "), word) > 0;
}

const OptionSpec* OwnOption(std::string_view name) {
  const auto found = std::ranges::find_if(OptionTable(), [&](const OptionSpec& spec) {
    return Lower(spec.name) == Lower(name) || IsOneOf(Lower(name), Lower(spec.aliases));
  });
  return found == OptionTable().end() ? nullptr : &*found;
}

std::string LongFlag(const std::string& word) {
  static const auto* const kFlags =
      new std::map<std::string, std::string>{{"-t", "--threads"},
                                             {"-s", "--simple"},
                                             {"-n", "--norm"},
                                             {"-g", "--sig"},
                                             {"-a", "--ann"},
                                             {"-l", "--lib"},
                                             {"-j", "--depth"},
                                             {"-F", "--features"},
                                             {"-I", "--include-name"},
                                             {"-X", "--exclude-name"},
                                             {"--include", "--include-name"},
                                             {"--exclude", "--exclude-name"}};
  return kFlags->contains(word) ? kFlags->at(word) : word;
}

bool TakesValue(const Piece& flag) {
  const OptionSpec* const spec = OwnOption(flag.Name());
  return IsOneOf(flag.Name(),
                 "d e f i o L output app last from to label jvm slower-than fail-on callers "
                 "include-name exclude-name") ||
         AsprofOptionTakesValue(flag.Name()) || (spec != nullptr && spec->value.starts_with('='));
}

bool MayTakeAmount(const Piece& flag) {
  const OptionSpec* const spec = flag.IsFlag() && !flag.value ? OwnOption(flag.Name()) : nullptr;
  return spec != nullptr && IsOneOf(spec->value, "[=TIME] [=SIZE] [=N]");
}

std::vector<Piece> PiecesOf(std::span<const std::string> words) {
  std::vector<Piece> pieces;
  for (size_t i = 0; i < words.size(); ++i) {
    Piece& piece = pieces.emplace_back(Piece{LongFlag(words[i])});
    if (const size_t equals = piece.word.find('=');
        piece.word.starts_with("--") && equals != std::string::npos) {
      piece = {LongFlag(piece.word.substr(0, equals)), piece.word.substr(equals + 1)};
    } else if (piece.IsFlag() && TakesValue(piece) && i + 1 < words.size()) {
      piece.value = words[++i];
    }
  }
  return pieces;
}

// In `--alloc 1m PID`. The last word that stands alone is the target, even after such a flag.
void JoinAmounts(std::vector<Piece>& pieces, ptrdiff_t targets) {
  ptrdiff_t spare = std::ranges::count(pieces, false, &Piece::IsFlag) - targets;
  for (size_t i = 0; i + 1 < pieces.size() && spare > 0; ++i) {
    if (!MayTakeAmount(pieces[i]) ||
        std::isdigit(static_cast<unsigned char>(pieces[i + 1].word[0])) == 0)
      continue;
    pieces[i].value = pieces[i + 1].word;
    pieces.erase(pieces.begin() + static_cast<ptrdiff_t>(i) + 1);
    --spare;
  }
}

bool HasFlag(const std::vector<Piece>& pieces, std::string_view flags) {
  return std::ranges::any_of(pieces,
                             [&](const Piece& piece) { return IsOneOf(piece.word, flags); });
}

bool NamesFormats(const std::string& value) {
  const auto is_format = [](std::string_view format) {
    return IsOneOf(Cut(format, "=").first,
                   "flat traces summary collapsed flamegraph tree jfr otlp");
  };
  return !Split(value, ",").empty() && std::ranges::all_of(Split(value, ","), is_format);
}

// Takes asprof's action out, and returns Candor's command for it.
std::string TakeAction(std::vector<Piece>& pieces) {
  const auto found = std::ranges::find_if(pieces, [](const Piece& piece) {
    return IsOneOf(piece.word, "start resume stop dump status collect list metrics dumpheap");
  });
  if (found == pieces.end()) return HasFlag(pieces, "--loop") ? "start" : "record";
  const std::string action = found->word;
  pieces.erase(found);
  if (action == "list")
    throw std::invalid_argument(
        "'candor record --help' lists the events, and 'candor list' the JVMs");
  if (action == "metrics")
    throw std::invalid_argument("start the agent with http=PORT, and read /metrics there");
  return action == "resume"     ? "start"
         : action == "collect"  ? "record"
         : action == "dumpheap" ? "heapdump"
                                : action;
}

void AddAsFlags(std::string_view options, std::vector<std::string>& words,
                std::vector<Warning>& remarks) {
  for (const std::string& option : InOwnWords(options, Scope::kStart, remarks))
    words.push_back("--" + option);
}

// There `--alloc` alone records nothing else.
void ChooseOnlyNamedEvents(std::vector<Piece>& pieces) {
  if (HasFlag(pieces, "-e --event --all --ttsp --cpu")) return;
  const auto first = std::ranges::find_if(pieces, [](const Piece& piece) {
    return IsOneOf(piece.word, "--alloc --lock --wall --nativemem --live --trace");
  });
  if (first != pieces.end()) pieces.push_back({"-e", std::string(first->Name())});
}

void AddPiece(const Piece& piece, std::vector<std::string>& words, std::vector<Warning>& remarks) {
  const std::string value = piece.value.value_or("");
  if (piece.word == "jps")
    throw std::invalid_argument("give the JVM's pid or name; 'candor list' shows them");
  if (piece.word == "-L") return;  // the command has the warnings, and the JVM's log stays quiet
  if (piece.word == "-o" && NamesFormats(value)) return AddAsFlags(value, words, remarks);
  if (piece.word.starts_with("--") && IsAsprofOption(piece.Name())) {
    // Only `features` has a list, and it has no effect.
    return AddAsFlags(
        std::string(piece.Name()) + (piece.value ? "=" + value.substr(0, value.find(',')) : ""),
        words, remarks);
  }
  if (piece.value && piece.word.starts_with("--") && !value.empty())
    return words.push_back(piece.word + "=" + value);
  words.push_back(piece.word == "-f" ? "-o" : piece.word);
  if (piece.value) words.push_back(value);
}

}  // namespace

std::vector<std::string> FromAsprof(std::vector<std::string> words, std::vector<Warning>& remarks) {
  if (words.empty() || IsOneOf(words[0], "-h --help --version")) return words;
  if (IsOneOf(words[0], "-v version")) return {"--version"};
  const bool has_command = IsOneOf(Lower(words[0]), "record run start stop dump top explain");
  const bool is_asprofs = words[0].starts_with('-') ||
                          IsOneOf(words[0], "resume collect metrics dumpheap jps") ||
                          words[0].find_first_not_of("0123456789") == std::string::npos ||
                          (words[0] == "list" && words.size() == 2 && !words[1].starts_with('-'));
  if (!has_command && !is_asprofs) return words;
  const auto end = std::ranges::find(words, "--");
  // Without `--`, the program's own flags could be taken for ours.
  if (Lower(words[0]) == "run" && end == words.end()) return words;
  std::vector<Piece> pieces = PiecesOf({words.begin() + (has_command ? 1 : 0), end});
  std::vector<std::string> own = {has_command ? words[0] : TakeAction(pieces)};
  JoinAmounts(pieces, end == words.end() ? 1 : 0);
  if (!has_command && own[0] != "stop" && own[0] != "dump") ChooseOnlyNamedEvents(pieces);
  if (HasFlag(pieces, "--ttsp"))
    std::erase_if(pieces, [](const Piece& piece) { return IsOneOf(piece.word, "-e --event"); });
  bool has_format = false;
  bool has_file = false;
  for (const Piece& piece : pieces) {
    const bool is_format = piece.word == "-o" && NamesFormats(piece.value.value_or(""));
    has_format = has_format || is_format;
    has_file = has_file || (!is_format && IsOneOf(piece.word, "-o -f --output --file"));
    AddPiece(piece, own, remarks);
  }
  if (has_format && !has_file && own[0] != "start") own.insert(own.end(), {"-o", "-"});
  own.insert(own.end(), end, words.end());
  return own;
}

}  // namespace candor
