#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "src/agent/log.h"
#include "src/output/file_claim.h"
#include "src/output/files.h"
#include "src/server/command.h"

namespace candor {

// Where a recording's files go.
struct Paths {
  std::string profile;
  std::string ledger;
  std::shared_ptr<FileClaim> profile_claim{}, ledger_claim{};
};

// Names the agent's files, and says which of them may be written. Methods throw std::exception,
// with one line for the user.
class OutputRules {
 public:
  // Throws if the launch's files could not be written.
  OutputRules(const Options& launch, const Log& log);

  // A name with %n gives a new file after each Advance.
  Paths PathsFor(const Options& options) const;
  void Advance() { ++sequence_; }

  // Adds the pid to a name under which another JVM is recording, and logs that. For as long as a
  // claim is held, the same name leads to the same file.
  void Claim(const Options& options, Paths& paths);
  void ClaimProfile(const Options& options, Paths& paths);

  // Every file that those options write for that path.
  static std::vector<std::string> FilesOf(const Options& options, const std::string& profile);

  static std::string HeapDumpOf(const Options& options, const std::string& profile);
  // The path, with the pid and if need be a counter added, at which none of those files exists.
  static std::string Unused(const Options& options, const std::string& profile);

  // Throws if they could not be written, or would replace each other or the log.
  void Check(const Options& options, const Paths& paths) const;

  // A client of the port may be anyone with the token, and must not write wherever the JVM can.
  void Confine(Options& options, const Options& before, Origin origin) const;

  // Before each write, as a link or a file may have appeared since a client named these.
  void CheckConfined(const Options& options, const Paths& paths) const;

 private:
  PathFields Fields() const;
  std::shared_ptr<FileClaim> ClaimFile(const Options& options, const std::string& wanted);
  void CheckClientProfile(const Options& options, const std::string& path) const;
  void CheckClientFile(const std::string& path) const;

  const Log& log_;
  int sequence_ = 0;
  std::map<std::string, std::weak_ptr<FileClaim>> claims_;  // by the name that was wanted
  std::filesystem::path launch_folder_pattern_;             // empty for the working directory
  std::filesystem::path client_folder_;
};

}  // namespace candor
