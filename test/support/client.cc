#include "test/support/client.h"

#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <system_error>

namespace candor {
namespace {

ssize_t Checked(ssize_t result, const char* what) {
  if (result < 0) throw std::system_error(errno, std::generic_category(), what);
  return result;
}

}  // namespace

Client::Client(int port) : socket_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
  const timeval patience{20, 0};
  setsockopt(socket_, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof(patience));
  setsockopt(socket_, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof(patience));
  const sockaddr_in address{AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}, {}};
  Checked(connect(socket_, reinterpret_cast<const sockaddr*>(&address), sizeof(address)),
          "connect");
}

Client::~Client() { close(socket_); }

const Client& Client::Send(const std::string& text) const {
  Checked(send(socket_, text.data(), text.size(), MSG_NOSIGNAL), "send");
  return *this;
}

const Client& Client::EndRequest() const {
  shutdown(socket_, SHUT_WR);
  return *this;
}

std::string Client::Reply() const {
  std::string reply;
  std::array<char, 65536> buffer{};
  while (const ssize_t size = Checked(recv(socket_, buffer.data(), buffer.size(), 0), "receive")) {
    reply.append(buffer.data(), size);
  }
  return reply;
}

}  // namespace candor
