#include "src/cli/attach/load_request.h"

#include <charconv>

#include "src/cli/attach/request.h"
#include "src/options/text.h"

namespace candor {

// The first line is the listener's status, and what follows depends on the JDK:
//
//             the agent was called      it was not
//   8         0, CODE                   -1
//   11, 17    0, return code: CODE      -1, why
//   21, 25    0, return code: CODE      0, why
LoadReply ParseLoadReply(std::string_view reply) {
  constexpr std::string_view kLabel = "return code: ";
  const auto [status, rest] = Cut(reply, "\n");
  LoadReply parsed;
  for (std::string_view line : Split(rest, "\n")) {
    if (!parsed.complaint.empty()) parsed.complaint += ' ';
    parsed.complaint += line;
    if (line.starts_with(kLabel)) line.remove_prefix(kLabel.size());
    int code = 0;
    const auto [end, error] = std::from_chars(line.data(), line.data() + line.size(), code);
    if (status == "0" && error == std::errc() && end == line.data() + line.size()) {
      return {code, ""};
    }
  }
  return parsed;
}

LoadReply RequestLoad(const ProcEntry& process, Descriptor listener, const std::string& library,
                      const std::string& options) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(30);
  const auto check_deadline = [&] {
    if (std::chrono::steady_clock::now() < deadline) return;
    throw process.Error(
        "did not answer within 30 s; it may be in a long pause or busy with "
        "another tool, and may still load the agent, so see `candor status`");
  };
  // `true` says that the library's name is complete.
  return ParseLoadReply(AskListener(process, std::move(listener), "load",
                                    {library, "true", options}, check_deadline));
}

}  // namespace candor
