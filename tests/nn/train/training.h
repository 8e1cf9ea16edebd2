/* A training small enough to run many times: 22 pairs, in 3 steps an epoch. */
#ifndef TESTS_NN_TRAIN_TRAINING_H
#define TESTS_NN_TRAIN_TRAINING_H

#include "nn/nn.h"
#include "nn/train/train.h"
#include "tests/nn/text/files.h"

enum { STEPS_IN_AN_EPOCH = 3, MOST_STEPS = 64 };

static inline nn_settings small_settings(void)
{
    nn_settings settings = nn_preset("classic");
    settings.embed = 6;
    settings.hidden = 10;
    settings.batch = 8;
    settings.epochs = 3;
    settings.lr = 0.02;
    return settings;
}

/* A trainer with all that it points to, and a listener that takes notes. */
typedef struct training training;
struct training {
    nn_listener listener, *listeners[2];
    nn_corpus *train, *valid;
    nn_translator *translator;
    nn_trainer *trainer;
    char *path;
    double losses[MOST_STEPS + 1], rates[MOST_STEPS + 1]; /* by step, from 1 */
    long meddle_after;                                    /* the step after which to call this: */
    void (*meddle)(training *t);
};

static inline void take_notes(nn_listener *listener, const nn_progress *progress)
{
    training *t = (training *)listener;
    t->losses[progress->step] = progress->loss;
    t->rates[progress->step] = progress->rate;
    if (progress->step == t->meddle_after)
        t->meddle(t);
}

static inline training *training_new(nn_settings settings, const char *name)
{
    training *t = g_new0(training, 1);
    t->listener.after_update = take_notes;
    t->listeners[0] = &t->listener;
    const int pairs = settings.swap > 0 ? 1000 : 22; /* fewer than 1,000 are never varied */
    t->train = nn_builtin_generate(NN_BUILTIN_TRAIN, 1, pairs, 3, 6, NULL);
    t->valid = nn_builtin_generate(NN_BUILTIN_VALID, 1, 2, 3, 4, NULL);
    t->translator = nn_translator_new(t->train, settings, NULL);
    t->path = g_build_filename(test_folder(), name, NULL);
    t->trainer = nn_trainer_new(t->translator, t->train, t->valid, t->path, NULL);
    ck_assert_ptr_nonnull(t->trainer);
    t->trainer->listeners = t->listeners;
    return t;
}

static inline void training_free(training *t)
{
    nn_trainer_free(t->trainer);
    nn_translator_free(t->translator);
    nn_corpus_free(t->train);
    nn_corpus_free(t->valid);
    g_free(t->path);
    g_free(t);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(training, training_free)

static inline training *trained(nn_settings settings, const char *name)
{
    training *t = training_new(settings, name);
    ck_assert(nn_trainer_run(t->trainer, NULL));
    return t;
}

static inline GBytes *bytes_of_file(const char *path)
{
    char *bytes = NULL;
    gsize size = 0;
    ck_assert(g_file_get_contents(path, &bytes, &size, NULL));
    return g_bytes_new_take(bytes, size);
}

static inline bool same_file(const training *a, const training *b)
{
    g_autoptr(GBytes) first = bytes_of_file(a->path);
    g_autoptr(GBytes) second = bytes_of_file(b->path);
    return g_bytes_equal(first, second);
}

static inline double largest_difference(const nn_translator *a, const nn_translator *b)
{
    const nn_parameters *first = &a->model->parameters, *second = &b->model->parameters;
    double largest = 0;
    for (int i = 0; i < first->count; i++) {
        for (size_t j = 0; j < ag_count(first->tensors[i]); j++) {
            double difference = first->tensors[i]->data[j] - second->tensors[i]->data[j];
            if (!(ABS(difference) <= largest))
                largest = difference == difference ? ABS(difference) : G_MAXDOUBLE;
        }
    }
    return largest;
}

#endif
