#include "backend/compile.h"
#include "frontend/workspace.h"
#include "runtime/include/bsm/runtime.h"
#include "support/files.h"
#include "tests/fuzz/targets.h"

#include <cstring>

namespace bsm::fuzz {
namespace {

using OwnedGame = std::unique_ptr<bsm_game, decltype(&bsm_game_free)>;

const std::string kFixtures = BSM_SOURCE_DIR "/tests/fixtures";

bsm_bundle* loadCourt(const std::string& provinces) {
  Workspace workspace({.path = kFixtures + "/court"});
  workspace.setOverlay(kFixtures + "/court/setup/more.bsm", "province = { " + provinces + " }");
  workspace.check();
  const std::string bytes = encodeBundle(compile(workspace).bundle);
  return bsm_bundle_load(bytes.data(), bytes.size(), nullptr);
}

/// Two versions of one game, and another game in format 1.
const std::array<bsm_bundle*, 4>& hostsBundles() {
  static const std::array<bsm_bundle*, 4> kBundles{
      loadCourt(""), loadCourt("cape = { dev = 4  owner = blue }"),
      bsm_bundle_load_file((kFixtures + "/scripts.bsmb").c_str(), nullptr), nullptr};
  return kBundles;
}

constexpr std::array<const char*, 32> kHostsWords{
    "alice",         "ai",      "country",  "province", "amount",   "id",     "option",
    "red",           "blue",    "north",    "south",    "~3",       "1",      "2",
    "1e99",          "pray",    "dam",      "invest",   "settle",   "raze",   "choose_country",
    "choose_option", "observe", "gold",     "price",    "distance", "income", "german",
    "quit",          "",        "\xFF\x1B", nullptr};

/// A careless host, whose every choice is the next byte of the input. It keeps handles for ever, but no
/// pointer for longer than the header allows.
class Host {
public:
  explicit Host(std::string_view input) : input_(input) {
    game_.reset(bsm_game_create(hostsBundles()[0], 0, 1, nullptr));
  }

  void run() {
    constexpr int kMostCalls = 400;
    for (int calls = 0; calls < kMostCalls && !input_.empty(); ++calls) {
      const uint8_t choice = byte();
      if (choice % 4 == 0) {
        change(choice / 4);
        continue;
      }
      const uint64_t before = checksum();
      choice % 4 == 1 ? browse(choice / 4) : ask(choice / 4);
      if (checksum() != before)
        throw std::logic_error("a question changes nothing");
    }
  }

private:
  uint8_t byte() {
    const uint8_t next = input_.empty() ? 0 : input_.front();
    input_.remove_prefix(input_.empty() ? 0 : 1);
    return next;
  }
  const auto& among(const auto& items) { return items[byte() % items.size()]; }
  /// Now and then, null.
  template <typename T>
  T* mostly(T* pointer) {
    return byte() == UINT8_MAX ? nullptr : pointer;
  }
  int64_t number() {
    constexpr std::array<int64_t, 12> kNumbers{0,  1,  2,         3,          4,         5,
                                               -1, -2, BSM_SCALE, UINT32_MAX, INT64_MAX, INT64_MIN};
    return among(kNumbers);
  }
  bsm_handle handle() {
    const bsm_handle known = handles_[handles_.size() - 1 - byte() % handles_.size()];
    return byte() < 240 ? known : known ^ uint64_t{1} << byte() % 64;
  }
  const char* word() { return among(kHostsWords); }

  /// One that may pass, with perhaps a word changed.
  const bsm_command* command() {
    static const std::vector<std::vector<const char*>> kSound{
        {"alice", "choose_country", "country", "red"},
        {"alice", "invest", "country", "red", "province", "north", "amount", "2"},
        {"alice", "choose_option", "id", "1", "option", "pray"},
        {"alice", "choose_option", "id", "2", "option", "dam"},
        {"alice", "settle", "country", "red"},
        {"ai", "raze", "province", "south"}};
    std::vector<const char*> words = among(kSound);
    while (byte() >= 192) {
      const char* other = word();
      words[byte() % words.size()] = other;
    }
    arguments_.clear();
    for (size_t at = 2; at < words.size(); at += 2)
      arguments_.push_back({words[at], words[at + 1]});
    command_ = {words[0], words[1], mostly(arguments_.data()), arguments_.size()};
    return mostly(&command_);
  }

  uint64_t checksum() const {
    uint64_t sum = 0;
    if (!bsm_game_checksum(game_.get(), &sum, nullptr))
      throw std::logic_error("no call breaks a game");
    return sum;
  }

  /// The arguments are a braced list, so that they take their bytes in order.
  template <typename Result, typename... Parameters>
  Result call(Result (*function)(bsm_game*, Parameters...),
              std::type_identity_t<std::tuple<Parameters...>> arguments) {
    error_ = nullptr;
    const Result result = std::apply(function, std::tuple_cat(std::tuple(mostly(game_.get())), arguments));
    const bool isExplained = *bsm_error_message(error_) != 0;
    bsm_error_free(error_);
    if (static_cast<bool>(result) == isExplained)
      throw std::logic_error("a call gives a result or an error");
    return result;
  }

  // These touch all that they are given, for the sanitizers to see.
  void read(const char* text) { bytesRead_ += text ? std::strlen(text) : 0; }
  void read(const bsm_datum& value) { read(bsm_game_spell(game_.get(), value, nullptr)); }
  void read(uint32_t slot) { bytesRead_ += slot; }
  void read(const bsm_part& part) { readAll(part.name, part.value); }
  void read(const bsm_operand& operand) { readAll(operand.text, operand.value); }
  void read(const bsm_choice& choice) { readAll(choice.name, choice.text); }
  void read(const bsm_loss& loss) { readAll(loss.kind, loss.name, loss.reason); }
  void read(const bsm_script_error& error) { readAll(error.kind, error.message, error.file); }
  void read(const bsm_command_result& result) { readAll(result.player, result.type, result.result); }
  void read(const bsm_active_modifier& active) { handles_.push_back(active.modifier); }
  void read(const bsm_change& line) { readAll(line.name, line.row, line.key, line.before, line.after); }
  void read(const bsm_player& player) {
    readAll(player.name, player.role, std::span(player.countries, player.country_count));
  }
  void read(const bsm_item& item) {
    handles_.push_back(item.handle);
    readAll(item.name, item.value, std::span(item.parts, item.part_count));
  }
  void read(const bsm_step& step) {
    readAll(step.text, step.desc, step.file, step.row, step.result,
            std::span(step.operands, step.operand_count));
  }
  void read(const bsm_verdict& verdict) {
    readAll(verdict.result, verdict.reason, verdict.failed, std::span(verdict.steps, verdict.step_count));
  }
  void read(const bsm_preview& preview) {
    readAll(std::span(preview.changes, preview.change_count), std::span(preview.errors, preview.error_count));
  }
  void read(const bsm_event& event) {
    readAll(event.title, event.desc, event.row, std::span(event.saved, event.saved_count),
            std::span(event.choices, event.choice_count));
  }
  void read(const bsm_report& report) {
    readAll(std::span(report.commands, report.command_count), std::span(report.errors, report.error_count),
            std::span(report.log, report.log_count));
  }
  template <typename T>
  void read(std::span<T> items) {
    for (const auto& item : items)
      read(item);
  }
  template <typename T>
  void read(const T* item) {
    readList(item, 1);
  }
  template <typename T>
  void readList(const T* items, const size_t& count) {
    read(std::span(items, items ? count : 0));
  }
  void readAll(const auto&... items) { (read(items), ...); }

  void browse(int choice) {
    bsm_datum value{};
    bsm_rows rows{};
    bsm_column column{};
    switch (choice % 13) {
    case 0: return readList(call(bsm_game_list, {bsm_kind(byte() % 16), mostly(&count_), &error_}), count_);
    case 1: return read(call(bsm_game_find, {bsm_kind(byte() % 16), word(), word(), &error_}));
    case 2: return read(call(bsm_game_item, {handle(), &error_}));
    case 3: call(bsm_game_get, {handle(), number(), number(), mostly(&value), &error_}); return read(value);
    case 4: return readList(call(bsm_game_members, {handle(), number(), mostly(&count_), &error_}), count_);
    case 5: return readList(call(bsm_game_modifiers, {handle(), number(), mostly(&count_), &error_}), count_);
    case 6: return readList(call(bsm_game_players, {mostly(&count_), &error_}), count_);
    case 7: return read(call(bsm_game_spell, {bsm_datum{bsm_type(byte() % 8), handle(), number()}, &error_}));
    case 8: return read(call(bsm_game_report, {&error_}));
    case 9:
      return read(call(among(std::array{bsm_game_command_reason, bsm_game_error_row}), {number(), &error_}));
    case 10: return read(call(bsm_game_row_id, {word(), number(), &error_}));
    case 11: call(bsm_game_find_row, {word(), word(), mostly(&count_), &error_}); return;
    default:
      call(bsm_game_rows, {word(), mostly(&rows), &error_});
      call(bsm_game_column, {word(), word(), mostly(&column), &error_});
      read(std::span(column.names, column.name_count));
    }
  }

  void ask(int choice) {
    int64_t value = 0;
    bool passes = false;
    std::vector<int64_t> values(byte() % 8);
    switch (choice % 11) {
    case 0: call(bsm_game_evaluate, {handle(), number(), mostly(&value), &error_}); return;
    case 1: call(bsm_game_evaluate_column, {handle(), mostly(values.data()), values.size(), &error_}); return;
    case 2: return readList(call(bsm_game_explain, {handle(), number(), mostly(&count_), &error_}), count_);
    case 3: call(bsm_game_test, {command(), mostly(&passes), &error_}); return;
    case 4: return read(call(bsm_game_judge, {command(), &error_}));
    case 5: return read(call(bsm_game_preview, {command(), &error_}));
    case 6: return readList(call(bsm_game_events, {mostly(&count_), &error_}), count_);
    case 7: call(bsm_game_set_language, {word(), &error_}); return;
    case 8: return read(call(bsm_game_text, {word(), &error_}));
    case 9: return readList(call(bsm_game_losses, {mostly(&count_), &error_}), count_);
    default:
      command();
      call(bsm_game_submit,
           {command_.player, command_.type, command_.arguments, command_.argument_count, &error_});
    }
  }

  void change(int choice) {
    switch (choice % 8) {
    case 0: call(bsm_game_step, {&error_}); return;
    case 1: call(bsm_game_swap, {among(hostsBundles()), &error_}); return;
    case 2: return reopen();
    case 3: {
      std::vector<int64_t> cells(byte() % 8);
      std::ranges::generate(cells, [&] { return number(); });
      call(bsm_game_write_column, {handle(), number(), mostly(cells.data()), cells.size(), &error_});
      return;
    }
    default: return read(call(bsm_game_apply, {command(), &error_}));
    }
  }

  /// Goes on with another game, if one can be had.
  void reopen() {
    size_t size = 0;
    const void* save = bsm_game_save(game_.get(), &size, nullptr);
    const bsm_bundle* bundle = among(hostsBundles());
    const auto resume = among(std::array{bsm_game_restore, bsm_game_migrate});
    const uint8_t how = byte();
    if (bsm_game* next = how < 32 ? bsm_game_create(bundle, how, 1, nullptr)
                                  : resume(bundle, mostly(save), how < 240 ? size : size / 2, 1, nullptr))
      game_.reset(next);
  }

  std::string_view input_;
  OwnedGame game_{nullptr, bsm_game_free};
  std::vector<bsm_handle> handles_{0};
  std::vector<bsm_argument> arguments_;
  bsm_command command_{};
  bsm_error* error_ = nullptr;
  size_t count_ = 0;
  size_t bytesRead_ = 0;
};

} // namespace

void api(std::string_view input) { Host(input).run(); }

} // namespace bsm::fuzz
