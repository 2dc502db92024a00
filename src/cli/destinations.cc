#include "src/cli/destinations.h"

#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <system_error>

#include "src/analysis/explain/explain.h"
#include "src/cli/agent_options.h"
#include "src/cli/terminal.h"
#include "src/formats/text/findings_text.h"
#include "src/options/text.h"
#include "src/output/files.h"
#include "src/output/output.h"

namespace candor {

void AddOutputFlag(const Flags& flags, const std::string& otherwise) {
  flags.List("-o,--output,--file", flags.Shared().outputs, "FILE",
             ".html, .pb.gz, .jfr, .otlp, .txt, .tree or .collapsed; - is standard output; may be "
             "repeated (" +
                 otherwise + ")");
}

void AddAppFlag(const Flags& flags) {
  flags.List("--app", flags.Shared().app_prefixes, "PREFIX",
             "The package of your own code, to which library time is charged");
}

Destinations::Destinations(const Arguments& arguments, const char* otherwise, int pid)
    : options_(OptionsOf(arguments)), app_prefixes_(arguments.app_prefixes) {
  const PathFields fields{pid, std::time(nullptr), 0};
  std::vector<std::string> names = arguments.outputs;
  if (names.empty()) {
    std::filesystem::path name = otherwise;
    if (options_.format && name.has_extension())
      name.replace_extension(InfoOf(*options_.format).extensions[0]);
    names.push_back(name);
  }
  options_.ledger = ExpandPath(options_.ledger, fields);
  if (!options_.ledger.empty()) CheckWritable(options_.ledger);
  for (const std::string& name : names) {
    const Format format = SetOption("file", name, Scope::kDump, options_).FileFormat();
    if (name == kStandardOutput || name == "/dev/stdout") {
      if (format == Format::kPprof && isatty(STDOUT_FILENO) == 1) {
        throw std::runtime_error("pprof is not for a terminal; give -o FILE.pb.gz");
      }
      if (format == Format::kOtlp && isatty(STDOUT_FILENO) == 1)
        throw std::runtime_error("OTLP is not for a terminal; give -o FILE.otlp");
      destinations_.push_back({kStandardOutput, format});
      continue;
    }
    destinations_.push_back({ExpandPath(name, fields), format});
    for (const std::string& file : FilesFor(destinations_.back().path, format, options_.events)) {
      CheckWritable(file);
      if (!options_.ledger.empty() && RealPath(file) == RealPath(options_.ledger)) {
        throw std::runtime_error("the ledger would overwrite the profile " + Quoted(file));
      }
    }
  }
  // A reader that leaves must not cost the files.
  std::stable_partition(destinations_.begin(), destinations_.end(),
                        [](const Destination& to) { return to.path != kStandardOutput; });
}

void Destinations::AlsoShow(const View& view) {
  options_.view.threads |= view.threads;
  options_.view.lines |= view.lines;
  options_.view.kinds |= view.kinds;
}

std::vector<std::string> Destinations::Files(const std::vector<Event>& events) const {
  std::vector<std::string> files;
  if (!options_.ledger.empty()) files.push_back(options_.ledger);
  for (const auto& [path, format] : destinations_) {
    std::ranges::copy(FilesFor(path, format, events), std::back_inserter(files));
  }
  return files;
}

void Destinations::Write(const Profile& profile, const std::vector<Event>& events,
                         const std::string& title) const {
  SaveLedger(profile.ledger, options_.ledger);
  for (const auto& [path, format] : destinations_) {
    const Output output{format, options_.view, events, title, app_prefixes_};
    if (path != kStandardOutput) {
      Say("wrote " + SaveProfile(profile, output, path));
      continue;
    }
    WriteProfile(profile, output, Print);
    FlushOutput();
    if (InfoOf(format).holds_one_event && events.size() > 1) {
      Say("standard output has only the " + Quoted(InfoOf(events.front()).name) +
          " event; choose with -e, or give -o FILE");
    }
  }
}

std::string Destinations::ReadableFile() const {
  const auto found = std::ranges::find_if(destinations_, [](const Destination& to) {
    return to.path != kStandardOutput && (to.format == Format::kJfr || to.format == Format::kPprof);
  });
  return found == destinations_.end() ? "" : found->path;
}

void Destinations::Save(const Profile& profile, const std::string& title) const {
  const std::vector<Event> events = EventsOf(profile.ledger);
  try {
    Write(profile, events, title);
  } catch (const std::exception&) {
    Say("saved instead as " + SaveProfile(profile, {Format::kPprof, {}, events},
                                          MakeTemporaryFolder("candor-") + "/profile.pb.gz"));
    throw;
  }
}

void Destinations::Present(const Profile& whole, const std::string& title,
                           bool owns_standard_output) const {
  Save(whole, title);
  const std::optional<Profile> kept = Filtered(whole, options_.view);
  const Profile& profile = kept ? *kept : whole;
  const bool has_shown_tables = std::ranges::any_of(destinations_, [](const Destination& to) {
    return to.path == kStandardOutput && to.format == Format::kText;
  });
  const auto events = has_shown_tables ? std::vector<Event>() : EventsOf(profile.ledger);
  const bool is_taken = std::ranges::count(destinations_, kStandardOutput, &Destination::path) > 0;
  FILE* const stream = owns_standard_output && !is_taken ? stdout : stderr;
  ReportOptions report = ReportFor(stream);
  report.rows = 10;
  report.style = options_.view;
  report.app_prefixes = app_prefixes_;
  const Sink out = [&](std::string_view text) { std::fwrite(text.data(), 1, text.size(), stream); };
  for (const Event event : events) {
    out("\n");
    report.names_jvms = event == events.front();
    report.is_last = event == events.back();
    WriteReport(profile, event, report, out);
  }
  WriteTopProblems(Explain(whole, app_prefixes_), ReadableFile(),
                   {out, report.colour, report.width});
}

std::string MakeTemporaryFolder(const std::string& prefix) {
  std::string path =
      std::filesystem::absolute(std::filesystem::temp_directory_path() / (prefix + "XXXXXX"));
  if (mkdtemp(path.data()) == nullptr) {
    throw std::system_error(errno, std::generic_category(),
                            "cannot make " + Quoted(path) + "; set TMPDIR");
  }
  return path;
}

}  // namespace candor
