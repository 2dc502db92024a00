#include "src/server/server.h"

#include <poll.h>
#include <sys/eventfd.h>
#include <sys/socket.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <system_error>
#include <tuple>
#include <utility>
#include <vector>

#include "src/server/peer_user.h"

namespace candor {
namespace {

using std::chrono::milliseconds;
using std::chrono::seconds;

constexpr milliseconds kSilenceEndsRequest(50);
constexpr seconds kPatience(30);  // for a request to arrive, and for a reply to move
constexpr seconds kLinger(1);
constexpr size_t kMostUnsentBytes = size_t{64} << 20;

bool WouldBlock() { return errno == EAGAIN || errno == EINTR; }

// Closing a socket then resets it, so that the client cannot take half a reply for a whole one.
void SetResetOnClose(const Descriptor& socket, bool reset) {
  const linger setting{reset ? 1 : 0, 0};
  setsockopt(socket.Get(), SOL_SOCKET, SO_LINGER, &setting, sizeof(setting));
}

}  // namespace

Server::Server(bool asks_for_users)
    : asks_for_users_(asks_for_users), interrupt_(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)) {
  if (!interrupt_.IsOpen()) throw std::system_error(errno, std::generic_category(), "cannot serve");
}

void Server::Interrupt() { eventfd_write(interrupt_.Get(), 1); }

void Server::Serve(Clock::time_point deadline, const Handler& handler) {
  const bool accepting = Clock::now() >= accept_again_at_;
  if (!accepting) deadline = std::min(deadline, accept_again_at_);
  std::vector<pollfd> watched = {{interrupt_.Get(), POLLIN, 0}};
  for (const Descriptor& listener : listeners_)
    watched.push_back({accepting ? listener.Get() : -1, POLLIN, 0});
  for (const Client& client : clients_) {
    short wanted = client.state == Client::State::kWriting ? POLLOUT : POLLIN;
    if (client.state == Client::State::kWaiting && !client.text.empty()) wanted |= POLLOUT;
    watched.push_back({client.socket.Get(), wanted, 0});
    deadline = std::min(deadline, client.deadline);
  }
  const auto wait = std::chrono::ceil<milliseconds>(deadline - Clock::now()).count();
  poll(watched.data(), watched.size(), static_cast<int>(std::clamp<int64_t>(wait, 0, INT32_MAX)));

  eventfd_t ignored = 0;
  if (watched[0].revents != 0) eventfd_read(interrupt_.Get(), &ignored);
  for (Client& client : clients_) {
    if (client.state == Client::State::kReading)
      client.origin == Origin::kWeb ? ReadHttp(client, handler) : Read(client, handler);
    if (client.state == Client::State::kWriting || client.state == Client::State::kWaiting)
      Write(client);
    if (client.state == Client::State::kLingering || client.state == Client::State::kWaiting)
      Linger(client);
    LimitUnsentReplies();
  }
  clients_.remove_if([](const Client& client) { return client.state == Client::State::kDone; });
  for (const Origin origin : {Origin::kNetwork, Origin::kOwner, Origin::kWeb}) {
    if (watched[1 + static_cast<size_t>(origin)].revents != 0) Accept(origin);
  }
}

bool Server::IsInExchange() const {
  return std::ranges::any_of(clients_, [](const Client& client) {
    return client.state == Client::State::kReading || client.state == Client::State::kWriting;
  });
}

// One at a time, so that each is read before later ones can crowd it out.
void Server::Accept(Origin origin) {
  Descriptor socket(
      accept4(ListenerFor(origin).Get(), nullptr, nullptr, SOCK_CLOEXEC | SOCK_NONBLOCK));
  if (!socket.IsOpen()) {
    // Out of descriptors, the listener stays ready and polling it would spin.
    if (!WouldBlock()) accept_again_at_ = Clock::now() + milliseconds(100);
    return;
  }
  if (static_cast<size_t>(std::ranges::count(clients_, origin, &Client::origin)) >= kMostClients) {
    // The oldest of those with the least to lose.
    clients_.erase(std::ranges::min_element(clients_, {}, [&](const Client& client) {
      return std::tuple(client.origin != origin, !client.is_stranger,
                        client.state == Client::State::kWaiting, !client.text.empty(),
                        client.state == Client::State::kWriting);
    }));
  }
  const Clock::time_point deadline = Clock::now() + kPatience;
  clients_.push_back({std::move(socket), origin, ++last_id_, deadline, deadline});
  if (!asks_for_users_ || origin == Origin::kOwner) return;
  // At once, since the kernel forgets when the client closes.
  Client& client = clients_.back();
  client.is_stranger = true;
  const std::optional<uid_t> user = PeerUser(client.socket);
  client.is_stranger = user != geteuid() && user != 0;
}

void Server::Read(Client& client, const Handler& handler) {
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
    Handle(client, std::string(request), handler);
  } else if (Clock::now() >= client.request_deadline) {
    Reply(client, "error: the request took too long to arrive\n");
  }
}

void Server::ReadHttp(Client& client, const Handler& handler) {
  std::array<char, kLongestHttpHead + 1> buffer;
  const ssize_t size =
      recv(client.socket.Get(), buffer.data(), buffer.size() - client.text.size(), 0);
  if (size > 0) client.text.append(buffer.data(), size);
  const bool is_whole = client.text.find("\n\r\n") != std::string::npos ||
                        client.text.find("\n\n") != std::string::npos;
  if (is_whole || client.text.size() > kLongestHttpHead || (size == 0 && !client.text.empty())) {
    Handle(client, std::string(client.text), handler);
  } else if (size == 0 || (size < 0 && !WouldBlock()) || Clock::now() >= client.deadline) {
    client.state = Client::State::kDone;
  }
}

void Server::Handle(Client& client, const std::string& request, const Handler& handler) {
  client.text.clear();
  client.state = Client::State::kWaiting;
  client.deadline = Clock::time_point::max();
  std::optional<std::string> reply =
      handler({request, client.origin, client.id, client.is_stranger});
  if (reply) Reply(client, std::move(*reply));
}

std::list<Server::Client>::const_iterator Server::Waiting(ClientId id) const {
  return std::ranges::find_if(clients_, [&](const Client& client) {
    return client.id == id && client.state == Client::State::kWaiting;
  });
}

void Server::Send(ClientId id, std::string_view text) {
  if (IsWaiting(id)) std::ranges::find(clients_, id, &Client::id)->text += text;
}

void Server::Answer(ClientId id, std::string reply) {
  if (!IsWaiting(id)) return;
  Client& client = *std::ranges::find(clients_, id, &Client::id);
  Reply(client, client.text.empty() ? std::move(reply) : client.text + reply);
}

void Server::FinishReplies(Clock::time_point deadline) {
  for (Descriptor& listener : listeners_) listener = Descriptor();
  clients_.remove_if([](const Client& client) { return client.state == Client::State::kReading; });
  while (Clock::now() < deadline &&
         std::ranges::count(clients_, Client::State::kWriting, &Client::state) > 0) {
    Serve(deadline, nullptr);
  }
}

void Server::Reply(Client& client, std::string reply) {
  SetResetOnClose(client.socket, true);
  client.text = std::move(reply);
  client.state = Client::State::kWriting;
  client.deadline = Clock::now() + kPatience;
}

void Server::Write(Client& client) {
  const bool is_reply = client.state == Client::State::kWriting;
  const std::string_view rest = std::string_view(client.text).substr(client.sent);
  const ssize_t size =
      rest.empty() ? 0 : send(client.socket.Get(), rest.data(), rest.size(), MSG_NOSIGNAL);
  if (size == std::ssize(rest)) {
    std::string().swap(client.text);
    client.sent = 0;
    if (!is_reply) return;
    SetResetOnClose(client.socket, false);
    shutdown(client.socket.Get(), SHUT_WR);
    client.state = Client::State::kLingering;
    client.deadline = Clock::now() + kLinger;
  } else if (size > 0) {
    client.sent += size;
    if (is_reply) client.deadline = Clock::now() + kPatience;
  } else if (!WouldBlock() || Clock::now() >= client.deadline) {
    client.state = Client::State::kDone;
  }
}

void Server::Linger(Client& client) {
  std::array<char, 16 << 10> ignored;
  const ssize_t size = recv(client.socket.Get(), ignored.data(), ignored.size(), 0);
  client.has_said_more |= size > 0;
  if (size == 0 || (size < 0 && !WouldBlock()) || Clock::now() >= client.deadline) {
    client.state = Client::State::kDone;
  }
}

// Clients that ask for dumps and read none would fill the JVM's memory. The newest always stays.
void Server::LimitUnsentReplies() {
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
