#include "support/files.h"
#include "tests/fuzz/targets.h"

#include <doctest/doctest.h>

#include <filesystem>

TEST_CASE("the fuzzers' corpus passes, whole and cut short") {
  using namespace bsm::fuzz;
  const std::pair<std::string, void (*)(std::string_view)> targets[] = {{"parser", parser},
                                                                        {"checker", checker},
                                                                        {"script_docs", scriptDocs},
                                                                        {"bundle", bundle},
                                                                        {"save", save}};
  for (const auto& target : targets) {
    for (const auto& file :
         std::filesystem::directory_iterator(BSM_SOURCE_DIR "/tests/fuzz/corpus/" + target.first)) {
      INFO(file.path().string());
      const std::string input = bsm::readFile(file.path().string())->getBuffer().str();
      for (size_t quarters = 0; quarters <= 4; ++quarters)
        CHECK_NOTHROW(target.second(input.substr(0, input.size() * quarters / 4)));
    }
  }
}
