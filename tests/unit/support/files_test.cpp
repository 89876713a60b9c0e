#include "cli/diagnostics/fix.h"
#include "support/failure.h"
#include "support/files.h"
#include "tests/unit/game_folder.h"

#include <doctest/doctest.h>

#include <filesystem>

namespace bsm {
namespace {

void saveText(const std::string& path, std::string_view text) {
  replaceFile(path, [&](llvm::raw_ostream& out) { out << text; });
}

TEST_CASE("a file that was saved since it was read is not rewritten") {
  const test::GameFolder folder({{"a.bsm", "saved"}});
  const std::string path = joinPath(folder.path, "a.bsm");
  CHECK_THROWS_AS(rewriteFile(path, "older", "formatted"), Failure);
  CHECK(readFile(path)->getBuffer() == "saved");
  rewriteFile(path, "saved", "formatted");
  CHECK(readFile(path)->getBuffer() == "formatted");
}

TEST_CASE("fixing changes no file if one of them is saved meanwhile") {
  const std::string action = " = { scope = land  every = 360  trigger = { any_land = { n > 3 }  n > 1 } }";
  const test::GameFolder folder({{"project.bsm", "name = t"},
                                 {"schema/s.bsm", "land = { fields = { n = number } }"},
                                 {"actions/a.bsm", "a" + action},
                                 {"actions/b.bsm", "b" + action}});
  Workspace workspace({.path = folder.path});
  workspace.check();
  saveText(joinPath(folder.path, "actions/b.bsm"), "# edited");
  CHECK_THROWS_WITH(fixFiles(workspace, std::vector{folder.path}), doctest::Contains("b.bsm changed while"));
  CHECK(readFile(joinPath(folder.path, "actions/a.bsm"))->getBuffer() == "a" + action);
  CHECK(readFile(joinPath(folder.path, "actions/b.bsm"))->getBuffer() == "# edited");
}

TEST_CASE("nothing that others may read lies about while a private file is replaced") {
  namespace files = std::filesystem;
  const test::GameFolder folder({{"save", "old"}});
  const std::string path = joinPath(folder.path, "save");
  const files::perms mode = files::perms::owner_read | files::perms::owner_write;
  files::permissions(path, mode);
  replaceFile(path, [&](llvm::raw_ostream&) {
    for (const auto& entry : files::directory_iterator(folder.path))
      CHECK(entry.status().permissions() == mode);
  });
  CHECK(files::status(path).permissions() == mode);
}

} // namespace
} // namespace bsm
