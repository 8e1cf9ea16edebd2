/* What a model remembers of its training corpus: which way round it was read, and which pairs it
 * held. With that, a later corpus is read the same way, and a leak into it is noticed. */
#ifndef NN_TRANSLATOR_ORIGIN_H
#define NN_TRANSLATOR_ORIGIN_H

#include "nn/text/corpus.h"

enum { NN_MOST_PAIRS_REMEMBERED = 2000000 };

typedef struct {
    nn_layout layout;
    bool about_letters; /* as nn_sentence_key needs it */
    GBytes *pairs;      /* a hash of each pair, not its text */
} nn_origin;

nn_origin *nn_origin_new(const nn_corpus *corpus);
void nn_origin_free(nn_origin *origin);

/* For a model that goes on from another: `origin`, which is of `corpus`, also gets earlier pairs.
 */
void nn_origin_add_earlier(nn_origin *origin, const nn_origin *earlier, const nn_corpus *corpus);

int nn_origin_pair_count(const nn_origin *origin);

/* The pairs of `corpus` that training had too, however they were spelled: see nn_sentence_key. */
nn_skipped nn_origin_count_seen(const nn_origin *origin, const nn_corpus *corpus);

/* Its ISO 15924 code, such as "Latn". */
struct json_t *nn_script_to_json(GUnicodeScript script);

/* As a Jansson object, and back. Reading returns NULL if it is not such an object. */
struct json_t *nn_origin_to_json(const nn_origin *origin);
nn_origin *nn_origin_from_json(struct json_t *object);

#endif
