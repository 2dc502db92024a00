#include "src/output/own_files.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <zlib.h>

#include <algorithm>
#include <string_view>

#include "src/base/descriptor.h"
#include "src/options/text.h"
#include "src/profile/event.h"

namespace candor {
namespace {

constexpr size_t kHeadSize = 256 << 10;  // a line of collapsed stacks can be long

// Unzipped, if it is zipped.
std::string HeadOf(Descriptor file) {
  std::string head(kHeadSize, '\0');
  gzFile stream = gzdopen(file.Release(), "rb");
  head.resize(std::max(gzread(stream, head.data(), head.size()), 0));
  gzclose(stream);
  return head;
}

bool BeginsAsStacks(std::string_view head) {
  // The last line may be cut short.
  const std::vector<std::string_view> lines = Split(head.substr(0, head.rfind('\n') + 1), "\n");
  const auto has_value = [](std::string_view line) {
    const size_t space = line.find_last_not_of("0123456789.");
    return space != std::string_view::npos && line[space] == ' ';
  };
  const auto has_frames = [](std::string_view line) {
    return line.starts_with('[') || line.find(';') != std::string_view::npos;
  };
  return std::ranges::all_of(lines, has_value) && std::ranges::any_of(lines, has_frames);
}

bool BeginsAsProfile(std::string_view head) {
  constexpr std::string_view kLedger = "{\n  \"duration_ns\": ";
  const auto holds = [&](std::string_view mark) {
    return head.substr(0, 1024).find(mark) != std::string_view::npos;
  };
  const auto is_title = [&](const EventInfo& info) {
    return head.starts_with(std::string(info.title) + ": ");
  };
  return head.starts_with(kLedger) || (head.starts_with("FLR") && holds(kLedger)) ||
         (holds("Candor profile, format ") && holds("candor.ledger")) ||
         (head.starts_with("<!doctype html>") && holds("\"generator\" content=\"Candor\"")) ||
         (head.starts_with('\n') && holds("telemetry.sdk.name") && holds("candor")) ||
         (head.starts_with('{') && holds(R"("generator":"Candor")")) ||
         head.starts_with("Calls: ") || std::ranges::any_of(kEvents, is_title) ||
         BeginsAsStacks(head);
}

}  // namespace

bool HoldsOtherData(const std::string& path) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0 || status.st_size == 0) return false;
  Descriptor file(open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
  return !file.IsOpen() || !BeginsAsProfile(HeadOf(std::move(file)));
}

}  // namespace candor
