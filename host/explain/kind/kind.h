/* Which kind of failure a counterexample shows. */
#ifndef EXPLAIN_KIND_KIND_H
#define EXPLAIN_KIND_KIND_H

#include "explain/diagnosis.h"

/* Sets the diagnosis's kind, once its counterexample is as small as it will get. Where the kind comes with a
 * reason in words, that becomes the first of the decisive ones. */
void find_kind(Rechecker *rechecker, Diagnosis *diagnosis);

/* What a result says of a failure's kind. Start with a zeroed struct. */
typedef struct {
    Text name;   /* empty if none was asked for */
    size_t size; /* of the counterexample */
    bool has_nemesis;
    StringList faults; /* their names, each once */
} KindReport;

/* For any diagnosis, however far it got. Without memory it fails one of the texts. */
void report_kind(const Rechecker *rechecker, const Diagnosis *diagnosis, KindReport *report);
void kind_report_free(KindReport *report);

const char *kind_name(const Diagnosis *diagnosis);
/* One line on a kind or a signature; NULL for a name that is neither. */
const char *kind_meaning(const char *name);

#endif
