#include "src/agent/largest_sites.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "src/analysis/methods/names.h"

namespace candor {
namespace {

using SiteName = std::pair<std::string, std::string>;

struct SiteSum {
  Holdings::Site site;
  std::map<std::string, int64_t> by_holder;
};

// Without a frame outside the standard library, the innermost of any kind.
SiteName NameOfSite(const Profile& profile, StackId stack) {
  SiteName name;
  for (; stack != StackTree::kEmpty; stack = profile.stacks.Caller(stack)) {
    const Frame& frame = profile.frames[profile.stacks.Leaf(stack)];
    const std::string& function = profile.functions[frame.function].name;
    const bool is_own = IsJavaMethod(function, frame.kind) && !IsStandardLibrary(function);
    if (frame.kind == FrameKind::kClass) {
      name.first = function;
    } else if (is_own || (name.second.empty() && !function.starts_with("os::") &&
                          function != "AllocateHeap")) {
      name.second = frame.line > 0 ? function + ":" + std::to_string(frame.line) : function;
      if (is_own) break;
    }
  }
  return name;
}

}  // namespace

Holdings LargestSites(const Profile& profile, Event gauge, std::span<const Survivor> survivors,
                      std::span<const uint32_t> rows, int64_t start_ns, int64_t end_ns) {
  Holdings holdings{.span_ns = std::max<int64_t>(end_ns - start_ns, 1),
                    .examined_parts = Holdings::kParts};
  std::map<SiteName, SiteSum> sums;
  std::map<uint32_t, SiteSum*> by_row;
  for (size_t i = 0; i < survivors.size(); ++i) {
    const Survivor& survivor = survivors[i];
    if (survivor.event != gauge || rows[i] >= profile.samples.size()) continue;
    SiteSum*& sum = by_row[rows[i]];
    if (sum == nullptr) sum = &sums[NameOfSite(profile, profile.samples[rows[i]].stack)];
    const int64_t bytes = std::llround(survivor.bytes);
    const auto part = static_cast<size_t>(
        std::clamp<int64_t>((survivor.born_ns - start_ns) * Holdings::kParts / holdings.span_ns, 0,
                            Holdings::kParts - 1));
    (survivor.is_proved ? sum->site.proved : sum->site.unexamined) += bytes;
    sum->site.by_birth.at(part) += bytes;
    ++sum->site.samples;
    if (survivor.holder) sum->by_holder[*survivor.holder] += bytes;
    if (!survivor.is_proved) holdings.examined_parts = std::min(holdings.examined_parts, part);
  }
  for (auto& [name, sum] : sums) {
    Holdings::Site& site = holdings.sites.emplace_back(std::move(sum.site));
    std::tie(site.subject, site.place) = name;
    if (!sum.by_holder.empty())
      site.holder = std::ranges::max_element(sum.by_holder, {}, [](const auto& path) {
                      return path.second;
                    })->first;
  }
  std::ranges::stable_sort(holdings.sites, {}, [](const Holdings::Site& site) {
    return -site.proved - site.unexamined;
  });
  if (holdings.sites.size() > Holdings::kMostSites) holdings.sites.resize(Holdings::kMostSites);
  return holdings;
}

}  // namespace candor
