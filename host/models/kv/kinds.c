/* The kind of a failure in which a string is wrong. The string is split into what was put, and then pieces
 * that were appended. Where that can be done in several ways, one is taken. */
#include "base/clock.h"
#include "models/explainer.h"
#include "models/kv/kv.h"

#include <string.h>

typedef struct {
    const Evidence *evidence;
    const char *bytes;
    size_t length;
    /* By length: the effect that a beginning of that length can end with, or NONE; or START, for the initial
     * string. */
    Words last;
} SplitString;

enum { START = INT32_MAX };

static const Values *values_of(const SplitString *string) { return string->evidence->whole->rules->values; }

/* The length of the beginning once the piece is added at `at`; or SIZE_MAX, if the string differs. */
static size_t end_of_piece(const SplitString *string, size_t at, Value piece) {
    size_t length = length_of_string(values_of(string), piece);
    bool fits =
        !length || (length <= string->length - at &&
                    memcmp(string->bytes + at, value_text(values_of(string), piece, NULL), length) == 0);
    return fits ? at + length : SIZE_MAX;
}

static void extend(SplitString *string, size_t at, EffectKind kind, Origin latest) {
    const Effects *whole = string->evidence->whole;
    for (Word i = (Word)whole->list.count; i-- > 0;) {
        Effect change = whole->list.items[i];
        if (change.kind != kind ||
            origin_of(entry_of(whole, change), failing_of(string->evidence)) > latest ||
            change.entry == string->evidence->failing_in_whole)
            continue;
        size_t end = end_of_piece(string, at, change.value);
        if (end != SIZE_MAX && string->last.items[end] == NONE)
            string->last.items[end] = i;
    }
}

/* Whether the string can be made by operations whose origin is no less likely than `latest`. */
static bool can_split(SplitString *string, Origin latest) {
    if (!words_fill(&string->last, string->length + 1, NONE))
        return false;
    extend(string, 0, EFFECT_WRITES, latest);
    size_t initial = end_of_piece(string, 0, initial_or_nil(string->evidence->whole->rules));
    if (initial != SIZE_MAX && string->last.items[initial] == NONE)
        string->last.items[initial] = START;
    for (size_t at = 0; at < string->length && clock_seconds() < string->evidence->deadline; at++)
        if (string->last.items[at] != NONE)
            extend(string, at, EFFECT_APPENDS, latest);
    return string->last.items[string->length] != NONE;
}

static size_t count_appends(const Evidence *evidence, Value piece) {
    const Effects *whole = evidence->whole;
    size_t count = 0;
    for (size_t i = 0; i < whole->list.count; i++)
        count += whole->list.items[i].kind == EFFECT_APPENDS && whole->list.items[i].value == piece &&
                 origin_of(entry_of(whole, whole->list.items[i]), failing_of(evidence)) == ORIGIN_EARLIER;
    return count;
}

/* Goes through the appended pieces from the last. */
static FailureKind kind_of_pieces(const SplitString *string) {
    const Effects *whole = string->evidence->whole;
    Index pieces = {0};
    Words uses = {0};
    FailureKind kind = FAILURE_NONE;
    Time next_end = TIME_NEVER; /* the earliest by which one of the later pieces had been appended */
    for (size_t end = string->length; string->last.items[end] != START && kind != FAILURE_DUPLICATE;) {
        Effect piece = whole->list.items[string->last.items[end]];
        uint32_t number = index_add(&pieces, piece.value);
        if (piece.kind != EFFECT_APPENDS || pieces.failed || (number >= uses.count && !ARRAY_PUSH(uses, 0)))
            break;
        size_t appends = count_appends(string->evidence, piece.value);
        if (++uses.items[number] > appends)
            kind = FAILURE_DUPLICATE;
        else if (appends == 1 && has_one_group(whole->rules) && next_end < entry_of(whole, piece)->begin)
            kind = FAILURE_REORDERED;
        next_end = appends == 1 ? MIN(next_end, entry_of(whole, piece)->end) : next_end;
        end -= length_of_string(values_of(string), piece.value);
    }
    index_free(&pieces);
    ARRAY_FREE(uses);
    return kind;
}

/* Two strings of the counterexample that have the same length and differ, although no put is among its
 * operations that could have come between them. */
static bool reads_disagree(const Evidence *evidence, Effect need) {
    const Effects *effects = evidence->counterexample;
    const Values *values = effects->rules->values;
    bool disagree = false;
    for (size_t i = 0; i < effects->list.count; i++) {
        Effect other = effects->list.items[i];
        if (other.kind == EFFECT_WRITES && other.entry > 0)
            return false;
        size_t length = MIN(length_of_string(values, other.value), length_of_string(values, need.value));
        disagree |=
            other.kind == EFFECT_NEEDS && length &&
            memcmp(value_text(values, other.value, NULL), value_text(values, need.value, NULL), length) != 0;
    }
    return disagree;
}

FailureKind kv_find_kind(const Evidence *evidence) {
    const Effects *effects = evidence->counterexample;
    if (effects->starts.items[evidence->failing] == effects->starts.items[evidence->failing + 1])
        return FAILURE_NONE;
    Effect need = effects->list.items[effects->starts.items[evidence->failing]];
    SplitString string = {.evidence = evidence,
                          .length = length_of_string(effects->rules->values, need.value)};
    if (need.kind != EFFECT_NEEDS || !string.length)
        return FAILURE_NONE;
    string.bytes = value_text(effects->rules->values, need.value, NULL);
    Origin origin = ORIGIN_EARLIER;
    while (origin < ORIGIN_NONE && !can_split(&string, origin))
        origin++;
    FailureKind kind = origin == ORIGIN_EARLIER ? kind_of_pieces(&string) : kind_of_origin(origin);
    if (origin != ORIGIN_EARLIER && (clock_seconds() >= evidence->deadline || !string.last.count))
        kind = FAILURE_UNEXPLAINED;
    ARRAY_FREE(string.last);
    return !kind && reads_disagree(evidence, need) ? FAILURE_REORDERED : kind;
}
