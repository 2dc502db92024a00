#include "src/cli/event_files.h"

#include <algorithm>
#include <chrono>
#include <filesystem>
#include <stdexcept>
#include <tuple>
#include <utility>

#include "src/formats/read/read_profile.h"
#include "src/output/paths.h"

namespace candor {

EventFiles::EventFiles(std::string path, const Profile& first)
    : path_(std::move(path)),
      ledger_(first.ledger),
      start_ns_(first.timeline.start_ns),
      end_ns_(first.timeline.end_ns) {}

std::string EventFiles::Beside(Event event) const {
  const std::string beside = PathBeside(path_, event);
  std::error_code error;
  return path_ != "-" && std::filesystem::is_regular_file(beside, error) ? beside : "";
}

std::optional<Profile> EventFiles::Read(Event event) const {
  const std::string beside = Beside(event);
  if (beside.empty() || ledger_.events.size() > 1) return std::nullopt;
  Profile other = ReadProfile(beside);
  if (other.ledger.Find(event) == nullptr || !WasWrittenWith(beside, other)) return std::nullopt;
  return other;
}

bool EventFiles::Has(Event event) const {
  try {
    return Read(event).has_value();
  } catch (const std::runtime_error&) {
    return false;
  }
}

bool EventFiles::IsOfRecording(const std::string& output) const {
  for (const EventInfo& info : kEvents) {
    if (IsSameFile(Beside(info.event), output) && Has(info.event)) return true;
  }
  const Event own = ledger_.events.front().event;
  const std::string infix = std::string(".").append(InfoOf(own).name);
  std::string first = path_;
  if (const size_t at = first.rfind(infix); at != std::string::npos) first.erase(at, infix.size());
  const auto is_output = [&](const EventInfo& info) {
    return IsSameFile(PathBeside(first, info.event), output);
  };
  if (PathBeside(first, own) != path_ ||
      !(IsSameFile(first, output) || std::ranges::any_of(kEvents, is_output))) {
    return false;
  }
  try {
    const EventFiles files(first, ReadProfile(first));
    return files.Has(own) && (IsSameFile(first, output) || files.IsOfRecording(output));
  } catch (const std::runtime_error&) {
    return false;
  }
}

bool EventFiles::WasWrittenWith(const std::string& beside, const Profile& other) const {
  // Each file of a recording has its duration and cost, to the nanosecond, and its warnings.
  const auto shared = [](const Ledger& ledger) {
    return std::tie(ledger.duration_ns, ledger.own_cpu_ns, ledger.warnings);
  };
  if (ledger_.duration_ns > 0 || other.ledger.duration_ns > 0) {
    return shared(ledger_) == shared(other.ledger) && start_ns_ == other.timeline.start_ns &&
           end_ns_ == other.timeline.end_ns;
  }
  // Collapsed stacks have no room for any of that, but the first event's file is written first. A
  // copy of both may take them in the other order.
  using namespace std::chrono_literals;
  const auto later_by =
      std::filesystem::last_write_time(beside) - std::filesystem::last_write_time(path_);
  return later_by > -20ms && later_by < 1min;
}

bool IsSameFile(const std::string& input, const std::string& output) {
  const char* const read = input == "-" ? "/dev/stdin" : input.c_str();
  std::error_code error;
  return std::filesystem::is_regular_file(read, error) &&
         std::filesystem::equivalent(read, output == "-" ? "/dev/stdout" : output, error);
}

}  // namespace candor
