#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace candor {

enum class Format : uint8_t {
  kCollapsed,
  kHtml,
  kPprof,
  kText,
  kJfr,
  kTraceEvents,
  kOtlp,
  kTree,
  kTreePage
};

struct FormatInfo {
  Format format;
  std::array<std::string_view, 2> extensions;  // that pick it
  bool holds_one_event;
};

inline constexpr std::array kFormats = {
    FormatInfo{Format::kCollapsed, {".collapsed", ".folded"}, true},
    FormatInfo{Format::kHtml, {".html", ".htm"}, false},
    FormatInfo{Format::kPprof, {".pb.gz", ".pprof"}, true},
    FormatInfo{Format::kText, {".txt", ".text"}, false},
    FormatInfo{Format::kJfr, {".jfr", ".jfr"}, false},
    FormatInfo{Format::kTraceEvents, {".trace.json", ".trace.json"}, false},
    FormatInfo{Format::kOtlp, {".otlp", ".otlp"}, false},
    FormatInfo{Format::kTree, {".tree", ".tree"}, false},
    FormatInfo{Format::kTreePage, {".tree.html", ".tree.html"}, false},
};

constexpr const FormatInfo& InfoOf(Format format) {
  return kFormats.at(static_cast<size_t>(format));
}

}  // namespace candor
