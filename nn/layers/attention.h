/* Attention (Bahdanau et al. 2015): a weighted average of the source states s_i, for a query h.
 *
 *     a = softmax(score(h, s_i)) over the real source positions
 *     context = Σ_i a_i s_i
 *
 * The kinds of score are in scores/, and what may stand for the softmax is in normalizers/. */
#ifndef NN_LAYERS_ATTENTION_H
#define NN_LAYERS_ATTENTION_H

#include "nn/layers/linear.h"
#include "nn/layers/normalizer.h"
#include "nn/layers/sequences.h"

typedef struct nn_attention nn_attention;

typedef struct {
    /* Fills `weights`; may be NULL. */
    void (*create)(nn_attention *attention, nn_parameters *parameters);
    /* The part of the score that does not depend on the query, computed once for a sentence:
     * states [tokens, state_width] give keys [tokens, any width]. If NULL, the keys are the states.
     */
    ag_tensor *(*keys)(const nn_attention *attention, ag_tensor *states);
    /* query [batch, query_width] and keys [batch, source, key_width] give [batch, source]. */
    ag_tensor *(*score)(const nn_attention *attention, ag_tensor *query, ag_tensor *keys);
    nn_part_setting settings[NN_MOST_SETTINGS];
    unsigned on_purpose; /* what the battery is not to question: see nn_purpose */
} nn_score_kind;

struct nn_attention {
    const char *name;
    const nn_score_kind *kind;
    int query_width, state_width;
    ag_tensor *weights[8];                /* whatever this kind needs */
    const nn_normalizer_kind *normalizer; /* NULL, as at first, for softmax */
};

/* What attention looks at. */
typedef struct {
    ag_tensor *states; /* [batch, source, state_width] */
    ag_tensor *keys;   /* [batch, source, key_width] */
    ag_tensor *mask;   /* [batch, source]: 1 at real positions, 0 at padding */
    ag_tensor *bias;   /* [batch, source]: added to the scores; or NULL */
} nn_memory;

typedef struct {
    ag_tensor *context; /* [batch, state_width] */
    ag_tensor *weights; /* [batch, source] */
} nn_attended;

#define NN_REGISTER_SCORE(kind) NN_REGISTER(NN_SCORES, kind)

/* "dot", "general", "concat" or one of your own. Aborts if there is none of that name. */
const nn_score_kind *nn_score_named(const char *name);

nn_attention nn_attention_new(nn_parameters *parameters, const char *name,
                              const nn_score_kind *kind, int query_width, int state_width);

nn_memory nn_attention_memory(const nn_attention *attention, nn_sequences states);

/* query is [batch, query_width]. */
nn_attended nn_attend(const nn_attention *attention, ag_tensor *query, nn_memory memory);

/* The same for every step of the sentences at once, without a bias. queries is [tokens,
 * query_width], and the results' rows are packed like it. */
nn_attended nn_attend_all(const nn_attention *attention, nn_sequences queries, nn_memory memory);

/* The scores alone, [batch, source]. */
ag_tensor *nn_attention_scores(const nn_attention *attention, ag_tensor *query, ag_tensor *keys);

/* Each key's dot product with its sentence's query. It has the form of a score, and a kind that
 * uses it as its score gets one matrix product for all steps from nn_attend_all. */
ag_tensor *nn_dot_scores(const nn_attention *attention, ag_tensor *query, ag_tensor *keys);

#endif
