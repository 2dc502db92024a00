#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace candor {

// What is known of a gauge's largest sites, beyond their stacks.
struct Holdings {
  static constexpr size_t kMostSites = 20;
  static constexpr size_t kParts = 8;

  struct Site {
    bool operator==(const Site&) const = default;

    std::string subject;  // empty if the event has none
    std::string place;    // the innermost frame outside the standard library, with its line
    int64_t proved = 0;   // bytes
    int64_t unexamined = 0;
    int64_t samples = 0;
    // The bytes, by the eighth of the recording in which they were allocated.
    std::array<int64_t, kParts> by_birth{};
    std::string holder{};  // a path from a root, if one was sought and found
  };

  // Of the heap, for the holders.
  struct Walk {
    bool operator==(const Walk&) const = default;

    int64_t pause_ns = 0;
    bool is_complete = false;
  };

  // Whether growth is judged by what was proved alive. If not, garbage can look like growth.
  bool HasProvedGrowth() const { return examined_parts >= kParts / 2; }
  // Bytes a second. A leak has kept something from most parts of the recording; a cache has only
  // the recent past, and what was set up once has a single part. So this is the lower median.
  double GrowthOf(const Site& site) const;

  bool operator==(const Holdings&) const = default;

  std::vector<Site> sites{};  // the largest first
  int64_t span_ns = 0;        // of the eight parts together
  size_t examined_parts = 0;  // so many of the first were over at the last whole collection
  std::optional<Walk> walk{};
};

}  // namespace candor
