// The workloads in plain C++, with no overflow checks or limits: peer WORKLOAD COUNTRIES PROVINCES GROUPS
// DAYS Prints each day's milliseconds, then the result.

#include "bench/peer.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <random>
#include <string>
#include <vector>

namespace {

using namespace peer;

enum Job : uint8_t { Farmer, Worker, Clerk };

struct World {
  World(size_t countries, size_t provinces, size_t groups)
      : output(countries), stock(provinces), income(groups), seeking(groups) {
    std::minstd_rand random(1);
    const auto below = [&](size_t count) { return static_cast<int64_t>(random() % count); };
    for (size_t c = 0; c < countries; ++c) {
      taxRate.push_back(below(50) * 1000);
      atWar.push_back(below(4) == 0);
      capital.push_back(below(provinces));
    }
    for (size_t p = 0; p < provinces; ++p) {
      dev.push_back((below(10) + 1) * kOne);
      wage.push_back((below(400) + 100) * 1000);
      owner.push_back(below(countries));
      destination.push_back(below(provinces));
    }
    for (size_t g = 0; g < groups; ++g) {
      size.push_back((below(1000) + 1) * kOne);
      wealth.push_back(below(10'000) * 1000);
      literacy.push_back(below(100) * 1000);
      job.push_back(static_cast<Job>(g < 3 * provinces ? g % 3 : below(3)));
      location.push_back(g < 3 * provinces ? g / 3 : below(provinces));
      if (g < 3 * provinces)
        firstGroup.push_back(g);
    }
  }

  void formula() {
    for (size_t g = 0; g < size.size(); ++g) {
      const uint32_t p = location[g];
      int64_t x = multiply(size[g], wage[p]);
      if (job[g] == Worker)
        x = multiply(x, 120'000);
      else if (job[g] == Clerk)
        x = multiply(x, 150'000) + literacy[g];
      x -= multiply(dev[p], taxRate[owner[p]]) * 20;
      if (atWar[owner[p]])
        x = multiply(x, 80'000);
      if (wealth[g] > 50 * kOne)
        x = divide(x, literacy[g] + kOne);
      income[g] = std::clamp<int64_t>(x, 0, 4000 * kOne);
    }
  }

  void condition() {
    for (size_t g = 0; g < size.size(); ++g) {
      const uint32_t p = location[g];
      seeking[g] = size[g] > 100 * kOne && literacy[g] > 20'000 &&
                   (job[g] == Worker || wealth[g] < 30 * kOne) && dev[p] > 3 * kOne && !atWar[owner[p]] &&
                   taxRate[owner[p]] < 40'000 && p != capital[owner[p]];
    }
  }

  void sums() {
    std::ranges::fill(stock, 0);
    for (size_t g = 0; g < size.size(); ++g)
      stock[location[g]] += size[g];
    std::ranges::fill(output, 0);
    for (size_t g = 0; g < size.size(); ++g)
      if (job[g] == Farmer)
        output[owner[location[g]]] += multiply(size[g], literacy[g]);
  }

  void event() {
    for (size_t g = 0; g < size.size(); ++g) {
      if (job[g] != Clerk && literacy[g] > 50'000 && wealth[g] < 2 * kOne && size[g] > 800 * kOne &&
          atWar[owner[location[g]]]) {
        income[g] += kOne;
        output[owner[location[g]]] += kOne;
      }
    }
  }

  void migration() {
    moves.clear();
    for (size_t g = 0; g < size.size(); ++g)
      if (literacy[g] > 60'000 && wage[destination[location[g]]] > wage[location[g]] + 117'000 &&
          size[g] >= 20 * kOne)
        moves.emplace_back(g, size[g] / (20 * kOne));
    for (const auto [g, people] : moves) {
      const uint32_t target = firstGroup[3 * destination[location[g]] + job[g]];
      const int64_t share = wealth[g] * people / (size[g] / kOne);
      size[g] -= people * kOne;
      wealth[g] -= share;
      size[target] += people * kOne;
      wealth[target] += share;
    }
  }

  void carryOn() {
    int64_t x = carry;
    for (size_t g = 0; g < size.size(); ++g)
      income[g] = x = multiply(x, 50'000) + wealth[g] + (job[g] == Farmer ? literacy[g] : 0);
    carry = x;
  }

  void market() {
    for (size_t g = 0; g < size.size(); ++g) {
      if (int64_t& left = stock[location[g]]; left > wealth[g]) {
        income[g] += multiply(left, 10'000);
        left -= wealth[g];
      } else {
        left += multiply(size[g], 25'000);
      }
    }
  }

  void heavy() {
    for (size_t g = 0; g < size.size(); ++g) {
      int64_t x = size[g];
      for (int round = 0; round < 12; ++round)
        x = multiply(divide(size[g], x) + x, 50'000);
      income[g] = x;
    }
  }

  void brackets() {
    for (size_t g = 0; g < size.size(); ++g) {
      const uint32_t c = owner[location[g]];
      int64_t due = 0;
      if (wealth[g] > 60 * kOne)
        due = multiply(wealth[g] - 60 * kOne, 40'000) + 8 * kOne;
      else if (wealth[g] > 20 * kOne)
        due = multiply(wealth[g] - 20 * kOne, 20'000);
      due = (multiply(multiply(due, taxRate[c]), size[g]) + kOne / 2) / kOne * kOne;
      income[g] = due % (12 * kOne);
      output[c] += due;
    }
  }

  void patron() {
    richest.assign(stock.size(), -1);
    for (size_t g = 0; g < size.size(); ++g) {
      if (job[g] != Farmer && wealth[g] > richest[location[g]]) {
        richest[location[g]] = wealth[g];
        stock[location[g]] = size[g];
      }
    }
  }

  void relief() {
    for (size_t g = 0; g < size.size(); ++g) {
      const uint32_t c = owner[location[g]];
      if (wealth[g] < 25 * kOne && output[c] > 40 * kOne) {
        income[g] += 40 * kOne;
        output[c] -= 40 * kOne;
      } else {
        output[c] += multiply(wealth[g], taxRate[c]);
      }
    }
  }

  int64_t result() const {
    int64_t sum = std::reduce(output.begin(), output.end(), std::reduce(stock.begin(), stock.end(), carry));
    for (size_t g = 0; g < size.size(); ++g)
      sum += income[g] + multiply(size[g] + wealth[g], literacy[g]) + seeking[g] * kOne;
    return sum;
  }

  std::vector<int64_t> taxRate, output, dev, wage, stock, size, wealth, literacy, income, richest;
  std::vector<uint32_t> capital, owner, destination, firstGroup, location;
  std::vector<uint8_t> atWar, seeking;
  std::vector<Job> job;
  std::vector<std::pair<uint32_t, int64_t>> moves;
  int64_t carry = 0;
};

} // namespace

int main(int count, char** given) try {
  const std::vector<std::string> arguments(given, given + count);
  const std::map<std::string, void (World::*)()> workloads{
      {"formula", &World::formula}, {"condition", &World::condition}, {"sums", &World::sums},
      {"event", &World::event},     {"migration", &World::migration}, {"carry", &World::carryOn},
      {"market", &World::market},   {"heavy", &World::heavy},         {"brackets", &World::brackets},
      {"patron", &World::patron},   {"relief", &World::relief}};
  const auto workload = workloads.at(arguments.at(1));
  World world(std::stoul(arguments.at(2)), std::stoul(arguments.at(3)), std::stoul(arguments.at(4)));
  timeEach(std::stoi(arguments.at(5)), [&] { (world.*workload)(); });
  std::cout << world.result() << '\n';
} catch (const std::exception& error) {
  std::cerr << "peer: " << error.what() << '\n';
  return 1;
}
