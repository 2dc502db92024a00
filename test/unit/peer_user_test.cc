#include "src/server/peer_user.h"

#include <arpa/inet.h>
#include <gmock/gmock.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>

#include <thread>

#include "src/server/listeners.h"

namespace candor {
namespace {

// For the calling thread alone.
void DenyNewSockets() {
  std::array<sock_filter, 4> filter = {{
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_socket, 0, 1),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EAFNOSUPPORT),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
  }};
  const sock_fprog program{filter.size(), filter.data()};
  prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
  prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program);
}

// The second is how a JVM reaches 127.0.0.1.
class PeerAt : public testing::TestWithParam<const char*> {};
INSTANTIATE_TEST_SUITE_P(Address, PeerAt, testing::Values("127.0.0.1", "::ffff:127.0.0.1", "::1"));

TEST_P(PeerAt, IsKnownUntilItClosesWithOrWithoutNetlink) {
  sockaddr_in6 ipv6{};
  ipv6.sin6_family = AF_INET6;
  sockaddr_in ipv4{};
  ipv4.sin_family = AF_INET;
  const bool is_ipv4 = inet_pton(AF_INET, GetParam(), &ipv4.sin_addr) == 1;
  inet_pton(AF_INET6, GetParam(), &ipv6.sin6_addr);
  Descriptor listener;
  try {
    listener = ListenOnTcp(IN6_IS_ADDR_LOOPBACK(&ipv6.sin6_addr) ? "::1" : "127.0.0.1", 0, false);
  } catch (const std::runtime_error&) {
    GTEST_SKIP() << "needs IPv6";
  }
  ipv4.sin_port = ipv6.sin6_port = htons(PortOf(listener));
  Descriptor client(socket(is_ipv4 ? AF_INET : AF_INET6, SOCK_STREAM, 0));
  if (!client.IsOpen()) GTEST_SKIP() << "needs IPv6";
  ASSERT_EQ(is_ipv4 ? connect(client.Get(), reinterpret_cast<sockaddr*>(&ipv4), sizeof(ipv4))
                    : connect(client.Get(), reinterpret_cast<sockaddr*>(&ipv6), sizeof(ipv6)),
            0);
  const Descriptor served(accept(listener.Get(), nullptr, nullptr));
  const auto expect = [&](std::optional<uid_t> user) {
    EXPECT_EQ(PeerUser(served), user);
    std::thread([&] {
      DenyNewSockets();
      EXPECT_EQ(PeerUser(served), user);
    }).join();
  };
  expect(geteuid());
  shutdown(client.Get(), SHUT_WR);
  expect(geteuid());
  client = Descriptor();
  expect(std::nullopt);
}

}  // namespace
}  // namespace candor
