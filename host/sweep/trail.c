/* A trail leaves two things open. It says that an operation was hidden, which means that it ran just there
 * unless the trail takes it later. And it names a crashed operation only by its class, so the members are
 * handed out in order of call, since the earliest is available whenever any is. */
#include "sweep/trail.h"

static StepResult result_of(TrailStep step) { return (StepResult)(step.step & TRAIL_RESULT_MASK); }

bool trail_to_path(const EventStream *stream, const TrailStep *trail, size_t count, Path *path) {
    bool *taken = calloc(stream->shape.event_count + 1, sizeof *taken); /* by the event of the call */
    Word *spent = calloc(stream->classes.count + 1, sizeof *spent);     /* by class */
    bool ok = taken && spent && ARRAY_RESERVE(*path, path->count + count);
    for (size_t i = 0; ok && i < count; i++)
        if (!(trail[i].source & TRAIL_CLASS) && result_of(trail[i]) != STEP_REFUSED)
            taken[trail[i].source] = true;
    for (size_t i = 0; ok && i < count; i++) {
        Word source = trail[i].source & ~TRAIL_CLASS;
        PathStep step = {0, trail[i].step >> TRAIL_CHOICE_SHIFT, result_of(trail[i])};
        if (trail[i].source & TRAIL_CLASS) {
            /* A class that is not counted can be overused. Such a path is no witness, but must stay in
             * bounds. */
            const CrashClass *class = &stream->classes.items[source];
            step.origin = stream->members.items[class->first + spent[source]++ % class->count];
        } else if (step.result != STEP_REFUSED || !taken[source]) {
            step.origin = stream->origins.items[source];
        } else {
            continue;
        }
        path->items[path->count++] = step;
    }
    free(taken);
    free(spent);
    return ok;
}
