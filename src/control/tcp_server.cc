#include "src/control/tcp_server.h"

#include <netdb.h>
#include <netinet/in.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/socket.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <memory>
#include <stdexcept>
#include <system_error>
#include <vector>

#include "src/control/text.h"

namespace candor {
namespace {

using std::chrono::milliseconds;
using std::chrono::seconds;

constexpr milliseconds kSilenceEndsRequest(50);
constexpr seconds kPatience(30);  // for a request to arrive, and for a reply to move
constexpr seconds kLinger(1);
constexpr size_t kMostUnsentBytes = size_t{64} << 20;

bool IsLoopback(const sockaddr* address) {
  if (address->sa_family == AF_INET6) {
    return IN6_IS_ADDR_LOOPBACK(&reinterpret_cast<const sockaddr_in6*>(address)->sin6_addr);
  }
  return ntohl(reinterpret_cast<const sockaddr_in*>(address)->sin_addr.s_addr) >> 24 ==
         IN_LOOPBACKNET;
}

bool WouldBlock() { return errno == EAGAIN || errno == EINTR; }

// Closing a socket then resets it, so that the client cannot take half a reply for a whole one.
void SetResetOnClose(const Descriptor& socket, bool reset) {
  const linger setting{reset ? 1 : 0, 0};
  setsockopt(socket.Get(), SOL_SOCKET, SO_LINGER, &setting, sizeof(setting));
}

}  // namespace

TcpServer::TcpServer(const std::string& host, int port, bool has_token)
    : interrupt_(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)) {
  const std::string what = "cannot listen on port " + std::to_string(port) + " of " + Quoted(host);
  const bool bracketed = host.starts_with('[') && host.ends_with(']');
  const std::string name = bracketed ? host.substr(1, host.size() - 2) : host;
  addrinfo hints{};
  hints.ai_socktype = SOCK_STREAM;
  addrinfo* found = nullptr;
  if (const int error = getaddrinfo(name.c_str(), std::to_string(port).c_str(), &hints, &found)) {
    throw std::runtime_error(what + ": " + gai_strerror(error));
  }
  const std::unique_ptr<addrinfo, void (*)(addrinfo*)> owner(found, freeaddrinfo);
  // `localhost` has both families, and more clients try IPv4.
  const addrinfo* address = found;
  while (address != nullptr && address->ai_family != AF_INET) address = address->ai_next;
  if (address == nullptr) address = found;
  if (!has_token && !IsLoopback(address->ai_addr)) {
    throw std::runtime_error("host " + Quoted(host) + " is not loopback, so it needs a tokenfile");
  }

  listener_ = Descriptor(socket(address->ai_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
  const int on = 1;
  sockaddr_in6 bound{};  // the port is at the same place in both families
  socklen_t size = sizeof(bound);
  if (!interrupt_.IsOpen() || !listener_.IsOpen() ||
      setsockopt(listener_.Get(), SOL_SOCKET, SO_REUSEADDR, &on, sizeof(on)) != 0 ||
      bind(listener_.Get(), address->ai_addr, address->ai_addrlen) != 0 ||
      listen(listener_.Get(), SOMAXCONN) != 0 ||
      getsockname(listener_.Get(), reinterpret_cast<sockaddr*>(&bound), &size) != 0) {
    throw std::system_error(errno, std::generic_category(), what);
  }
  port_ = ntohs(bound.sin6_port);
}

void TcpServer::Interrupt() { eventfd_write(interrupt_.Get(), 1); }

void TcpServer::Serve(Clock::time_point deadline, const Handler& handler) {
  const bool accepting = Clock::now() >= accept_again_at_;
  if (!accepting) deadline = std::min(deadline, accept_again_at_);
  std::vector<pollfd> watched = {{interrupt_.Get(), POLLIN, 0},
                                 {accepting ? listener_.Get() : -1, POLLIN, 0}};
  for (const Client& client : clients_) {
    const short wanted = client.state == Client::State::kWriting ? POLLOUT : POLLIN;
    watched.push_back({client.socket.Get(), wanted, 0});
    deadline = std::min(deadline, client.deadline);
  }
  const auto wait = std::chrono::ceil<milliseconds>(deadline - Clock::now()).count();
  poll(watched.data(), watched.size(), static_cast<int>(std::clamp<int64_t>(wait, 0, INT32_MAX)));

  eventfd_t ignored = 0;
  if (watched[0].revents != 0) eventfd_read(interrupt_.Get(), &ignored);
  for (Client& client : clients_) {
    if (client.state == Client::State::kReading) Read(client, handler);
    if (client.state == Client::State::kWriting) Write(client);
    if (client.state == Client::State::kLingering) Linger(client);
    LimitUnsentReplies();
  }
  clients_.remove_if([](const Client& client) { return client.state == Client::State::kDone; });
  if (watched[1].revents != 0) Accept();
}

// One at a time, so that each is read before later ones can crowd it out.
void TcpServer::Accept() {
  Descriptor socket(accept4(listener_.Get(), nullptr, nullptr, SOCK_CLOEXEC | SOCK_NONBLOCK));
  if (!socket.IsOpen()) {
    // Out of descriptors, the listener stays ready and polling it would spin.
    if (!WouldBlock()) accept_again_at_ = Clock::now() + milliseconds(100);
    return;
  }
  if (clients_.size() >= kMostClients) {
    const auto idle = std::find_if(clients_.begin(), clients_.end(), [](const Client& client) {
      return client.state == Client::State::kLingering || client.text.empty();
    });
    clients_.erase(idle != clients_.end() ? idle : clients_.begin());
  }
  const Clock::time_point deadline = Clock::now() + kPatience;
  clients_.push_back({std::move(socket), deadline, deadline});
}

void TcpServer::Read(Client& client, const Handler& handler) {
  std::array<char, kLongestRequest + 2> buffer;
  const ssize_t size = recv(client.socket.Get(), buffer.data(), buffer.size(), 0);
  if (size > 0) {
    client.text.append(buffer.data(), size);
    client.deadline = Clock::now() + kSilenceEndsRequest;
  }
  const size_t line_end = client.text.find_first_of("\r\n");
  const std::string_view request = std::string_view(client.text).substr(0, line_end);
  const bool complete =
      line_end != std::string::npos || size == 0 || Clock::now() >= client.deadline;

  if ((size < 0 && !WouldBlock()) || (complete && client.text.empty())) {
    client.state = Client::State::kDone;
  } else if (request.size() > kLongestRequest) {
    Reply(client, "error: the request is longer than 4096 bytes\n");
  } else if (complete) {
    Reply(client, handler(request));
  } else if (Clock::now() >= client.request_deadline) {
    Reply(client, "error: the request took too long to arrive\n");
  }
}

void TcpServer::Reply(Client& client, std::string reply) {
  SetResetOnClose(client.socket, true);
  client.text = std::move(reply);
  client.state = Client::State::kWriting;
  client.deadline = Clock::now() + kPatience;
}

void TcpServer::Write(Client& client) {
  const std::string_view rest = std::string_view(client.text).substr(client.sent);
  const ssize_t size =
      rest.empty() ? 0 : send(client.socket.Get(), rest.data(), rest.size(), MSG_NOSIGNAL);
  if (size == std::ssize(rest)) {
    SetResetOnClose(client.socket, false);
    shutdown(client.socket.Get(), SHUT_WR);
    std::string().swap(client.text);
    client.state = Client::State::kLingering;
    client.deadline = Clock::now() + kLinger;
  } else if (size > 0) {
    client.sent += size;
    client.deadline = Clock::now() + kPatience;
  } else if (!WouldBlock() || Clock::now() >= client.deadline) {
    client.state = Client::State::kDone;
  }
}

void TcpServer::Linger(Client& client) {
  constexpr size_t kAnyAmount = 1 << 20;
  const ssize_t size = recv(client.socket.Get(), nullptr, kAnyAmount, MSG_TRUNC);
  if (size == 0 || (size < 0 && !WouldBlock()) || Clock::now() >= client.deadline) {
    client.state = Client::State::kDone;
  }
}

// Clients that ask for dumps and read none would fill the JVM's memory. The newest always stays.
void TcpServer::LimitUnsentReplies() {
  size_t newer_bytes = 0;
  for (auto client = clients_.rbegin(); client != clients_.rend(); ++client) {
    if (client->state != Client::State::kWriting) continue;
    if (newer_bytes > kMostUnsentBytes) {
      std::string().swap(client->text);
      client->state = Client::State::kDone;
    }
    newer_bytes += client->text.size();
  }
}

}  // namespace candor
