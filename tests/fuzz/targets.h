#pragma once

#include <string_view>

/// What the fuzzers run, and the tests replay on corpus/. Each takes any bytes, and fails by crashing or
/// throwing.
namespace bsm::fuzz {

/// A file in any dialect. One that parses must also format, and still parse.
void parser(std::string_view input);

/// Files, each after a line `--- path`, laid over tests/fixtures/game; a first line `--- game NAME` checks
/// them against that profile. What checks clean must compile to a bundle that is valid and runs.
void checker(std::string_view input);

/// A log of a game's `script_docs`.
void scriptDocs(std::string_view input);

/// These take a whole file and mend its checksum, so that changes reach what lies behind that.
void bundle(std::string_view input);
void save(std::string_view input);
/// It is the base and the earlier patch of tests/fixtures/learnt/mod. The corpus leaves its sections
/// inflated.
void names(std::string_view input);

/// The choices of a host that calls the C API in any order, with stale handles and bad values.
void api(std::string_view input);

} // namespace bsm::fuzz
