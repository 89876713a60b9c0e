#include "cli/scenarios/reports.h"

#include "support/text.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/WithColor.h>

namespace bsm {
namespace {

size_t countFailed(std::span<const Verdict> verdicts) {
  return llvm::count_if(verdicts, [](const Verdict& verdict) { return verdict.fault.has_value(); });
}

void printFault(llvm::raw_ostream& out, const Verdict& verdict, Places& places) {
  const Verdict::Fault& fault = *verdict.fault;
  out << "  " << printable(places.label(fault.range) + ": " + fault.message) << '\n';
  printExplanation(out, fault.explanation, *verdict.bundle, "    ");
}

std::string xml(std::string_view text) {
  std::string escaped;
  llvm::raw_string_ostream out(escaped);
  llvm::printHTMLEscaped(text, out);
  return escaped;
}

void printTestCase(llvm::raw_ostream& out, const Verdict& verdict, Places& places) {
  const SourceRange range = verdict.scenario->range;
  out << formatted(R"(    <testcase name="{0}" classname="{1}" file="{1}" line="{2}" time="{3:.3f}")",
                   xml(printable(verdict.scenario->name)), xml(printable(places.path(range.file))),
                   places.sources.begin(range).line, verdict.ms / 1000);
  if (!verdict.fault) {
    out << "/>\n";
    return;
  }
  std::string details;
  llvm::raw_string_ostream detailsOut(details);
  printFault(detailsOut, verdict, places);
  out << formatted(">\n      <failure message=\"{}\">{}</failure>\n    </testcase>\n",
                   xml(printable(verdict.fault->message)), xml(details));
}

} // namespace

void printVerdicts(llvm::raw_ostream& out, std::span<const Verdict> verdicts, const Sources& sources) {
  Places places(sources);
  for (const Verdict& verdict : verdicts) {
    llvm::WithColor(out, verdict.fault ? llvm::raw_ostream::RED : llvm::raw_ostream::GREEN, /*Bold=*/true)
        << (verdict.fault ? "FAIL" : "ok  ");
    out << ' ' << printable(places.path(verdict.scenario->range.file) + ": " + verdict.scenario->name)
        << '\n';
    if (verdict.fault)
      printFault(out, verdict, places);
  }
  const size_t failed = countFailed(verdicts);
  out << (verdicts.empty() ? "there are no scenarios in tests/\n"
                           : formatted("{} passed, {} failed\n", verdicts.size() - failed, failed));
}

void printJUnit(llvm::raw_ostream& out, std::span<const Verdict> verdicts, const Sources& sources) {
  const auto counts = [](std::span<const Verdict> some) {
    return formatted(R"(tests="{}" failures="{}" errors="0")", some.size(), countFailed(some));
  };
  Places places(sources);
  out << "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites " << counts(verdicts) << ">\n";
  while (!verdicts.empty()) {
    const FileId file = verdicts.front().scenario->range.file;
    const std::span suite(verdicts.begin(), llvm::find_if(verdicts, [&](const Verdict& verdict) {
                            return verdict.scenario->range.file != file;
                          }));
    out << "  <testsuite name=\"" << xml(printable(places.path(file))) << "\" " << counts(suite) << ">\n";
    for (const Verdict& verdict : suite)
      printTestCase(out, verdict, places);
    out << "  </testsuite>\n";
    verdicts = verdicts.subspan(suite.size());
  }
  out << "</testsuites>\n";
}

void printJUnitError(llvm::raw_ostream& out, std::string_view cause, std::string_view details) {
  out << formatted(R"(<?xml version="1.0" encoding="UTF-8"?>
<testsuites tests="1" failures="0" errors="1">
  <testsuite name="bsm test" tests="1" failures="0" errors="1">
    <testcase name="run the scenarios" classname="bsm test">
      <error message="{}">{}</error>
    </testcase>
  </testsuite>
</testsuites>
)",
                   xml(printable(cause)), xml(details));
}

Json toJson(std::span<const Verdict> verdicts, const Sources& sources) {
  Places places(sources);
  Json list = Json::array();
  for (const auto& [scenario, bundle, fault, ms] : verdicts) {
    Json& item = list.emplace_back(Json{{"name", scenario->name}, {"passed", !fault}});
    addPlace(item, places, scenario->range);
    if (!fault)
      continue;
    Json& failure = item["failure"] = {{"message", fault->message}};
    addPlace(failure, places, fault->range);
    failure["steps"] = toJson(fault->explanation, *bundle);
  }
  return list;
}

Json toJson(const ShownSteps& steps, const Bundle& bundle) {
  Json list = Json::array();
  for (const ShownStep& step : steps) {
    Json operands = Json::array();
    for (const auto& [text, value] : step.operands)
      operands.push_back({{"text", text}, {"value", value}});
    Json& item = list.emplace_back(Json{{"depth", step.depth},
                                        {"text", step.text},
                                        {"row", step.row},
                                        {"result", step.result.empty() ? Json() : Json(step.result)},
                                        {"operands", std::move(operands)}});
    const Site& site = bundle.sites[step.point->site];
    item.update({{"file", bundle.files[site.file]}, {"line", site.line}, {"column", site.column}});
    if (!step.desc.empty())
      item["desc"] = step.desc;
    if (step.isModifier)
      item["modifier"] = true;
  }
  return list;
}

} // namespace bsm
