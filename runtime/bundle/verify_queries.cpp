#include "runtime/bundle/verify_queries.h"

#include "runtime/bundle/verify_data.h"
#include "support/format.h"

namespace bsm {
namespace {

class QueryVerifier {
public:
  QueryVerifier(const Bundle& bundle, llvm::function_ref<bool(FunctionId)> changesWorld)
      : bundle_(bundle), changesWorld_(changesWorld) {}

  void run() const {
    for (const EntryPoint& entry : bundle_.entries)
      verify(entry);
    for (const Wording& wording : bundle_.wordings) {
      require(wording.byLanguage.size() == bundle_.languages.size(), "text", wording.key);
      for (const FunctionId function : wording.byLanguage)
        requireHarmless(function, {}, "text", wording.key);
    }
    for (const TracePoint& point : bundle_.tracePoints)
      require(point.role <= TracePoint::Role::Modifiers && bundle_.sites.has(point.site) &&
                  isTextOrNone(point.desc) &&
                  (point.role != TracePoint::Role::Modifiers || bundle_.schema.fields.has(point.sum)),
              "trace point", point.text);
  }

private:
  static void require(bool holds, std::string_view part, std::string_view name) {
    if (!holds)
      refuseBundle(formatted("{} `{}` is malformed", part, name));
  }

  bool isTextOrNone(WordingId text) const { return !text || bundle_.wordings.has(text); }

  /// Unless there is none, the function must start on a row of `scope`, or without one, on some row.
  void requireHarmless(FunctionId function, TableId scope, std::string_view part,
                       std::string_view name) const {
    if (!function)
      return;
    require(bundle_.functions.has(function), part, name);
    const Type root = bundle_.functions[function].registers[kRoot].type;
    require(scope ? root == Type::link(scope) : root.isLink(), part, name);
    if (changesWorld_(function))
      refuseBundle(formatted("{} `{}` changes the world", part, name));
  }

  void verify(const EntryPoint& entry) const {
    const std::string_view noun = nameOf(entry.kind);
    require(isTextOrNone(entry.title) && isTextOrNone(entry.desc), noun, entry.name);
    require(!entry.onChooseCountry || (entry.canBeTimed() && entry.scope == bundle_.schema.playable), noun,
            entry.name);
    for (const EntryPoint::Option& option : entry.options) {
      require(isTextOrNone(option.text), noun, entry.name);
      for (const FunctionId trigger : {option.trigger, option.traced})
        requireHarmless(trigger, entry.scope, "a trigger of event", entry.name);
    }
    for (const FunctionId function : {entry.isQuery() ? entry.body : entry.trigger, entry.traced})
      requireHarmless(function, entry.scope, entry.isQuery() ? noun : "the trigger of", entry.name);
    if (entry.isQuery())
      require(entry.traced && !entry.cooldown && !entry.hasRun &&
                  bundle_.functions[entry.body].result == entry.resultType(),
              noun, entry.name);
  }

  const Bundle& bundle_;
  const llvm::function_ref<bool(FunctionId)> changesWorld_;
};

} // namespace

void verifyQueries(const Bundle& bundle, llvm::function_ref<bool(FunctionId)> changesWorld) {
  QueryVerifier(bundle, changesWorld).run();
}

} // namespace bsm
