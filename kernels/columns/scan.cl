/* The first pass: a work-item for each history. It checks that the rows are sound, since a pack is not
 * trusted, and chains the operations on each key. The later passes rely on both.
 *
 * Times are sound if each of 0 to `duration` is used once. Each event marks its time without looking; if
 * there are `duration` events and every time is marked, none was used twice. Calls come in order and most
 * completions follow soon, so the marks near the latest call stay in registers. */

typedef struct {
    global Bits *far;
    Word word; /* the one that the latest call is in */
    Bits current, next;
    Bits gaps; /* nonzero if a word was left with a time unmarked */
} Marks;

static inline Bits bit_of_time(Word time) { return (Bits)1 << time % 64; }

static inline void move_marks_to(Marks *marks, Word word) {
    while (marks->word < word) {
        marks->gaps |= ~marks->current;
        marks->current = marks->next | marks->far[++marks->word];
        marks->next = 0;
    }
}

static inline void mark_operation(Marks *marks, Word call, Word completion) {
    move_marks_to(marks, call / 64);
    marks->current |= bit_of_time(call);
    Word ahead = completion / 64 - marks->word;
    if (ahead > 1) {
        marks->far[completion / 64] |= bit_of_time(completion);
        return;
    }
    Bits in_next = bit_of_time(completion) & -(Bits)ahead;
    marks->current |= bit_of_time(completion) ^ in_next;
    marks->next |= in_next;
}

/* Times from `duration` on count as marked. The host has checked that those of nemesis_events are less. */
static inline Marks open_marks(global Bits *far, Word count, Word duration, global const Word *nemesis_events,
                               Word nemesis_event_count) {
    for (Word i = 0; i < count; i++)
        far[i] = i + 1 < count ? 0 : ~(bit_of_time(duration) - 1);
    for (Word i = 0; i < nemesis_event_count; i++)
        far[nemesis_events[i] / 64] |= bit_of_time(nemesis_events[i]);
    Marks marks = {far, 0, far[0], 0, 0};
    return marks;
}

/* The objects of one keyed history, in order of first appearance. */
typedef struct {
    global ObjectRecord *records;
    global Link *links;
    global KeyCell *cells;
    Word cell_count, count, capacity;
} KeyedObjects;

/* False if the history has more keys than records. */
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
        Link link = {call, NONE};
        objects->links[row] = link;
        *(cell.last == NONE ? &record->head : &objects->links[cell.last].next) = row;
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
    Marks marks = open_marks((global Bits *)(space + layout.marks), layout.mark_count, duration,
                             (global const Word *)(more + 1), extras.nemesis_event_count);
    KeyedObjects objects = {
        records, (global Link *)space, (global KeyCell *)(space + layout.keys), layout.key_cells,
        0,       records->capacity};
    KeyCell empty = {NONE, NONE};
    for (Word i = 0; i < objects.cell_count; i++)
        objects.cells[i] = empty;

    Columns columns = open_columns(input, records, is_plain);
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
    move_marks_to(&marks, layout.mark_count - 1);
    if (events != duration || marks.gaps || ~marks.current)
        return HISTORY_MALFORMED;
    /* The general path warns of a history in which nothing succeeded. */
    if (flags & CODE_UNFIT || (extras.needed_flags | CODE_SUCCEEDED) & ~flags)
        return HISTORY_UNFIT;
    records->object_count = keyed ? objects.count : 1;
    if (!keyed)
        records->crashed = crashed;
    return OBJECT_FOR_BITMAP;
}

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
