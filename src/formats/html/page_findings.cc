#include "src/formats/html/page_findings.h"

#include <fmt/format.h>

#include "src/analysis/explain/explain.h"
#include "src/analysis/methods/user_code.h"

namespace candor {

void WritePageFindings(const Profile& profile, const std::vector<std::string>& app_prefixes,
                       const View& view, PageStream& page) {
  const Explanation all = Explain(profile, app_prefixes);
  const auto write_text = [&](const std::string& text) { page.String(text); };
  page.Raw(R"(,"explanation":{"findings":)");
  page.Array(all.findings, [&](const Finding& finding) {
    const auto& [event, method] = finding.proof;
    page.Raw(fmt::format(R"({{"isProblem":{},"event":{},"method":)", finding.is_problem,
                         event ? static_cast<int>(*event) : -1));
    page.String(Styled(method, view));
    page.Raw(R"(,"title":)");
    page.String(finding.title);
    page.Raw(R"(,"advice":)");
    page.String(finding.advice);
    page.Raw(R"(,"evidence":)");
    page.Array(finding.evidence, write_text);
    page.Raw("}");
  });
  page.Raw(R"(,"checked":)");
  page.Array(all.checked, write_text);
  page.Raw(R"(,"unchecked":)");
  page.Array(all.unchecked, [&](const Explanation::Gap& gap) { page.String(gap.check); });
  page.Raw(R"(},"ownership":")");
  // As in reports, a profile that does not name its JVM is charged only on request.
  if (profile.jvms.size() > 1 || !app_prefixes.empty()) {
    const OwnCode own(profile, app_prefixes);
    for (FrameId frame = 0; frame < profile.frames.size(); ++frame)
      page.Raw(std::to_string(static_cast<int>(own.Of(frame))));
  }
  page.Raw("\"");
}

}  // namespace candor
