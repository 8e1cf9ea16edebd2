/* The explorer: one HTML page that needs no server or network. Its source is in explorer/. */
#ifndef NN_PLOT_EXPLORER_H
#define NN_PLOT_EXPLORER_H

#include "nn/plot/pair.h"

/* A token that the model could have written at some position. */
typedef struct {
    const char *token; /* NULL leaves this slot empty */
    float probability;
} nn_explorer_alternative;

/* One hypothesis of a beam search: its parent's tokens and one more. */
typedef struct { // NOLINT(clang-analyzer-optin.performance.Padding): programs list these in order
    int parent;  /* the index of an earlier node, or -1 for a first token */
    const char *token;
    float log_probability; /* of the whole hypothesis so far, natural logarithm */
    bool kept;             /* stayed in the beam; false if it was pruned */
    bool finished;         /* ended the sentence */
    bool winning;          /* on the path to the translation that was chosen */
    int piece;             /* from 0, where a line was translated in pieces. Each has a tree. */
} nn_explorer_node;

/* A finished hypothesis, and the score that ranks it: by_length + coverage + review. */
typedef struct {
    int node;        /* its last token */
    float by_length; /* log probability / length^α */
    float coverage;  /* the penalty for source tokens that it left unattended */
    float review;    /* the reward for source tokens that it accounts for */
    float score;
    int tokens_cut; /* repetitions that the review took out */
} nn_explorer_result;

/* The attention of one head of a Transformer. */
typedef struct {
    const char *name; /* "layer 1, head 0" */
    int layer, head;  /* a layer's heads share a row of the overview */
    float *attention; /* [target_count, source_count] */
} nn_explorer_head;

/* What one model, at one epoch, made of the sentence. Any of the arrays may be NULL. */
typedef struct {
    const char *model; /* models stand side by side; views with the same name are its epochs */
    int epoch;         /* shown only if some model has several views */
    nn_plot_pair pair;
    const float *attention; /* [target_count, source_count] from 0 to 1 */
    const float *saliency;  /* likewise; shown as percentages, so let each row sum to 1 */
    /* [target_count, alternative_count], likeliest first, the written token among them */
    const nn_explorer_alternative *alternatives;
    const nn_explorer_node *beam; /* [beam_count] */
    int alternative_count, beam_count;
    const char *translation;           /* as text */
    const nn_explorer_result *ranking; /* [ranking_count], each piece's best first */
    const nn_explorer_head *heads;     /* [head_count], to choose from in place of `attention` */
    int ranking_count, head_count;
    double length_penalty; /* α */
} nn_explorer_view;

/* All that is shown of one sentence. */
typedef struct {
    const char *title, *subtitle; /* either may be NULL */
    const nn_explorer_view *views;
    int view_count;
} nn_explorer;

/* Writes the page. */
bool nn_explorer_write(const nn_explorer *explorer, const char *path, GError **error);

/* A page with a menu of several sentences, under a `heading` if that is not NULL. */
bool nn_explorer_write_all(const nn_explorer sentences[], int count, const char *heading,
                           const char *path, GError **error);

#endif
