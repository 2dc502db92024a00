#include "src/cli/attach/load_request.h"

#include <poll.h>
#include <sys/socket.h>

#include <array>
#include <cerrno>
#include <charconv>

#include "src/control/text.h"

namespace candor {
namespace {

constexpr std::chrono::seconds kReplyPatience{30};
constexpr size_t kLongestReply = 64 << 10;

std::string Receive(const ProcEntry& process, const Descriptor& listener) {
  const auto deadline = std::chrono::steady_clock::now() + kReplyPatience;
  std::string reply;
  std::array<char, 4096> block{};
  while (reply.size() < kLongestReply) {
    const auto left =
        std::chrono::ceil<std::chrono::milliseconds>(deadline - std::chrono::steady_clock::now());
    if (left.count() <= 0) {
      throw process.Error(
          "did not answer within 30 s; it may be in a long pause or busy with "
          "another tool, and may still load the agent, so see `candor status`");
    }
    pollfd wanted{listener.Get(), POLLIN, 0};
    if (poll(&wanted, 1, left.count()) <= 0) continue;
    const ssize_t size = TEMP_FAILURE_RETRY(read(listener.Get(), block.data(), block.size()));
    if (size <= 0) break;
    reply.append(block.data(), size);
  }
  return reply;
}

}  // namespace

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
  // Version 1 of the protocol. `true` says that the library's name is complete.
  const std::string request =
      std::string("1") + '\0' + "load" + '\0' + library + '\0' + "true" + '\0' + options + '\0';
  // It always fits in the socket's buffer. If it fails, so does the reply.
  send(listener.Get(), request.data(), request.size(), MSG_NOSIGNAL | MSG_DONTWAIT);
  const std::string reply = Receive(process, listener);
  if (!reply.empty()) return ParseLoadReply(reply);
  throw process.Error(
      "hung up without an answer; if it is still running, run candor with its "
      "user and group, or as root, and otherwise see its output");
}

}  // namespace candor
