#include "frontend/language/rule_checker.h"

#include <llvm/Support/SaveAndRestore.h>

namespace bsm {
namespace {

constexpr unsigned kDeepestKey = 16;

/// The position of the `)` that pairs with the first `(`, or npos.
size_t findClosingBracket(llvm::StringRef text) {
  size_t open = 0;
  for (size_t at = text.find('('); at < text.size(); ++at) {
    open += text[at] == '(' ? 1 : 0;
    if (text[at] == ')' && --open == 0)
      return at;
  }
  return llvm::StringRef::npos;
}

} // namespace

llvm::StringRef RuleChecker::fieldNameIn(llvm::StringRef segment) const {
  const size_t open = segment.find('(');
  // A field's own name may hold brackets.
  return open == llvm::StringRef::npos || !model_.fieldsNamed(segment).empty() ? segment
                                                                               : segment.take_front(open);
}

llvm::StringRef RuleChecker::firstSegment(llvm::StringRef path) const {
  const llvm::StringRef plain = path.take_front(path.find('.'));
  const llvm::StringRef name = fieldNameIn(plain);
  if (name.size() == plain.size() || model_.fieldsNamed(name).empty())
    return plain;
  return path.take_front(path.find('.', findClosingBracket(path)));
}

Value RuleChecker::keyIn(const Spelling& at, llvm::StringRef segment, FieldId id, Scope scope) {
  const Field& field = schema_.fields[id];
  const llvm::StringRef brackets = segment.drop_front(field.name.size());
  if (!field.key && brackets.empty())
    return nullptr;
  if (!field.key) {
    in_->error(error::kWrongType, at.item, at.range, "`{}` has no `per`, so it takes no key", field.name);
  } else if (brackets.empty() || brackets == "()") {
    in_->error(error::kWrongType, at.item, at.range,
               "`{0}` has a cell for each `{1}`, so it needs a key: `{0}(...)`", field.name,
               model_.nameOf(*field.key));
  } else if (findClosingBracket(brackets) != brackets.size() - 1) {
    in_->error(error::kSyntax, at.item, at.range, "write `{}(key)` as one word, with no space in it",
               field.name);
  } else if (keyDepth_ == kDeepestKey) {
    in_->error(error::kRuleTooLarge, at.item, at.range, "keys are more than {} deep here", kDeepestKey);
  } else {
    const llvm::StringRef word = brackets.drop_front().drop_back();
    const Spelling key{at.item, word, in_->tree().holds(word) ? in_->tree().rangeOf(word) : at.range};
    const llvm::SaveAndRestore deeper(keyDepth_, keyDepth_ + 1);
    return fit(key, resolveOrExplain(key, field.key, scope), *field.key);
  }
  return store(at.range, node::Unknown{});
}

} // namespace bsm
