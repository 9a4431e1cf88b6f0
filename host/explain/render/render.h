/* The ways to show an explanation. Each appends to a text, whose `failed` says if memory ran out. */
#ifndef EXPLAIN_RENDER_RENDER_H
#define EXPLAIN_RENDER_RENDER_H

#include "explain/explanation.h"

void render_text(const Explanation *explanation, Text *text);
void render_json(const Explanation *explanation, Text *text);
void render_page(const Explanation *explanation, Text *text);
void render_minimal(Explanation *explanation, Text *text); /* there must be a counterexample */

/* Adds an item to the JSON list of witnesses. Its order is null unless the task's decision is valid. */
void render_witness(const Rechecker *rechecker, const Task *task, Text *list);

#endif
