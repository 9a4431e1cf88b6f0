#include "explain/nemesis_roles.h"

#include <stdio.h>
#include <string.h>

static bool same(const char *a, const char *b) { return strcmp(a, b) == 0; }

static size_t related_count(const NemesisRoles *roles) {
    return MIN(roles->functions.count, (size_t)MOST_RELATED);
}

/* The first :f with these parts, or NULL. Of two results, the lower address is the one used first. */
static const NemesisFunction *find(const NemesisRoles *roles, NemesisVerb verb, const char *family,
                                   const char *subject) {
    for (size_t i = 0; i < related_count(roles); i++) {
        const NemesisName *name = &roles->functions.items[i].name;
        if (name->verb == verb && same(name->family, family) && same(name->subject, subject))
            return &roles->functions.items[i];
    }
    return NULL;
}

/* Whether :start-X brings nodes back, so that :stop-X takes them down. */
static bool starts_nodes(const NemesisRoles *roles, const NemesisFunction *start) {
    const char *subject = start->name.subject;
    const NemesisFunction *stop = find(roles, VERB_STOP, "", subject),
                          *kill = find(roles, VERB_NONE, "kill", subject);
    if (*start->name.family || *start->reported || (stop && *stop->reported))
        return false;
    if (start->starts_nodes || (stop && stop < start))
        return true;
    if (!kill && *subject && !stop)
        kill = find(roles, VERB_NONE, "kill", "");
    bool has_other_healer = find(roles, VERB_RESTART, "kill", subject) || find(roles, VERB_HEAL, "", subject);
    return kill && (!stop || (kill < start && !has_other_healer));
}

static bool stops_nodes(const NemesisRoles *roles, const NemesisFunction *stop) {
    const char *subject = stop->name.subject;
    const NemesisFunction *start = find(roles, VERB_START, "", subject);
    if (*stop->name.family)
        return false;
    if (start)
        return starts_nodes(roles, start);
    return find(roles, VERB_RESTART, "kill", subject) && !find(roles, VERB_NONE, "kill", subject);
}

static void name_fault(const NemesisRoles *roles, NemesisFunction *function) {
    const NemesisName *name = &function->name;
    const NemesisFunction *stop = name->verb == VERB_START ? find(roles, VERB_STOP, "", name->subject) : NULL;
    const char *choices[] = {name->verb == VERB_RESTART ? "restart"
                             : name->verb == VERB_STOP  ? "stop"
                                                        : name->family,
                             name->verb == VERB_START ? function->reported : "", stop ? stop->reported : "",
                             name->subject, "fault"};
    size_t first = 0;
    while (!*choices[first])
        first++;
    snprintf(function->fault, sizeof function->fault, "%s", choices[first]);
}

static NemesisRole first_role(const NemesisRoles *roles, const NemesisFunction *function) {
    switch (function->name.verb) {
    case VERB_NONE:
        return ROLE_BEGINS;
    case VERB_START:
        return starts_nodes(roles, function) ? ROLE_HEALS : ROLE_BEGINS;
    case VERB_STOP:
        return stops_nodes(roles, function) ? ROLE_BEGINS : ROLE_HEALS;
    case VERB_HEAL:
    case VERB_RESTART:
        return ROLE_HEALS;
    case VERB_ONE_OFF:
        return ROLE_ONE_OFF;
    default:
        return ROLE_NOTHING;
    }
}

/* Whether the healer's name refers to the fault's kind, whatever its subject. */
static bool refers_to(const NemesisName *healer, const NemesisFunction *fault) {
    if (healer->verb == VERB_START || healer->verb == VERB_RESTART)
        return fault->name.verb != VERB_START && (same(fault->fault, "kill") || same(fault->fault, "stop"));
    if (*healer->family)
        return same(healer->family, fault->fault);
    if (*healer->subject)
        return same(healer->subject, fault->name.subject);
    return healer->verb == VERB_STOP && fault->name.verb == VERB_START && !*fault->name.family &&
           !*fault->name.subject;
}

/* :start-primary heals only :kill-primary if the history has that, and otherwise any kill. */
static uint64_t named_faults(const NemesisRoles *roles, const NemesisName *healer) {
    uint64_t all = 0, of_subject = 0;
    for (size_t i = 0; i < related_count(roles); i++) {
        const NemesisFunction *fault = &roles->functions.items[i];
        if (fault->role != ROLE_BEGINS || !refers_to(healer, fault))
            continue;
        all |= function_bit(i);
        if (*healer->subject && same(healer->subject, fault->name.subject))
            of_subject |= function_bit(i);
    }
    return of_subject ? of_subject : all;
}

/* A word that names no fault is not known to last, unless something heals it. */
static bool is_known_to_last(const NemesisFunction *function) {
    return *function->name.family || function->name.verb != VERB_NONE;
}

static bool is_bare_healer(const NemesisFunction *function) {
    const NemesisName *name = &function->name;
    return function->role == ROLE_HEALS && !function->heals && name->verb != VERB_START && !*name->family &&
           !*name->subject;
}

/* A bare :heal is for the faults that have no healer of their own. Of unknown words, it heals only those that
 * it follows directly somewhere. */
static void relate(NemesisRoles *roles) {
    NemesisFunction *functions = roles->functions.items;
    uint64_t healed = 0, lasting = 0;
    for (size_t i = 0; i < related_count(roles); i++) {
        if (functions[i].role == ROLE_HEALS)
            healed |= functions[i].heals = named_faults(roles, &functions[i].name);
        lasting |= is_known_to_last(&functions[i]) ? function_bit(i) : 0;
    }
    uint64_t unhealed = ~healed;
    for (size_t i = 0; i < related_count(roles); i++)
        if (is_bare_healer(&functions[i]))
            healed |= functions[i].heals = unhealed & (lasting | functions[i].follows);
    for (size_t i = 0; i < roles->functions.count; i++) {
        NemesisFunction *function = &functions[i];
        bool lasts = (lasting | healed) & function_bit(i);
        if ((function->role == ROLE_BEGINS && !lasts) ||
            (function->name.verb == VERB_RESTART && !function->heals))
            function->role = ROLE_ONE_OFF;
    }
}

static bool survey(const History *history, const Values *values, NemesisRoles *roles) {
    uint64_t before = 0;
    for (uint32_t i = 0; i < history->nemesis_event_count; i++) {
        const NemesisEvent *event = &history->nemesis_events[i];
        uint32_t number = index_add(&roles->numbers, event->f);
        if (roles->numbers.failed ||
            (number == roles->functions.count &&
             !ARRAY_PUSH(roles->functions,
                         (NemesisFunction){.name = nemesis_name_read(values, event->f), .reported = ""})))
            return false;
        NemesisFunction *function = &roles->functions.items[number];
        NemesisVerb verb = function->name.verb;
        if ((verb == VERB_START || verb == VERB_STOP) && !*function->reported) {
            const char *reported = family_reported(values, event->value);
            /* A :stop that reports a kill is the fault, and says nothing of what :start does. */
            function->reported = verb == VERB_START || same(reported, "partition") ? reported : "";
            function->starts_nodes |= reports_started_nodes(values, event->value);
        }
        function->follows |= before;
        before = verb == VERB_OBSERVE ? before : function_bit(number);
    }
    return true;
}

bool nemesis_roles_find(const History *history, const Values *values, NemesisRoles *roles) {
    if (!survey(history, values, roles))
        return false;
    for (size_t i = 0; i < roles->functions.count; i++) {
        NemesisFunction *function = &roles->functions.items[i];
        function->role = first_role(roles, function);
        name_fault(roles, function);
    }
    relate(roles);
    return true;
}

void nemesis_roles_free(NemesisRoles *roles) {
    index_free(&roles->numbers);
    ARRAY_FREE(roles->functions);
}
