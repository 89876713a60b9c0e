#include "frontend/games/resolve/calls.h"

#include "frontend/games/resolve/uses.h"

#include <llvm/ADT/Hashing.h>

namespace bsm::games {
namespace {

llvm::StringRef writtenValue(const Entry& entry) {
  return entry.node->isScalar() ? entry.tree().value(*entry.node) : "";
}

class CallQueue {
public:
  explicit CallQueue(const Mod& mod) : mod_(mod) {}

  void add(const Statement& call, const Expansion* from) {
    if (call.is != Meaning::Is::Call || !mod_.definitions[call.callee].declaration().hasParameters)
      return;
    const llvm::SmallVector<Entry, 8> given(call.children().begin(), call.children().end());
    Expansion expansion{call.callee, Expander::argumentsOf(given)};
    uint64_t hash = call.callee.index;
    for (const Argument& argument : expansion.arguments) {
      const Entry& entry =
          *llvm::find_if(given, [&](const Entry& other) { return other.key == argument.name; });
      expansion.origins.push_back(from ? from->originOf(writtenValue(entry)) : entry.valueRange());
      hash = llvm::hash_combine(hash, argument.name, argument.value);
    }
    if (!llvm::all_of(expansion.arguments, std::mem_fn(&Argument::unresolved)) &&
        seen_.insert(hash >> 1).second)
      waiting.push_back(std::move(expansion));
  }

  std::deque<Expansion> waiting;

private:
  const Mod& mod_;
  llvm::DenseSet<uint64_t> seen_;
};

} // namespace

SourceRange Expansion::originOf(llvm::StringRef written) const {
  SourceRange origin;
  forEachParameter(written, [&](llvm::StringRef name, bool) {
    const auto found = std::ranges::find(arguments, std::string_view(name), &Argument::name);
    if (found != arguments.end() && !origin.file)
      origin = origins[found - arguments.begin()];
  });
  return origin;
}

bool forEachStatementAndCall(const Mod& mod, const ProjectFile& file,
                             llvm::function_ref<void(const Statement&, const Expansion*)> visit) {
  Resolver resolver = mod.resolver();
  CallQueue calls(mod);
  const Expansion* current = nullptr;
  const auto visitAll = [&](const Statement& top) {
    forEachStatement(top, [&](const Statement& statement) {
      visit(statement, current);
      calls.add(statement, current);
    });
  };
  const ParsedFile& parsed = mod.store[file.id];
  resolver.resolveFile(file, parsed, visitAll);

  constexpr size_t kLeastNodes = 5000;
  constexpr size_t kGrowth = 12;
  for (size_t nodesLeft = kLeastNodes + kGrowth * parsed.tree.nodes.size(); !calls.waiting.empty();
       calls.waiting.pop_front()) {
    current = &calls.waiting.front();
    const Definition& callee = mod.definitions[current->callee];
    const Declaration& body = callee.declaration();
    if (body.node->size > nodesLeft)
      return false;
    nodesLeft -= body.node->size;
    visitAll(resolver.resolveCall(callee.content, mod.store[body.file], *body.node,
                                  body.argumentsWith(current->arguments)));
  }
  return true;
}

bool usesParameter(const Entry& entry) {
  return llvm::StringRef(entry.tree().key(*entry.node)).contains('$') || writtenValue(entry).contains('$');
}

void forEachParameter(llvm::StringRef written, llvm::function_ref<void(llvm::StringRef, bool)> visit) {
  for (written = written.split('$').second; written.contains('$');) {
    const auto [inside, rest] = written.split('$');
    const llvm::StringRef name = inside.split('|').first;
    const bool isParameter = !name.empty() && llvm::all_of(name, isNameLetter);
    if (isParameter)
      visit(name, name.size() < inside.size());
    written = isParameter ? rest.split('$').second : rest;
  }
}

} // namespace bsm::games
