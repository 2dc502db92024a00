#include "src/server/server.h"

#include <gmock/gmock.h>

#include <atomic>
#include <deque>
#include <thread>

#include "src/server/listeners.h"
#include "test/support/client.h"

namespace candor {
namespace {

constexpr size_t kBigReply = 24 << 20;

class Serving : public testing::Test {
 protected:
  ~Serving() override {
    finished_ = true;
    server_.Interrupt();
    thread_.join();
  }

  static std::string Answer(const Server::Request& asked) {
    const std::string_view request = asked.text;
    return request == "big" ? std::string(kBigReply, 'x') : "<" + std::string(request) + ">";
  }

  int Listen() {
    Descriptor listener = ListenOnTcp("localhost", 0, false);
    const int port = PortOf(listener);
    server_.Listen(Origin::kNetwork, std::move(listener));
    return port;
  }

  Server server_;
  const int port_ = Listen();
  std::atomic<bool> finished_ = false;
  std::thread thread_{[this] {
    while (!finished_) server_.Serve(Server::Clock::now() + std::chrono::minutes(1), Answer);
  }};
};

TEST_F(Serving, EndsARequestAtALineEndAtEndOfFileOrAfterSilence) {
  EXPECT_EQ(Client(port_).Send("stop\n").Reply(), "<stop>");
  EXPECT_EQ(Client(port_).Send("stop\r\nand more\r\n").Reply(), "<stop>");
  EXPECT_EQ(Client(port_).Send("stop").EndRequest().Reply(), "<stop>");
  EXPECT_EQ(Client(port_).Send("stop").Reply(), "<stop>");
  EXPECT_EQ(Client(port_).EndRequest().Reply(), "");
}

TEST_F(Serving, WaitsForAClientThatHasNotBegun) {
  const Client typist(port_);
  std::this_thread::sleep_for(std::chrono::milliseconds(150));
  EXPECT_EQ(typist.Send("status\n").Reply(), "<status>");
}

TEST_F(Serving, RefusesARequestOver4Kb) {
  EXPECT_EQ(Ask(port_, std::string(4096, 'a')).size(), 4098);
  for (const size_t size : {4097, 100'000}) {
    EXPECT_EQ(Ask(port_, std::string(size, 'a')), "error: the request is longer than 4096 bytes\n");
  }
}

TEST_F(Serving, AnswersBesideSilentAndSlowClients) {
  const Client slow(port_);
  slow.Send("big\n");
  EXPECT_EQ(Ask(port_, "status"), "<status>");
  std::deque<Client> silent;
  for (size_t i = 0; i < 2 * Server::kMostClients; ++i) silent.emplace_back(port_);
  EXPECT_EQ(Ask(port_, "status"), "<status>");
  EXPECT_EQ(slow.Reply().size(), kBigReply);
}

TEST_F(Serving, ResetsTheOldestOfTooManyUnreadReplies) {
  std::deque<Client> readers;
  for (int i = 0; i < 5; ++i) readers.emplace_back(port_).Send("big\n");
  EXPECT_EQ(readers.back().Reply().size(), kBigReply);
  EXPECT_THROW(readers.front().Reply(), std::system_error);
}

TEST_F(Serving, SurvivesAClientThatLeaves) {
  Client(port_).Send("big\n");
  EXPECT_EQ(Ask(port_, "status"), "<status>");
}

TEST(Server, RefusesToListenOffLoopbackWithoutAToken) {
  EXPECT_THAT([] { ListenOnTcp("0.0.0.0", 0, false); },
              testing::ThrowsMessage<std::runtime_error>(testing::HasSubstr("needs a tokenfile")));
}

}  // namespace
}  // namespace candor
