/* The same functions both read and skip, so the two cannot disagree on where a form ends. When `keep` is
 * false, they build no values, and return nil for every form. */
#include "input/edn/forms.h"

#include "base/status.h"
#include "input/edn.h"
#include "input/edn/scalars.h"

#include <string.h>

const uint8_t edn_classes[256] = {
    [' '] = CLASS_SPACE,      [','] = CLASS_SPACE,     ['\n'] = CLASS_SPACE,    ['\t'] = CLASS_SPACE,
    ['\r'] = CLASS_SPACE,     ['\f'] = CLASS_SPACE,    ['('] = CLASS_DELIMITER, [')'] = CLASS_DELIMITER,
    ['['] = CLASS_DELIMITER,  [']'] = CLASS_DELIMITER, ['{'] = CLASS_DELIMITER, ['}'] = CLASS_DELIMITER,
    ['"'] = CLASS_DELIMITER,  [';'] = CLASS_DELIMITER, ['^'] = CLASS_DELIMITER, ['\\'] = CLASS_DELIMITER,
    ['\0'] = CLASS_DELIMITER,
};

static Value form(Edn *edn, bool keep);

Value edn_fail(Edn *edn, EdnError error, const char *problem) {
    edn->error = error;
    edn->problem = problem;
    return VALUE_ABSENT;
}

static Value cut_off(Edn *edn) { return edn_fail(edn, EDN_CUT_OFF, "it ends too soon"); }

static Value inner_form(Edn *edn, bool keep) {
    if (++edn->depth >= DEEPEST_VALUE)
        return edn_fail(edn, EDN_MALFORMED, "the nesting is deeper than the limit of 256");
    Value value = form(edn, keep);
    edn->depth--;
    return value;
}

bool edn_skip_comments(Edn *edn) {
    while (edn->at < edn->end) {
        if (edn_is_space(*edn->at)) {
            edn->at++;
        } else if (*edn->at == ';') {
            while (edn->at < edn->end && *edn->at != '\n' && *edn->at != '\r')
                edn->at++;
        } else if (*edn->at == '#' && edn->end - edn->at > 1 && edn->at[1] == '_') {
            edn->at += 2;
            if (inner_form(edn, false) == VALUE_ABSENT)
                return false;
        } else {
            break;
        }
    }
    return true;
}

static inline bool starts_token(const Edn *edn) {
    return edn->at < edn->end && edn_classes[(uint8_t)*edn->at] == CLASS_TOKEN && *edn->at != '#';
}

static inline Value token(Edn *edn, bool keep) {
    const char *start = edn->at;
    edn->at = edn_token_end(start, edn->end);
    return keep ? edn_token(edn, start, edn->at) : VALUE_NIL;
}

/* Leaves the items on the stack. */
static bool items(Edn *edn, char closer, bool keep) {
    for (edn->at++; edn_skip_blank(edn);) {
        if (edn->at < edn->end && *edn->at == closer) {
            edn->at++;
            return true;
        }
        Value item =
            starts_token(edn) && edn->depth + 1 < DEEPEST_VALUE ? token(edn, keep) : inner_form(edn, keep);
        if (item == VALUE_ABSENT)
            return false;
        if (keep && !ARRAY_PUSH(edn->items, item))
            return edn_check_memory(edn, VALUE_ABSENT) != VALUE_ABSENT;
    }
    return false;
}

/* In #:a{:b 1, :_/c 2, d 3} the keys are :a/b, :c and a/d. */
static Value qualify(Edn *edn, Value key, const char *space) {
    ValueKind kind = value_kind(edn->values, key);
    size_t length = 0;
    const char *name = kind == KIND_KEYWORD || kind == KIND_ATOM ? value_text(edn->values, key, &length) : "";
    if (kind != KIND_KEYWORD && !edn_is_symbol(name, length))
        return key;
    Text *text = &edn->scratch;
    text_clear(text);
    if (strncmp(name, "_/", 2) == 0)
        text_add(text, name + 2);
    else if (length == 1 || !strchr(name, '/'))
        text_format(text, "%.*s/%s", (int)(edn_token_end(space, edn->end) - space), space, name);
    else
        return key;
    if (!text->failed && kind == KIND_ATOM && !edn_is_symbol(text->bytes, text->length))
        return edn_fail(edn, EDN_MALFORMED, "a key is no symbol once its map's namespace is applied");
    return edn_check_memory(edn, text->failed ? VALUE_ABSENT
                                              : value_of_text(edn->values, kind, text->bytes, text->length));
}

/* `space` is the token that is a map's namespace, or NULL. */
static Value collection(Edn *edn, ValueKind kind, char closer, const char *space, bool keep) {
    size_t first = edn->items.count;
    if (!items(edn, closer, keep))
        return VALUE_ABSENT;
    if (!keep)
        return VALUE_NIL;
    size_t count = edn->items.count - first;
    Value *found = count ? edn->items.items + first : NULL;
    edn->items.count = first;
    if (kind == KIND_MAP && count % 2)
        return edn_fail(edn, EDN_MALFORMED, "a map has a key with no value");
    for (size_t i = 0; space && i < count; i += 2)
        if ((found[i] = qualify(edn, found[i], space)) == VALUE_ABSENT)
            return VALUE_ABSENT;
    Value value = edn_check_memory(edn, value_of_items(edn->values, kind, found, count));
    if (value == VALUE_ABSENT || kind == KIND_VECTOR || value_count(edn->values, value) == count)
        return value;
    return edn_fail(edn, EDN_MALFORMED,
                    kind == KIND_MAP ? "a map has the same key twice"
                                     : "a set has the same element twice; write duplicates in a vector");
}

static Value map_with_namespace(Edn *edn, const char *space) {
    edn->at = edn_skip_space(edn->at, edn->end);
    if (edn->at == edn->end)
        return cut_off(edn);
    return *edn->at == '{'
               ? collection(edn, KIND_MAP, '}', space, true)
               : edn_fail(edn, EDN_MALFORMED, "a namespace is followed by no map, as in #:a{:b 1}");
}

static bool pass_string(Edn *edn) {
    for (const char *at = edn->at + 1; at < edn->end; at++) {
        if (*at == '"') {
            edn->at = at + 1;
            return true;
        }
        if (*at == '\\' && ++at == edn->end)
            break;
    }
    return false;
}

static Value as_written(Edn *edn, const char *start, const char *end, bool keep) {
    return keep ? edn_check_memory(edn, value_of_text(edn->values, KIND_ATOM, start, (size_t)(end - start)))
                : VALUE_NIL;
}

/* A form that starts with #: a set, a regular expression, a symbolic value, a var, a map with a namespace,
 * or a tagged form. */
static Value dispatch(Edn *edn, bool keep) {
    const char *start = edn->at++;
    if (edn->at == edn->end)
        return cut_off(edn);
    if (*edn->at == '{')
        return collection(edn, KIND_SET, '}', NULL, keep);
    if (*edn->at == '"')
        return pass_string(edn) ? as_written(edn, start, edn->at, keep) : cut_off(edn);
    const char *tag = edn->at, *tag_end = edn_token_end(tag, edn->end);
    if (tag == tag_end)
        return edn_fail(edn, EDN_MALFORMED, "a # is followed by no tag");
    edn->at = tag_end;
    if (*tag == '#' || *tag == '\'')
        return as_written(edn, start, tag_end, keep);
    if (*tag == ':' && keep)
        return map_with_namespace(edn, tag + 1);
    Value parts[] = {as_written(edn, tag, tag_end, keep), VALUE_ABSENT};
    if (parts[0] == VALUE_ABSENT || (parts[1] = inner_form(edn, keep)) == VALUE_ABSENT)
        return VALUE_ABSENT;
    return keep ? edn_check_memory(edn, value_of_items(edn->values, KIND_TAGGED, parts, 2)) : VALUE_NIL;
}

static Value form(Edn *edn, bool keep) {
    if (!edn_skip_blank(edn))
        return VALUE_ABSENT;
    if (edn->at == edn->end)
        return cut_off(edn);
    const char *start = edn->at;
    switch (*start) {
    case '[':
        return collection(edn, KIND_VECTOR, ']', NULL, keep);
    case '(':
        return collection(edn, KIND_VECTOR, ')', NULL, keep);
    case '{':
        return collection(edn, KIND_MAP, '}', NULL, keep);
    case ']':
    case ')':
    case '}':
        return edn_fail(edn, EDN_MALFORMED, "a bracket closes where it should not");
    case '\0':
        return edn_fail(edn, EDN_MALFORMED, "there is a NUL byte");
    case '#':
        return dispatch(edn, keep);
    case '^':
        edn->at++;
        return inner_form(edn, false) == VALUE_ABSENT ? VALUE_ABSENT : inner_form(edn, keep);
    case '"':
        if (!pass_string(edn))
            return cut_off(edn);
        return keep ? edn_string(edn, start + 1, edn->at - 1) : VALUE_NIL;
    case '\\':
        if (edn->end - start < 2)
            return cut_off(edn);
        edn->at = edn_token_end(start + 2, edn->end);
        return keep ? edn_character(edn, start + 1, edn->at) : VALUE_NIL;
    default:
        return token(edn, keep);
    }
}

Value edn_read(Edn *edn) { return form(edn, true); }

bool edn_skip(Edn *edn) { return (starts_token(edn) ? token(edn, false) : form(edn, false)) != VALUE_ABSENT; }

void edn_free(Edn *edn) {
    ARRAY_FREE(edn->items);
    text_free(&edn->scratch);
}

linsweep_status edn_read_value(Values *values, const char *text, Value *value, linsweep_error *error) {
    Edn edn = {.values = values};
    edn_start(&edn, text, text + strlen(text));
    *value = edn_read(&edn);
    if (!edn.error && edn_skip_blank(&edn) && edn.at != edn.end)
        edn_fail(&edn, EDN_MALFORMED, "there is more after the first value");
    edn_free(&edn);
    if (edn.error == EDN_NO_MEMORY)
        return FAIL_NO_MEMORY(error);
    if (edn.error)
        return FAIL(error, LINSWEEP_BAD_USAGE, "'%s' is not an EDN value: %s", text, edn.problem);
    return LINSWEEP_OK;
}
