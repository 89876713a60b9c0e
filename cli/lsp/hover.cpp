// What is shown beside the text: hovers, and each entry point's cost.

#include "analysis/wording.h"
#include "cli/lsp/features.h"
#include "cli/lsp/names.h"
#include "frontend/check/context.h"
#include "support/format.h"
#include "support/text.h"

#include <llvm/ADT/StringExtras.h>

namespace bsm::lsp {
namespace {

using Kind = Symbol::Kind;

/// Keeps an author's words from becoming links, images or HTML.
std::string asMarkdown(llvm::StringRef text) { return withBackslashes(text, "\\[<*"); }

/// The comment lines right above a declaration that starts its line, or else the one beside it.
std::string commentOn(const SourceFile& source, SourceRange name) {
  const LineMap& lines = source.lines();
  const uint32_t own = lines.lineOf(name.begin);
  llvm::SmallVector<llvm::StringRef> comment;
  const auto add = [&](llvm::StringRef text) {
    if (text = text.ltrim("#").trim(); !text.starts_with_insensitive("bsm:"))
      comment.push_back(text);
  };
  if (llvm::StringRef(
          source.text({name.file, lines.lineStart(own), std::max(name.begin, lines.lineStart(own))}))
          .ltrim(" \t@")
          .empty())
    for (uint32_t line = own - 1; line > 0 && llvm::StringRef(lines.lineText(line)).ltrim().starts_with("#");
         --line)
      add(llvm::StringRef(lines.lineText(line)).ltrim());
  if (const auto [code, beside] = llvm::StringRef(lines.lineText(own)).split('#');
      comment.empty() && !code.contains('"'))
    add(beside);
  return asMarkdown(llvm::join(llvm::reverse(comment), "\n"));
}

std::string typeName(Type type, const Schema& schema) {
  switch (type.kind) {
  case Type::Kind::Number: return "number";
  case Type::Kind::Int: return "int";
  case Type::Kind::Bool: return "bool";
  case Type::Kind::Enum: return schema.enums[type.enumId()].name;
  case Type::Kind::Link: break;
  }
  return type.table() ? schema.tables[type.table()].name : "";
}

std::string headingOf(const Occurrence& found, const File& file) {
  const auto& [kind, name, owner] = found.symbol;
  const CheckContext& context = file.project->context();
  std::string heading = formatted("{} `{}`", infoOf(kind).noun, name);
  if (kind >= Kind::Field && kind <= Kind::Row && !owner.empty())
    heading += formatted(" of `{}`", owner);
  const std::string type = found.type && kind != Kind::EnumValue && kind != Kind::Row
                               ? typeName(*found.type, context.model.schema)
                               : "";
  if (kind == Kind::Formula)
    heading += ": `number`";
  if (!type.empty() && kind != Kind::Table)
    heading += formatted("{} `{}`",
                         isDefinition(kind)         ? ", on"
                         : kind == Kind::Collection ? ": rows of"
                                                    : ":",
                         type);
  if (kind == Kind::Constant)
    if (const auto value =
            context.store[file.id].constants.lookUp(name, found.declares ? UINT32_MAX : found.range.begin);
        const auto* text = std::get_if<std::string>(&value))
      heading += formatted(" = `{}`", *text);
  return heading;
}

/// Each form of the innermost block of statements round `offset`.
std::string scopesAt(const File& file, uint32_t offset) {
  SourceRange innermost;
  for (const Inspection::Block& block : file.inspection().blocks)
    if (block.range.begin < offset && offset < block.range.end && block.range.begin >= innermost.begin)
      innermost = block.range;
  std::set<std::string> forms;
  for (const auto& [range, role, scope] : file.inspection().blocks) {
    if (range != innermost)
      continue;
    std::vector<std::string> rows;
    for (const auto& [word, table] :
         {std::pair{"this", scope.self}, {"root", scope.root}, {"prev", scope.prev}})
      if (table)
        rows.push_back(formatted("{} is `{}`", word, file.project->context().model.nameOf(table).str()));
    if (!rows.empty())
      forms.insert("Scope: " + llvm::join(rows, ", "));
  }
  return llvm::join(forms, "\n\n");
}

std::string costOf(const cost::EntryCost& cost) {
  const std::string cadence = cadenceOf(*cost.entry);
  if (cost.membersPerRun == 0)
    return cadence + ": no scans";
  const std::string runs = cost.entry->rows == 1 ? "" : figure(cost.entry->rows) + " runs ";
  const std::string daily = cost.membersPerDay ? formatted(", {} a day", figure(*cost.membersPerDay)) : "";
  return formatted("{}{}: {} a run{}", runs, cadence, counted(cost.membersPerRun, "member"), daily);
}

/// Of the rules that are defined at `name`: each that is an entry point, or else the dearest form.
std::string costAt(SourceRange name, OpenProject& project) {
  const Program& program = project.workspace().program();
  const cost::CostModel& model = project.analysis().costs();
  std::vector<std::string> lines;
  for (const cost::EntryCost& cost : model.entries())
    if (program.rule(cost.entry->rule).range == name)
      lines.push_back("Cost: " + costOf(cost));
  std::optional<double> dearest;
  for (const RuleId id : program.allRules())
    if (program.rule(id).range == name)
      dearest = std::max(dearest.value_or(0), model.membersPerRun(id));
  if (lines.empty() && dearest)
    lines.push_back("Cost: " + (*dearest == 0 ? "no scans" : counted(*dearest, "member") + " a run"));
  return llvm::join(lines, "\n\n");
}

} // namespace

Json hover(const Request& request) {
  File file = request.file();
  const uint32_t offset = request.offsetIn(file);
  const std::optional<Occurrence> found = occurrenceAt(file, offset);
  std::vector<std::string> parts;
  if (found) {
    parts.push_back(headingOf(*found, file));
    if (const std::vector<SourceRange> declared = declarationsOf(found->symbol, *file.project);
        !declared.empty()) {
      parts.push_back(commentOn(file.sources()[declared.front().file], declared.front()));
      parts.push_back(found->symbol.kind < Kind::Modifier ? costAt(declared.front(), *file.project) : "");
    }
  }
  if (found || wordAt(file.tree(), offset))
    parts.push_back(scopesAt(file, offset));
  std::erase(parts, "");
  if (parts.empty())
    return {};
  return {{"contents", {{"kind", "markdown"}, {"value", llvm::join(parts, "\n\n")}}},
          {"range", file.locator.range(found ? found->range : *wordAt(file.tree(), offset))}};
}

Json inlayHints(const Request& request) {
  File file = request.file();
  const SourceRange asked = file.locator.sourceRange(file.id, request.params.at("range"));
  Json hints = Json::array();
  if (!file.project)
    return hints;
  const LineMap& lines = file.sources()[file.id].lines();
  for (const cost::EntryCost& cost : file.project->analysis().costs().entries()) {
    const Rule& rule = file.project->workspace().program().rule(cost.entry->rule);
    // A decision has several polled blocks, each with a cost of its own.
    const SourceRange place =
        rule.kind == RuleKind::Polled && rule.entry->triggerKey.file ? rule.entry->triggerKey : rule.range;
    if (place.file != file.id || (rule.kind == RuleKind::Polled && cost.membersPerRun == 0))
      continue;
    const uint32_t line = lines.lineOf(place.begin);
    const uint32_t lineEnd = lines.lineStart(line) + lines.lineText(line).size();
    if (asked.begin <= lineEnd && lines.lineStart(line) <= asked.end)
      hints.push_back({{"position", file.locator.positions(file.id).at(lineEnd)},
                       {"label", costOf(cost)},
                       {"paddingLeft", true}});
  }
  return hints;
}

} // namespace bsm::lsp
