/* What training and search need of a translation model: encode a sentence, then take steps. */
#ifndef NN_MODELS_MODEL_H
#define NN_MODELS_MODEL_H

#include "nn/layers/parameters.h"
#include "nn/layers/scan.h"
#include "nn/layers/shortlist.h"
#include "nn/special_tokens.h"

/* Translations in progress, a row for each. Only the model knows what the parts are. */
typedef struct {
    nn_bundle memory;              /* of the source; never changes */
    nn_bundle state;               /* changes with each step */
    const nn_shortlist *shortlist; /* NULL, or the only words that all_steps need score */
} nn_decoding;

typedef struct {
    ag_tensor *logits;    /* [rows, target vocabulary]: a score for each word that may come next */
    ag_tensor *attention; /* [rows, longest source], or NULL for a model without */
    ag_tensor *features;  /* optional: [rows, any width], what the logits were computed from */
} nn_prediction;

/* A model of your own is a struct that begins with this one. */
typedef struct nn_model nn_model;
struct nn_model {
    nn_parameters parameters;

    /* source holds ids, each sentence ending in <eos>. */
    nn_decoding (*encode)(const nn_model *model, nn_sequences source);

    /* From the previous tokens, [rows], predicts the next ones, and advances the state. */
    nn_prediction (*step)(const nn_model *model, ag_tensor *previous, nn_decoding *decoding);

    /* Optional: the same as taking every step, faster, when all previous tokens are known. */
    nn_prediction (*all_steps)(const nn_model *model, nn_sequences previous, nn_decoding decoding);

    /* Optional: a cheaper way than nn_bundle_select for a search to give each row its memory. */
    nn_bundle (*select_memory)(nn_bundle memory, int count, const int rows[]);

    /* Optional: a mean loss to take the place of the cross-entropy. */
    ag_tensor *(*loss)(const nn_model *model, nn_prediction prediction, ag_tensor *targets,
                       double smoothing);

    /* Optional: the size of the target vocabulary, if all_steps heeds a shortlist. Training may
     * then give it one, and takes a column of logits for each word on it. */
    int shortlist_from;

    /* NULL, unless the model can copy words from the source: see layers/copy.h. */
    const struct nn_copying *copying;

    bool made_from_settings; /* and not by a program's own code, so it can be loaded again */

    /* A search may write this many tokens for each of the source's, and 10 more. 0 means 2. */
    int length_ratio;
};

/* Predicts each token of the targets, which end in <eos>. The rows are packed like them.
 *
 * With teacher forcing the model is fed the true previous token, whatever it predicted. The ratio
 * is the chance of that, for each token; otherwise it gets its own best guess. */
nn_prediction nn_model_predict(const nn_model *model, nn_sequences source, nn_sequences target,
                               double teacher_forcing);

/* The same, always by `step`. `previous` holds the tokens that teacher forcing would feed. */
nn_prediction nn_model_take_steps(const nn_model *model, nn_sequences previous,
                                  nn_decoding decoding, double teacher_forcing);

typedef struct {
    double teacher_forcing; /* as in nn_model_predict; usually 1 */
    double smoothing;       /* the share of the target that is spread over all words, or 0 */
    double coverage;        /* the weight of a loss for attending to a token twice, or 0 */
    int shortlist;          /* `common` for a sampled softmax (layers/shortlist.h), or 0 */
} nn_objective;

/* What training lowers, as a mean over the target tokens. */
ag_tensor *nn_model_training_loss(const nn_model *model, nn_sequences source, nn_sequences target,
                                  nn_objective objective);

/* The mean cross-entropy of a target token, with full teacher forcing. */
ag_tensor *nn_model_loss(const nn_model *model, nn_sequences source, nn_sequences target);

/* Frees the parameters and the struct itself. */
void nn_model_free(nn_model *model);

#endif
