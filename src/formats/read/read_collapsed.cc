#include "src/formats/read/read_collapsed.h"

#include <algorithm>
#include <deque>
#include <string>
#include <vector>

#include "src/analysis/edit/profile_builder.h"
#include "src/formats/read/bare_event.h"
#include "src/formats/read/decimal.h"
#include "src/formats/read/frame_text.h"
#include "src/formats/read/limits.h"

namespace candor {
namespace {

std::string_view TrimEnd(std::string_view text) {
  return text.substr(0, text.find_last_not_of(" \t\r") + 1);
}

std::string_view Trim(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
  return TrimEnd(text);
}

// Empty unless a blank comes before it.
std::string_view LastWord(std::string_view line) {
  const size_t blank = line.find_last_of(" \t");
  return blank == kNowhere ? "" : line.substr(blank + 1);
}

[[noreturn]] void RefuseCount(std::string_view line) {
  const std::string_view word = LastWord(line);
  if (word.starts_with('-') && ParseDecimal(word.substr(1))) {
    throw std::runtime_error("the count " + std::string(word.substr(0, 40)) + " is negative");
  }
  constexpr size_t kShown = 60;
  const std::string end = line.size() > kShown
                              ? "..." + std::string(line.substr(line.size() - kShown))
                              : std::string(line);
  throw std::runtime_error("expected frames, a space and a count, as in `main;work 12`, not `" +
                           end + "`");
}

class CollapsedReader {
 public:
  void AddLine(std::string_view line) {
    // Files that were joined with `cat` have one in the middle.
    if (line.starts_with("\xef\xbb\xbf")) line.remove_prefix(3);
    line = TrimEnd(line);
    if (line.find('\r') != kNowhere) {
      throw std::runtime_error("a carriage return is inside the line; end lines with LF or CRLF");
    }
    if (line.empty() || line.starts_with('#')) return;
    const std::string_view word = LastWord(line);
    const std::optional<Billionths> value = ParseDecimal(word);
    if (!value) RefuseCount(line);
    if ((total_ += *value) > kMostBillionths) {
      throw std::runtime_error("the counts add up to more than 64 bits can hold");
    }
    const std::string_view stack = Trim(line.substr(0, line.size() - word.size()));
    ++lines_;
    if (lines_with_two_counts_ + 1 == lines_ && ParseDecimal(LastWord(stack)))
      ++lines_with_two_counts_;
    if (*value > 0) AddStack(stack, *value);
  }

  Profile Finish(std::optional<Event> named) && {
    const Event event = kDefaultEvent;  // until the stacks are known
    const int64_t step = Step();
    Billionths carried = step / 2;
    for (uint32_t row = 0; row < rows_.Size(); ++row) {
      carried += values_[row];
      const auto weight = static_cast<int64_t>(carried / step);
      carried %= step;
      const auto count = static_cast<int64_t>((values_[row] + kBillion / 2) / kBillion);
      builder_.AddSample({event, static_cast<uint32_t>(rows_[row] >> 32), StackOf(row),
                          std::max<int64_t>(count, 1), weight});
    }
    Ledger ledger;
    ledger.events = {{.event = event,
                      .interval = kBillion / step,
                      .sampled_total = builder_.TotalWeight(event),
                      .is_bare = true}};
    if (total_ == 0) ledger.warnings.emplace_back("no_samples", "the file holds no samples");
    if (lines_ > 0 && lines_with_two_counts_ == lines_) {
      ledger.warnings.emplace_back(
          "two_counts",
          "every line ends in two numbers, as difffolded.pl writes them; the first was read as "
          "part of the last frame's name");
    }
    Profile profile = std::move(builder_).Finish(std::move(ledger));
    FileUnder(profile,
              named                    ? *named
              : EndsInClasses(profile) ? Event::kAlloc
                                       : event,
              named.has_value());
    return profile;
  }

 private:
  void AddStack(std::string_view text, Billionths value) {
    const std::string_view root = text.substr(0, text.find(';'));
    const std::optional<Thread> named = ParseThread(root);
    if (named) text.remove_prefix(root.size());
    const uint32_t thread = builder_.AddThread(named.value_or(Thread{"", 0}));
    if (thread == threads_) {
      kTableLimit.Check(++threads_);
      kNameLimit.Check(name_bytes_ += root.size());
    }

    StackId stack = StackTree::kEmpty;
    for (size_t depth = 0; !text.empty();) {
      const std::string_view frame = text.substr(0, text.find(';'));
      text.remove_prefix(std::min(frame.size() + 1, text.size()));
      if (frame.empty()) continue;
      kDepthLimit.Check(++depth);
      stack = builder_.Stacks().Push(stack, FrameOf(frame));
    }
    if (stack == StackTree::kEmpty && !named)
      stack = builder_.Stacks().Push(stack, FrameOf("[unknown]"));
    kTreeLimit.Check(builder_.Stacks().Size());

    const uint32_t row = rows_.Intern((uint64_t{thread} << 32) | stack);
    kRowLimit.Check(rows_.Size());
    values_.resize(rows_.Size());
    values_[row] += value;
  }

  FrameId FrameOf(std::string_view text) {
    if (const uint32_t known = texts_.Find(text); known != Texts::kAbsent) return frames_[known];
    if (text.find('\0') != kNowhere) throw std::runtime_error("the line holds binary data");
    kTableLimit.Check(frames_.size() + 1);
    kNameLimit.Check(name_bytes_ += text.size());
    texts_.Intern(text_storage_.emplace_back(text));
    const FrameParts parts = ParseFrame(Trim(text));
    const uint32_t function = builder_.AddFunction({std::string(parts.name)});
    return frames_.emplace_back(builder_.AddFrame({function, parts.line, parts.kind}));
  }

  StackId StackOf(uint32_t row) const { return static_cast<StackId>(rows_[row]); }

  // The billionths in one unit of weight.
  int64_t Step() const {
    int64_t step = kBillion;
    for (const Billionths value : values_) {
      while (value % step != 0 && total_ / (step / 10) < INT64_MAX) step /= 10;
    }
    return step;
  }

  using Texts = Interner<std::string_view>;

  ProfileBuilder builder_;
  std::deque<std::string> text_storage_;
  Texts texts_;
  std::vector<FrameId> frames_;       // by text
  Interner<uint64_t, MixBits> rows_;  // thread and stack
  std::vector<Billionths> values_;    // by row
  Billionths total_ = 0;
  uint64_t threads_ = 0;
  uint64_t name_bytes_ = 0;
  uint64_t lines_ = 0;
  uint64_t lines_with_two_counts_ = 0;
};

// Valid until the next call. `searched` spares a long line from being scanned again and again.
std::optional<std::string_view> NextLine(Input& input) {
  for (size_t searched = 0;;) {
    const size_t end = input.Window().find('\n', searched);
    searched = std::min(end, input.Window().size());
    kLineLimit.Check(searched);
    if (end == kNowhere && input.Extend()) continue;
    if (input.Window().empty()) return std::nullopt;
    const std::string_view line = input.Window().substr(0, searched);
    input.Consume(searched + (end == kNowhere ? 0 : 1));
    return line;
  }
}

}  // namespace

bool BeginsAsCollapsed(std::string_view head) {
  head.remove_prefix(std::min(head.find_first_not_of("\r\n"), head.size()));
  const std::string_view line = TrimEnd(head.substr(0, head.find('\n')));
  return line.find('\0') == kNowhere && ParseDecimal(LastWord(line)).has_value();
}

Profile ReadCollapsed(Input& input, std::optional<Event> named) {
  CollapsedReader reader;
  uint64_t number = 1;
  try {
    for (; const std::optional<std::string_view> line = NextLine(input); ++number)
      if (!line->empty()) reader.AddLine(*line);
  } catch (const std::runtime_error& error) {
    throw LineError(number, error.what());
  }
  return std::move(reader).Finish(named);
}

}  // namespace candor
