#include "backend/bundle_builder.h"

#include "frontend/language/system_access.h"
#include "frontend/rules/touch.h"
#include "support/files.h"
#include "support/text.h"

namespace bsm {
namespace {

constexpr uint32_t kLargestInline = 200;

template <typename Items>
uint32_t intern(auto& known, const auto& key, Items& items, auto make) {
  const auto [found, isNew] = known.try_emplace(key, items.size());
  if (isNew)
    items.push_back(make());
  return found->second;
}

bool couldDestroy(Touch touch) {
  using enum Touch::Part;
  return touch.changes() && (touch.part == Liveness || touch.part == People || touch.part == Fired);
}

/// Source text as one short line. A long block is shown by what comes before it.
std::string shortText(llvm::StringRef text) {
  constexpr size_t kLongest = 60;
  const llvm::StringRef start = text.take_front(kLongest + 1);
  if (start.size() <= kLongest && !hasLineEnd(start))
    return text.str();
  const llvm::StringRef head =
      start.take_until([](char byte) { return byte == '{' || hasLineEnd({&byte, 1}); }).rtrim();
  return (head + (head.empty() ? "" : " ") + (text.contains('{') ? "{ ... }" : "...")).str();
}

} // namespace

BundleBuilder::BundleBuilder(const Program& program, const Sources& sources, const CompileOptions& options)
    : program(program), options(options), charges(program,
                                                  [this](const node::ReadModifier& read) {
                                                    const KeySum* sum = keySum(read.path->table, read.key);
                                                    return sum && sum->canOverflow ? sum->terms.size() : 0;
                                                  }),
      sources_(sources) {
  bundle.settings = program.settings;
  bundle.schema = program.schema;
  bundle.setup = program.setup;
  if (program.schema.playable)
    bundle.human = addField(program.schema.playable, "(human)", {Type::Kind::Bool});
  addModifierFields();
}

FieldId BundleBuilder::addField(TableId table, std::string name, Type type) {
  bundle.setup.columns.emplace_back();
  return bundle.schema.fields.add({std::move(name), table, type});
}

void BundleBuilder::addModifierFields() {
  for (const Modifier& modifier : program.modifiers.definitions) {
    ModifierFields fields{addField(modifier.table, "(modifier " + modifier.name + ')')};
    for (const auto& [key, value] : modifier.amounts) {
      KeySum& sum = keySums_[{modifier.table, key}];
      if (!sum.field)
        sum.field = addField(modifier.table, "(modifier:" + program.modifiers.keys[key] + ')');
      sum.terms.emplace_back(fields.end, value);
      fields.amounts.push_back({sum.field, value});
    }
    bundle.modifiers.push_back(std::move(fields));
  }
  for (auto& [key, sum] : keySums_) {
    fixed::Wide reach = 0;
    for (const auto& [end, value] : sum.terms)
      reach += value.raw < 0 ? -fixed::Wide{value.raw} : value.raw;
    sum.canOverflow = !fixed::narrow(reach);
  }
}

const BundleBuilder::KeySum* BundleBuilder::keySum(TableId table, ModifierKeyId key) const {
  const auto found = keySums_.find({table, key});
  return found == keySums_.end() ? nullptr : &found->second;
}

void BundleBuilder::allowMultiplier(ModifierId id) {
  const Modifier& modifier = program.modifiers.definitions[id];
  if (FieldId& field = bundle.modifiers[id.index].multiplier; !field)
    field = addField(modifier.table, "(multiplier " + modifier.name + ')');
}

const llvm::DenseSet<FieldId>& BundleBuilder::summedBy(RuleId rule) {
  const bool isSystem = rule && program.rule(rule).kind == RuleKind::System;
  const auto [found, isNew] = summed_.try_emplace(isSystem ? rule : RuleId());
  if (isNew && isSystem)
    found->second = findSummedFields(program, rule);
  return found->second;
}

ConstantId BundleBuilder::constant(TypedValue value) {
  return ConstantId(intern(constants_, value, bundle.constants, [&] { return value; }));
}

uint32_t BundleBuilder::savedName(SavedNameId name) {
  return intern(savedNames_, name, bundle.savedNames, [&] { return program.savedNames[name]; });
}

uint32_t BundleBuilder::text(std::string_view text) {
  return intern(texts_, text, bundle.texts, [&] { return std::string(text); });
}

WordingId BundleBuilder::wording(std::string_view key, RuleId text) {
  return WordingId(intern(wordings_, std::pair(key, text), bundle.wordings, [&] {
    textOf.push_back(text);
    return Wording{std::string(key), std::vector<FunctionId>(program.languages.size())};
  }));
}

std::string BundleBuilder::fileName(const SourceFile& file) const {
  if (options.localPaths)
    return displayPath(file.path);
  const bool ofMod = file.package > 0 && file.package < bundle.packages.size();
  return joinPath(ofMod ? bundle.packages[file.package].name : "", file.relativePath);
}

SiteId BundleBuilder::site(SourceRange range) {
  return SiteId(intern(sites_, std::pair(range.file, range.begin), bundle.sites, [&] {
    const auto [line, column] = sources_.begin(range);
    return Site{intern(files_, range.file, bundle.files, [&] { return fileName(sources_[range.file]); }),
                line, column};
  }));
}

PointId BundleBuilder::tracePoint(SourceRange range, TracePoint point) {
  return PointId(
      intern(points_, std::tuple(range, point.role, point.desc, point.sum), bundle.tracePoints, [&] {
        point.site = site(range);
        point.text = shortText(sources_.text(range));
        return std::move(point);
      }));
}

FunctionId BundleBuilder::functionOf(Callee callee) {
  const auto [found, isNew] = functions_.try_emplace(callee);
  if (isNew)
    pending_.emplace_back(callee, found->second = bundle.functions.add({}));
  return found->second;
}

std::optional<std::pair<BundleBuilder::Callee, FunctionId>> BundleBuilder::takeCallee() {
  if (pending_.empty())
    return std::nullopt;
  const auto last = pending_.back();
  pending_.pop_back();
  return last;
}

BundleBuilder::Summary BundleBuilder::summaryOf(RuleId id) {
  if (const auto found = summaries_.find(id); found != summaries_.end())
    return found->second;
  const Rule& rule = program.rule(id);
  // First, so that a walk of one rule's nodes never stands on the stack beneath another's.
  for (const RuleId callee : rule.calls)
    summaryOf(callee);
  Summary summary;
  forEachNode(rule, [&](const Node& node) {
    const Summary callee = calleeOf(node) ? summaryOf(calleeOf(node)) : Summary();
    summary.size = std::min(summary.size + 1 + callee.size, kLargestInline + 1);
    summary.mayDestroy |= callee.mayDestroy;
    summary.usesRoot |= callee.usesRoot || (pathOf(node) && pathOf(node)->origin == Path::Origin::Root);
    forEachTouch(program.schema, node, {}, [&](Touch touch) { summary.mayDestroy |= couldDestroy(touch); });
    inlineBudget_ += 4;
  });
  return summaries_[id] = summary;
}

bool BundleBuilder::takeInline(RuleId rule) {
  const uint32_t size = summaryOf(rule).size;
  if (size > kLargestInline || size > inlineBudget_)
    return false;
  inlineBudget_ -= size;
  return true;
}

} // namespace bsm
