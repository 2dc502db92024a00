#include "test/support/java.h"

namespace candor {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::HasSubstr;
using testing::Not;

class UntestedJdk : public OnEachJdk {
 protected:
  static std::string Disguise(const std::string& change = "") {
    return "-agentpath:" + Runfile("test/walker/libdisguise.so") + "=" + change;
  }
};
RUN_ON_JDKS_FROM(UntestedJdk, 25);

TEST_P(UntestedJdk, GetsTheTableWalkerIfItPassesTheSelfCheck) {
  for (const char* flag : {"-Xcheck:jni", "-Xint", "-XX:-TieredCompilation"}) {
    SCOPED_TRACE(flag);
    Java java(GetParam(), {"Puppet", "first 100", "sleep 200"},
              {.agent = "interval=1ms,wall=2ms,ann", .flags = {Disguise(), flag}});
    EXPECT_THAT(java.Finish().Ledger().Warnings(), Not(Contains(HasSubstr("table walker"))));
    EXPECT_THAT(java.process.Out(), Not(HasSubstr("WARNING")));
    // Only the table walker tells an interpreted frame, or sees a thread that sleeps.
    EXPECT_GT(java.Profile().Under("Puppet.main_[0];Puppet.obey_[0];Puppet.first_[0]"), 20);
    EXPECT_GT(java.Profile("app.wall.collapsed").Holding("java/lang/Thread.sleep"), 20);
  }
}

TEST_P(UntestedJdk, LosesItWithAReasonIfItsTablesMislead) {
  const std::map<std::string, std::string> reasons = {
      {"nmethod:_scopes_pcs_offset:", "its tables lack nmethod::_scopes_pcs_offset"},
      {"CodeBlob:_size:_frame_size", "the interpreter is not found in the code cache"},
      {"ConstMethod:_method_idnum:_max_locals", "self-check: the walk of a known stack"},
      {"ConstMethod:_signature_index:_name_index", "self-check: a known method's name"},
      // These two show only once the JIT has been at work.
      {"nmethod:_scopes_data_offset:_stub_offset", "self-check: the walk of a known stack"},
      {"PcDesc:_scope_decode_offset:_flags", "self-check: the walk of a known stack"}};
  for (const auto& [change, reason] : reasons) {
    SCOPED_TRACE(change);
    Java java(GetParam(), {"Puppet", "first 100"},
              {.agent = "interval=1ms", .flags = {Disguise(change)}});
    EXPECT_THAT(java.Finish().Ledger().Warnings(),
                Contains(AllOf(HasSubstr("the table walker is off"), HasSubstr(reason))));
    EXPECT_GT(java.Profile().Under("Puppet.first"), 20);
  }
}

}  // namespace
}  // namespace candor
