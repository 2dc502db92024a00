#pragma once

#include <map>
#include <string>
#include <string_view>

#include "src/base/refusal.h"

// HTTP's text, and who may be served; docs/http.md gives the rules.
namespace candor {

// A refusal with its status, which for the agent's own follows from the code.
struct HttpRefusal : Refusal {
  explicit HttpRefusal(const std::exception& error);
  HttpRefusal(int http_status, ErrorCode kind, const std::string& why)
      : Refusal(kind, why), status(http_status) {}

  int status;
};

struct HttpRequest {
  std::string path;
  std::map<std::string, std::string> query;

  // A browser sent it and did not say for which site, as old ones and those on plain HTTP do not.
  bool may_be_foreign = false;
  bool wants_html = false;
};

// Throws HttpRefusal unless it is a GET that has the token, if there is one, and that no page of
// another origin is known to be behind.
HttpRequest AdmitHttp(std::string_view head, std::string_view token);

// Whole responses, after which the connection closes.
std::string HttpReply(std::string_view content_type, std::string body);
std::string HttpDownload(const std::string& file_name, std::string body);
std::string HttpReply(const HttpRefusal& refusal);

}  // namespace candor
