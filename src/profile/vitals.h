#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace candor {

// The JVM's and the kernel's own figures in the course of a recording, by the names that
// docs/ledger.md lists.
struct Vitals {
  struct Point {
    auto operator<=>(const Point&) const = default;  // NOLINT(modernize-use-nullptr)

    int64_t time_ns;  // since 1970
    int64_t value;
  };
  using Series = std::vector<Point>;  // by time

  static constexpr size_t kMostPoints = 64;  // past that, they are thinned evenly
  static constexpr size_t kMostSeries = 64;
  static constexpr int64_t kSeveralJvms = -1;

  void Note(std::string_view name, Point point);
  // Those of two JVMs do not add up, and leave none.
  void Add(const Vitals& other);

  // Empty if there is no such series.
  const Series& Of(std::string_view name) const;
  std::optional<int64_t> Last(std::string_view name) const;

  bool operator==(const Vitals&) const = default;

  int64_t jvm_start_ns = 0;
  std::map<std::string, Series, std::less<>> series{};
};

}  // namespace candor
