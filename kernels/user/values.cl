/* How a model reads its operation's input and output: docs/writing-a-model.md describes each function. Those
 * that need the Guard are macros, which pass it on. */

#define NIL WORD_NIL
#define FALSE WORD_FALSE
#define TRUE WORD_TRUE

static inline bool crashed(Step step) { return step.action.b == NONE; }

/* ---- As flat words ---- */

static inline Word input_count(Step step) { return step.pool[step.action.a]; }
static inline Word output_count(Step step) { return crashed(step) ? 0 : step.pool[step.action.b]; }

static inline Word operand_word(Guard *guard, Word site, Step step, bool of_output, Word i) {
    if (i >= (of_output ? output_count(step) : input_count(step)))
        return NIL;
    Word word = step.pool[(of_output ? step.action.b : step.action.a) + 1 + i];
    if (word == WORD_TOO_WIDE)
        guard_fail(guard, FAULT_TOO_WIDE, site, of_output);
    return word;
}

static inline bool operand_returned(Guard *guard, Word site, Step step, Word i, Word word) {
    return crashed(step) || operand_word(guard, site, step, true, i) == word;
}

#define input(step, i) operand_word(linsweep_guard, LINSWEEP_SITE, step, false, i)
#define output(step, i) operand_word(linsweep_guard, LINSWEEP_SITE, step, true, i)
#define returned(step, i, word) operand_returned(linsweep_guard, LINSWEEP_SITE, step, i, word)

/* ---- As trees ---- */

typedef PoolValue Value;

static inline Value value_nil(void) { return (Value){NIL, 0}; }

static inline global const OperandHeader *operand_header(Step step, Word offset) {
    return (global const OperandHeader *)(step.pool + offset) - 1;
}

static inline Value input_value(Step step) { return operand_header(step, step.action.a)->tree; }

static inline Value output_value(Step step) {
    return crashed(step) ? value_nil() : operand_header(step, step.action.b)->tree;
}

static inline Word word_of(Value value) { return value.word; }
static inline bool is_nil(Value value) { return value.word == NIL; }

static inline Word value_kind(const Guard *guard, Value value) {
    return value.node ? guard->pool[value.node] : value.word - NIL <= TRUE - NIL ? NODE_OTHER : NODE_INTEGER;
}

static inline long value_integer(Guard *guard, Word site, Value value) {
    if (value_kind(guard, value) != NODE_INTEGER)
        return guard_fail(guard, FAULT_NOT_AN_INTEGER, site, value.word);
    global const Word *halves = guard->pool + value.node + 1;
    return value.node ? (long)((ulong)halves[1] << 32 | halves[0]) : (int)value.word;
}

/* Nil counts as empty. */
static inline Word value_count(Guard *guard, Word site, Value value) {
    if (value_kind(guard, value) >= NODE_VECTOR)
        return guard->pool[value.node + 1];
    return is_nil(value) ? 0 : guard_fail(guard, FAULT_NOT_A_COLLECTION, site, value.word);
}

static inline global const Value *value_items(const Guard *guard, Value value) {
    return (global const Value *)(guard->pool + value.node + NODE_HEADER_WORDS);
}

static inline Value value_item(Guard *guard, Word site, Value value, ulong i) {
    if (i >= value_count(guard, site, value))
        return value_nil();
    return value_items(guard, value)[value_kind(guard, value) == NODE_MAP ? 2 * i + 1 : i];
}

static inline Word value_entries(Guard *guard, Word site, Value map) {
    if (value_kind(guard, map) == NODE_MAP)
        return guard->pool[map.node + 1];
    return is_nil(map) ? 0 : guard_fail(guard, FAULT_NOT_A_MAP, site, map.word);
}

static inline Value value_key(Guard *guard, Word site, Value map, ulong i) {
    return i < value_entries(guard, site, map) ? value_items(guard, map)[2 * i] : value_nil();
}

static inline long value_integer_key(Guard *guard, Word site, Value map, ulong i) {
    Value key = value_key(guard, site, map, i);
    if (value_kind(guard, key) == NODE_STRING && guard->pool[key.node + 1] - NIL > WORD_LAST_OPAQUE - NIL)
        return (int)guard->pool[key.node + 1];
    return value_integer(guard, site, key);
}

/* The key itself comes before a string that spells it. */
static inline Value value_field(Guard *guard, Word site, Value map, Word key) {
    global const Value *items = value_items(guard, map);
    Value found = value_nil();
    for (Word i = 0, count = value_entries(guard, site, map); i < count; i++) {
        Value own = items[2 * i];
        if (own.word == key)
            return items[2 * i + 1];
        if (value_kind(guard, own) == NODE_STRING && guard->pool[own.node + 1] == key)
            found = items[2 * i + 1];
    }
    return found;
}

#define is_integer(value) (value_kind(linsweep_guard, value) == NODE_INTEGER)
#define is_string(value) (value_kind(linsweep_guard, value) == NODE_STRING)
#define is_keyword(value) (value_kind(linsweep_guard, value) == NODE_KEYWORD)
#define is_vector(value) (value_kind(linsweep_guard, value) == NODE_VECTOR)
#define is_set(value) (value_kind(linsweep_guard, value) == NODE_SET)
#define is_map(value) (value_kind(linsweep_guard, value) == NODE_MAP)
#define integer_of(value) value_integer(linsweep_guard, LINSWEEP_SITE, value)
#define count_of(value) value_count(linsweep_guard, LINSWEEP_SITE, value)
#define item_at(value, i) value_item(linsweep_guard, LINSWEEP_SITE, value, i)
#define key_at(map, i) value_key(linsweep_guard, LINSWEEP_SITE, map, i)
#define integer_key_at(map, i) value_integer_key(linsweep_guard, LINSWEEP_SITE, map, i)
#define field_of(map, key) value_field(linsweep_guard, LINSWEEP_SITE, map, key)

/* ---- Integers of 64 bits in the state, as two words with the low one first ---- */

static inline long state_long(Guard *guard, Word site, long index) {
    if (!guard_fits(index, 2, guard->state_words))
        return guard_fail(guard, FAULT_READS_OUTSIDE, site, index * sizeof(Word));
    return (long)((ulong)guard->state[index + 1] << 32 | guard->state[index]);
}

static inline void state_set_long(Guard *guard, Word site, long index, long number) {
    if (!guard_fits(index, 2, guard->state_words)) {
        guard_fail(guard, FAULT_WRITES_OUTSIDE, site, index * sizeof(Word));
    } else if (guard_global(guard, index * sizeof(Word), sizeof number, true, site)) {
        guard->state[index] = (Word)number;
        guard->state[index + 1] = (Word)((ulong)number >> 32);
    }
}

#define load_long(step, index) ((void)(step), state_long(linsweep_guard, LINSWEEP_SITE, index))
#define store_long(step, index, number)                                                                      \
    ((void)(step), state_set_long(linsweep_guard, LINSWEEP_SITE, index, number))
