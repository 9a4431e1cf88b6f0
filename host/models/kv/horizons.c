/* Where the same few strings are appended again and again, a long history reads nearly every short string at
 * some time, so hardly any state is unreadable. But what an operation leaves can be seen only by the reads
 * nearby: those that return after its call, and are called before a later put has returned. They are its
 * horizon. A string that begins none of theirs stays unread until the next put, so the step treats it as
 * unreadable. A crashed operation has no horizon, and is tried only if it serves that of an open one. */
#include "models/kv/horizons.h"

static bool is_reader(const Entry *entry) { return entry->action.f == KV_GET || entry->action.f == KV_CAS; }

/* A failed cas makes use of unreadable strings. Distinct appends leave few states readable anyway. */
static bool has_use(const KvCalls *calls) {
    enum { MOST_STATES_PER_ENTRY = 64, LONG_HISTORY = 512 };
    const Problem *problem = calls->encoder->problem;
    size_t appends = 0, distinct = 0;
    bool has_put = false, has_crashed = false;
    for (size_t i = 0; i < problem->entries.count; i++) {
        const Entry *entry = &problem->entries.items[i];
        appends += entry->action.f == KV_APPEND || entry->action.f == KV_APPEND_BYTES;
        has_put |= entry->action.f == KV_PUT;
        has_crashed |= entry->kind != ENTRY_LIVE;
    }
    for (size_t call = 0; call < calls->actions.count; call++)
        distinct += is_append(calls, call);
    return has_put && appends > distinct && (has_crashed || problem->entries.count >= LONG_HISTORY) &&
           !calls->has_failed_cas && problem->entries.count < 1U << (32 - KV_FIRST_READ_SHIFT) &&
           calls->reads.prefix_limit < MOST_STATES_PER_ENTRY * problem->entries.count;
}

/* Numbers the trie's nodes in preorder, and gives each state the range of its node's subtree. */
static void put_subtrees(Encoder *encoder, const Trie *trie) {
    Word offset = (Word)encoder->problem->pool.count, rank = 0;
    KvSubtree *subtrees = (KvSubtree *)encoder_put_many(encoder, trie->prefix_limit * WORDS_IN(KvSubtree), 0);
    Words ancestors = {0};
    encoder->no_memory |= !ARRAY_RESERVE(ancestors, trie->nodes.count);
    bool ok = subtrees && ancestors.items;
    for (Word next = trie->nodes.items[0].child; ok && (next || ancestors.count);) {
        if (next) {
            ancestors.items[ancestors.count++] = next;
            subtrees[trie->nodes.items[next].last].first = ++rank;
            next = trie->nodes.items[next].child;
            continue;
        }
        const TrieNode *node = &trie->nodes.items[ancestors.items[--ancestors.count]];
        KvSubtree subtree = {subtrees[node->last].first, rank};
        for (Word i = 0; i < node->length; i++)
            subtrees[node->last - i] = subtree;
        next = node->sibling;
    }
    encoder->problem->pool.items[KV_SUBTREES] = offset;
    ARRAY_FREE(ancestors);
}

/* By entry, and for one past the last. */
typedef struct {
    Word readers_before;
    Time first_put_due; /* among the completed puts from this entry on */
} Outlook;

static void put_readers(Encoder *encoder, Outlook *outlooks) {
    Problem *problem = encoder->problem;
    size_t count = problem->entries.count;
    problem->pool.items[KV_READERS] = (Word)problem->pool.count;
    for (size_t i = 0; i < count && encoder_works(encoder); i++) {
        const Entry *entry = &problem->entries.items[i];
        const KvSubtree *subtrees =
            (const KvSubtree *)(problem->pool.items + problem->pool.items[KV_SUBTREES]);
        if (is_reader(entry))
            encoder_put(encoder, subtrees[entry->action.a].first);
        outlooks[i + 1].readers_before = outlooks[i].readers_before + is_reader(entry);
    }
    outlooks[count].first_put_due = TIME_NEVER;
    for (size_t i = count; i-- > 0;) {
        const Entry *entry = &problem->entries.items[i];
        Time due = entry->action.f == KV_PUT ? entry_completion(entry) : TIME_NEVER;
        outlooks[i].first_put_due = MIN(outlooks[i + 1].first_put_due, due);
    }
}

/* An entry whose horizon would be too wide goes without. No reader before `oldest` is open or yet to come. */
static void mark_entries(Problem *problem, const Outlook *outlooks) {
    Entry *entries = problem->entries.items;
    for (size_t i = 0, oldest = 0; i < problem->entries.count; i++) {
        while (oldest < i && (outlooks[oldest + 1].readers_before == outlooks[oldest].readers_before ||
                              entries[oldest].due < entries[i].call))
            oldest++;
        if (entries[i].kind != ENTRY_LIVE)
            continue;
        Time overwritten_by = outlooks[first_call_after(problem, entries[i].due)].first_put_due;
        Word first = outlooks[oldest].readers_before;
        Word count = outlooks[first_call_after(problem, overwritten_by)].readers_before - first;
        if (count < KV_WIDTH_MASK)
            entries[i].action.f |= first << KV_FIRST_READ_SHIFT | (count + 1) << KV_WIDTH_SHIFT;
    }
}

void add_horizons(KvCalls *calls) {
    Encoder *encoder = calls->encoder;
    if (encoder->fidelity != FIDELITY_PRUNED || !encoder->may_look_ahead || !calls->has_appends ||
        !encoder_works(encoder) || !has_use(calls))
        return;
    Outlook *outlooks = calloc(encoder->problem->entries.count + 1, sizeof *outlooks);
    encoder->no_memory |= !outlooks;
    put_subtrees(encoder, &calls->reads);
    if (outlooks && encoder_works(encoder)) {
        put_readers(encoder, outlooks);
        mark_entries(encoder->problem, outlooks);
    }
    free(outlooks);
}
