#include "frontend/profile/script_docs.h"

#include "support/failure.h"

namespace bsm {
namespace {

class DocsMerger {
public:
  explicit DocsMerger(Profile& profile) : profile_(profile), model_(program_, profile.vocabulary) {
    declareProfileWorld(profile, model_);
  }

  void merge(const ScriptDocs& docs) && {
    for (const ScriptDocs::Entries* entries : {&docs.conditions, &docs.effects})
      for (const auto& [name, entry] : *entries)
        for (const std::string& scope : entry.scopes)
          addTable(scope);
    for (const auto& [name, link] : docs.links)
      if (const TableId target = onlyTarget(link); target && model_.fieldsNamed(name).empty())
        model_.addField({name, {}, Type::link(target)});
    for (const auto& [name, effect] : docs.effects) {
      llvm::StringRef collection = name;
      if (collection.consume_front("every_") && model_.collectionsNamed(collection).empty())
        addIterator(collection, effect);
    }
    profile_.schema = std::move(program_.schema);
  }

private:
  /// The sizes of tables that only the logs name are not known, so their collections are taken to be small.
  void addTable(const std::string& name) {
    if (model_.findTable(name))
      return;
    const TableId table = model_.addTable(name);
    model_.schema.tables[table].rows = model_.schema.tables[profile_.unknownTable].rows;
  }

  TableId onlyTarget(const ScriptDocs::Entry& entry) const {
    return entry.targets.size() == 1 ? model_.findTable(entry.targets.front()) : TableId();
  }

  /// An iterator over lists documents the scope that it was first registered for, which is no guide.
  void addIterator(llvm::StringRef name, const ScriptDocs::Entry& entry) {
    if (const TableId members = onlyTarget(entry); members && !name.ends_with("_list"))
      model_.addCollection({name.str(), Collection::Kind::List, {}, members});
  }

  Profile& profile_;
  Program program_;
  Model model_;
};

bool fitsProfile(const ScriptDocs& docs, const Profile& profile) {
  const size_t documented = llvm::count_if(profile.schema.collections, [&](const Collection& iterator) {
    return docs.conditions.contains("any_" + iterator.name) ||
           docs.effects.contains("every_" + iterator.name);
  });
  return 2 * documented >= profile.schema.collections.size();
}

} // namespace

bool ScriptDocs::isFullSet() const {
  constexpr size_t kLeastEntries = 300;
  return conditions.size() + effects.size() >= kLeastEntries;
}

void applyScriptDocs(const ScriptDocs& docs, Profile& profile) {
  if (docs.isFullSet() && !fitsProfile(docs, profile))
    throw Failure("the script documentation is another game's: it lacks most of this game's iterators");
  DocsMerger(profile).merge(docs);
  profile.logs = std::make_shared<ScriptDocs>(docs);
}

} // namespace bsm
