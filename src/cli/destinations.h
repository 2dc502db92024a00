#pragma once

#include <string>
#include <vector>

#include "src/cli/command_line.h"
#include "src/options/options.h"

namespace candor {

// `otherwise` says where the profile goes without -o.
void AddOutputFlag(const Flags& flags, const std::string& otherwise);
void AddAppFlag(const Flags& flags);

// Where a command's profile goes. The command writes it itself, so the files are the caller's.
class Destinations {
 public:
  static constexpr const char* kStandardOutput = "-";
  static constexpr const char* kUsualPage = "candor-%p-%t.html";

  // `otherwise` is for a command line that names none, and `pid` for `%p`. Throws if they could not
  // be written, so that it does not come to light after a recording.
  Destinations(const Arguments& arguments, const char* otherwise, int pid);

  // All that Write would write, with the ledger and the files of further events.
  std::vector<std::string> Files(const std::vector<Event>& events) const;

  void Write(const Profile& profile, const std::vector<Event>& events,
             const std::string& title) const;

  // For a profile that exists nowhere else. If a file cannot be written, it saves the profile in
  // the folder for temporary files before it throws.
  void Save(const Profile& profile, const std::string& title) const;
  // The first that `candor report` reads whole; empty if there is none.
  std::string ReadableFile() const;
  // Saves it, and prints its hottest methods, its ledger and its worst problems.
  void Present(const Profile& profile, const std::string& title, bool owns_standard_output) const;

  void AlsoShow(const View& view);

 private:
  struct Destination {
    std::string path;
    Format format;
  };

  Options options_;
  std::vector<std::string> app_prefixes_;
  std::vector<Destination> destinations_;
};

// A new private folder there.
std::string MakeTemporaryFolder(const std::string& prefix);

}  // namespace candor
