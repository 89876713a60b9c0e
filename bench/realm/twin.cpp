// The weekly systems of samples/realm in plain C++: twin WORLD WEEKS
// Prints each week's milliseconds, then the result.

#include "bench/peer.h"

#include <algorithm>
#include <fstream>
#include <span>
#include <string>
#include <vector>

namespace {

using namespace peer;
using Numbers = std::vector<int64_t>;

/// A cell for each row and key.
struct Keyed {
  Keyed(size_t rows, size_t keys, int64_t initial = 0) : stride(keys), cells(rows * keys, initial) {}
  int64_t& operator()(size_t row, size_t key) { return cells[row * stride + key]; }

  size_t stride;
  Numbers cells;
};

struct Method {
  uint32_t job, input, output;
  int64_t workers, uses, makes;
};
struct Country {
  uint32_t market;
  int64_t gold, taxRate, contagion;
};
struct Province {
  uint32_t owner;
  int64_t distance, taxRate, exposure, plague, outputBonus, isolation;
  std::vector<uint32_t> neighbors;
};
struct Building {
  uint32_t location, method;
  int64_t level, profit;
};
struct Pop {
  uint32_t location, job;
  int64_t size, savings, comfort;
};

/// Row 0 of each table stands for none.
class Realm {
public:
  explicit Realm(std::istream& in)
      : basePrice_(slots(in)), subsistence_(slots(in)), methods_(slots(in)), markets_(slots(in)),
        countries_(slots(in)), provinces_(slots(in)), buildings_(slots(in)), pops_(slots(in)) {
    for (size_t good = 1; good < goods_; ++good)
      in >> basePrice_[good];
    for (size_t job = 1; job < jobs_; ++job) {
      in >> subsistence_[job];
      for (size_t good = 1; good < goods_; ++good)
        in >> need_(job, good);
    }
    for (Method& each : rows(methods_))
      in >> each.job >> each.workers >> each.input >> each.uses >> each.output >> each.makes;
    for (Country& each : rows(countries_))
      in >> each.gold >> each.market >> each.taxRate >> each.contagion;
    for (Province& each : rows(provinces_)) {
      in >> each.owner >> each.plague;
      each.neighbors.resize(slots(in) - 1);
      for (uint32_t& neighbor : each.neighbors)
        in >> neighbor;
    }
    for (Building& each : rows(buildings_))
      in >> each.location >> each.method >> each.level;
    for (Pop& each : rows(pops_))
      in >> each.location >> each.job >> each.size;
  }

  void week() {
    count();
    produce();
    setWages();
    setPrices();
    live();
    spreadPlague();
  }

  int64_t result() const {
    int64_t sum = 0;
    for (const Country& country : countries_)
      sum += country.gold;
    for (const Province& province : provinces_)
      sum += province.plague;
    for (const Pop& pop : pops_)
      sum += pop.savings + pop.comfort;
    return sum;
  }

private:
  static size_t slots(std::istream& in) {
    size_t rows = 0;
    in >> rows;
    return rows + 1;
  }
  template <typename Row>
  static std::span<Row> rows(std::vector<Row>& table) {
    return std::span(table).subspan(1);
  }

  void count() {
    for (Keyed* field : {&supply_, &orders_, &buyers_, &households_, &posts_, &payroll_})
      std::ranges::fill(field->cells, 0);
    for (Province& province : rows(provinces_))
      province.taxRate = divide(countries_[province.owner].taxRate, province.distance * 10'000 + kOne);
    for (const Pop& pop : rows(pops_))
      households_(pop.location, pop.job) += pop.size;
    for (const Building& building : rows(buildings_))
      posts_(building.location, methods_[building.method].job) +=
          building.level * methods_[building.method].workers;
  }

  void produce() {
    for (Building& building : rows(buildings_)) {
      const Province& province = provinces_[building.location];
      const Method& method = methods_[building.method];
      const uint32_t market = countries_[province.owner].market;
      const int64_t staffing =
          divide(households_(building.location, method.job), posts_(building.location, method.job));
      const int64_t levels = multiply(std::min(staffing, kOne) * building.level,
                                      std::max<int64_t>(kOne + province.outputBonus - province.plague, 0));
      const int64_t margin = multiply(method.makes, price_(market, method.output)) -
                             multiply(method.uses, price_(market, method.input));
      building.profit = multiply(margin, levels);
      payroll_(building.location, method.job) += std::max<int64_t>(building.profit, 0);
      supply_(market, method.output) += multiply(method.makes, levels);
      orders_(market, method.input) += multiply(method.uses, levels);
    }
  }

  void setWages() {
    for (size_t province = 1; province < provinces_.size(); ++province)
      for (size_t job = 1; job < jobs_; ++job) {
        const int64_t here = households_(province, job);
        wage_(province, job) = (here > 0 ? payroll_(province, job) / here : 0) + subsistence_[job];
        buyers_(countries_[provinces_[province].owner].market, job) += here;
      }
  }

  void setPrices() {
    for (size_t market = 1; market < markets_; ++market) {
      for (size_t good = 1; good < goods_; ++good) {
        int64_t demand = orders_(market, good);
        for (size_t job = 1; job < jobs_; ++job)
          demand += need_(job, good) * buyers_(market, job);
        const int64_t scarcity =
            std::clamp(divide(demand, std::max(supply_(market, good), kOne)), kOne / 4, 2 * kOne);
        price_(market, good) = (price_(market, good) * 3 + multiply(scarcity, basePrice_[good])) / 4;
      }
      for (size_t job = 1; job < jobs_; ++job) {
        livingCost_(market, job) = 0;
        for (size_t good = 1; good < goods_; ++good)
          livingCost_(market, job) += multiply(need_(job, good), price_(market, good));
      }
    }
  }

  void live() {
    for (Pop& pop : rows(pops_)) {
      const Province& province = provinces_[pop.location];
      Country& country = countries_[province.owner];
      const int64_t tax = multiply(wage_(pop.location, pop.job), province.taxRate);
      const int64_t pay = wage_(pop.location, pop.job) - tax;
      const int64_t cost = livingCost_(country.market, pop.job);
      country.gold += tax * pop.size;
      pop.savings = std::max<int64_t>((pay - cost) * pop.size + pop.savings, 0);
      pop.comfort = divide(pay, cost);
    }
  }

  void spreadPlague() {
    for (Province& province : rows(provinces_)) {
      int64_t around = 0;
      for (const uint32_t neighbor : province.neighbors)
        around += provinces_[neighbor].plague;
      province.exposure =
          multiply(multiply(around, countries_[province.owner].contagion), kOne - province.isolation);
    }
    for (Province& province : rows(provinces_))
      province.plague = std::min(multiply(province.plague + province.exposure, 60'000), kOne);
  }

  Numbers basePrice_, subsistence_;
  std::vector<Method> methods_;
  size_t markets_;
  std::vector<Country> countries_;
  std::vector<Province> provinces_;
  std::vector<Building> buildings_;
  std::vector<Pop> pops_;
  size_t goods_ = basePrice_.size(), jobs_ = subsistence_.size();
  Keyed need_{jobs_, goods_};
  Keyed price_{markets_, goods_, kOne}, supply_{markets_, goods_}, orders_{markets_, goods_};
  Keyed buyers_{markets_, jobs_}, livingCost_{markets_, jobs_};
  Keyed households_{provinces_.size(), jobs_}, posts_{provinces_.size(), jobs_};
  Keyed payroll_{provinces_.size(), jobs_}, wage_{provinces_.size(), jobs_};
};

} // namespace

int main(int count, char** given) try {
  const std::vector<std::string> arguments(given, given + count);
  std::ifstream world(arguments.at(1));
  world.exceptions(std::ios::failbit);
  Realm realm(world);
  timeEach(std::stoi(arguments.at(2)), [&] { realm.week(); });
  std::cout << realm.result() << '\n';
} catch (const std::exception& error) {
  std::cerr << "twin: " << error.what() << '\n';
  return 1;
}
