/* What a reading holds. The functions that make and draw one are in reading.h. */
#ifndef NN_INSPECT_READING_FIELDS_H
#define NN_INSPECT_READING_FIELDS_H

#include "nn/inspect/what_if.h"
#include "nn/plot/explorer.h"
#include "nn/plot/figure.h"
#include "nn/text/alignment.h"
#include "nn/translator/translate.h"

enum { NN_ALTERNATIVES = 5, NN_MAX_SALIENCY_TOKENS = 256 };

/* A piece of the line that the model translated alone: a sentence, or a clause of a long one. */
typedef struct {
    nn_sentence source, target;
    int first_source, first_target; /* where they begin among the line's tokens */
} nn_reading_piece;

/* It owns all its memory, so it outlives the translator. */
typedef struct {
    char *name; /* of the model, for pictures */
    int epoch;
    char *sentence, *translation;
    char *search;               /* as nn_search_describe has it; NULL for a given translation */
    nn_sentence source, target; /* of all pieces, one after another, each with its <eos> */
    nn_reading_piece *pieces;   /* [piece_count] */
    int piece_count;
    nn_plot_pair pair; /* all tokens, with glosses; for the built-in corpus also true links */
    char **unknown;    /* the tokens that the model does not know, then NULL */
    double log_probability;
    float *attention;                      /* [target, source]; NULL for a model without */
    float *saliency;                       /* [target, source]; NULL until it is added */
    nn_explorer_alternative *alternatives; /* [target, NN_ALTERNATIVES] */
    nn_explorer_node *tree;                /* [tree_size], of a beam search */
    int tree_size;
    nn_explorer_result *ranking; /* [ranking_count]: the beam's translations, and their scores */
    int ranking_count;
    double length_penalty;   /* that they were ranked with */
    nn_explorer_head *heads; /* [head_count]; NULL until they are added: see heads.h */
    int head_count;
    GPtrArray *memory;
} nn_reading;

#endif
