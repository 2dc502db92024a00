// The input is the agent's options, at launch, at a start or at a dump, as its length decides.

#include "test/fuzz/option_checks.h"
#include "test/fuzz/require.h"

namespace candor {
namespace {

void FuzzOptions(std::string_view text) {
  const auto scope = static_cast<Scope>(text.size() % 3);
  auto options = CheckedOptions([&] { return ParseOptions(text, scope); });
  if (!options) return;
  options->unheeded.clear();  // those warnings are about that text alone
  Require(CheckedOptions([&] { return ParseOptions("", scope, *options); }) == options,
          "options that were accepted are a base that no options leave alone");
  CheckedOptions([&] { return ParseOptions(text, scope, *options); });
}

}  // namespace
}  // namespace candor

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  candor::FuzzOptions({data, size});
  return 0;
}
