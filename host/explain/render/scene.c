#include "explain/render/scene.h"

#define LEFT_EDGE UINT64_C(0)
#define RIGHT_EDGE UINT64_MAX

/* Steps sort after the event that they follow, in their own order. */
static uint64_t column_key(Time time, size_t step) { return pair_key(time, (uint32_t)step + 1); }

static uint64_t event_key(const Scene *scene, Time time) {
    return time < scene->from                       ? LEFT_EDGE
           : time > scene->to || time == TIME_NEVER ? RIGHT_EDGE
                                                    : column_key(time, 0);
}

static int by_key(const void *a, const void *b) {
    uint64_t first = *(const uint64_t *)a, second = *(const uint64_t *)b;
    return (first > second) - (first < second);
}

static uint32_t column_of(const Scene *scene, uint64_t key) {
    const uint64_t *found = bsearch(&key, scene->columns.items, scene->columns.count, sizeof key, by_key);
    return found ? (uint32_t)(found - scene->columns.items) : 0;
}

uint32_t event_column(const Scene *scene, Time time) { return column_of(scene, event_key(scene, time)); }

uint32_t step_column(const Scene *scene, const Ordering *order, size_t step) {
    return column_of(scene, column_key(order->steps.items[step].after, step + 1));
}

static void add_column(Scene *scene, uint64_t key) {
    if (key != LEFT_EDGE && key != RIGHT_EDGE)
        scene->failed |= !ARRAY_PUSH(scene->columns, key);
}

static void assign_columns(const Story *story, Scene *scene) {
    for (size_t i = 0; i < scene->bars.count; i++) {
        add_column(scene, event_key(scene, scene->bars.items[i].operation->call));
        add_column(scene, event_key(scene, scene->bars.items[i].operation->completion));
    }
    for (size_t i = scene->first_step; i < scene->end_step; i++)
        add_column(scene, column_key(story->order.steps.items[i].after, i + 1));
    for (size_t i = scene->first_disturbance; i < scene->end_disturbance; i++)
        add_column(scene, event_key(scene, story->inquiry.history->nemesis_events[i].time));
    if (scene->failed || !ARRAY_PUSH(scene->columns, LEFT_EDGE) || !ARRAY_PUSH(scene->columns, RIGHT_EDGE)) {
        scene_free(scene);
        *scene = (Scene){.failed = true};
        return;
    }
    qsort(scene->columns.items, scene->columns.count, sizeof(uint64_t), by_key);
    for (size_t i = 0; i < scene->bars.count; i++) {
        Bar *bar = &scene->bars.items[i];
        bar->first = event_column(scene, bar->operation->call);
        bar->last = event_column(scene, bar->operation->completion);
    }
}

static void add_bar(const Story *story, Locus place, const Part *part, Scene *scene) {
    const Operation *operation = inquiry_operation(&story->inquiry, place);
    bool is_culprit = story->verdict == LINSWEEP_INVALID && operation->completion == story->time;
    scene->failed |= !ARRAY_PUSH(scene->bars, (Bar){place, operation, part, is_culprit, 0, 0});
}

void scene_of_counterexample(const Story *story, size_t most, Scene *scene) {
    const Excerpt *minimal = &story->diagnosis.minimal;
    scene->is_excerpt = true;
    scene->to = TIME_NEVER;
    for (size_t i = 0; i < minimal->count; i++)
        if (i + most >= minimal->count || minimal->items[i].operation.completion == story->time)
            add_bar(story, minimal->items[i].place, &minimal->items[i], scene);
    assign_columns(story, scene);
}

static int by_call(const void *a, const void *b) {
    Time first = ((const Bar *)a)->operation->call, second = ((const Bar *)b)->operation->call;
    return (first > second) - (first < second);
}

static int part_by_call(const void *call, const void *part) {
    Time first = *(const Time *)call, second = ((const Part *)part)->operation.call;
    return (first > second) - (first < second);
}

/* Sets the times between which `most` of the task's operations are invoked. */
static void choose_times(const Story *story, size_t most, Scene *scene) {
    const Inquiry *inquiry = &story->inquiry;
    ARRAY(uint64_t) calls = {0};
    for (uint32_t object = 0; object < inquiry->object_count; object++)
        for (uint32_t i = 0;
             i < inquiry->objects[object].count && inquiry->objects[object].operations[i].call < story->time;
             i++)
            scene->failed |= !ARRAY_PUSH(calls, inquiry->objects[object].operations[i].call);
    if (calls.count && inquiry->object_count > 1)
        qsort(calls.items, calls.count, sizeof *calls.items, by_key);
    scene->to = story->time;
    if (calls.count > most && story->time != TIME_NEVER)
        scene->from = (Time)calls.items[calls.count - most];
    else if (calls.count > most)
        scene->to = (Time)calls.items[most] - 1;
    ARRAY_FREE(calls);
}

static void choose_steps(const Story *story, size_t most, Scene *scene) {
    const Ordering *order = &story->order;
    size_t count = keeps_real_time(story->inquiry.rules.condition) ? order->steps.count : 0;
    while (scene->first_step < count && order->steps.items[scene->first_step].after < scene->from)
        scene->first_step++;
    for (scene->end_step = scene->first_step; scene->end_step < count; scene->end_step++)
        if (order->steps.items[scene->end_step].after > scene->to)
            break;
    size_t excess = MAX(scene->end_step - scene->first_step, most) - most;
    if (story->time == TIME_NEVER)
        scene->end_step -= excess;
    else
        scene->first_step += excess;
}

/* The last one before the window is included, since it may still be in force. */
static void choose_disturbances(const History *history, size_t most, Scene *scene) {
    size_t first = 0, end = 0;
    for (; end < history->nemesis_event_count && history->nemesis_events[end].time <= scene->to; end++)
        if (history->nemesis_events[end].time < scene->from)
            first = end;
    scene->first_disturbance = MAX(first + most, end) - most;
    scene->end_disturbance = end;
}

/* Of what was invoked before the window, it shows what is still open, and crashed operations that matter. */
static void choose_bars(const Story *story, size_t most, Scene *scene) {
    const Inquiry *inquiry = &story->inquiry;
    const Excerpt *minimal = &story->diagnosis.minimal;
    Index stepping = {0};
    for (size_t i = scene->first_step; i < scene->end_step; i++)
        index_add(&stepping, inquiry_operation(inquiry, story->order.steps.items[i].place)->call);
    size_t earlier = 0;
    for (Locus place = {0}; place.object < inquiry->object_count; place.object++)
        for (place.operation = 0; place.operation < inquiry->objects[place.object].count; place.operation++) {
            const Operation *operation = inquiry_operation(inquiry, place);
            bool crashed = operation->outcome == OUTCOME_INFO;
            if (operation->call > scene->to || (!crashed && operation->completion < scene->from))
                continue;
            const Part *part = minimal->count ? bsearch(&operation->call, minimal->items, minimal->count,
                                                        sizeof(Part), part_by_call)
                                              : NULL;
            bool matters = !crashed || part || index_find(&stepping, operation->call) != INDEX_MISSING;
            if (operation->call >= scene->from || (!crashed && operation->completion == story->time) ||
                (matters && earlier++ < most))
                add_bar(story, place, part, scene);
        }
    if (scene->bars.count)
        qsort(scene->bars.items, scene->bars.count, sizeof(Bar), by_call);
    scene->failed |= stepping.failed;
    index_free(&stepping);
}

void scene_of_task(const Story *story, size_t most, Scene *scene) {
    enum { STEPS_PER_OPERATION = 4 };
    choose_times(story, most, scene);
    choose_steps(story, STEPS_PER_OPERATION * most, scene);
    choose_disturbances(story->inquiry.history, most, scene);
    choose_bars(story, most, scene);
    assign_columns(story, scene);
}

void scene_free(Scene *scene) {
    ARRAY_FREE(scene->bars);
    ARRAY_FREE(scene->columns);
}

const Operation *shown_operation(const Scene *scene, const Bar *bar) {
    bool rewritten = scene->is_excerpt && bar->part->changes & (CHANGE_NARROWED | CHANGE_ABRIDGED);
    return rewritten ? &bar->part->operation : bar->operation;
}
