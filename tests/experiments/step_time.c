/* step_time MODEL LENGTH: prints the microseconds of one thread that a beam search spends on a step
 * of one hypothesis, with sources of that length. Reading the source is not counted. */
#include <stdio.h>
#include <time.h>

#include "nn/nn.h"

enum { SENTENCES = 4, BEAM = 5, STEPS = 40, TRIALS = 7 };

static nn_model original;
static clock_t encoded_at;
static int rows_stepped;

static nn_decoding encode(const nn_model *model, nn_sequences source)
{
    nn_decoding decoding = original.encode(model, source);
    rows_stepped = 0;
    encoded_at = clock();
    return decoding;
}

/* With <eos> ruled out, every search takes the same number of steps. */
static nn_prediction step(const nn_model *model, ag_tensor *previous, nn_decoding *decoding)
{
    nn_prediction prediction = original.step(model, previous, decoding);
    for (int row = 0; row < ag_size(previous, 0); row++, rows_stepped++)
        prediction.logits->data[row * ag_size(prediction.logits, 1) + NN_EOS] = -1000;
    return prediction;
}

int main(int argc, char **argv)
{
    g_autoptr(GError) error = NULL;
    guint64 length = 0;
    bool understood = argc == 3 && g_ascii_string_to_unsigned(
                                       argv[2], 10, 1, NN_MAX_SENTENCE_TOKENS, &length, &error);
    g_autoptr(nn_translator) translator = understood ? nn_translator_load(argv[1], &error) : NULL;
    if (!translator) {
        fprintf(stderr, "%s\n", error ? error->message : "usage: step_time MODEL LENGTH");
        return 1;
    }
    ag_set_threads(1);
    original = *translator->model;
    translator->model->encode = encode;
    translator->model->step = step;

    int ids[NN_MAX_SENTENCE_TOKENS];
    for (guint64 i = 0; i < length; i++)
        ids[i] = i + 1 == length ? NN_EOS : NN_SPECIAL_TOKENS + i % 50;
    nn_sentence sources[SENTENCES];
    for (int i = 0; i < SENTENCES; i++)
        sources[i] = (nn_sentence){ids, length};

    double least = G_MAXDOUBLE;
    for (int trial = 0; trial < TRIALS; trial++) {
        nn_search_result results[SENTENCES];
        nn_search(translator->model, SENTENCES, sources,
                  (nn_search_settings){.beam = BEAM, .max_length = STEPS}, results);
        double microseconds = 1e6 * (clock() - encoded_at) / CLOCKS_PER_SEC / rows_stepped;
        least = MIN(least, microseconds);
        for (int i = 0; i < SENTENCES; i++)
            nn_search_result_free(&results[i]);
    }
    printf("%s, source of %s: %.0f µs\n", argv[1], argv[2], least);
    return 0;
}
