/* Following a training as it runs. */
#ifndef NN_TRAIN_LISTENER_H
#define NN_TRAIN_LISTENER_H

#include "nn/translator/dataset.h"

/* Where training stands. */
typedef struct {
    nn_translator *translator;
    const nn_dataset *dataset;
    ag_precision precision;
    int epoch, epochs;              /* from 1, and at most */
    int epochs_before;              /* whole epochs done before training resumed; else 0 */
    long step, steps;               /* done, and at most */
    int epoch_step, epoch_steps;    /* the same within this epoch */
    double rate, gradient_norm;     /* of the last step; the norm is before clipping */
    double loss;                    /* this epoch's mean, for a target token */
    double tokens, seconds;         /* target tokens with <eos>, and the time of all steps */
    double valid_loss, valid_bleu;  /* after the last epoch */
    double valid_chrf, valid_exact; /* likewise; the share of exact matches is from 0 to 1 */
    bool best, last;                /* whether that epoch is the best so far, and ends training */
} nn_progress;

/* Something that follows training: a progress bar, a log. It is a struct that begins with this one,
 * and any function may be NULL. Returning false ends training with that error. */
typedef struct nn_listener nn_listener;
struct nn_listener {
    void (*begin)(nn_listener *self, const nn_progress *progress);
    void (*before_update)(nn_listener *self, const nn_progress *progress); /* gradients are there */
    void (*after_update)(nn_listener *self, const nn_progress *progress);
    bool (*after_epoch)(nn_listener *self, const nn_progress *progress, GError **error);
    void (*free)(nn_listener *self);
};

void nn_listener_free(nn_listener *listener);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(nn_listener, nn_listener_free)

/* ---- For the engine ---- */

/* Calls that function of each listener that has it. The list ends with NULL. */
#define NN_TELL(listeners, event, progress)                                 \
    for (nn_listener *const *listener = (listeners); *listener; listener++) \
        if ((*listener)->event)                                             \
    (*listener)->event(*listener, progress)

#endif
