#include "input/text/record_members.h"

#include <ctype.h>

enum { LONGEST_LIST = 300, LONGEST_NAME_SHOWN = 60, MOST_MEMBERS_LISTED = 64 };
_Static_assert(sizeof(NameMeaning) == sizeof(Value), "the cache of values holds meanings too");

static void add_path(Records *records, const Member *member, Text *path) {
    if (member->parent != NO_PARENT) {
        add_path(records, &records->members.items[member->parent], path);
        text_add(path, ".");
    }
    records->syntax->named->add_name(member->name, path);
}

static NameMeaning work_out_meaning(Records *records, const Member *member) {
    Text *path = &records->edn.scratch;
    text_clear(path);
    add_path(records, member, path);
    records->out_of_memory |= path->failed;
    return name_meaning(&records->field_map, text_string(path), path->failed ? 0 : path->length);
}

static inline NameMeaning meaning_of(Records *records, const Member *member) {
    ValueCacheKey key;
    ValueCacheEntry *entry =
        member->parent == NO_PARENT ? records_cache_entry(records, member->name, STYLE_NAME, &key) : NULL;
    NameMeaning meaning;
    if (entry && value_cache_holds(entry, key)) {
        memcpy(&meaning, &entry->value, sizeof meaning);
        return meaning;
    }
    meaning = work_out_meaning(records, member);
    if (entry) {
        entry->key = key;
        memcpy(&entry->value, &meaning, sizeof meaning);
    }
    return meaning;
}

/* False on an error, which the parser then holds. */
static bool open_member(Records *records, size_t index) {
    size_t count = records->members.count;
    const NamedSyntax *syntax = records->syntax->named;
    if (!syntax->add_inner_members || records->members.items[index].is_opened)
        return true;
    bool ok = syntax->add_inner_members(records, (uint32_t)index);
    records->members.items[index].is_opened = records->members.count > count;
    return ok;
}

const char *record_members_match(Records *records, FoundFields *fields) {
    uint8_t closeness[FIELD_COUNT] = {0};
    unsigned repeated = 0;
    *fields = (FoundFields){0};
    for (size_t i = 0; i < records->members.count; i++) {
        Member *member = &records->members.items[i];
        NameMeaning meaning = member->meaning = meaning_of(records, member);
        for (unsigned left = meaning.fields; left; left &= left - 1) {
            Field field = (Field)__builtin_ctz(left);
            if (meaning.closeness == closeness[field])
                repeated |= 1U << field;
            if (meaning.closeness <= closeness[field])
                continue;
            repeated &= ~(1U << field);
            closeness[field] = meaning.closeness;
            fields->spans[field] = member->value;
        }
        fields->found |= meaning.fields;
        if (meaning.is_on_path && !open_member(records, i))
            return records->edn.problem;
    }
    if (records->out_of_memory)
        return fields_out_of_memory;
    return repeated ? records_problem(records, "the record has a duplicate field \"%s\"",
                                      field_name((Field)__builtin_ctz(repeated)))
                    : NULL;
}

/* ---- What was not read ---- */

static bool is_unread(const Member *member, unsigned unused, bool with_labels) {
    NameMeaning meaning = member->meaning;
    return !(meaning.fields & ~unused) && !meaning.is_on_path && (with_labels || !meaning.is_label);
}

static NameDigest digest_of(const Records *records, const Member *member) {
    NameDigest parent =
        member->parent == NO_PARENT ? 0 : digest_of(records, &records->members.items[member->parent]);
    return name_digest(member->name.at, (size_t)(member->name.end - member->name.at), parent);
}

NameDigest record_members_unread(const Records *records, unsigned unused, bool with_labels) {
    NameDigest digest = 0;
    for (size_t i = 0; i < records->members.count; i++)
        if (is_unread(&records->members.items[i], unused, with_labels))
            digest += digest_of(records, &records->members.items[i]);
    return digest;
}

static void list_member(Records *records, const Member *member, Text *list) {
    if (list->length > LONGEST_LIST) {
        text_add(list, list->bytes[list->length - 1] == '.' ? "" : ", ...");
        return;
    }
    Text *path = &records->edn.scratch;
    text_clear(path);
    add_path(records, member, path);
    text_format(list, "%s\"%.*s\"", list->length ? ", " : "", LONGEST_NAME_SHOWN, text_string(path));
    list->failed |= path->failed;
}

bool record_members_name_unread(Records *records, unsigned unused, bool with_labels, UnreadFields *unread) {
    if (!(unread->digest = record_members_unread(records, unused, with_labels)))
        return true;
    Text *list = &records->problem;
    text_clear(list);
    for (size_t i = 0; i < records->members.count; i++)
        if (is_unread(&records->members.items[i], unused, with_labels))
            list_member(records, &records->members.items[i], list);
    unread->names = list->failed ? VALUE_ABSENT
                                 : value_of_text(records->edn.values, KIND_STRING, list->bytes, list->length);
    return unread->names != VALUE_ABSENT;
}

static bool could_be(const Member *member, bool is_word) {
    TextSpan value = member->value;
    return value.at < value.end && (is_word ? *value.at == '"' || isalpha((unsigned char)*value.at)
                                            : isdigit((unsigned char)*value.at));
}

/* Input and output are opened too, since Porcupine's hold the name of the operation. */
void record_members_list(Records *records, bool wants_word, Text *list, Text *example) {
    static const unsigned opened = 1U << FIELD_INPUT | 1U << FIELD_OUTPUT;
    for (size_t i = 0; i < MIN(records->members.count, (size_t)MOST_MEMBERS_LISTED); i++) {
        if (!(records->members.items[i].meaning.fields & ~opened) && !open_member(records, i))
            break;
        const Member *member = &records->members.items[i];
        if (member->is_opened || member->name.at == member->name.end)
            continue;
        list_member(records, member, list);
        if (!example->length && !member->meaning.fields && !member->meaning.is_label &&
            could_be(member, wants_word))
            add_path(records, member, example);
    }
}

const char *record_members_refuse_wrapper(Records *records) {
    for (size_t i = 0; i < records->members.count; i++) {
        const Member *member = &records->members.items[i];
        TextSpan value = member->value;
        bool is_array = member->parent == NO_PARENT && value.at < value.end && *value.at == '[';
        const char *first = is_array ? edn_skip_space(value.at + 1, value.end) : value.end;
        if (first < value.end && *first == '{' && !(member->meaning.fields & ~(1U << FIELD_HISTORY))) {
            int length = (int)MIN(member->name.end - member->name.at, LONGEST_NAME_SHOWN);
            return records_problem(
                records,
                "the record is not an operation, but has a list of objects in \"%.*s\". If those are the "
                "operations, take them out: jq -c '.\"%.*s\"[]' FILE | linsweep check -",
                length, member->name.at, length, member->name.at);
        }
    }
    return NULL;
}
