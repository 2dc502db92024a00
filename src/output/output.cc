#include "src/output/output.h"

#include <algorithm>
#include <optional>
#include <stdexcept>

#include "src/analysis/edit/edit.h"
#include "src/analysis/edit/slow_calls.h"
#include "src/formats/collapsed.h"
#include "src/formats/html/html.h"
#include "src/formats/jfr/write_jfr.h"
#include "src/formats/ledger_json.h"
#include "src/formats/otlp/write_otlp.h"
#include "src/formats/pprof/write_pprof.h"
#include "src/formats/text/call_tree.h"
#include "src/formats/text/report.h"
#include "src/formats/trace_events.h"
#include "src/output/files.h"
#include "src/output/name_patterns.h"

namespace candor {

void KeepOnly(Profile& profile, const std::vector<Event>& events) {
  const auto is_unwanted = [&](const auto& entry) {
    return std::ranges::count(events, entry.event) == 0;
  };
  EraseSamples(profile, is_unwanted);
  std::erase_if(profile.ledger.events, is_unwanted);
}

std::vector<Event> EventsOf(const Ledger& ledger) {
  std::vector<Event> events;
  for (const EventLedger& entry : ledger.events) events.push_back(entry.event);
  return events;
}

std::vector<std::string> FilesFor(const std::string& path, Format format,
                                  const std::vector<Event>& events) {
  std::vector<std::string> files = {path};
  for (size_t i = 1; i < events.size() && InfoOf(format).holds_one_event; ++i) {
    files.push_back(PathBeside(path, events[i]));
  }
  return files;
}

std::optional<Profile> Filtered(const Profile& profile, const View& view) {
  if (view.include.empty() && view.exclude.empty()) return std::nullopt;
  return Filter(profile, Matcher(view.include, Reach::kWholeName),
                Matcher(view.exclude, Reach::kWholeName));
}

void WriteProfile(const Profile& profile, const Output& output, const Sink& out) {
  const auto& [format, view, events, title, app_prefixes, is_live] = output;
  std::optional<Profile> part = Filtered(profile, view);
  const auto shown = [&]() -> const Profile& { return part ? *part : profile; };
  if (!InfoOf(format).holds_one_event && events.size() < profile.ledger.events.size())
    KeepOnly(part ? *part : part.emplace(profile), events);
  // The page turns its own graph round.
  if (view.is_reversed && format != Format::kHtml) part = Reverse(shown());
  switch (format) {
    case Format::kCollapsed:
      return WriteCollapsed(shown(), events.front(), view, out);
    case Format::kPprof:
      return WritePprof(shown(), events.front(), out);
    case Format::kTraceEvents:
      return WriteTraceEvents(shown(), out);
    case Format::kHtml:
      if (std::ranges::any_of(profile.timeline.spans, &Span::IsCall))
        part = LabelledByCalls(shown());
      return WriteHtml(shown(), view, view.title.empty() ? title : view.title, out,
                       {app_prefixes, is_live});
    case Format::kText:
      return WriteText(shown(), view, out);
    case Format::kJfr:
      return JfrWriter().WriteChunk(shown(), out);
    case Format::kOtlp:
      return WriteOtlp(shown(), out);
    case Format::kTree:
      return WriteCallTree(shown(), view, out);
    case Format::kTreePage:
      return WriteCallTreePage(shown(), view, out);
  }
}

std::string ProfileAsReply(const Profile& profile, const Output& output) {
  constexpr size_t kLongestReply = size_t{256} << 20;
  std::string reply;
  WriteProfile(profile, output, [&](std::string_view text) {
    if (reply.append(text).size() > kLongestReply)
      throw std::runtime_error("the profile is over 256 MiB; use dump file=NAME");
  });
  return reply;
}

std::string ProfileAsPiece(const Profile& profile, Piece::Kind kind) {
  Piece piece{kind, {}};
  for (const Event event : EventsOf(profile.ledger))
    piece.files.push_back(ProfileAsReply(profile, {Format::kPprof, {}, {event}}));
  return PieceText(piece);
}

std::string SaveProfile(const Profile& profile, const Output& output, const std::string& path) {
  const std::vector<std::string> files = FilesFor(path, output.format, output.events);
  Output rest = output;
  WriteWholeFiles(files, [&](size_t index, const Sink& out) {
    rest.events.assign(output.events.begin() + static_cast<ptrdiff_t>(index), output.events.end());
    WriteProfile(profile, rest, out);
  });
  std::string names;
  for (const std::string& file : files) names.append(names.empty() ? "" : " and ").append(file);
  return names;
}

void SaveLedger(const Ledger& ledger, const std::string& path) {
  if (!path.empty()) WriteWholeFile(path, [&](const Sink& out) { out(LedgerJson(ledger)); });
}

}  // namespace candor
