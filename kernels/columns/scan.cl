/* The first pass, with a work-item for each history. A pack is not trusted, so this checks that every action
 * is in the block's table and that the times are sound. It also chains the operations on each key. The later
 * passes rely on both, and check nothing.
 *
 * Times are sound if each time below `duration` is used by exactly one event. Each event sets its time's bit
 * without testing it. If there are `duration` events and every bit is set, none was set twice. */

/* Calls come in order and most completions follow soon. So the two words of bits from the latest call on are
 * kept in registers, and only a completion beyond those touches global memory. tests/sweep/test_columns.c
 * holds this to a plain array. */
typedef struct {
    global Bits *far;   /* the bits of nemesis events, and of completions that were beyond `next` */
    Word word;          /* the index of the word that the latest call is in */
    Bits current, next; /* that word, and the one after it */
    Bits gaps;          /* nonzero if an earlier word was left with a bit clear */
} TimeMarks;

static inline Bits bit_of_time(Word time) { return (Bits)1 << time % 64; }

static inline void move_marks_to(TimeMarks *marks, Word word) {
    while (marks->word < word) {
        marks->gaps |= ~marks->current;
        marks->current = marks->next | marks->far[++marks->word];
        marks->next = 0;
    }
}

static inline void mark_operation(TimeMarks *marks, Word call, Word completion) {
    KERNEL_ASSERT(marks->word <= call / 64 && call <= completion);
    move_marks_to(marks, call / 64);
    marks->current |= bit_of_time(call);
    Word ahead = completion / 64 - marks->word;
    if (ahead == 0)
        marks->current |= bit_of_time(completion);
    else if (ahead == 1)
        marks->next |= bit_of_time(completion);
    else
        marks->far[completion / 64] |= bit_of_time(completion);
}

static inline bool every_time_is_marked(TimeMarks *marks, Word word_count) {
    move_marks_to(marks, word_count - 1);
    return !marks->gaps && !~marks->current;
}

/* `far` has `count` words. The times from `duration` on start as marked, to fill the last word. The host has
 * checked that the nemesis events are before `duration`. */
static inline TimeMarks open_marks(global Bits *far, Word count, Word duration,
                                   global const Word *nemesis_events, Word nemesis_event_count) {
    for (Word i = 0; i < count; i++)
        far[i] = i + 1 < count ? 0 : ~(bit_of_time(duration) - 1);
    for (Word i = 0; i < nemesis_event_count; i++)
        far[nemesis_events[i] / 64] |= bit_of_time(nemesis_events[i]);
    TimeMarks marks = {far, 0, far[0], 0, 0};
    return marks;
}

/* The objects of one keyed history, in order of first appearance. */
typedef struct {
    global ObjectRecord *records;
    global KeyLink *links;
    global KeyCell *cells;
    Word cell_count, count, capacity;
} KeyedObjects;

static inline KeyedObjects open_keyed_objects(global ObjectRecord *records, global Word *space,
                                              HistorySpace layout) {
    KeyedObjects objects = {.records = records,
                            .links = (global KeyLink *)space,
                            .cells = (global KeyCell *)(space + layout.keys),
                            .cell_count = layout.key_cells,
                            .capacity = records->capacity};
    KeyCell empty = {NONE, NONE};
    for (Word i = 0; i < objects.cell_count; i++)
        objects.cells[i] = empty;
    return objects;
}

/* Adds a row to its key's object, which is new if the key is. False if the history has more keys than
 * records. */
static inline bool add_to_object(KeyedObjects *objects, Word row, Word call, Word flags_and_key) {
    Word key = flags_and_key >> CODE_KEY_SHIFT, place = key & (objects->cell_count - 1);
    if (key == CODE_NO_KEY)
        return true;
    KeyCell cell = objects->cells[place];
    while (cell.object != NONE && objects->records[cell.object].key != key) {
        place = (place + 1) & (objects->cell_count - 1);
        cell = objects->cells[place];
    }
    if (cell.object == NONE) {
        if (objects->count == objects->capacity)
            return false;
        cell.object = objects->count++;
        objects->records[cell.object].key = key;
        objects->records[cell.object].head = NONE;
        objects->records[cell.object].count = 0;
    }
    if (flags_and_key & (CODE_LIVE | CODE_CRASHED | CODE_NIL_READ)) {
        global ObjectRecord *record = &objects->records[cell.object];
        KeyLink link = {call, NONE};
        objects->links[row] = link;
        if (cell.last == NONE)
            record->head = row;
        else
            objects->links[cell.last].next = row;
        cell.last = row;
        record->count++;
        if (flags_and_key & CODE_CRASHED)
            record->crashed++;
    }
    objects->cells[place] = cell;
    return true;
}

static INLINE ObjectStatus scan_history(global const Word *input, global Word *space,
                                        global ObjectRecord *records, bool is_plain) {
    global const ColumnBlock *block = block_of(input, records);
    Word count = records->count, duration = records->duration, code_count = block->code_count;
    bool keyed = !is_plain && block->flags & BLOCK_KEYED;
    HistorySpace layout = history_space(block->flags, count, duration, records->capacity);
    global const HistoryExtras *more = (global const HistoryExtras *)(input + records->extras);
    HistoryExtras extras = {0, 0};
    if (records->extras)
        extras = *more;
    TimeMarks marks = open_marks((global Bits *)(space + layout.marks), layout.mark_count, duration,
                                 (global const Word *)(more + 1), extras.nemesis_event_count);
    KeyedObjects objects = open_keyed_objects(records, space, layout);

    HistoryColumns columns = open_columns(input, records, is_plain);
    Word call = NONE, events = extras.nemesis_event_count, flags = 0, crashed = 0;
    for (Word row = 0; row < count; row++) {
        Word action = number_at(columns.actions, row);
        if (action >= code_count)
            return HISTORY_MALFORMED;
        Word flags_and_key = columns.codes[action].flags_and_key;
        bool ends = !(flags_and_key & CODE_NEVER_ENDS);
        call += number_at(columns.waits, row) + 1;
        Word completion = call + (ends ? number_at(columns.spans, row) : 0);
        if (completion >= duration)
            return HISTORY_MALFORMED;
        mark_operation(&marks, call, completion);
        events += 1 + ends;
        flags |= flags_and_key;
        crashed += (flags_and_key & CODE_CRASHED) != 0;
        if (keyed && !add_to_object(&objects, row, call, flags_and_key))
            flags |= CODE_UNFIT;
    }
    if (events != duration || !every_time_is_marked(&marks, layout.mark_count))
        return HISTORY_MALFORMED;
    /* A history in which nothing succeeded is unfit too, since the host must warn of it. */
    if (flags & CODE_UNFIT || (extras.needed_flags | CODE_SUCCEEDED) & ~flags)
        return HISTORY_UNFIT;
    records->object_count = keyed ? objects.count : 1;
    if (!keyed)
        records->crashed = crashed;
    return OBJECT_FOR_BITMAP;
}

/* There is a work-item for each record. Only a history's first record has a capacity, and its work-item fills
 * in the others. */
KERNEL(LANE_GROUP_SIZE)
void scan_columns(global const Word *input, global Word *space, global Word *control, Word count, Word budget,
                  Word stamp) {
    (void)budget;
    global ObjectRecord *records = (global ObjectRecord *)control + get_global_id(0);
    if (get_global_id(0) >= count || !record_is_current(&records->header, input, stamp) || !records->capacity)
        return;
    input += records->header.input;
    space += records->header.space + records->space;
    ObjectStatus status = OBJECT_FOR_BITMAP;
    if (block_of(input, records)->flags & BLOCK_TRUSTED)
        records->object_count = 1;
    else if (is_plain_block(block_of(input, records)))
        status = scan_history(input, space, records, true);
    else
        status = scan_history(input, space, records, false);
    records->status = status;
    for (Word i = 1; i < records->capacity; i++) {
        records[i].block = records->block;
        records[i].first = records->first;
        records[i].space = records->space;
        records[i].status = i < records->object_count ? OBJECT_FOR_BITMAP : OBJECT_ABSENT;
    }
}
