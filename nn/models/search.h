/* Finding a likely translation. Searches run without gradients or dropout, and leave the tape as
 * they found it. None ever outputs <pad> or <sos>. */
#ifndef NN_MODELS_SEARCH_H
#define NN_MODELS_SEARCH_H

#include "nn/layers/parts.h"
#include "nn/models/model.h"

/* ---- The part: a rule that chooses how translations go on. The kinds are in searches/. ---- */

/* One sentence's unfinished translations, a row for each. At first there is one, and it is empty.
 */
typedef struct {
    int rows, words;
    const ag_real *next;  /* [rows, words]: log P(next token); <pad> and <sos> have -infinity */
    const double *so_far; /* [rows]: log P(the row's tokens so far) */
    int wanted;           /* how many translations are still to be found: at least `rows` */
    int room;             /* at least `wanted`; choices past `wanted` are only shown in the tree */
    ag_random *random;    /* this sentence's own */
} nn_beam;

/* That row, extended by that token. */
typedef struct {
    int row, token;
} nn_choice;

typedef struct nn_search_kind nn_search_kind;
struct nn_search_kind {
    /* Fills chosen[beam.room] and returns how many it holds, at least 1. */
    int (*choose)(const nn_search_kind *kind, nn_beam beam, nn_choice chosen[]);
    bool random; /* it draws from beam.random, so equal sentences may be translated differently */
    nn_part_setting settings[NN_MOST_SETTINGS];
    unsigned on_purpose; /* what the battery is not to question: see nn_purpose */
};

#define NN_REGISTER_SEARCH(kind) NN_REGISTER(NN_SEARCHES, kind)

/* ---- Searching ---- */

typedef struct {
    int beam;                /* how many translations to pursue; 0 or 1 is greedy search */
    double length_penalty;   /* α: the winner has the best log probability / length^α */
    int max_length;          /* in tokens with <eos>; 0 means the model's length_ratio decides */
    bool keep_pruned;        /* the tree also gets the best candidates that fell out of the beam */
    double coverage_penalty; /* β: adds β nn_coverage_penalty to the score, if the model attends */
    const nn_search_kind *kind; /* NULL for beam search */

    /* A sentence's random numbers follow from the seed and its own number, whatever batch it is in.
     * That is first_number plus its place in the call, or plus numbers[place] if there is a list.
     */
    int seed, first_number;
    const unsigned *numbers;
} nn_search_settings;

typedef struct {
    int *ids; /* [length]; the last is <eos>, unless the length limit cut it short */
    int length;
    double log_probability, score;
    int node; /* its last token's place in the tree */
} nn_hypothesis;

typedef enum { NN_NODE_KEPT, NN_NODE_FINISHED, NN_NODE_PRUNED } nn_node_fate;

/* A token that the search considered. Node 0 is <sos>, and its parent is -1. */
typedef struct {
    int parent, token, length;
    double log_probability; /* of the whole path to it */
    nn_node_fate fate;
} nn_search_node;

typedef struct {
    nn_hypothesis *hypotheses; /* [count], best first: the n-best list, at most `beam` long */
    int count;
    nn_search_node *nodes; /* [node_count] */
    int node_count, node_capacity;
} nn_search_result;

/* Translates `batch` sentences, each ending in <eos>, and fills results[batch]. */
void nn_search(const nn_model *model, int batch, const nn_sentence sources[],
               nn_search_settings settings, nn_search_result results[]);

void nn_search_result_free(nn_search_result *result);

#endif
