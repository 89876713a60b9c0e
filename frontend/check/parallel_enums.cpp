// The checker casts between these enums, so their values must stay in step.

#include "frontend/content.h"
#include "frontend/model/vocabulary.h"
#include "frontend/rules/rule.h"
#include "frontend/symbols.h"
#include "frontend/syntax/tree.h"

namespace bsm {
namespace {

constexpr int stepsFrom(auto first, auto last) { return static_cast<int>(last) - static_cast<int>(first); }

static_assert(stepsFrom(Role::Effect, Content::Effect) == 0);
static_assert(stepsFrom(RuleKind::Polled, Content::Polled) == 0);
static_assert(stepsFrom(Symbol::Kind::Modifier, Content::Modifier) == 0);
static_assert(stepsFrom(Path::Origin::World, Keyword::World) == 0);
static_assert(stepsFrom(node::Scan::Mode::Random, Prefix::Random) == 0);
static_assert(stepsFrom(Keyword::Value, Keyword::Abs) == stepsFrom(0, node::Step::Op::Abs));
static_assert(stepsFrom(Prefix::Set, Prefix::Multiply) == stepsFrom(0, node::Step::Op::Multiply));
static_assert(stepsFrom(Operator::Equal, Operator::GreaterEqual) == stepsFrom(0, Comparison::GreaterEqual));
static_assert(stepsFrom(Keyword::TestFlag, Keyword::ClearFlag) == stepsFrom(0, node::Flag::Use::Clear));
static_assert(stepsFrom(Keyword::ClearFlag, Keyword::TestGlobalFlag) == 1);

} // namespace
} // namespace bsm
