// The header's "Tooltips", "Buttons" and "Events".

#include "runtime/api/edge.h"

using namespace bsm;
using namespace bsm::api;

namespace {

using Answer = bsm_game::Answer;

static_assert(BSM_SETS == static_cast<int>(PreviewLine::Kind::Field) &&
              BSM_MOVES == static_cast<int>(PreviewLine::Kind::Move) &&
              BSM_DRAWS == static_cast<int>(PreviewLine::Kind::Draw));

/// Puts one answer in C's terms.
class AnswerWriter {
public:
  AnswerWriter(bsm_game& game, Answer answer)
      : game_(game.game), bundle_(game_.bundle()), catalog_(game.catalog()),
        arena_(game.startAnswer(answer)) {}

  const bsm_step* write(const Explanation& steps) {
    return arena_.array(steps, [&](const ExplainedStep& step) { return toStep(step); });
  }

  const bsm_verdict* write(const Judgement& judgement) {
    const bsm_step* steps = write(judgement.steps);
    return arena_.copy(bsm_verdict{arena_.text(nameOf(judgement.result)), arena_.text(judgement.reason),
                                   steps, judgement.steps.size(),
                                   judgement.culprit ? steps + *judgement.culprit : nullptr});
  }

  const bsm_preview* write(const Preview& preview) {
    return arena_.copy(
        bsm_preview{arena_.array(preview.changes, [&](const PreviewLine& each) { return toChange(each); }),
                    preview.changes.size(), writeErrors(arena_, bundle_, preview.errors),
                    preview.errors.size(), preview.isCutShort});
  }

  const bsm_event* write(const std::vector<WaitingEvent>& events) {
    return arena_.array(events, [&](const WaitingEvent& event) { return toEvent(event); });
  }

private:
  bsm_datum toValue(const std::optional<TypedValue>& value) const {
    return catalog_.toValue(value.value_or(TypedValue()));
  }
  bsm_datum toValue(RowRef row) const { return catalog_.toValue(row.table, row.serial); }

  bsm_step toStep(const ExplainedStep& step) {
    const bsm_handle modifier = step.modifier ? catalog_.handleOf(BSM_MODIFIER, *step.modifier) : 0;
    const SiteId site = bundle_.tracePoints[step.point].site;
    const auto toOperand = [&](const ExplainedStep::Operand& operand) {
      return bsm_operand{catalog_.textOf(operand.point), operand.value.has_value(), toValue(operand.value)};
    };
    return {.depth = step.depth,
            .text = modifier ? catalog_.item(modifier).name : catalog_.textOf(step.point),
            .desc = step.desc.empty() ? nullptr : arena_.text(step.desc),
            .modifier = modifier,
            .row = catalog_.toValue(step.row),
            .finished = step.result.has_value(),
            .result = toValue(step.result),
            .operands = arena_.array(step.operands, toOperand),
            .operand_count = step.operands.size(),
            .file = catalog_.fileOf(site),
            .line = bundle_.sites[site].line};
  }

  /// 0 where it is about none.
  bsm_handle itemOf(const PreviewLine& change) const {
    using enum PreviewLine::Kind;
    switch (change.kind) {
    case Field: return catalog_.handleOf(BSM_FIELD, change.index);
    case Join:
    case Leave: return catalog_.handleOf(BSM_COLLECTION, change.index);
    case AddModifier:
    case RemoveModifier: return catalog_.handleOf(BSM_MODIFIER, change.index);
    case Timer:
    case Ask:
      return bundle_.entries[EntryId(change.index)].kind == EntryPoint::Kind::Event
                 ? catalog_.handleOf(BSM_EVENT, change.index)
                 : 0;
    case Create:
    case Destroy:
    case Move:
    case Chance:
    case Draw: break;
    }
    return 0;
  }

  bsm_change toChange(const PreviewLine& change) {
    const bsm_handle item = itemOf(change);
    const char* name = item ? catalog_.item(item).name : "";
    if (!item && change.kind == PreviewLine::Kind::Timer)
      name = arena_.text(bundle_.entries[EntryId(change.index)].name);
    return {static_cast<bsm_change_kind>(change.kind),
            change.depth,
            toValue(change.row),
            item,
            name,
            toValue(change.key),
            catalog_.toValue(change.before),
            catalog_.toValue(change.after),
            change.days};
  }

  bsm_event toEvent(const WaitingEvent& event) {
    const auto toPart = [&](const WaitingEvent::Name& saved) {
      return bsm_part{arena_.text(bundle_.savedNames[saved.name]), catalog_.toValue(saved.value)};
    };
    const auto toChoice = [&](const WaitingEvent::Choice& choice) {
      return bsm_choice{arena_.text(choice.name), arena_.text(choice.text), choice.isAvailable};
    };
    return {.id = event.id,
            .event = catalog_.handleOf(BSM_EVENT, event.event.index),
            .country = catalog_.toValue(event.country),
            .row = toValue(event.row),
            .saved = arena_.array(event.saved, toPart),
            .saved_count = event.saved.size(),
            .title = event.title ? arena_.text(*event.title) : nullptr,
            .desc = event.desc ? arena_.text(*event.desc) : nullptr,
            .choices = arena_.array(event.choices, toChoice),
            .choice_count = event.choices.size(),
            .timeout_day = event.timeoutDay};
  }

  const Game& game_;
  const Bundle& bundle_;
  Catalog& catalog_;
  Arena& arena_;
};

EntryId queryOf(bsm_game& game, bsm_handle rule) { return EntryId(game.catalog().indexOf(rule, BSM_RULE)); }

Slot rowOf(const Game& game, EntryId query, bsm_serial row) {
  return slotOf(game, game.bundle().entries[query].scope, row);
}

void requireNoError(const Game& game, const std::vector<ScriptError>& errors) {
  if (!errors.empty())
    throw Failure("{}", game.describe(errors.front()));
}

} // namespace

bool bsm_game_set_language(bsm_game* game, const char* language, bsm_error** error) {
  return withGame(game, error, [&](Game& running) {
    game->catalog().requireFormat2("text");
    running.setLanguage(given(language, "language"));
    return true;
  });
}

const char* bsm_game_text(bsm_game* game, const char* key, bsm_error** error) {
  return withGame(game, error, [&](const Game& running) {
    return game->views.text(running.plainText(given(key, "key")));
  });
}

bool bsm_game_evaluate(bsm_game* game, bsm_handle rule, bsm_serial row, int64_t* value, bsm_error** error) {
  return withGame(game, error, [&](const Game& running) {
    const EntryId query = queryOf(*game, rule);
    const Evaluation evaluation = running.evaluate(query, rowOf(running, query, row));
    *given(value, "value") = evaluation.value.value_or(0);
    requireNoError(running, evaluation.errors);
    return true;
  });
}

bool bsm_game_evaluate_column(bsm_game* game, bsm_handle rule, int64_t* values, size_t count,
                              bsm_error** error) {
  return withGame(game, error, [&](const Game& running) {
    const EntryId query = queryOf(*game, rule);
    requireSlots(running, running.bundle().entries[query].scope, count);
    requireNoError(running, running.evaluateColumn(query, {given(values, "values"), count}));
    return true;
  });
}

const bsm_step* bsm_game_explain(bsm_game* game, bsm_handle rule, bsm_serial row, size_t* count,
                                 bsm_error** error) {
  return withGame(game, error, [&](const Game& running) {
    const EntryId query = queryOf(*game, rule);
    const Explanation steps = running.explain(query, rowOf(running, query, row)).steps;
    *given(count, "count") = steps.size();
    return AnswerWriter(*game, Answer::Explain).write(steps);
  });
}

bool bsm_game_test(bsm_game* game, const bsm_command* command, bool* passes, bsm_error** error) {
  return withGame(game, error, [&](const Game& running) {
    *given(passes, "passes") = running.wouldPass(takeCommand(*game, command));
    return true;
  });
}

const bsm_verdict* bsm_game_judge(bsm_game* game, const bsm_command* command, bsm_error** error) {
  return withGame(game, error, [&](const Game& running) {
    const Judgement judgement = running.judge(takeCommand(*game, command));
    return AnswerWriter(*game, Answer::Judge).write(judgement);
  });
}

const bsm_preview* bsm_game_preview(bsm_game* game, const bsm_command* command, bsm_error** error) {
  return withGame(game, error, [&](const Game& running) {
    const Preview preview = running.preview(takeCommand(*game, command));
    return AnswerWriter(*game, Answer::Preview).write(preview);
  });
}

const bsm_verdict* bsm_game_apply(bsm_game* game, const bsm_command* command, bsm_error** error) {
  return withGame(game, error, [&](Game& running) {
    // First, since its text may be the game's own.
    const Command& copy = takeCommand(*game, command);
    Judgement judgement;
    game->change([&] { judgement = running.apply(copy); });
    return AnswerWriter(*game, Answer::Apply).write(judgement);
  });
}

const bsm_event* bsm_game_events(bsm_game* game, size_t* count, bsm_error** error) {
  return withGame(game, error, [&](const Game& running) {
    const std::vector<WaitingEvent> events = running.waitingEvents(/*withText=*/true);
    *given(count, "count") = events.size();
    return AnswerWriter(*game, Answer::Events).write(events);
  });
}
