#pragma once

#include <map>
#include <vector>

#include "src/native/dwarf.h"

namespace candor {

// The unwind rules of the functions that samples have touched. A function is decoded whole, since
// samples land all over it, and equal rules are kept once. Past kMaxSize it starts afresh.
class RuleCache {
 public:
  static constexpr size_t kMaxSize = 4 << 20;

  struct Rule {
    explicit Rule(const UnwindRule& rule)
        : full(&rule), simple(rule.Simplified()), is_outermost(rule.IsOutermost()) {}
    static const Rule& Frameless();

    const UnwindRule* full;
    std::optional<SimpleRule> simple;
    bool is_outermost;
  };
  struct Found {
    NativeFrame frame;
    const Rule* rule = nullptr;  // if there is a usable one; good until the next call
    bool signal_frame = false;
  };

  RuleCache(const LibraryMap& libraries, PageCache& pages, Dwarf& dwarf)
      : libraries_(libraries), pages_(pages), dwarf_(dwarf) {}

  Found Find(uint32_t library, uint64_t offset);
  size_t MemorySize() const;

 private:
  static constexpr uint32_t kNoRule = UINT32_MAX;

  struct Function {
    uint32_t start;
    uint32_t next;  // where the following function starts; any gap before it has no rules
    uint32_t first_row;
    uint32_t row_count : 31;
    uint32_t signal_frame : 1;
  };
  struct Row {
    uint32_t end;  // from the start of the function
    uint32_t rule;
  };
  struct IndexEntry {
    uint64_t at;
    uint32_t start;
    uint32_t next;
  };

  // An earlier answer. Nearly all questions are about return addresses, which are few.
  struct Answer {
    uint32_t offset = 0;
    uint16_t library = UINT16_MAX;
    uint16_t rule = 0;
    uint32_t start = 0;
    uint32_t size = 0;
  };
  static constexpr int kAnswerBits = 13;

  Found Search(uint32_t library, uint64_t offset);
  Found WithoutRules(uint32_t library, uint64_t offset);
  const Function* Lookup(uint32_t library, uint32_t offset) const;
  const Function* Load(uint32_t library, uint32_t offset);
  std::optional<IndexEntry> SearchIndex(uint32_t library, uint32_t offset);
  uint32_t Number(const UnwindRule& rule);
  void Clear();

  const LibraryMap& libraries_;
  PageCache& pages_;
  Dwarf& dwarf_;
  std::vector<std::vector<Function>> functions_;  // by library, then by address
  size_t function_capacity_ = 0;
  std::vector<Row> rows_;
  std::map<UnwindRule, uint32_t> numbers_;
  std::vector<Rule> rules_;
  std::vector<Answer> answers_;
};

}  // namespace candor
