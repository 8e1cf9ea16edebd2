/* The presets. docs/results.md has what each one reaches. */
#include <math.h>

#include "autograd/scope.h"
#include "nn/translator/settings.h"

const char *const nn_preset_names[] = {"quick", "classic", "best", "transformer", NULL};

/* The textbook system. Model files lean on these values for any setting that they lack. */
static nn_settings classic(void)
{
    return (nn_settings){.source_tokenizer = "auto",
                         .target_tokenizer = "auto",

                         .min_count = 1,
                         .max_tokens = 128,
                         .length_ratio = 2,
                         .text_rules = 2,
                         .architecture = "recurrent",
                         .encoder = "recurrent",
                         .cell = "lstm",
                         .normalizer = "softmax",
                         .attention = "concat",
                         .query = "previous",
                         .local = "none",
                         .window = 5,
                         .embed = 256,
                         .hidden = 512,
                         .layers = 1,
                         .heads = 4,
                         .dropout = 0.2,
                         .batch = 64,
                         .epochs = 30,
                         .optimizer = "adam",
                         .schedule = "plateau",
                         .sampling = "constant",
                         .precision = "f32",
                         .lr = 1e-3,
                         .warm_up = 0.04,
                         .clip = 1,
                         .teacher_forcing = 1,
                         .patience = 2,
                         .stop_after = 7,
                         .seed = 1};
}

static nn_settings quick(void)
{
    nn_settings settings = classic();
    settings.simplify = settings.latin_words = settings.prose = true;
    settings.typos = 0.7;
    settings.min_count = 2;
    settings.embed = 128;
    settings.hidden = 256;
    settings.attention = "dot";
    settings.query = "current";
    settings.bidirectional = settings.tie = settings.normalize = true;
    settings.dropout = 0.2;
    settings.weight_decay = 0.15;
    settings.optimizer = "muon";
    settings.batch = 128;
    settings.epochs = 7;
    settings.schedule = "decay";
    settings.lr = 8e-3;
    settings.smoothing = 0.1;
    settings.shortlist = 256;
    nn_part_values_set(&settings.of_parts, "muon-steps", 2);
    settings.stop_after = 0;
    return settings;
}

static nn_settings best(void)
{
    nn_settings settings = quick();
    settings.shortlist = 0; /* quick's two short cuts cost this longer training some BLEU */
    settings.of_parts = (nn_part_values){0};
    settings.embed = 192;
    settings.hidden = 384;
    settings.dropout = 0.25;
    settings.word_dropout = 0.1;
    settings.swap = 0.25;
    settings.epochs = 18;
    settings.lr = 6e-3;
    return settings;
}

static nn_settings transformer(void)
{
    nn_settings settings = best();
    settings.architecture = "transformer";
    settings.hidden = 512;
    settings.layers = 2;
    settings.dropout = 0.15;
    settings.weight_decay = 0.25;
    settings.epochs = 16;
    settings.lr = 5e-3;
    settings.warm_up = 0.1;
    return settings;
}

nn_settings nn_preset(const char *name)
{
    nn_settings (*const presets[])(void) = {quick, classic, best, transformer};
    for (int i = 0; nn_preset_names[i]; i++)
        if (g_str_equal(name, nn_preset_names[i]))
            return presets[i]();
    ag_fail("there is no preset named %s", name);
}

nn_settings nn_preset_for(const char *name, int pairs)
{
    enum { FEW = 8000, MANY = 60000 };
    nn_settings settings = nn_preset(name);
    if (g_str_equal(name, "classic"))
        return settings;
    if (pairs < FEW) { /* or it would be over in a few dozen steps */
        settings.batch = pairs < FEW / 4 ? 16 : 32;
        settings.optimizer = "adam"; /* Muon's own work would outweigh so small a batch's */
        settings.lr /= 4;
        settings.min_count = 1; /* most words stand only once */
        settings.epochs *= fmin(3, sqrt((double)FEW / MAX(pairs, 1)));
    } else if (pairs > MANY) { /* it overfits less, and each pass teaches more */
        double share = sqrt((double)MANY / pairs);
        settings.epochs = ceil(settings.epochs * share * share);
        settings.dropout *= share;
    }
    return settings;
}
