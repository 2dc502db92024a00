#include "src/output/output.h"

#include <algorithm>
#include <optional>
#include <stdexcept>

#include "src/analysis/edit/slow_calls.h"
#include "src/formats/collapsed.h"
#include "src/formats/html/html.h"
#include "src/formats/jfr/write_jfr.h"
#include "src/formats/ledger_json.h"
#include "src/formats/pprof/write_pprof.h"
#include "src/formats/text/report.h"
#include "src/formats/trace_events.h"
#include "src/output/files.h"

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

void WriteProfile(const Profile& profile, const Output& output, const Sink& out) {
  std::optional<Profile> part;
  if (!InfoOf(output.format).holds_one_event &&
      output.events.size() < profile.ledger.events.size()) {
    KeepOnly(part.emplace(profile), output.events);
  }
  switch (output.format) {
    case Format::kCollapsed:
      return WriteCollapsed(profile, output.events.front(), output.view, out);
    case Format::kPprof:
      return WritePprof(profile, output.events.front(), out);
    case Format::kTraceEvents:
      return WriteTraceEvents(part ? *part : profile, out);
    case Format::kHtml:
      if (std::ranges::any_of(profile.timeline.spans, &Span::IsCall))
        part = LabelledByCalls(part ? *part : profile);
      return WriteHtml(part ? *part : profile, output.view, output.title, out,
                       {output.app_prefixes, output.is_live});
    case Format::kText:
      return WriteText(part ? *part : profile, output.view, out);
    case Format::kJfr:
      return JfrWriter().WriteChunk(part ? *part : profile, out);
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
