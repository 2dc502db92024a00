#pragma once

#include <tsl/robin_map.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <memory>

#include "src/profile/calls.h"
#include "src/profile/interner.h"
#include "src/sources/trace/call_stack.h"

namespace candor {

// One thread's calls by method, in a form that is quick to add to.
class CallTally {
 public:
  // Returns how many bytes it has grown by.
  size_t Add(const EndedCall& call, bool has_histogram) {
    const size_t before = size_;
    if (call.method != last_method_) Find(call.method);
    Row& row = *last_row_;
    ++row.count;
    row.thrown += call.has_thrown ? 1 : 0;
    row.total_ns += call.total_ns;
    row.self_ns += call.self_ns;
    if (has_histogram) AddLength(row, std::max<int64_t>(call.length_ns, 0));
    return size_ - before;
  }

  size_t MemorySize() const { return size_; }

  // Calls `visit(method, MethodCalls)`.
  template <typename Visitor>
  void ForEach(Visitor visit) const {
    for (const auto& [method, row] : by_method_) visit(method, Unpacked(row));
  }

 private:
  // A page has the buckets of one doubling, as a Histogram cuts it. The first has 0 to 31.
  static constexpr int kPageBits = 5;
  using Page = std::array<int64_t, 1 << kPageBits>;
  using Pages = std::array<std::unique_ptr<Page>, 64 - kPageBits>;

  struct Row {
    int64_t count = 0, thrown = 0, total_ns = 0, self_ns = 0, max_ns = 0;
    std::unique_ptr<Pages> pages;
  };

  [[gnu::noinline]] void Find(uint32_t method) {
    auto [entry, is_new] = by_method_.try_emplace(method);
    if (is_new) size_ += 3 * sizeof(Row);
    last_method_ = method;
    last_row_ = &entry.value();
  }

  template <typename T>
  T& Made(std::unique_ptr<T>& part) {
    if (part == nullptr) {
      part = std::make_unique<T>();
      size_ += sizeof(T);
    }
    return *part;
  }

  void AddLength(Row& row, int64_t length_ns) {
    row.max_ns = std::max(row.max_ns, length_ns);
    const auto page =
        static_cast<int>(std::bit_width(static_cast<uint64_t>(length_ns) >> kPageBits));
    ++Made(Made(row.pages)[page])[(length_ns >> std::max(page - 1, 0)) % (1 << kPageBits)];
  }

  static MethodCalls Unpacked(const Row& row) {
    MethodCalls calls{row.count, row.thrown, row.total_ns, row.self_ns};
    for (size_t page = 0; row.pages && page < row.pages->size(); ++page) {
      for (int64_t slot = 0; (*row.pages)[page] && slot < 1 << kPageBits; ++slot) {
        const int64_t most_ns =
            page == 0 ? slot : ((slot + 1 + (1 << kPageBits)) << (page - 1)) - 1;
        calls.lengths.Add(std::min(most_ns, row.max_ns),
                          static_cast<double>((*(*row.pages)[page])[slot]));
      }
    }
    return calls;
  }

  tsl::robin_map<uint32_t, Row, MixBits> by_method_;
  uint32_t last_method_ = UINT32_MAX;
  Row* last_row_ = nullptr;
  size_t size_ = 0;
};

}  // namespace candor
