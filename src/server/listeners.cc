#include "src/server/listeners.h"

#include <netdb.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <stdexcept>
#include <system_error>

#include "src/base/scope_guard.h"
#include "src/options/text.h"

namespace candor {
namespace {

constexpr int kStream = SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK;

bool IsLoopback(const sockaddr* address) {
  if (address->sa_family == AF_INET6) {
    return IN6_IS_ADDR_LOOPBACK(&reinterpret_cast<const sockaddr_in6*>(address)->sin6_addr);
  }
  return ntohl(reinterpret_cast<const sockaddr_in*>(address)->sin_addr.s_addr) >> 24 ==
         IN_LOOPBACKNET;
}

}  // namespace

std::vector<Address> FindHost(const std::string& host, int port) {
  const bool bracketed = host.starts_with('[') && host.ends_with(']');
  const std::string name = bracketed ? host.substr(1, host.size() - 2) : host;
  addrinfo hints{};
  hints.ai_socktype = SOCK_STREAM;
  addrinfo* found = nullptr;
  if (const int error = getaddrinfo(name.c_str(), std::to_string(port).c_str(), &hints, &found))
    throw std::runtime_error("cannot find the host " + Quoted(host) + ": " + gai_strerror(error));
  const ScopeGuard release([found] { freeaddrinfo(found); });
  std::vector<Address> addresses;
  for (const addrinfo* one = found; one != nullptr; one = one->ai_next) {
    Address& address = addresses.emplace_back(Address{{}, one->ai_addrlen});
    std::memcpy(&address.storage, one->ai_addr, one->ai_addrlen);
  }
  std::stable_partition(addresses.begin(), addresses.end(),
                        [](const Address& one) { return one.storage.ss_family == AF_INET; });
  return addresses;
}

Descriptor ListenOnTcp(const std::string& host, int port, bool has_token) {
  const std::string what = "cannot listen on port " + std::to_string(port) + " of " + Quoted(host);
  const Address address = FindHost(host, port).front();
  if (!has_token && !IsLoopback(address.Get())) {
    throw std::runtime_error("host " + Quoted(host) + " is not loopback, so it needs a tokenfile");
  }

  Descriptor listener(socket(address.storage.ss_family, kStream, 0));
  const int on = 1;
  if (!listener.IsOpen() ||
      setsockopt(listener.Get(), SOL_SOCKET, SO_REUSEADDR, &on, sizeof(on)) != 0 ||
      bind(listener.Get(), address.Get(), address.size) != 0 ||
      listen(listener.Get(), SOMAXCONN) != 0) {
    throw std::system_error(errno, std::generic_category(), what);
  }
  return listener;
}

int PortOf(const Descriptor& listener) {
  sockaddr_in6 bound{};  // the port is at the same place in both families
  socklen_t size = sizeof(bound);
  getsockname(listener.Get(), reinterpret_cast<sockaddr*>(&bound), &size);
  return ntohs(bound.sin6_port);
}

Descriptor ListenLocally(const std::string& path) {
  sockaddr_un address{.sun_family = AF_UNIX, .sun_path = {}};
  path.copy(address.sun_path, sizeof(address.sun_path) - 1);
  Descriptor listener(socket(AF_UNIX, kStream, 0));
  unlink(path.c_str());
  // The file takes its mode from the socket.
  if (!listener.IsOpen() || fchmod(listener.Get(), S_IRUSR | S_IWUSR) != 0 ||
      bind(listener.Get(), reinterpret_cast<const sockaddr*>(&address), sizeof(address)) != 0 ||
      listen(listener.Get(), SOMAXCONN) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot listen on " + Quoted(path));
  }
  return listener;
}

}  // namespace candor
