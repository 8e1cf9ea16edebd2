/* accuracy PAIRS MODEL...: prints the percentage of target tokens that each model guesses right,
 * when it is fed the true tokens and when it is fed its own. Then one slip can cost it the rest. */
#include <stdio.h>

#include "nn/nn.h"

static double accuracy(const nn_model *model, const nn_batches *batches, double teacher_forcing)
{
    double right = 0, tokens = 0;
    for (int i = 0; i < batches->count; i++) {
        ag_tape_reset();
        nn_batch batch = nn_batches_get(batches, i);
        ag_tensor *guesses =
            ag_argmax(nn_model_predict(model, batch.source, batch.target, teacher_forcing).logits);
        for (size_t row = 0; row < ag_count(guesses); row++)
            right += ag_value(guesses, row) == ag_value(batch.target.rows, row);
        tokens += ag_count(guesses);
    }
    return 100 * right / tokens;
}

int main(int argc, char **argv)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(nn_corpus) corpus = argc > 2 ? nn_corpus_read(argv[1], NULL, &error) : NULL;
    ag_set_mode(AG_NO_GRAD);
    for (int i = 2; corpus && i < argc; i++) {
        g_autoptr(nn_translator) translator = nn_translator_load(argv[i], &error);
        if (!translator)
            break;
        g_autoptr(nn_dataset) dataset = nn_dataset_new(translator, corpus, NN_MAX_SENTENCE_TOKENS);
        g_autoptr(nn_batches) batches = nn_batches_new(dataset, 32, 0, 0);
        const double forced = accuracy(translator->model, batches, 1);
        const double running_free = accuracy(translator->model, batches, 0);
        printf("%s: teacher-forced %.1f%%, free-running %.1f%%, gap %.1f\n", argv[i], forced,
               running_free, forced - running_free);
    }
    if (!corpus || error)
        fprintf(stderr, "%s\n", error ? error->message : "usage: accuracy PAIRS MODEL...");
    return !corpus || error;
}
