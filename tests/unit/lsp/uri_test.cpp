#include "cli/uri.h"

#include <doctest/doctest.h>

namespace bsm::lsp {

TEST_CASE("a file URI gives its path") {
  CHECK(pathOfUri("file:///home/a%20b/caf%C3%a9%23.bsm") == "/home/a b/café#.bsm");
  CHECK(pathOfUri("FILE:/home/100%") == "/home/100%");
  CHECK(pathOfUri("file://localhost/home/a") == "/home/a");
  CHECK(pathOfUri("file://server/share/a") == "//server/share/a");
  CHECK(pathOfUri("untitled:Untitled-1") == std::nullopt);
}

TEST_CASE("every editor's spelling of a Windows path gives the same one") {
  for (const char* uri : {"file:///c%3A/My%20Mods/a.txt", "file:///C:/My Mods/a.txt",
                          "file://c:/My%20Mods/a.txt", "file:///c:%5CMy%20Mods\\a.txt"})
    CHECK(pathOfUri(uri) == "C:/My Mods/a.txt");
}

TEST_CASE("a path gives a URI that leads back to it") {
  CHECK(uriOfPath("C:/My Mods/a.txt") == "file:///C:/My%20Mods/a.txt");
  for (const char* path : {"/a b/é#?%41.bsm", "C:/a", "//server/share/a"})
    CHECK(pathOfUri(uriOfPath(path)) == path);
}

} // namespace bsm::lsp
