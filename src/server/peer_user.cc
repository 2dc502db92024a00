#include "src/server/peer_user.h"

#include <fmt/format.h>
#include <linux/inet_diag.h>
#include <linux/netlink.h>
#include <linux/sock_diag.h>
#include <netinet/in.h>
#include <sys/socket.h>

#include <array>
#include <cstdio>
#include <cstring>
#include <memory>
#include <string>

#include "src/options/text.h"

namespace candor {
namespace {

// IPv4 is kept as IPv6 maps it, since a JVM reaches 127.0.0.1 from an IPv6 socket.
struct Endpoint {
  bool IsIpv4() const { return address[0] == 0 && address[1] == 0 && address[2] == htonl(0xffff); }

  std::array<uint32_t, 4> address{};
  uint16_t port = 0;  // in network order
};

// The kernel's entry for a socket. One that has been closed has no inode, and reads as root's.
struct Entry {
  uid_t user;
  uint64_t inode;
};

std::optional<Endpoint> EndpointOf(const Descriptor& connection, decltype(&getpeername) ask) {
  sockaddr_in6 given{};
  socklen_t size = sizeof(given);
  if (ask(connection.Get(), reinterpret_cast<sockaddr*>(&given), &size) != 0) return std::nullopt;
  Endpoint endpoint{.port = given.sin6_port};
  if (given.sin6_family == AF_INET6) {
    std::memcpy(endpoint.address.data(), &given.sin6_addr, sizeof(given.sin6_addr));
  } else {
    sockaddr_in ipv4{};
    std::memcpy(&ipv4, &given, sizeof(ipv4));
    endpoint.address = {0, 0, htonl(0xffff), ipv4.sin_addr.s_addr};
  }
  return endpoint;
}

std::optional<Entry> AskNetlink(const Endpoint& peer, const Endpoint& own) {
  struct {
    nlmsghdr head;
    inet_diag_req_v2 body;
  } request{};
  request.head = {sizeof(request), SOCK_DIAG_BY_FAMILY, NLM_F_REQUEST, 0, 0};
  request.body.sdiag_family = peer.IsIpv4() ? AF_INET : AF_INET6;
  request.body.sdiag_protocol = IPPROTO_TCP;
  inet_diag_sockid& id = request.body.id;
  id = {peer.port, own.port, {}, {}, 0, {INET_DIAG_NOCOOKIE, INET_DIAG_NOCOOKIE}};
  const int first_word = peer.IsIpv4() ? 3 : 0;
  std::copy(peer.address.begin() + first_word, peer.address.end(), id.idiag_src);
  std::copy(own.address.begin() + first_word, own.address.end(), id.idiag_dst);

  struct {
    nlmsghdr head;
    inet_diag_msg body;
  } reply{};
  const Descriptor kernel(socket(AF_NETLINK, SOCK_DGRAM | SOCK_CLOEXEC, NETLINK_SOCK_DIAG));
  // Where no connection fits, the kernel gives a socket that listens on that port.
  if (send(kernel.Get(), &request, sizeof(request), 0) != sizeof(request) ||
      recv(kernel.Get(), &reply, sizeof(reply), MSG_DONTWAIT) != sizeof(reply) ||
      reply.head.nlmsg_type != SOCK_DIAG_BY_FAMILY || reply.body.id.idiag_dport != own.port) {
    return std::nullopt;
  }
  return Entry{reply.body.idiag_uid, reply.body.idiag_inode};
}

std::optional<Entry> SearchProc(const Endpoint& peer, const Endpoint& own, bool as_ipv4) {
  const auto text = [&](const Endpoint& end) {
    return fmt::format("{:08X}:{:04X} ",
                       fmt::join(end.address.begin() + (as_ipv4 ? 3 : 0), end.address.end(), ""),
                       ntohs(end.port));
  };
  const std::string wanted = ": " + text(peer) + text(own);
  const std::unique_ptr<FILE, int (*)(FILE*)> table(
      std::fopen(as_ipv4 ? "/proc/self/net/tcp" : "/proc/self/net/tcp6", "re"), std::fclose);
  for (std::array<char, 512> line; table && std::fgets(line.data(), line.size(), table.get());) {
    const char* const found = std::strstr(line.data(), wanted.c_str());
    if (found == nullptr) continue;
    // State, queues, timer, retransmits, user, probes, inode.
    const std::vector<std::string_view> fields = Split(found + wanted.size(), " ");
    if (fields.size() < 7) break;
    return Entry{static_cast<uid_t>(std::stoul(std::string(fields[4]))),
                 std::stoul(std::string(fields[6]))};
  }
  return std::nullopt;
}

}  // namespace

std::optional<uid_t> PeerUser(const Descriptor& connection) {
  const std::optional<Endpoint> peer = EndpointOf(connection, getpeername);
  const std::optional<Endpoint> own = EndpointOf(connection, getsockname);
  if (!peer || !own) return std::nullopt;
  // Services are often denied netlink, and /proc takes long where there are many connections.
  std::optional<Entry> entry = AskNetlink(*peer, *own);
  if (!entry && peer->IsIpv4()) entry = SearchProc(*peer, *own, true);
  if (!entry) entry = SearchProc(*peer, *own, false);
  return entry && entry->inode != 0 ? std::optional(entry->user) : std::nullopt;
}

}  // namespace candor
