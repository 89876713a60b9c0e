#include "frontend/profile/profile_reader.h"

#include "frontend/model/lookups.h"
#include "frontend/read/keyed_block.h"

#include <llvm/ADT/StringExtras.h>

namespace bsm {
namespace {

constexpr std::pair<const char*, Content> kFolderKeys[] = {
    {"conditions", Content::Condition}, {"formulas", Content::Formula}, {"effects", Content::Effect},
    {"actions", Content::Action},       {"events", Content::Event},     {"includes", Content::Include},
};

/// The first of these can also be the blocks of a polled definition.
constexpr size_t kPolledContents = 4;

constexpr unsigned char kSharedProfile[] = {
#include "generated/profile/shared.bsm.inc"
};

Dialect takeDialect(EntryReader& in, KeyedBlock& keys) {
  const std::optional<Item> item = keys.take("dialect");
  if (!item)
    return {};
  KeyedBlock dialect(in, *item);
  return readDialect(in, dialect);
}

class ProfileReader {
public:
  ProfileReader(const ParsedFile& file, Diagnostics& diagnostics, Profile& profile)
      : in_(file.reader(diagnostics)), profile_(profile), model_(program_, profile.vocabulary) {
    in_.onlyKind = &error::kManifest;
  }

  void read() && {
    KeyedBlock keys(in_);
    // Only a built-in profile is looked for by these.
    for (const char* key : {"game_ids", "only_this_game_has", "title", "steam_id", "log"})
      keys.texts(key);
    profile_.files = takeFileRules(in_, keys);
    for (const Item& block : keys.takeAll("folders"))
      readFolders(block);
    profile_.actionGroup = keys.text("actions_inside");

    readWorld(keys);
    readWords(keys);
    takeCostWords(in_, keys, profile_.costWords);
    profile_.dialect = takeDialect(in_, keys);
    for (const Item& item : keys.entries("actions"))
      profile_.actions[item.key] = readTiming(item, {});
    for (const Item& item : keys.entries("events"))
      profile_.eventTypes[item.key] = readTiming(item, {});
    for (const Item& item : keys.entries("polled"))
      readPolled(item);
    keys.rejectRest();
    profile_.schema = std::move(program_.schema);
  }

private:
  void addFolders(const std::vector<std::string>& folders, Content content,
                  const Profile::Polled* polled = nullptr) {
    for (const std::string& folder : folders)
      for (const std::string& root : profile_.files.roots)
        profile_.folders.push_back({root + folder, content, polled});
  }

  void readFolders(const Item& block) {
    KeyedBlock keys(in_, block);
    for (const auto& [key, content] : kFolderKeys)
      addFolders(keys.texts(key), content);
    keys.rejectRest();
  }

  std::optional<double> positive(KeyedBlock& keys, const char* key) {
    const std::optional<Item> item = keys.take(key);
    const std::optional<Fixed> number = item ? in_.number(*item) : std::nullopt;
    if (number && number->raw <= 0)
      in_.valueError(error::kManifest, *item, "`{}` must be above 0", key);
    return number && number->raw > 0 ? std::optional(number->toDouble()) : std::nullopt;
  }

  TableId table(KeyedBlock& keys, const char* key) {
    const std::optional<Item> item = keys.take(key);
    return item ? readTable(in_, model_, *item) : TableId();
  }

  void readWorld(KeyedBlock& keys) {
    constexpr uint64_t kRowsOfUnknownTable = 1'000'000;
    profile_.unknownTable = model_.addTable("item");
    model_.schema.tables[profile_.unknownTable].rows = kRowsOfUnknownTable;
    for (const Item& item : keys.entries("tables")) {
      if (model_.findTable(item.key))
        in_.keyError(error::kManifest, item, "there is already a table `{}`", item.key);
      else
        model_.schema.tables[model_.addTable(item.key)].rows = in_.count(item, 1, kLargestCount).value_or(1);
    }
    for (const Item& item : keys.entries("links"))
      if (const TableId target = readTable(in_, model_, item))
        model_.addField({item.key.str(), {}, Type::link(target)});
    for (const Item& item : keys.entries("rows"))
      profile_.rowPrefixes[item.key] = readTable(in_, model_, item);
    for (const Item& item : keys.entries("iterators"))
      readIterator(item);
  }

  void readIterator(const Item& item) {
    KeyedBlock keys(in_, item);
    Collection collection{item.key.str(), Collection::Kind::Table, {}, table(keys, "all")};
    if (!collection.members) {
      collection.members = table(keys, "members");
      collection.owner = table(keys, "of");
      collection.kind =
          collection.owner && collection.members ? Collection::Kind::Linked : Collection::Kind::List;
      if (const std::optional<Item> link = keys.take("link"); link && collection.members && in_.word(*link))
        collection.link =
            lookUpField(in_, model_, *link, in_.valueRange(*link), link->value, collection.members);
    }
    collection.typicalSize = positive(keys, "size");
    if (!collection.members)
      collection.members = profile_.unknownTable;
    keys.rejectRest();
    model_.addCollection(std::move(collection));
  }

  void readWords(KeyedBlock& keys) {
    Vocabulary& vocabulary = profile_.vocabulary;
    for (const Item& prefix : keys.words("more_iterators")) {
      if (prefix.value == "all_")
        vocabulary.prefixes.emplace_back("all_", Prefix::All);
      else if (prefix.value == "count_")
        vocabulary.prefixes.emplace_back("count_", Prefix::Count);
      else
        in_.valueError(error::kManifest, prefix, "the further iterators are `all_` and `count_`");
    }
    for (const Item& item : keys.entries("words")) {
      const std::optional<Word> meaning = Vocabulary::meaning(item.key);
      if (!meaning)
        in_.keyError(error::kManifest, item, "`{}` is not a meaning that a word can have", item.key);
      for (const Item& word : meaning ? in_.words(item) : Items())
        vocabulary.add(word.value, *meaning);
    }
    for (const Item& item : keys.entries("guards")) {
      KeyedBlock guard(in_, item);
      Word word = *Vocabulary::meaning("guard");
      word.share = std::min(positive(guard, "share").value_or(1), 1.0);
      word.rows =
          positive(guard, "rows").value_or(word.share < 1 ? std::numeric_limits<double>::infinity() : 1);
      if (const std::optional<Item> answer = guard.take("answer"))
        word.answer = in_.flag(*answer).value_or(true);
      guard.rejectRest();
      vocabulary.add(item.key, word);
    }
  }

  Profile::Timing readTiming(const Item& item, Profile::Timing timing) {
    KeyedBlock keys(in_, item);
    takeTiming(keys, timing);
    keys.rejectRest();
    return timing;
  }

  void takeTiming(KeyedBlock& keys, Profile::Timing& timing) {
    if (const TableId scope = table(keys, "scope"))
      timing.scope = scope;
    timing.schedule.every = positive(keys, "every").value_or(timing.schedule.every);
    if (const std::optional<double> rows = positive(keys, "rows"))
      timing.schedule.rows = rows;
    timing.schedule.onStart |= keys.flag("once");
    timing.ownPeriod |= keys.flag("own_period");
    for (const auto& [key, text] :
         {std::pair{"prefilter", &timing.prefilter}, {"category_key", &timing.categoryKey}})
      if (std::string given = keys.text(key); !given.empty())
        *text = std::move(given);
    for (const bool whenPresent : {true, false}) {
      for (const Item& item : keys.entries(whenPresent ? "with" : "without")) {
        KeyedBlock change(in_, item);
        timing.variations.push_back({item.key.str(), whenPresent, positive(change, "every"),
                                     positive(change, "rows"), positive(change, "times").value_or(1),
                                     positive(change, "days_for_each").value_or(0),
                                     change.flag("multiplies_period")});
        for (const Item& count : change.entries("counts"))
          timing.variations.back().counts[count.key] = in_.number(count).value_or(Fixed{}).toDouble();
        change.rejectRest();
      }
    }
  }

  void readPolled(const Item& item) {
    KeyedBlock keys(in_, item);
    const std::vector<std::string> folders = keys.texts("folder");
    // A kind may be described in several parts, whose blocks share different timings.
    Profile::Polled*& known = polledByFolders_[folders];
    if (!known) {
      known = &profile_.polled.emplace_back();
      addFolders(folders, Content::Polled, known);
    }
    Profile::Polled& polled = *known;
    addFolders(keys.texts("categories"), Content::Category);
    polled.grouped |= keys.flag("grouped");
    Profile::Timing shared;
    takeTiming(keys, shared);
    const std::vector<std::string> after = keys.texts("after");
    for (const auto& [key, content] : std::span(kFolderKeys).first(kPolledContents)) {
      for (const Item& entry : keys.entries(key)) {
        KeyedBlock own(in_, entry);
        Profile::PolledBlock block{item.key.str(), entry.key.str(), content, shared, after};
        takeTiming(own, block.timing);
        llvm::append_range(block.after, own.texts("after"));
        own.rejectRest();
        polled.blocks.push_back(std::move(block));
      }
    }
    keys.rejectRest();
  }

  EntryReader in_;
  Profile& profile_;
  Program program_;
  Model model_;
  std::map<std::vector<std::string>, Profile::Polled*> polledByFolders_;
};

} // namespace

std::unique_ptr<Profile> readProfile(const ParsedFile& file, Diagnostics& diagnostics) {
  auto profile = std::make_unique<Profile>();
  ProfileReader(file, diagnostics, *profile).read();
  FileStore store;
  EntryReader in =
      store.loadBuiltIn("shared", llvm::toStringRef(llvm::ArrayRef(kSharedProfile))).reader(diagnostics);
  KeyedBlock keys(in);
  takeCostWords(in, keys, profile->costWords);
  // The first of the `id_keys` names an event, so the shared words come first.
  const Dialect shared = takeDialect(in, keys);
  profile->dialect.words.insert(profile->dialect.words.begin(), shared.words.begin(), shared.words.end());
  return profile;
}

} // namespace bsm
