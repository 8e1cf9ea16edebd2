/* A pair of sentences while it is being written. Both languages are built from the same words, each
 * in its own order, and that is how the true alignment is known:
 *
 *     phrase in = draft_word(d, "在", "in"), park = draft_word(d, "公园", "(the) park");
 *     phrase place = IN_ORDER(d, in, park), run = draft_word(d, "跑步", "run");
 *     phrase both = draft_join(d, ZH(place, run), EN(run, place));
 *
 * C leaves the order of a call's arguments open, so a statement makes one random choice at most. */
#ifndef NN_TEXT_BUILTIN_DRAFT_H
#define NN_TEXT_BUILTIN_DRAFT_H

#include "nn/text/alignment.h"
#include "nn/text/builtin/lexicon.h"
#include "nn/text/builtin/request.h"

/* Several times what the longest sentence needs. */
enum { DRAFT_WORDS = 1024, DRAFT_ORDER = 8192, DRAFT_TEXT = 2048, DRAFT_INVENTED = 256 };

typedef struct {
    int first, count;
} draft_span;

/* Some words in each language's order, as spans of draft.order. {0} is the empty phrase. */
typedef struct {
    draft_span chinese, english;
} phrase;

typedef struct {
    const char *chinese, *english;
    phrase hint; /* its English has possible links to this Chinese too */
} draft_entry;

typedef struct {
    guint64 random;
    draft_entry words[DRAFT_WORDS];
    int order[DRAFT_ORDER]; /* indices into words */
    const lexicon_word *picked[DRAFT_WORDS];
    char invented[DRAFT_INVENTED][8];
    int word_count, order_count, picked_count, invented_count;
    bool invents; /* names and numbers, of those that belong to `part` */
    nn_builtin_part part;
} draft;

/* Empties the draft. The seed decides every choice that follows. */
void draft_start(draft *d, guint64 seed, const nn_builtin_request *request);

/* The one part of the corpus in which an English sentence, or an invented word, may stand. */
nn_builtin_part draft_part_of(const char *text);

/* Choices. */

int draft_below(draft *d, int limit);
bool draft_chance(draft *d, int percent);

/* A row with one of the tags `any` (0 takes every row) and each of the tags `all`; NULL if there is
 * none. It is new to this sentence, if such a row is left. */
const void *draft_find(draft *d, const lexicon_table *table, unsigned any, unsigned all);

/* The same, for a row that must exist. */
const void *draft_pick(draft *d, const lexicon_table *table, unsigned any, unsigned all);

/* One of the bits of `options`, which is not 0. */
unsigned draft_option(draft *d, unsigned options);

/* Phrases. */

/* One word. Either side may be "". */
phrase draft_word(draft *d, const char *chinese, const char *english);
phrase draft_row(draft *d, const lexicon_word *row);

/* A row of lexicon_people, and a number from 1. If the draft invents, a name or a number above 1 is
 * replaced by a new one. */
phrase draft_name(draft *d, const lexicon_word *row);
phrase draft_number(draft *d, int number);

/* Gives the English of `words` possible links to the Chinese of `hint`. Returns `words`. */
phrase draft_hint(draft *d, phrase words, phrase hint);

typedef struct {
    const phrase *phrases;
    int count;
} draft_parts;

#define ZH(...) \
    ((draft_parts){(phrase[]){__VA_ARGS__}, sizeof((phrase[]){__VA_ARGS__}) / sizeof(phrase)})
#define EN ZH
#define IN_ORDER(d, ...) draft_in_order(d, ZH(__VA_ARGS__))

/* The Chinese of some phrases with the English of others: usually the same ones in a new order. */
phrase draft_join(draft *d, draft_parts chinese, draft_parts english);
phrase draft_in_order(draft *d, draft_parts parts);

/* Results. */

typedef struct {
    char chinese[DRAFT_TEXT], english[DRAFT_TEXT];
} draft_text;

/* The number of English words, punctuation not counted. */
int draft_length(const draft *d, phrase sentence);
void draft_write(const draft *d, phrase sentence, draft_text *text);
nn_alignment *draft_align(const draft *d, phrase sentence);

#endif
