#include "src/server/http.h"

#include <gmock/gmock.h>

namespace candor {
namespace {

int StatusOf(const std::string& start, const std::string& fields, const std::string& token = "") {
  try {
    AdmitHttp(start + " HTTP/1.1\r\n" + fields + "\r\n", token);
    return 200;
  } catch (const HttpRefusal& refusal) {
    return refusal.status;
  }
}

TEST(Http, ServesLoopbackByAnyOfItsNamesAndNoOtherName) {
  for (const std::string host :
       {"localhost:6060", "LOCALHOST", "127.0.0.1:1", "127.1.2.3", "[::1]:80"})
    EXPECT_EQ(StatusOf("GET /", "Host: " + host + "\r\n"), 200) << host;
  for (const std::string host :
       {"other.example", "127.0.0.1.example", "localhost.example:80", "0.0.0.0"})
    EXPECT_EQ(StatusOf("GET /", "Host: " + host + "\r\n"), 403) << host;
}

TEST(Http, RefusesPagesOfOtherOriginsButLetsALinkOpenThePage) {
  const std::string host = "Host: localhost:1\r\n";
  const std::string link = host + "Sec-Fetch-Site: cross-site\r\nSec-Fetch-Dest: document\r\n";
  EXPECT_EQ(StatusOf("GET /", link), 200);
  EXPECT_EQ(StatusOf("GET /debug/pprof/profile", link), 403);
  EXPECT_EQ(StatusOf("GET /", host + "Sec-Fetch-Site: same-site\r\nSec-Fetch-Dest: iframe\r\n"),
            403);
  EXPECT_EQ(StatusOf("GET /metrics", host + "Origin: http://localhost:2\r\n"), 403);
  EXPECT_EQ(StatusOf("GET /metrics", host + "Origin: null\r\n"), 403);
  EXPECT_EQ(StatusOf("GET /metrics",
                     host + "Origin: http://localhost:1\r\nSec-Fetch-Site: same-origin\r\n"),
            200);
  EXPECT_TRUE(AdmitHttp("GET / HTTP/1.1\r\nUser-Agent: Mozilla/5.0\r\n\r\n", "").may_be_foreign);
}

TEST(Http, TakesTheTokenAsABearersOrAsAPassword) {
  const std::string host = "Host: pod.example\r\n";
  EXPECT_EQ(StatusOf("GET /", host + "Authorization: Bearer se:cret\r\n", "se:cret"), 200);
  EXPECT_EQ(StatusOf("GET /", host + "authorization: basic eDpzZTpjcmV0\r\n", "se:cret"), 200);
  for (const std::string wrong : {"", "Authorization: Bearer se:cre\r\n",
                                  "Authorization: Basic !\r\n", "Authorization: Basic A\r\n"})
    EXPECT_EQ(StatusOf("GET /", host + wrong, "se:cret"), 401) << wrong;
}

TEST(Http, NamesWhatIsWrongWithARequest) {
  EXPECT_EQ(StatusOf("POST /", "Content-Length: 3\r\n"), 405);
  EXPECT_EQ(StatusOf("status", ""), 400);
  EXPECT_EQ(StatusOf("GET /", "Cookie: " + std::string(17'000, 'a') + "\r\n"), 431);
  EXPECT_THAT(AdmitHttp("GET /a?seconds=3&threads HTTP/1.0\r\n\r\n", "").query,
              testing::ElementsAre(testing::Pair("seconds", "3"), testing::Pair("threads", "")));
}

}  // namespace
}  // namespace candor
