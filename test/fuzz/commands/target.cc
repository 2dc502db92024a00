// The input is a request to the controller and one to the HTTP port, with and without a token.
// Nothing is carried out. It is also the answer that the `candor` command gets.

#include <stdexcept>

#include "src/options/text.h"
#include "src/output/pieces.h"
#include "src/server/command.h"
#include "src/server/http.h"
#include "test/fuzz/option_checks.h"
#include "test/fuzz/require.h"

namespace candor {
namespace {

void ParseArgument(const Command& command) {
  const std::string& argument = command.argument;
  if (command.verb == Command::Verb::kGet) RequireOneLine(GetSetting(argument, {}, "path"));
  if (command.verb == Command::Verb::kSet) CheckedOptions([&] { return ApplySet(argument, {}); });
  if (command.verb == Command::Verb::kStart || command.verb == Command::Verb::kDump) {
    const Scope scope = command.verb == Command::Verb::kStart ? Scope::kStart : Scope::kDump;
    CheckedOptions([&] { return ParseOptions(argument, scope); });
  }
}

void FuzzCommand(std::string_view request, std::string_view token) {
  try {
    const Command command = ParseCommand(request, token);
    Require(request.find(token) != request.npos, "a command needs the token");
    ParseArgument(command);
  } catch (const std::exception& error) {
    const ErrorCode code = CodeOf(error);
    Require(code == ErrorCode::kBadOption || code == ErrorCode::kDenied, "the client is blamed");
    RequireOneLine(error.what());
    Require(RefusalIn(RefusalReply(kCodedWord, error))->code == code, "a code reads back");
  }
  RefusalIn(request);
}

bool HasBasicScheme(std::string_view head) { return Lower(head).find("basic") != head.npos; }

void FuzzHttp(std::string_view head, std::string_view token) {
  try {
    const HttpRequest request = AdmitHttp(head, token);
    Require(head.starts_with("GET "), "only GET is admitted");
    Require(head.find(request.path) != head.npos, "the path is the request's");
    Require(head.find(token) != head.npos || HasBasicScheme(head), "HTTP needs the token");
  } catch (const HttpRefusal& refusal) {
    Require(refusal.status >= 400 && refusal.status < 500, "a refusal blames the client");
    RequireOneLine(refusal.what());
    Require(HttpReply(refusal).ends_with(std::string("\r\n\r\n") + refusal.what() + '\n'),
            "a refusal's body is its reason");
  }
}

void FuzzPieces(std::string_view text) {
  try {
    while (const std::optional<Piece> piece = TakePiece(text)) {
      const std::string again = PieceText(*piece);
      std::string_view rest = again;
      const std::optional<Piece> same = TakePiece(rest);
      Require(same && same->files == piece->files && rest.empty(), "a piece reads back");
    }
  } catch (const std::runtime_error& error) {
    RequireOneLine(error.what());
  }
}

}  // namespace
}  // namespace candor

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  for (const std::string_view token : {"", "secret"}) {
    candor::FuzzCommand({data, size}, token);
    candor::FuzzHttp({data, size}, token);
  }
  candor::FuzzPieces({data, size});
  return 0;
}
