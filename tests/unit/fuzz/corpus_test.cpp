#include "support/files.h"
#include "tests/fuzz/targets.h"

#include <doctest/doctest.h>

#include <filesystem>

const std::string kCorpus = BSM_SOURCE_DIR "/tests/fuzz/corpus/";

TEST_CASE("the fuzzers' corpus passes, whole and cut short") {
  using namespace bsm::fuzz;
  const std::pair<std::string, void (*)(std::string_view)> targets[] = {
      {"parser", parser}, {"checker", checker}, {"script_docs", scriptDocs},
      {"bundle", bundle}, {"save", save},       {"names", names},
      {"api", api}};
  for (const auto& target : targets) {
    for (const auto& file : std::filesystem::directory_iterator(kCorpus + target.first)) {
      INFO(file.path().string());
      const std::string input = bsm::readFile(file.path().string())->getBuffer().str();
      for (size_t quarters = 0; quarters <= 4; ++quarters)
        CHECK_NOTHROW(target.second(input.substr(0, input.size() * quarters / 4)));
    }
  }
}

TEST_CASE("a bundle or save that is off by one in any byte, with its checksum mended, is refused or runs") {
  for (const auto& target :
       {std::pair("bundle/scripts.bsmb", bsm::fuzz::bundle), {"save/scripts.sav", bsm::fuzz::save}}) {
    const std::string sound = bsm::readFile(kCorpus + target.first)->getBuffer().str();
    for (size_t at = 0; at < sound.size(); ++at) {
      INFO(target.first, " at ", at);
      for (const int change : {-1, 1}) {
        std::string input = sound;
        input[at] = static_cast<char>(input[at] + change);
        CHECK_NOTHROW(target.second(input));
      }
    }
  }
}

TEST_CASE("a names file with some bytes changed, and its checksum mended, is refused or checks a mod") {
  constexpr size_t kStride = 23;
  const std::string sound = bsm::readFile(kCorpus + "names/ck3.names")->getBuffer().str();
  for (size_t at = 0; at < sound.size(); at += kStride) {
    INFO("at ", at);
    std::string input = sound;
    input[at] = static_cast<char>(input[at] + (at % 2 == 0 ? 1 : -1));
    CHECK_NOTHROW(bsm::fuzz::names(input));
  }
}
