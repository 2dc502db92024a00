#include "src/sources/io/peers.h"

#include <arpa/inet.h>
#include <netinet/in.h>
#include <sys/un.h>
#include <unistd.h>

#include <array>
#include <climits>
#include <cstring>

#include "src/profile/thread_groups.h"

namespace candor {
namespace {

struct Endpoint {
  std::string WithPort() const { return port == 0 ? host : host + ':' + std::to_string(port); }

  std::string host;
  int port = 0;
};

Endpoint EndpointOf(const sockaddr* address, socklen_t size) {
  sockaddr_storage whole{};
  std::memcpy(&whole, address, std::min<size_t>(size, sizeof(whole) - 1));
  std::array<char, INET6_ADDRSTRLEN> text{};
  if (whole.ss_family == AF_INET) {
    const auto& in = reinterpret_cast<const sockaddr_in&>(whole);
    return {inet_ntop(AF_INET, &in.sin_addr, text.data(), text.size()), ntohs(in.sin_port)};
  }
  if (whole.ss_family == AF_INET6) {
    const auto& in = reinterpret_cast<const sockaddr_in6&>(whole);
    constexpr size_t kPrefixOfMapped = 12;
    if (IN6_IS_ADDR_V4MAPPED(&in.sin6_addr)) {
      return {inet_ntop(AF_INET, &in.sin6_addr.s6_addr[kPrefixOfMapped], text.data(), text.size()),
              ntohs(in.sin6_port)};
    }
    return {std::string("[")
                .append(inet_ntop(AF_INET6, &in.sin6_addr, text.data(), text.size()))
                .append("]"),
            ntohs(in.sin6_port)};
  }
  if (whole.ss_family != AF_UNIX) return {"socket"};
  return {std::string("unix:").append(reinterpret_cast<const char*>(&whole) +
                                      offsetof(sockaddr_un, sun_path))};
}

std::optional<Endpoint> Ask(int (*call)(int, sockaddr*, socklen_t*), int descriptor) {
  sockaddr_storage storage{};
  socklen_t size = sizeof(storage);
  auto* const address = reinterpret_cast<sockaddr*>(&storage);
  return call(descriptor, address, &size) == 0 ? std::optional(EndpointOf(address, size))
                                               : std::nullopt;
}

int SocketOption(int descriptor, int name) {
  int value = 0;
  socklen_t size = sizeof(value);
  getsockopt(descriptor, SOL_SOCKET, name, &value, &size);
  return value;
}

}  // namespace

void Peers::Start() {
  {
    const std::lock_guard lock(mutex_);
    names_.clear();
    listening_ports_.clear();
  }
  // Servers open these early. Any other is noted when it next accepts.
  constexpr int kEarlyDescriptors = 2048;
  for (int descriptor = 0; descriptor < kEarlyDescriptors; ++descriptor) {
    if (SocketOption(descriptor, SO_ACCEPTCONN) != 0) NoteListener(descriptor);
  }
}

void Peers::NoteListener(int descriptor) {
  const int port = Ask(getsockname, descriptor).value_or(Endpoint()).port;
  const std::lock_guard lock(mutex_);
  if (port != 0) listening_ports_.insert(port);
}

std::optional<std::string> Peers::NameOf(int descriptor) {
  std::string path(PATH_MAX, '\0');
  const ssize_t size =
      readlink(("/proc/self/fd/" + std::to_string(descriptor)).c_str(), path.data(), path.size());
  path.resize(std::max<ssize_t>(size, 0));
  if (path.starts_with("anon_inode:")) return std::nullopt;
  if (path.starts_with("pipe:")) return "pipe";
  if (path.empty() || path.starts_with("socket:")) return Bounded(NameOfSocket(descriptor));
  constexpr std::string_view kDeleted = " (deleted)";
  if (path.ends_with(kDeleted)) path.resize(path.size() - kDeleted.size());
  return Bounded(std::move(path));
}

std::string Peers::NameOf(const sockaddr* address, socklen_t size) {
  return Bounded(EndpointOf(address, size).WithPort());
}

std::string Peers::NameOfSocket(int descriptor) {
  const std::optional<Endpoint> own = Ask(getsockname, descriptor);
  if (!own) return "closed descriptor";
  const std::string here = own->port == 0 ? own->host : ':' + std::to_string(own->port);
  if (const std::optional<Endpoint> peer = Ask(getpeername, descriptor)) {
    const std::lock_guard lock(mutex_);
    const bool is_client = peer->host == "unix:" || listening_ports_.contains(own->port);
    return is_client ? "client " + peer->host + " of " + here : peer->WithPort();
  }
  const bool listens = SocketOption(descriptor, SO_ACCEPTCONN) != 0 ||
                       SocketOption(descriptor, SO_TYPE) == SOCK_DGRAM;
  return listens ? "listening on " + here : std::string(kUnconnected);
}

std::string Peers::Bounded(std::string name) {
  constexpr size_t kMostNames = 200;
  constexpr size_t kMostPatterns = 50;
  const std::lock_guard lock(mutex_);
  if (names_.contains(name)) return name;
  if (names_.size() >= kMostNames) name = NamePattern(name);
  if (names_.size() >= kMostNames + kMostPatterns && !names_.contains(name))
    return name.starts_with('/') ? "other paths" : "other peers";
  return *names_.insert(std::move(name)).first;
}

}  // namespace candor
