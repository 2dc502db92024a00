#include "src/base/refusal.h"

#include <gmock/gmock.h>

#include <filesystem>

#include "src/server/command.h"
#include "src/server/http.h"
#include "test/unit/session_fixture.h"

namespace candor {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

TEST(ErrorCodes, AreInAReplyOnlyIfTheRequestAsks) {
  const Refusal refusal(ErrorCode::kBusy, "too many");
  EXPECT_EQ(RefusalReply("stop", refusal), "error: too many\n");
  EXPECT_EQ(RefusalReply("Coded stop", refusal), "error: too many\ncode: busy\n");
  EXPECT_EQ(ParseCommand("coded token T stop", "T").verb, Command::Verb::kStop);
}

TEST(ErrorCodes, AreReadFromAReplyOfAnyRelease) {
  const Refusal coded = RefusalIn("error: no room\ncode: cannot_write\n").value();
  EXPECT_EQ(coded.code, ErrorCode::kCannotWrite);
  EXPECT_STREQ(coded.what(), "no room");
  EXPECT_EQ(RefusalIn("error: cannot write\n").value().code, ErrorCode::kFailed);
  EXPECT_EQ(RefusalIn("error: why\ncode: of_a_later_release\n").value().code, ErrorCode::kFailed);
  EXPECT_FALSE(RefusalIn("started,a.jfr\n"));
}

TEST(ErrorCodes, GiveHttpItsStatusAndAHeader) {
  EXPECT_EQ(HttpRefusal(std::invalid_argument("")).status, 400);
  EXPECT_EQ(HttpRefusal(Refusal(ErrorCode::kDenied, "")).status, 403);
  EXPECT_EQ(HttpRefusal(Refusal(ErrorCode::kBusy, "")).status, 429);
  const std::string reply = HttpReply(HttpRefusal(Refusal(ErrorCode::kNotRecording, "")));
  EXPECT_THAT(reply, StartsWith("HTTP/1.1 409"));
  EXPECT_THAT(reply, HasSubstr("X-Candor-Error: not_recording\r\n"));
}

class SessionRefusals : public SessionTest {
 protected:
  std::string_view CodeFor(const std::string& request, std::string_view token = "") {
    try {
      session_->Execute(ParseCommand(request, token));
      return "none";
    } catch (const std::exception& error) {
      return NameOf(CodeOf(error));
    }
  }
};

TEST_F(SessionRefusals, EachHaveTheirCode) {
  std::filesystem::create_directory(folder_ / "out");
  Launch("out/a.collapsed,start=0");
  EXPECT_EQ(CodeFor("dump pprof"), "not_recording");
  EXPECT_EQ(CodeFor("start interval=soon"), "bad_option");
  EXPECT_EQ(CodeFor("start", "secret"), "denied");
  EXPECT_EQ(CodeFor("start file=../outside.collapsed"), "denied");
  EXPECT_EQ(CodeFor("start"), "none");
  EXPECT_EQ(CodeFor("start interval=3ms"), "already_recording");
  EXPECT_EQ(CodeFor("set depth 5"), "already_recording");
  EXPECT_EQ(CodeFor("dump lock"), "unavailable_event");
  std::filesystem::remove_all(folder_ / "out");
  EXPECT_EQ(CodeFor("stop"), "cannot_write");
}

}  // namespace
}  // namespace candor
