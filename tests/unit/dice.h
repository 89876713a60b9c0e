#pragma once

#include <functional>
#include <random>
#include <string>
#include <vector>

namespace bsm::test {

using Words = std::vector<std::string>;

/// Text is joined from braced lists, whose order of evaluation is fixed as that of arguments is not.
inline std::string join(const Words& parts) {
  std::string text;
  for (const std::string& part : parts)
    text += part;
  return text;
}

/// Random choices of text. The same seed gives the same ones on every machine.
class Dice {
public:
  using Maker = std::function<std::string()>;

  explicit Dice(uint64_t seed) : random_(seed) {}

  size_t below(size_t count) { return random_() % count; }
  bool oneIn(size_t count) { return below(count) == 0; }
  std::string digits(size_t count, size_t least = 0) { return std::to_string(least + below(count)); }
  std::string word(const Words& words) { return words[below(words.size())]; }
  std::string sometimes(size_t count, const Maker& make) { return oneIn(count) ? make() : ""; }
  std::string repeat(size_t most, const Maker& make) {
    std::string text;
    for (size_t left = 1 + below(most); left > 0; --left)
      text += make() + '\n';
    return text;
  }
  /// One of the choices, each of which may decline by giving no text.
  std::string oneOf(const std::vector<Maker>& choices) {
    for (;;)
      if (std::string text = choices[below(choices.size())](); !text.empty())
        return text;
  }

private:
  std::mt19937_64 random_;
};

} // namespace bsm::test
