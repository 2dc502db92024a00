#include "src/cli/attach/java_command.h"

#include <algorithm>
#include <array>
#include <utility>

namespace candor {
namespace {

using Words = std::vector<std::string>;

constexpr auto kOptionsWithValue = std::to_array<std::string_view>(
    {"-cp", "-classpath", "--class-path", "-p", "--module-path", "--upgrade-module-path",
     "--add-modules", "--limit-modules", "--add-exports", "--add-opens", "--add-reads",
     "--patch-module", "--enable-native-access", "--source"});

// Takes the quoted part that `text` starts with, and returns what is inside.
std::string TakeQuoted(std::string_view& text, bool escapes) {
  const char quote = text[0];
  std::string inside;
  size_t at = 1;
  for (; at < text.size() && text[at] != quote; ++at) {
    if (escapes && text[at] == '\n') break;
    if (escapes && text[at] == '\\' && at + 1 < text.size()) ++at;
    inside += text[at];
  }
  text.remove_prefix(at < text.size() && text[at] == quote ? at + 1 : at);
  return inside;
}

// Files have comments and escapes; variables have neither.
Words SplitWords(std::string_view text, bool is_file) {
  constexpr std::string_view kSpace = " \t\r\n\f\v";
  Words words;
  std::string word;
  while (!text.empty()) {
    if (text[0] == '"' || text[0] == '\'') {
      word += TakeQuoted(text, is_file);
    } else if (is_file && text[0] == '#' && word.empty()) {
      text.remove_prefix(std::min(text.find('\n'), text.size()));
    } else {
      const bool is_space = kSpace.find(text[0]) != std::string_view::npos;
      if (!is_space) word += text[0];
      if (is_space && !word.empty()) words.push_back(std::exchange(word, ""));
      text.remove_prefix(1);
    }
  }
  if (!word.empty()) words.push_back(word);
  return words;
}

Words Variable(const Words& environment, const std::string& name) {
  for (const std::string_view entry : environment) {
    if (entry.starts_with(name + "=")) return SplitWords(entry.substr(name.size() + 1), false);
  }
  return {};
}

class Parser {
 public:
  explicit Parser(const FileReader& read) : read_(read) {}

  void AddOption(const std::string& option) {
    constexpr std::string_view kOptionsFile = "-XX:VMOptionsFile=";
    if (!option.starts_with(kOptionsFile)) return command_.options.push_back(option);
    for (const std::string& inner : File(option.substr(kOptionsFile.size()))) {
      command_.options.push_back(inner);
    }
  }

  void AddLauncherWords(const Words& words) {
    for (const std::string& word : words) {
      if (!command_.main.empty() || !word.starts_with('@') || word.starts_with("@@")) {
        AddLauncherWord(word);
      } else {
        for (const std::string& inner : File(word.substr(1))) AddLauncherWord(inner);
      }
    }
  }

  // The flags file comes before everything else, wherever it was named.
  JavaCommand Finish() {
    constexpr std::string_view kFlagsFile = "-XX:Flags=";
    Words flags;
    for (const std::string& option : command_.options) {
      if (option.starts_with(kFlagsFile)) flags = File(option.substr(kFlagsFile.size()));
    }
    for (std::string& flag : flags) flag.insert(0, "-XX:");
    command_.options.insert(command_.options.begin(), flags.begin(), flags.end());
    return command_;
  }

 private:
  Words File(const std::string& path) {
    const std::optional<std::string> text = read_(path);
    if (!text) command_.unread_file = path;
    return SplitWords(text.value_or(""), true);
  }

  void AddLauncherWord(const std::string& word) {
    constexpr std::string_view kModule = "--module=";
    if (std::exchange(value_follows_, false)) return;
    if (!command_.main.empty()) {
      command_.arguments += (command_.arguments.empty() ? "" : " ") + word;
    } else if (word.starts_with(kModule)) {
      command_.main = word.substr(kModule.size());
    } else if (word.starts_with('-')) {
      value_follows_ = std::ranges::count(kOptionsWithValue, word) != 0;
      AddOption(word);
    } else {
      command_.main = word;  // after -jar and -m too
    }
  }

  const FileReader& read_;
  JavaCommand command_;
  bool value_follows_ = false;
};

}  // namespace

bool JavaCommand::TurnsOn(const std::string& flag) const {
  const std::string on = "-XX:+" + flag;
  const std::string off = "-XX:-" + flag;
  const auto last = std::find_if(options.rbegin(), options.rend(),
                                 [&](const auto& option) { return option == on || option == off; });
  return last != options.rend() && *last == on;
}

JavaCommand ParseJavaCommand(const Words& words, const Words& environment, const FileReader& read) {
  Parser parser(read);
  for (const auto& option : Variable(environment, "JAVA_TOOL_OPTIONS")) parser.AddOption(option);
  parser.AddLauncherWords(Variable(environment, "JDK_JAVA_OPTIONS"));
  if (!words.empty()) parser.AddLauncherWords(Words(words.begin() + 1, words.end()));
  for (const auto& option : Variable(environment, "_JAVA_OPTIONS")) parser.AddOption(option);
  return parser.Finish();
}

std::optional<JavaCommand> ReadJavaCommand(const ProcEntry& process, const RootFolder& root) {
  std::string program = process.Link("exe");
  if (program.empty()) program = process.Status().name;  // another user's
  if (BaseName(program) != "java" && BaseName(program) != "java (deleted)") return std::nullopt;
  return ParseJavaCommand(process.ReadList("cmdline"), process.ReadList("environ"),
                          [&](const std::string& path) { return root.Read(path); });
}

}  // namespace candor
