#include "frontend/ide/own/own_language.h"

#include <set>

namespace bsm::ide {
namespace {

using Kind = Symbol::Kind;

/// What its declaration gives besides its type.
void describeField(const Field& field, const Model& model, Paragraph& heading) {
  if (field.key)
    heading.text(", per ").code(model.nameOf(*field.key).str());
  if (field.initial != 0) {
    heading.text(", default ");
    if (field.type.kind == Type::Kind::Enum)
      heading.code(model.schema.enums[field.type.enumId()].values[field.initial]);
    else
      heading.code(field.type.isNumeric() ? Fixed{field.initial}.toString() : "yes");
  }
  if (field.isWrittenByEngine)
    heading.text(", written by the engine");
}

Paragraph headingOf(const Occurrence& found, const std::string& noun, const CheckContext& context) {
  const auto& [kind, name, owner] = found.symbol;
  const Model& model = context.model;
  Paragraph heading;
  heading.text(noun + " ").code(name);
  if (kind >= Kind::Field && kind <= Kind::Row && !owner.empty())
    heading.text(" of ").code(owner);
  const std::string type =
      found.type && kind != Kind::EnumValue && kind != Kind::Row ? model.nameOf(*found.type).str() : "";
  if (kind == Kind::Formula)
    heading.text(": ").code("number");
  if (!type.empty() && kind != Kind::Table)
    heading.text(isDefinition(kind) ? ", on " : kind == Kind::Collection ? ": rows of " : ": ").code(type);
  if (const FieldId field = kind == Kind::Field ? model.findField(name, model.findTable(owner)) : FieldId())
    describeField(model.schema.fields[field], model, heading);
  if (kind == Kind::Constant)
    if (const auto value = context.store[found.range.file].constants.lookUp(
            name, found.declares ? UINT32_MAX : found.range.begin);
        const auto* text = std::get_if<std::string>(&value))
      heading.text(" = ").code(*text);
  return heading;
}

/// Each form of the innermost block of statements round `offset`.
std::vector<Paragraph> scopesAt(const Inspection& inspection, uint32_t offset, const Model& model) {
  SourceRange innermost;
  for (const Inspection::Block& block : inspection.blocks)
    if (block.range.begin < offset && offset < block.range.end && block.range.begin >= innermost.begin)
      innermost = block.range;
  std::set<std::array<llvm::StringRef, 3>> forms;
  for (const auto& [range, role, scope] : inspection.blocks)
    if (range == innermost && (scope.self || scope.root || scope.prev))
      forms.insert({model.nameOf(scope.self), model.nameOf(scope.root), model.nameOf(scope.prev)});
  std::vector<Paragraph> paragraphs;
  for (const auto& form : forms) {
    Paragraph& line = paragraphs.emplace_back();
    for (const auto [word, table] : llvm::zip(std::array{"this is ", "root is ", "prev is "}, form))
      if (!table.empty())
        line.text(line.spans.empty() ? "Scope: " : ", ").text(word).code(table);
  }
  return paragraphs;
}

} // namespace

std::optional<Hover> OwnLanguage::hover(FileId file, uint32_t offset) {
  const std::optional<SourceRange> word = wordAt(tree(file), offset);
  if (!word)
    return std::nullopt;
  Hover hover{.range = *word, .scopes = scopesAt(inspect(file), offset, context_.model)};
  if (const std::optional<Occurrence> found = occurrenceAt(file, offset)) {
    hover.range = found->range;
    hover.about.push_back(headingOf(*found, nounOf(found->symbol), context_));
    if (const std::vector<SourceRange> declared = declarationsOf(found->symbol); !declared.empty()) {
      if (const std::string comment =
              commentOn(workspace_.sources()[declared.front().file], declared.front());
          !comment.empty())
        hover.about.emplace_back().text(comment);
      if (found->symbol.kind == Kind::Text)
        for (const Declaration* part :
             context_.definitions[context_.definitions.find({found->symbol.name}, Content::Text, {})].parts)
          hover.about.emplace_back()
              .text(part->origin->language.str() + ": ")
              .code(std::string(tree(part->file).value(*part->node)));
      if (found->symbol.kind < Kind::Modifier)
        hover.rule = declared.front();
    }
  }
  return hover;
}

} // namespace bsm::ide
