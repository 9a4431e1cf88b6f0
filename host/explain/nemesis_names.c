#include "explain/nemesis_names.h"

#include "base/array.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

enum { DEEPEST_REPORT = 2, MOST_ITEMS_SEARCHED = 16 };

/* A row with neither a verb nor a family is of words that add nothing. */
static const struct {
    const char *words; /* each between spaces */
    NemesisVerb verb;
    const char *family;
} vocabulary[] = {
    {" start begin enable ", VERB_START, ""},
    {" stop end ", VERB_STOP, ""},
    {" heal recover reset restore repair fix clear ", VERB_HEAL, ""},
    {" resume unpause unfreeze thaw continue ", VERB_HEAL, "pause"},
    {" reconnect unpartition unisolate ", VERB_HEAL, "partition"},
    {" restart revive ", VERB_RESTART, "kill"},
    {" strobe ", VERB_ONE_OFF, "clock"},
    {" check status stats monitor observe sleep wait noop nil ", VERB_OBSERVE, ""},
    {" partition partitions isolate disconnect ", VERB_NONE, "partition"},
    {" kill crash ", VERB_NONE, "kill"},
    {" pause suspend freeze ", VERB_NONE, "pause"},
    {" clock clocks bump skew ", VERB_NONE, "clock"},
    {" packet packets ", VERB_NONE, "packet"},
    {" all node nodes process network net ", VERB_NONE, ""},
};

static void add_word(NemesisName *name, const char *word, size_t length) {
    char spaced[FAULT_NAME_SIZE];
    snprintf(spaced, sizeof spaced, " %.*s ", (int)MIN(length, sizeof spaced), word);
    for (char *at = spaced; *at; at++)
        *at = (char)tolower((unsigned char)*at);
    for (size_t i = 0; i < LENGTH(vocabulary); i++) {
        if (!strstr(vocabulary[i].words, spaced))
            continue;
        name->verb = name->verb == VERB_NONE ? vocabulary[i].verb : name->verb;
        name->family = *name->family ? name->family : vocabulary[i].family;
        return;
    }
    size_t used = strlen(name->subject);
    snprintf(name->subject + used, sizeof name->subject - used, "%s%.*s", used ? "-" : "",
             (int)MIN(length, sizeof name->subject), word);
}

static const char *text_of(const Values *values, Value value) {
    ValueKind kind = value_kind(values, value);
    return kind == KIND_KEYWORD || kind == KIND_STRING ? value_text(values, value, NULL) : "";
}

NemesisName nemesis_name_read(const Values *values, Value f) {
    NemesisName name = {.family = ""};
    const char *text = text_of(values, f);
    if (!*text)
        name.verb = VERB_OBSERVE;
    for (const char *at = text; *at;) {
        size_t length = 0;
        while (isalnum((unsigned char)at[length]))
            length++;
        if (length)
            add_word(&name, at, length);
        at += length ? length : 1;
    }
    /* :kill-and-restart leaves nothing to heal. */
    if (name.verb == VERB_RESTART && (strstr(text, "kill") || strstr(text, "crash")))
        name.verb = VERB_ONE_OFF;
    return name;
}

/* Whether a keyword or a string near the top of the value starts with the text. */
static bool mentions(const Values *values, Value value, const char *text, unsigned depth) {
    size_t count = depth < DEEPEST_REPORT ? MIN(value_count(values, value), (size_t)MOST_ITEMS_SEARCHED) : 0;
    for (size_t i = 0; i < count; i++)
        if (mentions(values, value_item(values, value, i), text, depth + 1))
            return true;
    return strncmp(text_of(values, value), text, strlen(text)) == 0;
}

const char *family_reported(const Values *values, Value value) {
    static const char *const reports[][2] = {
        {"isolated", "partition"},        {"Cut off", "partition"}, {"network-healed", "partition"},
        {"fully connected", "partition"}, {"paused", "pause"},      {"killed", "kill"}};
    for (size_t i = 0; i < LENGTH(reports); i++)
        if (mentions(values, value, reports[i][0], 0))
            return reports[i][1];
    return "";
}

bool reports_started_nodes(const Values *values, Value value) {
    return strcmp(text_of(values, value), "all") == 0 ||
           (value_kind(values, value) == KIND_MAP &&
            (mentions(values, value, "started", 0) || mentions(values, value, "already-running", 0)));
}
