#pragma once

// A compiled game, as plain data. The runtime takes it only as a VerifiedBundle.

#include "runtime/bytecode/instruction.h"
#include "support/model/mod_set.h"
#include "support/model/settings.h"
#include "support/model/setup.h"

#include <span>

namespace bsm {

using FunctionId = Id<struct FunctionTag>;
using EntryId = Id<struct EntryTag>;
using ConstantId = Id<struct ConstantTag>;
using SiteId = Id<struct SiteTag>;
using WordingId = Id<struct WordingTag>;
using PointId = Id<struct PointTag>;

/// A place in the sources.
struct Site {
  /// Indexes Bundle::files.
  uint32_t file = 0;
  uint32_t line = 1;
  uint32_t column = 1;
};

/// A value as Setup holds one: a row is its serial, or Setup::kEmptyLink.
struct TypedValue {
  Type type;
  int64_t value = 0;

  friend auto operator<=>(TypedValue, TypedValue) = default;
};

struct Function {
  /// A register keeps one type, which is never Int. It starts as its constant, which it then keeps, or as 0.
  struct RegisterInfo {
    Type type;
    ConstantId constant;
  };
  std::string name;
  /// Its part of Bundle::code, all of which belongs to one function or another.
  uint32_t begin = 0;
  uint32_t end = 0;
  Type result;
  /// A parameter that it does not use is a Number, which takes any value.
  std::vector<RegisterInfo> registers;
};

struct WasmModule {
  /// Indexes Bundle::packages.
  uint32_t package = 0;
  /// The hidden marker, on the world, that a failed call has stopped its mod.
  FieldId stopped;
  /// As its author wrote it. It is checked and metered when a game starts.
  std::string binary;
};

/// A function of a wasm module, in place of bytecode.
struct WasmExport {
  /// Indexes Bundle::modules.
  uint32_t module = 0;
  std::string name;
  /// What a system declares.
  std::vector<FieldId> reads;
  std::vector<FieldId> writes;
};

/// A key of the game's text, as it is used in one scope.
struct Wording {
  std::string key;
  /// For each of Bundle::languages, a function that logs the text as one line and changes nothing. None where
  /// the language lacks the key.
  std::vector<FunctionId> byLanguage;

  /// Failing that language's, the first's; failing that, none.
  FunctionId in(size_t language) const {
    return byLanguage.empty() ? FunctionId() : byLanguage[byLanguage[language] ? language : 0];
  }
};

/// A part of a condition or formula, which *traced* code tells of as it runs.
struct TracePoint {
  enum class Role : uint8_t {
    /// A statement that is none of the next two.
    Plain,
    /// A block that, as a test, fails because the last one inside it has: `AND`, or a named condition.
    AllOf,
    /// A formula's statement that computes.
    Step,
    Value,
    /// A modifier key is about to be read, on the row that is the Trace's value.
    Modifiers,
  };
  /// What a Trace says of its point. A statement gives a Begin, then the events of what is inside it, then
  /// one of the others, unless an error stops the evaluation. A value gives no Begin.
  enum class Kind : uint8_t {
    Begin,
    Passed,
    Failed,
    /// With a value, or with the running number after a formula's statement.
    Value,
    /// A value's path was empty.
    Empty,
  };
  static constexpr uint32_t kKinds = 5;

  /// The x of a Trace, and back.
  static uint32_t pack(PointId point, Kind kind) {
    return point.index * kKinds + static_cast<uint32_t>(kind);
  }
  static std::pair<PointId, Kind> unpack(uint32_t x) {
    return {PointId(x / kKinds), static_cast<Kind>(x % kKinds)};
  }

  Role role = Role::Plain;
  SiteId site;
  /// As it is written, shortened to one line.
  std::string text;
  /// None where it has none.
  WordingId desc;
  /// For Modifiers: the hidden field that holds the key's sum.
  FieldId sum;
};

/// Something that the runtime can start.
struct EntryPoint {
  /// A Timer is a wasm export, whose one parameter is its value. A Probe is an effect that a tool runs. A
  /// Formula or Condition is a *query*, which changes nothing and which a host may evaluate at any time.
  enum class Kind : uint8_t { Event, Action, Command, System, Hook, Timer, Probe, Formula, Condition };
  struct Option {
    std::string name;
    FunctionId trigger;
    FunctionId effect;
    /// None in a game without text.
    WordingId text;
    /// As EntryPoint::traced.
    FunctionId traced;
  };
  struct Parameter {
    /// Indexes Bundle::savedNames.
    uint32_t name = 0;
    Type type;
  };

  Kind kind = Kind::Action;
  std::string name;
  SiteId site;
  TableId scope = kWorld;
  /// The period in days, or 0.
  uint32_t every = 0;
  uint32_t offset = 0;
  /// Each row has a day of its own in the period: those on which (day + serial) % every is `offset`.
  bool spread = false;
  bool onStart = false;
  /// It runs once, when a save that did not have it is migrated.
  bool onMigrate = false;
  /// It runs on a country when a player chooses it.
  bool onChooseCountry = false;
  /// All that it does, from its trigger on; for a command, its effect alone.
  FunctionId body;
  /// A query's body or a command's trigger, with Trace instructions. None if that is empty, and in format 1.
  FunctionId traced;
  /// If set, it has no functions.
  std::optional<WasmExport> wasm;

  // Events.
  /// Hidden fields, or none: on `scope`, the day from which it may run again; on the world, that it has run.
  FieldId cooldown;
  FieldId hasRun;
  uint32_t timeout = 0;
  /// None where it has none.
  WordingId title;
  WordingId desc;
  std::vector<Option> options;
  /// Draws an option and runs it. None if it has no options.
  FunctionId chooser;

  // Commands.
  FunctionId trigger;
  std::vector<Parameter> parameters;
  /// The position of the parameter whose country the sender must control.
  std::optional<uint32_t> control;
  bool observers = false;

  bool isQuery() const { return kind == Kind::Formula || kind == Kind::Condition; }
  /// Of a query.
  Type resultType() const { return {kind == Kind::Formula ? Type::Kind::Number : Type::Kind::Bool}; }
  bool canBeTimed() const { return kind == Kind::Event || kind == Kind::Action; }
  /// Its level in a chain, when it is fired at once from `level`.
  uint64_t levelAfter(uint64_t level, bool byAction) const {
    return level + (kind == Kind::Event && byAction ? 0 : 1);
  }
  /// On any of its rows.
  bool isDue(int64_t day) const {
    return day == 0 ? onStart : every != 0 && ((spread && scope != kWorld) || day % every == offset);
  }
  /// On a day when it is due, it runs on one row in this many.
  uint32_t spreadOn(int64_t day) const { return spread && day != 0 ? every : 1; }
};

std::string_view nameOf(EntryPoint::Kind kind);
/// Of its kind and name, which unlike its id do not depend on the compiler.
uint64_t hashEntry(const EntryPoint& entry);

/// A modifier, in terms of hidden fields.
struct ModifierFields {
  struct Amount {
    /// Holds the sum for one key, over the row's modifiers.
    FieldId sum;
    Fixed value;
  };
  /// 0 on a row that lacks it; otherwise the day at whose start it ends.
  FieldId end;
  /// What scales a row's amounts, less 1. None unless some script gives this modifier a `multiplier`.
  FieldId multiplier;
  std::vector<Amount> amounts;
};

struct Bundle {
  /// Of the file that it was read from. Format 1 has no queries, traced code or text.
  uint32_t format = 2;
  Settings settings;
  ContentDigests packages;
  /// With *hidden fields* added, which no Table::fields lists. They hold modifiers, cooldowns and the like,
  /// so that all of a row's state is stored, saved and read in one way.
  Schema schema;
  /// A hidden field's column is empty.
  Setup setup;
  /// The hidden marker of the countries that a human controls. None if no table is playable.
  FieldId human;
  std::vector<ModifierFields> modifiers;

  /// In load order.
  IdVector<EntryId, EntryPoint> entries;
  IdVector<FunctionId, Function> functions;
  std::vector<Instruction> code;
  IdVector<ConstantId, TypedValue> constants;
  std::vector<std::string> savedNames;
  std::vector<std::string> texts;
  std::vector<WasmModule> modules;
  /// The folders of localization/, `english` first and the rest by name. The first stands in for a missing
  /// text.
  std::vector<std::string> languages;
  IdVector<WordingId, Wording> wordings;
  IdVector<PointId, TracePoint> tracePoints;

  /// The statement that each instruction came from.
  std::vector<SiteId> codeSites;
  IdVector<SiteId, Site> sites;
  std::vector<std::string> files;

  std::span<const Instruction> codeOf(const Function& function) const {
    return std::span(code).subspan(function.begin, function.end - function.begin);
  }
};

/// The type of a register that holds a value of `type`.
constexpr Type registerType(Type type) { return type.kind == Type::Kind::Int ? Type{} : type; }

/// `table.field`.
std::string qualifiedName(const Schema& schema, FieldId field);
/// `table.collection`, for one that has an owner.
std::string qualifiedName(const Schema& schema, CollectionId collection);
/// `boom`, for the modifier whose hidden field is `(modifier boom)`.
std::string_view modifierName(const Bundle& bundle, size_t modifier);
/// `tax`, for the hidden field `(modifier:tax)`.
std::string_view modifierKeyName(const Bundle& bundle, FieldId sum);
std::vector<CollectionId> listsOf(const Schema& schema);

/// The bytes of a .bsmb file.
std::string encodeBundle(const Bundle& bundle);
/// Throws Failure if the bytes are no bundle, of another format version, or damaged.
Bundle decodeBundle(std::string_view bytes);

} // namespace bsm
