#include "search/judge.h"

#include "search/conditions.h"
#include "search/replay.h"

struct Judge {
    Decider decider;
};

Judge *judge_new(Court *court) {
    Judge *judge = calloc(1, sizeof *judge);
    if (judge)
        judge->decider.engine =
            (Engine){.court = court, .options = court->options, .seat = court_take_seat(court)};
    return judge;
}

void judge_free(Judge *judge) {
    if (judge)
        decider_free(&judge->decider);
    free(judge);
}

static Engine *begin_call(Judge *judge, linsweep_error *error) {
    Engine *engine = &judge->decider.engine;
    engine->error = error;
    engine->lap_began = clock_seconds();
    return engine;
}

static void end_call(Engine *engine) {
    engine_lap(engine, &engine->counts.encoding_seconds);
    court_add_totals(engine->court, &engine->counts);
}

static void count_hardships(Subject *subject) {
    Ruling *ruling = &subject->ruling;
    for (const Object *object = subject->objects; object < subject->objects + subject->object_count; object++)
        for (uint32_t i = 0; i < object->count && object->operations[i].call < ruling->time; i++) {
            const Operation *operation = &object->operations[i];
            ruling->crashed += operation->outcome == OUTCOME_INFO;
            ruling->open += operation->outcome == OUTCOME_OK && operation->completion >= ruling->time;
        }
}

linsweep_status judge_subjects(Judge *judge, const Rules *rules, Subject *subjects, size_t count,
                               Request request, linsweep_error *error) {
    Decider *decider = &judge->decider;
    Engine *engine = begin_call(judge, error);
    linsweep_status status = keeps_real_time(rules->condition)
                                 ? decide_objects(decider, rules, subjects, count, request)
                                 : decide_weakly(decider, rules, subjects, count, request);
    for (Subject *subject = subjects; subject < subjects + count && status == LINSWEEP_OK; subject++) {
        if (subject->ruling.verdict == LINSWEEP_VALID && request.witness)
            status = replay_witness(engine, &decider->encoder, rules, subject, (Showing){0});
        if (status == LINSWEEP_NO_MEMORY) {
            subject->ruling = unknown_for(REASON_MEMORY);
            status = LINSWEEP_OK;
        }
        if (subject->ruling.verdict == LINSWEEP_UNKNOWN)
            count_hardships(subject);
    }
    end_call(engine);
    return status;
}

linsweep_status judge_describe(Judge *judge, const Rules *rules, const Subject *subject, size_t from,
                               size_t to, Text *states, linsweep_error *error) {
    Engine *engine = begin_call(judge, error);
    linsweep_status status =
        replay_witness(engine, &judge->decider.encoder, rules, subject, (Showing){from, to, states});
    end_call(engine);
    return status;
}
