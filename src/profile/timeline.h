#pragma once

#include <compare>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

// When things happened. Times are nanoseconds since 1970.
namespace candor {

// The part of a Sample that was taken at one time, or within one step from that time.
struct Moment {
  int64_t time_ns;
  uint32_t sample;
  uint32_t count;
  int64_t weight;
  double objects = 0;
};

// Files hold these numbers, so a new one goes at the end. A later release's are kept, and whoever
// reads spans asks for the kind that it means.
enum class SpanKind : uint8_t {
  kGcPause,     // the collector had the program stopped
  kCall,        // of a traced method, which was slow
  kThrownCall,  // the same, and it ended by an exception
  kOtherPause,  // safepoints without a collection, added up over about a tenth of a second
};

// The cause of the pauses in the collection that `examine` asks for.
inline constexpr const char* kExamination = "concurrent cycle, asked for by Candor";

// Something that lasted.
struct Span {
  bool IsPause() const { return kind == SpanKind::kGcPause || kind == SpanKind::kOtherPause; }
  // Files have a shorter form for these.
  bool IsPlainPause() const { return kind == SpanKind::kGcPause && name.empty(); }
  bool IsCall() const { return kind == SpanKind::kCall || kind == SpanKind::kThrownCall; }

  int64_t time_ns;
  int64_t duration_ns;
  SpanKind kind{};
  int64_t thread = 0;  // a tid, or minus a virtual thread's id; zero for the whole JVM
  // If known: a call's CPU time, or the part of a pause in which threads had yet to stop.
  int64_t inner_ns = -1;
  std::string name{};  // a call's method, or a pause's cause

  auto operator<=>(const Span&) const = default;  // NOLINT(modernize-use-nullptr)
};

// Where it is known, the moments of each sample add up to it. Those of a gauge have none.
struct Timeline {
  bool IsKnown() const { return end_ns != 0; }

  std::vector<Span> SpansOf(SpanKind kind) const {
    std::vector<Span> some = spans;
    std::erase_if(some, [&](const Span& span) { return span.kind != kind; });
    return some;
  }

  template <typename Predicate>
  std::vector<Span> SpansIf(Predicate is_wanted, bool wanted = true) const {
    std::vector<Span> some = spans;
    std::erase_if(some, [&](const Span& span) { return std::invoke(is_wanted, span) != wanted; });
    return some;
  }

  int64_t start_ns = 0;           // may be given alone
  int64_t end_ns = 0;             // no moment is outside these two
  int64_t step_ns = 0;            // zero while each sample has its own time
  std::vector<Moment> moments{};  // by time
  std::vector<Span> spans{};      // by time
};

}  // namespace candor
