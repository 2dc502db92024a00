#include "src/cli/target.h"

#include <sys/socket.h>

#include <array>
#include <filesystem>
#include <fstream>
#include <system_error>

#include "src/cli/agent_options.h"
#include "src/cli/attach/jvm_list.h"
#include "src/cli/piece_stack.h"
#include "src/options/quantities.h"
#include "src/options/text.h"
#include "src/output/files.h"
#include "src/server/listeners.h"
#include "src/server/token.h"

namespace candor {
namespace {

// The controller sends at most 256 MiB of each event, and gives up on its own processor after 20 s.
const size_t kLongestReply = kEvents.size() * (size_t{257} << 20);
constexpr timeval kPatience{60, 0};
constexpr timeval kPatienceToConnect{10, 0};

Descriptor ConnectOverTcp(const std::string& host, int port, const std::string& name) {
  int error = 0;
  for (const Address& address : FindHost(host, port)) {
    Descriptor connection(socket(address.storage.ss_family, SOCK_STREAM | SOCK_CLOEXEC, 0));
    setsockopt(connection.Get(), SOL_SOCKET, SO_SNDTIMEO, &kPatienceToConnect, sizeof(timeval));
    if (connect(connection.Get(), address.Get(), address.size) == 0) return connection;
    error = errno == EINPROGRESS ? ETIMEDOUT : errno;
  }
  throw std::runtime_error("cannot reach " + name + " (" + std::generic_category().message(error) +
                           "); was the JVM started with Candor's port=" + std::to_string(port) +
                           "?");
}

[[noreturn]] void FailToReach(const std::string& name) {
  throw std::system_error(errno == EAGAIN ? ETIMEDOUT : errno, std::generic_category(),
                          name + " does not answer");
}

}  // namespace

void AddTargetFlags(const Flags& flags) {
  flags.Word("TARGET", flags.Shared().target,
             "A pid, a main class or jar, or a controller's HOST:PORT");
  flags.Value("--tokenfile", flags.Shared().token_file, "PATH", "The token of that controller");
}

Target::Target(const Arguments& arguments) : name_(Trim(arguments.target)) {
  const size_t colon = name_.rfind(':');
  if (colon == std::string::npos ||
      name_.find_first_not_of("0123456789", colon + 1) != std::string::npos) {
    number_ = FindJvm(name_);
    process_.emplace(number_);
    name_ = "JVM " + std::to_string(number_);
    return;
  }
  try {
    number_ = ParseInteger(name_.substr(colon + 1), 1, UINT16_MAX);
  } catch (const std::invalid_argument& error) {
    throw std::invalid_argument("the port of " + Quoted(name_) + ": " + error.what());
  }
  host_ = colon == 0 ? "localhost" : name_.substr(0, colon);
  if (!arguments.token_file.empty()) token_ = "token " + ReadToken(arguments.token_file) + " ";
}

bool Target::HasAgent() {
  if (!process_) return true;
  std::ifstream maps("/proc/" + std::to_string(number_) + "/maps");
  for (std::string line; std::getline(maps, line);) {
    if (line.find("libcandor") != std::string::npos) return true;
  }
  // If it cannot be seen, attaching will say why.
  return !maps.is_open();
}

bool Target::HasEnded() const {
  return process_ && PollUntil(std::chrono::seconds(2), [&] { return !process_->IsAlive(); });
}

Descriptor Target::Connect() {
  if (!process_) return ConnectOverTcp(host_, number_, name_);
  const std::string socket_name = LocalSocketName(process_->InnerPid());
  Descriptor connection = process_->ConnectInTmp(socket_name);
  if (connection.IsOpen()) return connection;
  // Its messages would land among the program's own.
  process_->LoadAgent(AgentLibrary(), "start=0,file=/dev/null,loglevel=off");
  connection = process_->ConnectInTmp(socket_name);
  if (connection.IsOpen()) return connection;
  throw std::runtime_error(
      "Candor is in " + name_ +
      " but does not listen in its /tmp; try again, or start the JVM with port=N");
}

Descriptor Target::Send(const std::string& request) {
  Descriptor connection = Connect();
  const std::string line = token_ + request + "\n";
  setsockopt(connection.Get(), SOL_SOCKET, SO_RCVTIMEO, &kPatience, sizeof(timeval));
  if (send(connection.Get(), line.data(), line.size(), MSG_NOSIGNAL) != std::ssize(line))
    FailToReach(name_);
  return connection;
}

bool Target::Receive(const Descriptor& connection, std::string& reply) const {
  std::array<char, 64 << 10> buffer;
  const ssize_t size = TEMP_FAILURE_RETRY(recv(connection.Get(), buffer.data(), buffer.size(), 0));
  if (size < 0) FailToReach(name_);
  if (reply.append(buffer.data(), size).size() > kLongestReply)
    throw std::runtime_error(name_ + " answers without end");
  return size > 0;
}

void Target::CheckReply(std::string_view reply) const {
  if (const auto refusal = RefusalIn(reply))
    throw Refusal(refusal->code, name_ + ": " + refusal->what());
}

std::string Target::Ask(const std::string& request) {
  const Descriptor connection = Send(request);
  std::string reply;
  while (Receive(connection, reply)) continue;
  CheckReply(reply);
  return reply;
}

Target::State Target::AskState() {
  const std::string reply = Ask("status");
  const auto [word, path] = Cut(reply, ",");
  if (word != "started" && word != "stopped") {
    throw std::runtime_error(name_ + " is not Candor's controller; it answers " + Quoted(reply));
  }
  return {word == "started", std::string(path)};
}

Profile Target::AskProfile(const std::string& last) {
  return Fetch(last.empty() ? "" : OptionText("last", last));
}

Profile Target::Fetch(const std::string& what) {
  std::string reply = Ask("fetch " + what);
  PieceStack pieces(name_);
  pieces.TakeFrom(reply);
  if (!pieces.IsComplete()) throw std::runtime_error(name_ + " sent only a part of its profile");
  return pieces.All();
}

std::string AgentLibrary() {
  const std::filesystem::path prefix =
      std::filesystem::canonical("/proc/self/exe").parent_path().parent_path();
  for (const char* place : {"lib/libcandor.so", "lib/candor/libcandor.so"}) {
    if (std::filesystem::exists(prefix / place)) return prefix / place;
  }
  throw std::runtime_error(
      "there is no libcandor.so in " + Quoted((prefix / "lib").native()) +
      "; keep bin/ and lib/ together, and link to the command rather than copy it");
}

}  // namespace candor
