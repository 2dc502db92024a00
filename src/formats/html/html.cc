#include "src/formats/html/html.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "src/analysis/methods/tally.h"
#include "src/formats/html/page_findings.h"
#include "src/formats/html/page_stream.h"
#include "src/formats/html/page_text.h"
#include "src/formats/html/page_timeline.h"
#include "src/formats/jvm_text.h"

// A page holds its names as JSON and its numbers packed, which is a third of the size and quicker
// to read. page/data.js reads both.
namespace candor {
namespace {

static_assert(static_cast<int>(FrameKind::kKernel) == 10, "page/kinds.js lists the kinds in order");

struct Contents {
  bool Shows(Event event) const { return diff == nullptr || event == diff->event; }

  std::string_view title;
  View view;
  std::vector<const Profile*> profiles;  // of a diff: after, then before
  const DiffPage* diff = nullptr;
  PageSetting setting{};
};

bool IsExact(const Profile& profile, const EventLedger& entry) {
  return std::ranges::none_of(profile.samples, [&](const Sample& sample) {
    return sample.event == entry.event && TallyOf(sample, entry).sampling_variance > 0;
  });
}

void WriteAccount(const Profile& profile, const EventLedger& entry, PageStream& page) {
  page.Raw(fmt::format(
      R"({{"event":{},"bare":{},"interval":{},"whole":{},"dropped":{},"sampled":{},"metered":{},)",
      static_cast<int>(entry.event), entry.is_bare, entry.interval, entry.whole, entry.dropped,
      entry.sampled_total, entry.metered_total.value_or(0)));
  page.Raw(fmt::format(R"("unknown":{},"counted":{},"exact":{},"longestInterval":{},"ownName":)",
                       entry.is_event_unknown, entry.has_counts, IsExact(profile, entry),
                       entry.LongestInterval()));
  page.String(entry.own_type.empty() ? "" : entry.own_type + " (" + entry.own_unit + ")");
  page.Raw(R"(,"engine":)");
  page.String(entry.engine);
  page.Raw(R"(,"incomplete":)");
  page.Array(entry.incomplete, [&](const auto& reason) {
    page.Raw("[");
    page.String(reason.first);
    page.Raw(fmt::format(",{},", reason.second));
    page.String(InfoOf(FindReason(reason.first)).meaning);
    page.Raw("]");
  });
  page.Raw("}");
}

// Each method has its calls by doubling of their length.
void WriteCalls(const Ledger& ledger, PageStream& page) {
  constexpr size_t kMostMethods = 2000;
  std::vector<const std::pair<const std::string, MethodCalls>*> rows;
  for (const EventLedger& entry : ledger.events) {
    if (!entry.calls) continue;
    for (const auto& row : entry.calls->by_method) rows.push_back(&row);
  }
  std::ranges::stable_sort(rows, {}, [](const auto* row) { return -row->second.total_ns; });
  rows.resize(std::min(rows.size(), kMostMethods));
  page.Array(rows, [&](const auto* row) {
    const auto& [name, calls] = *row;
    const Histogram& lengths = calls.lengths;
    std::map<uint64_t, double> doublings;
    for (const auto& [least, count] : lengths.Buckets())
      doublings[std::bit_width(static_cast<uint64_t>(least) | 1) - 1] += count;
    page.Raw(R"({"name":)");
    page.String(name);
    page.Raw(fmt::format(
        R"(,"count":{},"thrown":{},"total":{},"self":{},"percentiles":[{},{},{},{},{}],"bars":)",
        calls.count, calls.thrown, calls.total_ns, calls.self_ns, lengths.Quantile(0.5),
        lengths.Quantile(0.9), lengths.Quantile(0.99), lengths.Quantile(0.999), lengths.Max()));
    page.Array(doublings,
               [&](const auto& bar) { page.Raw(fmt::format("[{},{}]", bar.first, bar.second)); });
    page.Raw("}");
  });
}

void WriteLedger(const Profile& profile, PageStream& page) {
  const Ledger& ledger = profile.ledger;
  page.Raw(fmt::format(R"({{"duration":{},"ownCpu":{},"ownMemory":{},"accounts":)",
                       ledger.duration_ns, ledger.own_cpu_ns, ledger.own_memory_bytes));
  page.Array(ledger.events, [&](const EventLedger& entry) { WriteAccount(profile, entry, page); });
  page.Raw(R"(,"warnings":)");
  page.Array(ledger.warnings, [&](const Warning& warning) { page.String(warning.text); });
  page.Raw("}");
}

template <typename Pairs>
void WritePairs(const Pairs& pairs, PageStream& page) {
  page.Array(pairs, [&](const auto& pair) {
    page.Raw("[");
    page.String(pair.first);
    page.Raw(",");
    page.String(pair.second);
    page.Raw("]");
  });
}

void WriteNames(const Profile& profile, const View& view, PageStream& page) {
  page.Raw(R"({"functions":)");
  page.Array(profile.functions,
             [&](const Function& function) { page.String(Styled(function.name, view)); });
  page.Raw(R"(,"signatures":)");
  page.Array(profile.functions, [&](const Function& function) { page.String(function.signature); });
  page.Raw(R"(,"threads":)");
  page.Array(profile.threads, [&](const Thread& thread) {
    page.Raw(R"({"name":)");
    page.String(thread.name);
    page.Raw(fmt::format(R"(,"tid":{},"jvm":{}}})", thread.tid, thread.jvm));
  });
  page.Raw(R"(,"jvms":)");
  page.Array(profile.jvms, [&](const Jvm& jvm) {
    page.Raw(R"({"name":)");
    page.String(JvmName(jvm));
    page.Raw(R"(,"details":)");
    WritePairs(JvmDetails(jvm), page);
    page.Raw("}");
  });
  page.Raw(R"(,"labelSets":)");
  page.Array(profile.labels, [&](const Labels& labels) { WritePairs(labels, page); });
  page.Raw(R"(,"calls":)");
  WriteCalls(profile.ledger, page);
  page.Raw(R"(,"ledger":)");
  WriteLedger(profile, page);
  page.Raw("}");
}

std::vector<std::string_view> LinesOf(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    lines.push_back(text.substr(0, text.find('\n')));
    text.remove_prefix(std::min(lines.back().size() + 1, text.size()));
  }
  return lines;
}

void WriteDiff(const DiffPage& diff, PageStream& page) {
  // JSON has no infinity, which is what a ratio to an empty profile gives.
  const double scale = std::isfinite(diff.scale) && diff.scale >= 0 ? diff.scale : 1;
  page.Raw(fmt::format(R"(,"diff":{{"event":{},"scale":{},"operations":{},"changed":)",
                       static_cast<int>(diff.event), scale, diff.operations));
  page.Array(diff.changed, [&](const std::string& name) { page.String(name); });
  page.Raw(R"(,"summary":)");
  page.Array(LinesOf(diff.summary), [&](std::string_view line) { page.String(line); });
  page.Raw("}");
}

void WriteRow(const EventInfo& info, PageStream& page) {
  page.Raw(
      fmt::format(R"({{"isPeriodic":{},"isDuration":{},"isGauge":{},"isElapsed":{},"hasText":{})",
                  info.IsPeriodic(), info.IsDuration(), info.IsGauge(), info.is_elapsed,
                  info.leaf == Leaf::kText));
  const std::pair<std::string_view, std::string_view> words[] = {
      {"name", info.name},
      {"title", info.page_title.empty() ? info.title : info.page_title},
      {"unit", NameOf(info.unit)},
      {"thing", info.Thing()},
      {"subject", info.subject},
      {"legend", info.page_subject},
      {"route", info.pprof_route.empty() ? info.name : info.pprof_route},
      {"meter", info.meter}};
  for (const auto& [key, text] : words) {
    page.Raw(fmt::format(R"(,"{}":)", key));
    page.String(text);
  }
  page.Raw("}");
}

void WriteJson(const Contents& contents, PageStream& page) {
  page.Raw(R"({"title":)");
  page.String(contents.title);
  page.Raw(fmt::format(R"(,"view":{{"threads":{},"lines":{},"signatures":{}}},"events":)",
                       contents.view.threads, contents.view.lines, contents.view.signatures));
  page.Array(kEvents, [&](const EventInfo& info) { WriteRow(info, page); });
  page.Raw(fmt::format(R"(,"isLive":{},"isReversed":{},"leastWidth":{})", contents.setting.is_live,
                       contents.view.is_reversed, contents.view.least_width));
  if (contents.diff != nullptr) {
    WriteDiff(*contents.diff, page);
  } else {
    WritePageFindings(*contents.profiles.front(), contents.setting.app_prefixes, contents.view,
                      page);
  }
  page.Raw(R"(,"profiles":)");
  page.Array(contents.profiles,
             [&](const Profile* profile) { WriteNames(*profile, contents.view, page); });
  page.Raw("}");
}

void WriteNumbers(const Contents& contents, const Profile& profile, PageStream& page) {
  page.Packed(std::ssize(profile.frames));
  for (const Frame& frame : profile.frames) {
    page.Packed(frame.function);
    page.Packed(frame.line);
    page.Packed(static_cast<int64_t>(frame.kind));
  }

  page.Packed(static_cast<int64_t>(profile.stacks.Size()));
  for (StackId stack = 1; stack < profile.stacks.Size(); ++stack) {
    // Most stacks extend the one before, so a bit of the leaf says whether a distance follows.
    const StackId distance = stack - profile.stacks.Caller(stack);
    page.Packed(int64_t{profile.stacks.Leaf(stack)} * 2 + (distance > 1 ? 1 : 0));
    if (distance > 1) page.Packed(distance);
  }

  const auto shown = [&](const Sample& sample) { return contents.Shows(sample.event); };
  page.Packed(std::count_if(profile.samples.begin(), profile.samples.end(), shown));
  for (const Sample& sample : profile.samples) {
    if (!shown(sample)) continue;
    page.Packed(static_cast<int64_t>(sample.event));
    page.Packed(sample.thread);
    page.Packed(sample.stack);
    page.Packed(sample.weight);
    if (profile.labels.size() > 1) page.Packed(sample.labels);
  }

  const bool has_strip =
      contents.diff == nullptr && profile.timeline.end_ns > profile.timeline.start_ns;
  page.Packed(has_strip ? 1 : 0);
  if (has_strip) WriteBucketedTimeline(profile, page);
}

void WritePage(const Contents& contents, const Sink& out) {
  PageStream page(out);
  page.Raw(kPageBeforeProfile);
  page.Raw(R"(<script id="names" type="application/json">)");
  WriteJson(contents, page);
  page.Raw("</script>\n");
  page.Raw(R"(<script id="numbers" type="text/plain">)");
  for (const Profile* profile : contents.profiles) WriteNumbers(contents, *profile, page);
  page.Raw("</script>\n");
  page.Raw(kPageAfterProfile);
  page.Flush();
}

}  // namespace

void WriteHtml(const Profile& profile, const View& view, std::string_view title, const Sink& out,
               const PageSetting& setting) {
  WritePage({.title = title, .view = view, .profiles = {&profile}, .setting = setting}, out);
}

void WriteDiffHtml(const DiffPage& diff, std::string_view title, const Sink& out) {
  WritePage({.title = title, .view = {}, .profiles = {&diff.after, &diff.before}, .diff = &diff},
            out);
}

}  // namespace candor
