#include "src/native/rule_cache.h"

#include <algorithm>

namespace candor {
namespace {

// .eh_frame_hdr as every linker writes it: version 1, a 4-byte pointer to .eh_frame, a 4-byte
// count, then sorted pairs of 4-byte offsets from the header, to a function and to its rules.
constexpr uint32_t kIndexFormat = 0x3b031b01;
constexpr uint64_t kIndexCountAt = 8;
constexpr uint64_t kIndexEntriesAt = 12;
constexpr uint64_t kIndexEntrySize = 8;

}  // namespace

const RuleCache::Rule& RuleCache::Rule::Frameless() {
  static const Rule kRule(UnwindRule::Frameless());
  return kRule;
}

RuleCache::Found RuleCache::Find(uint32_t library, uint64_t offset) {
  if (answers_.empty()) answers_.resize(size_t{1} << kAnswerBits);
  Answer& answer = answers_[((offset + library) * 0x9e3779b97f4a7c15) >> (64 - kAnswerBits)];
  if (answer.offset == offset && answer.library == library)
    return {{library, answer.size, answer.start}, &rules_[answer.rule]};
  const Found found = Search(library, offset);
  if (found.rule == nullptr || found.rule == &Rule::Frameless() || found.signal_frame ||
      rules_.size() > UINT16_MAX) {
    return found;
  }
  answer = {static_cast<uint32_t>(offset), static_cast<uint16_t>(library),
            static_cast<uint16_t>(found.rule - rules_.data()),
            static_cast<uint32_t>(found.frame.offset), found.frame.size};
  return found;
}

RuleCache::Found RuleCache::Search(uint32_t library, uint64_t offset) {
  if (offset >= UINT32_MAX) return WithoutRules(library, offset);
  const Function* function = Lookup(library, offset);
  if (function == nullptr) function = Load(library, offset);
  if (function == nullptr) return WithoutRules(library, offset);

  const auto rows = std::span(rows_).subspan(function->first_row, function->row_count);
  const auto row = std::ranges::upper_bound(rows, offset - function->start, {}, &Row::end);
  if (row == rows.end()) return WithoutRules(library, offset);
  return {{library, rows.back().end, function->start},
          row->rule == kNoRule ? nullptr : &rules_[row->rule],
          function->signal_frame != 0};
}

RuleCache::Found RuleCache::WithoutRules(uint32_t library, uint64_t offset) {
  const auto read = [&](uint64_t at, auto type) { return pages_.Get<decltype(type)>(library, at); };
  const std::optional<uint64_t> start = arch::StartOfFrameless(offset, read);
  return {{library, 1, start.value_or(offset)}, start ? &Rule::Frameless() : nullptr};
}

const RuleCache::Function* RuleCache::Lookup(uint32_t library, uint32_t offset) const {
  if (library >= functions_.size()) return nullptr;
  const std::vector<Function>& functions = functions_[library];
  const auto after = std::ranges::upper_bound(functions, offset, {}, &Function::start);
  return after != functions.begin() && offset < after[-1].next ? &after[-1] : nullptr;
}

std::optional<RuleCache::IndexEntry> RuleCache::SearchIndex(uint32_t library, uint32_t offset) {
  const uint64_t index = libraries_[library].unwind_index;
  if (index == 0 || pages_.Get<uint32_t>(library, index) != kIndexFormat) return std::nullopt;
  const auto count = pages_.Get<uint32_t>(library, index + kIndexCountAt);
  if (!count) return std::nullopt;

  IndexEntry found{.at = 0, .start = 0, .next = UINT32_MAX};
  for (uint64_t low = 0, high = *count; low < high;) {
    const uint64_t middle = (low + high) / 2;
    const uint64_t at = index + kIndexEntriesAt + middle * kIndexEntrySize;
    const auto distance = pages_.Get<int32_t>(library, at);
    if (!distance) return std::nullopt;
    const auto start = static_cast<uint32_t>(index + *distance);
    if (offset < start) {
      high = middle;
      found.next = start;
    } else {
      low = middle + 1;
      found.at = at;
      found.start = start;
    }
  }
  return found;
}

const RuleCache::Function* RuleCache::Load(uint32_t library, uint32_t offset) {
  const auto entry = SearchIndex(library, offset);
  if (!entry) return nullptr;
  const auto decoded =
      entry->at == 0 ? FunctionRules{} : dwarf_.Decode(library, entry->at, entry->start);
  if (!decoded) return nullptr;

  if (MemorySize() > kMaxSize) Clear();
  const Function function{entry->start, entry->next, static_cast<uint32_t>(rows_.size()),
                          static_cast<uint32_t>(decoded->rows.size()), decoded->signal_frame};
  for (const FunctionRules::Row& row : decoded->rows) rows_.push_back({row.end, Number(row.rule)});

  if (library >= functions_.size()) functions_.resize(library + 1);
  std::vector<Function>& functions = functions_[library];
  const size_t capacity = functions.capacity();
  const auto added = functions.insert(
      std::ranges::upper_bound(functions, function.start, {}, &Function::start), function);
  function_capacity_ += functions.capacity() - capacity;
  return &*added;
}

uint32_t RuleCache::Number(const UnwindRule& rule) {
  if (!rule.IsUsable()) return kNoRule;
  if (const auto known = numbers_.find(rule); known != numbers_.end()) return known->second;
  const auto number = static_cast<uint32_t>(rules_.size());
  rules_.emplace_back(numbers_.emplace(rule, number).first->first);
  return number;
}

void RuleCache::Clear() {
  functions_.clear();
  function_capacity_ = 0;
  rows_ = std::vector<Row>();
  rules_.clear();
  numbers_.clear();
  std::ranges::fill(answers_, Answer());
}

size_t RuleCache::MemorySize() const {
  constexpr size_t kNodeOverhead = 56;
  return functions_.capacity() * sizeof(std::vector<Function>) +
         function_capacity_ * sizeof(Function) + rows_.capacity() * sizeof(Row) +
         rules_.size() * (sizeof(UnwindRule) + sizeof(Rule) + kNodeOverhead) +
         answers_.size() * sizeof(Answer);
}

}  // namespace candor
