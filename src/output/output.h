#pragma once

#include <optional>
#include <string>
#include <vector>

#include "src/formats/format.h"
#include "src/formats/sink.h"
#include "src/formats/view.h"
#include "src/output/pieces.h"

// Writing a profile in any format, for the agent and the command alike.
namespace candor {

struct Output {
  Format format;
  View view;
  std::vector<Event> events;  // not empty, and all in the profile
  std::string title{};        // of a page, which names the JVM too
  std::vector<std::string> app_prefixes{};
  bool is_live = false;  // served by the agent
};

std::vector<Event> EventsOf(const Ledger& ledger);
void KeepOnly(Profile& profile, const std::vector<Event>& events);

// `path`, and beside it one for each further event if the format holds only one.
std::vector<std::string> FilesFor(const std::string& path, Format format,
                                  const std::vector<Event>& events);

// What the view's patterns leave; nothing if it has none.
std::optional<Profile> Filtered(const Profile& profile, const View& view);

// A format that holds one event gets the first.
void WriteProfile(const Profile& profile, const Output& output, const Sink& out);

// These throw past 256 MiB, since a reply is held whole until the client has read it.
std::string ProfileAsReply(const Profile& profile, const Output& output);
std::string ProfileAsPiece(const Profile& profile, Piece::Kind kind);

// Returns the files' names, as a phrase.
std::string SaveProfile(const Profile& profile, const Output& output, const std::string& path);

// Nothing if `path` is empty.
void SaveLedger(const Ledger& ledger, const std::string& path);

}  // namespace candor
