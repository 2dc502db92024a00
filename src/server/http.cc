#include "src/server/http.h"

#include <arpa/inet.h>

#include <algorithm>
#include <boost/archive/iterators/binary_from_base64.hpp>
#include <boost/archive/iterators/transform_width.hpp>
#include <boost/beast/http/empty_body.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/write.hpp>
#include <sstream>

#include "src/formats/safe_text.h"
#include "src/options/text.h"
#include "src/server/command.h"
#include "src/server/server.h"
#include "src/server/token.h"

namespace candor {
namespace {

namespace http = boost::beast::http;
using Head = http::request<http::empty_body>;

std::string_view Field(const Head& head, const char* name) {
  const auto value = head[name];
  return {value.data(), value.size()};
}

// A browser, and `go tool pprof`, can give the token only as a password.
std::string GivenToken(const Head& head) {
  namespace iterators = boost::archive::iterators;
  using Decoder = iterators::transform_width<iterators::binary_from_base64<const char*>, 8, 6>;
  const auto [scheme, value] = Cut(Field(head, "Authorization"), " ");
  if (Lower(scheme) != "basic") return Lower(scheme) == "bearer" ? std::string(value) : "";
  // Whole bytes only: the decoder would read past the end for the rest of one.
  const std::string_view digits = value.substr(0, value.find('='));
  std::string login(digits.size() * 6 / 8, '\0');
  try {
    std::copy_n(Decoder(digits.data()), login.size(), login.begin());
  } catch (const iterators::dataflow_exception&) {
    return "";
  }
  return std::string(Cut(login, ":").second);
}

bool NamesLoopback(std::string_view host) {
  if (host.starts_with('[')) return Cut(host, "]").first == "[::1";
  const std::string name = Lower(Cut(host, ":").first);
  in_addr address{};
  return name == "localhost" || (inet_pton(AF_INET, name.c_str(), &address) == 1 &&
                                 ntohl(address.s_addr) >> 24 == IN_LOOPBACKNET);
}

void CheckSender(const Head& head, std::string_view path, std::string_view token) {
  const std::string_view host = Field(head, "Host");
  // A page can have its own name resolve to this machine, and is then of the same origin.
  if (token.empty() && !host.empty() && !NamesLoopback(host))
    throw HttpRefusal(403, ErrorCode::kDenied,
                      "without a tokenfile, ask for localhost or 127.0.0.1, not " + Quoted(host));

  const std::string_view site = Field(head, "Sec-Fetch-Site");
  const std::string_view origin = Field(head, "Origin");
  const bool follows_link = path == "/" && Field(head, "Sec-Fetch-Dest") == "document";
  if ((!site.empty() && site != "none" && site != "same-origin" && !follows_link) ||
      (!origin.empty() && !origin.ends_with(std::string("://").append(host)))) {
    throw HttpRefusal(403, ErrorCode::kDenied,
                      "pages of other origins are not served; type the address instead");
  }
  if (!token.empty() && !IsSameSecret(GivenToken(head), token))
    throw HttpRefusal(401, ErrorCode::kDenied,
                      "give the token, as a bearer token or as the password");
}

int StatusFor(ErrorCode code) {
  switch (code) {
    case ErrorCode::kBadOption:
      return 400;
    case ErrorCode::kDenied:
      return 403;
    case ErrorCode::kBusy:
      return 429;
    default:
      return 409;
  }
}

std::string Response(int status, std::string_view content_type, std::string body,
                     std::string_view error_code = {}, const std::string& file_name = {}) {
  http::response_header<> head;
  head.result(status);
  head.set("Content-Type", std::string(content_type));
  head.set("Content-Length", std::to_string(body.size()));
  head.set("Connection", "close");
  head.set("Cache-Control", "no-store");
  head.set("X-Content-Type-Options", "nosniff");
  head.set("X-Frame-Options", "DENY");
  head.set("Cross-Origin-Resource-Policy", "same-origin");
  if (!file_name.empty())
    head.set("Content-Disposition", "attachment; filename=\"" + file_name + "\"");
  // With this, pprof shows the body of an error.
  if (status != 200) head.set("X-Go-Pprof", "1");
  if (status != 200) head.set("X-Candor-Error", std::string(error_code));
  if (status == 401) head.set("WWW-Authenticate", "Basic realm=\"Candor\"");
  if (status == 405) head.set("Allow", "GET");
  std::ostringstream text;
  text << head;
  return std::move(body.insert(0, text.str()));
}

}  // namespace

HttpRefusal::HttpRefusal(const std::exception& error)
    : HttpRefusal(StatusFor(CodeOf(error)), CodeOf(error), error.what()) {}

HttpRequest AdmitHttp(std::string_view head, std::string_view token) {
  if (head.size() > Server::kLongestHttpHead)
    throw HttpRefusal(431, ErrorCode::kBadOption, "the request is over 16 KiB");
  http::request_parser<http::empty_body> parser;
  parser.header_limit(Server::kLongestHttpHead);
  boost::beast::error_code error;
  parser.put(boost::asio::buffer(head.data(), head.size()), error);
  if (!parser.is_header_done())
    throw HttpRefusal(400, ErrorCode::kBadOption, "this port speaks HTTP/1.1");

  const Head& message = parser.get();
  const auto [path, query] = Cut({message.target().data(), message.target().size()}, "?");
  CheckSender(message, path, token);
  if (message.method() != http::verb::get)
    throw HttpRefusal(405, ErrorCode::kBadOption, "only GET is served");
  HttpRequest request{std::string(path),
                      {},
                      Field(message, "User-Agent").starts_with("Mozilla/") &&
                          Field(message, "Sec-Fetch-Site").empty(),
                      Field(message, "Accept").starts_with("text/html")};
  for (const std::string_view parameter : Split(query, "&"))
    request.query.emplace(Cut(parameter, "="));
  return request;
}

std::string HttpReply(std::string_view content_type, std::string body) {
  return Response(200, content_type, std::move(body));
}

std::string HttpDownload(const std::string& file_name, std::string body) {
  return Response(200, "application/octet-stream", std::move(body), {}, file_name);
}

std::string HttpReply(const HttpRefusal& refusal) {
  return Response(refusal.status, "text/plain; charset=utf-8", SafeText(refusal.what()) + '\n',
                  NameOf(refusal.code));
}

}  // namespace candor
