#pragma once

#include <optional>
#include <string>

#include "src/profile/profile.h"

namespace candor {

// A saved profile, and the files that were written with it for its other events: beside `a.pb.gz`,
// `a.alloc.pb.gz`. A file of such a name may as well be left over from an earlier recording.
class EventFiles {
 public:
  // `first` is what was read from `path`.
  EventFiles(std::string path, const Profile& first);

  const std::string& Path() const { return path_; }

  // The file of that name, of whatever recording; empty if there is none.
  std::string Beside(Event event) const;

  // What that file holds, if it is of the same recording. Throws if it cannot be read.
  std::optional<Profile> Read(Event event) const;

  // Whether there is such a file, and it can be read.
  bool Has(Event event) const;

  // Whether writing to that path would replace another file of the recording, whichever of its
  // files this one is.
  bool IsOfRecording(const std::string& output) const;

 private:
  bool WasWrittenWith(const std::string& beside, const Profile& other) const;

  std::string path_;
  Ledger ledger_;
  int64_t start_ns_;
  int64_t end_ns_;
};

// Whatever the spelling, and through any link. "-" is standard input, or standard output.
bool IsSameFile(const std::string& input, const std::string& output);

}  // namespace candor
