#include "cli/diagnostics/baseline.h"

#include "analysis/warnings/catalog.h"
#include "cli/diagnostics/json.h"
#include "support/failure.h"
#include "support/files.h"
#include "support/text.h"

#include <map>

namespace bsm {
namespace {

struct Accepted {
  std::string file;
  std::string rule;
  /// The definition that holds the warning.
  std::string in;
  /// The text that the warning marks.
  std::string at;

  auto operator<=>(const Accepted&) const = default;
};

using Counts = std::map<Accepted, int64_t>;

Accepted identify(const Diagnostic& diagnostic, const Sources& sources) {
  const std::string_view marked = sources.text(diagnostic.range);
  return {validUtf8(sources[diagnostic.range.file].relativePath), std::string(diagnostic.kind->name),
          validUtf8(diagnostic.definition), validUtf8(marked.substr(0, marked.find_first_of("\r\n")))};
}

Counts readBaseline(const std::string& path) try {
  const Json document = Json::parse(plainText(path, readFile(path)->getBuffer()));
  if (document.at("version") != 1)
    throw Failure("the baseline {} has a version that this bsm cannot read", path);
  Counts counts;
  for (const Json& item : document.at("warnings"))
    counts[{item.at("file"), item.at("rule"), item.at("in"), item.at("at")}] +=
        item.at("count").get<uint32_t>();
  return counts;
} catch (const Json::exception& error) {
  throw Failure("{} is not a baseline ({}); --update-baseline writes one", path, error.what());
}

} // namespace

void writeBaseline(const std::string& path, const Diagnostics& diagnostics, const Sources& sources,
                   bool inExistingGame) {
  Counts counts;
  for (const Diagnostic& diagnostic : diagnostics)
    if (diagnostic.range.file && canBeAccepted(*diagnostic.kind, inExistingGame))
      ++counts[identify(diagnostic, sources)];
  Json warnings = Json::array();
  for (const auto& [key, count] : counts)
    warnings.push_back(
        {{"file", key.file}, {"rule", key.rule}, {"in", key.in}, {"at", key.at}, {"count", count}});
  replaceFile(path,
              [&](llvm::raw_ostream& out) { printJson(out, {{"version", 1}, {"warnings", warnings}}); });
}

void applyBaseline(const std::string& path, Diagnostics& diagnostics, const Sources& sources,
                   bool inExistingGame) {
  Counts left = readBaseline(path);
  std::erase_if(diagnostics, [&](const Diagnostic& diagnostic) {
    return diagnostic.range.file && canBeAccepted(*diagnostic.kind, inExistingGame) &&
           left[identify(diagnostic, sources)]-- > 0;
  });
}

} // namespace bsm
