/* Lesson 11: training on real data.
 *
 * Real corpora are small for what they hold, and partly wrong. Training on them blows up, stalls,
 * or learns the examples by heart. Here is the training loop again, with the guards that it needs.
 *
 *     make data && make lesson N=11 DATA=data/cmn.txt
 *
 * Without DATA we imitate the trouble: few built-in pairs, some with the wrong translation. */
#include "examples/course/translation.h"
#include "nn/nn.h"

enum { FEW = 1500, SPOILED_EVERY = 25, MOST_EPOCHS = 100 };

/* That many of the training pairs. If they are built-in, every 25th has another's target. */
static nn_corpus *some_pairs(int count)
{
    const nn_corpus *all = training_pairs();
    nn_corpus *few = nn_corpus_new(all->name);
    count = CLAMP(count, 1, all->count);
    for (int i = 0; i < count; i++) {
        int at = (long)i * all->count / count; /* from all over, since files are often sorted */
        bool spoiled = corpus_is_builtin() && i % SPOILED_EVERY == 0;
        nn_corpus_add(few, all->pairs[at].source, all->pairs[(at + spoiled) % all->count].target,
                      corpus_is_builtin() ? i : all->pairs[at].line);
    }
    return few;
}

/* ---- The loop ---- */

typedef struct {
    int epochs, best_epoch;
    float training[MOST_EPOCHS], validation[MOST_EPOCHS]; /* the loss, by epoch */
    float best, longest_gradient;
} history;

/* Shortens a gradient that is longer than `limit`, and keeps its direction. 0 is no limit. */
static double clip(const nn_parameters *parameters, double limit)
{
    double norm = nn_gradient_norm(parameters); /* of all the gradients, as one long vector */
    for (int p = 0; limit > 0 && norm > limit && p < parameters->count; p++)
        for (size_t i = 0; i < ag_count(parameters->tensors[p]); i++)
            parameters->tensors[p]->grad[i] *= limit / norm;
    return norm;
}

/* Up over the first 4% of training, level, then down to nothing over the second half. */
static double share_of_rate(double progress)
{
    return fmin(1, fmin(progress / 0.04, 2 * (1 - progress)));
}

static double mean_loss(const nn_model *model, const nn_dataset *pairs)
{
    ag_mode mode = ag_set_mode(AG_NO_GRAD); /* and so no dropout */
    g_autoptr(nn_batches) batches = nn_batches_new(pairs, 100, 0, 0);
    double sum = 0, tokens = 0;
    for (int i = 0; i < batches->count; i++) {
        ag_tape_reset();
        nn_batch batch = nn_batches_get(batches, i);
        double count = ag_count(batch.target.rows);
        sum += count * ag_value(nn_model_loss(model, batch.source, batch.target), 0);
        tokens += count;
    }
    ag_set_mode(mode);
    return sum / tokens;
}

static history train_carefully(const char *name, nn_settings settings, int pair_count)
{
    GError *error = NULL;
    g_autoptr(nn_corpus) corpus = some_pairs(pair_count);
    g_autoptr(nn_translator) translator = nn_translator_new(corpus, settings, &error);
    exit_on(error);
    g_autoptr(nn_dataset) pairs = nn_dataset_new(translator, corpus, MOST_TOKENS);
    g_autoptr(nn_dataset) held_out = nn_dataset_new(translator, validation_pairs(), MOST_TOKENS);
    const nn_model *model = translator->model;
    nn_optimizer optimizer = (g_str_equal(settings.optimizer, "sgd") ? nn_sgd : nn_adam)(
        &model->parameters, settings.lr);

    history log = {0};
    while (log.epochs < MIN(settings.epochs, MOST_EPOCHS)) {
        const int epoch = log.epochs++;
        g_autoptr(nn_batches) batches = nn_batches_new(pairs, settings.batch, settings.seed, epoch);
        for (int i = 0; i < batches->count; i++) {
            ag_tape_reset();
            ag_set_step(optimizer.steps);
            nn_batch batch = nn_batches_get(batches, i);
            ag_tensor *loss = nn_model_loss(model, batch.source, batch.target);
            log.training[epoch] += ag_value(loss, 0) / batches->count;
            ag_backward_lean(loss);

            double norm = clip(&model->parameters, settings.clip); /* guard 1 */
            if (norm > log.longest_gradient || isnan(norm))
                log.longest_gradient = norm;
            double progress = (epoch + (i + 0.5) / batches->count) / settings.epochs;
            if (g_str_equal(settings.schedule, "decay")) /* guard 2 */
                optimizer.rate = settings.lr * share_of_rate(progress);
            nn_optimizer_step(&optimizer);
        }
        log.validation[epoch] = mean_loss(model, held_out);
        if (epoch == 0 || log.validation[epoch] < log.best) { /* nn_train saves the model here */
            log.best = log.validation[epoch];
            log.best_epoch = log.epochs;
        }
        if (settings.stop_after && log.epochs - log.best_epoch >= settings.stop_after)
            break; /* guard 3 */
    }
    printf("%-22s training loss %5.2f, best validation loss %5.2f (epoch %d of %d)\n", name,
           log.training[log.epochs - 1], log.best, log.best_epoch, log.epochs);
    ag_tape_reset();
    nn_optimizer_free(&optimizer);
    return log;
}

static nn_settings plain_settings(void)
{
    nn_settings settings = lesson_settings();
    settings.attention = "general";
    settings.query = "current";
    settings.schedule = "constant";
    settings.epochs = 8;
    settings.stop_after = 0;
    return settings;
}

/* ---- The experiments ---- */

static void clipping(void)
{
    nn_settings settings = plain_settings();
    settings.cell = "rnn"; /* lesson 4's product of many factors can explode as well as vanish */
    settings.optimizer = "sgd";
    settings.lr = 5;
    settings.epochs = 3;
    settings.clip = 0.5;
    history clipped = train_carefully("clipped at 0.5", settings, FEW);
    settings.clip = 0;
    history wild = train_carefully("not clipped", settings, FEW);
    claim(!(wild.best < clipped.best + 1),
          "At the same rate, only the clipped run learns. Its longest gradient was %.0f;\n"
          "  the other's was %.0f.",
          clipped.longest_gradient, wild.longest_gradient);
}

static void schedules(void)
{
    nn_settings settings = plain_settings();
    settings.lr = 0.03;
    history level = train_carefully("constant rate", settings, FEW);
    settings.schedule = "decay";
    history falling = train_carefully("warm up and decay", settings, FEW);
    const nn_chart_series series[] = {
        {"constant", level.validation, NULL, level.epochs},
        {"warm up and decay", falling.validation, NULL, falling.epochs}};
    draw_charts("schedules",
                &(nn_chart){"The learning rate's schedule", "epoch", "validation loss", series,
                            .series_count = 2},
                1);
    claim(falling.best < level.best,
          "The schedule reaches a lower validation loss than the constant rate.");
}

static void early_stopping(void)
{
    nn_settings settings = plain_settings();
    settings.epochs = 40;
    settings.stop_after = 10;
    history run = train_carefully("500 pairs", settings, 500);
    const nn_chart_series series[] = {{"training", run.training, NULL, run.epochs},
                                      {"validation", run.validation, NULL, run.epochs}};
    draw_charts("overfitting",
                &(nn_chart){"Learning by heart", "epoch", "loss", series, .series_count = 2}, 1);
    const int last = run.epochs - 1, best = run.best_epoch - 1;
    claim(run.training[last] < run.training[best] / 2 && run.validation[last] > run.best + 0.05,
          "After epoch %d it gets better at its own pairs and worse at others.", run.best_epoch);
}

static void sizing(void)
{
    nn_settings settings = plain_settings();
    settings.schedule = "decay";
    settings.epochs = 12;
    settings.hidden = 8;
    history tiny = train_carefully("state 8", settings, 500);
    settings.hidden = 64;
    history middle = train_carefully("state 64", settings, 500);
    settings.hidden = 192;
    history large = train_carefully("state 192", settings, 500);
    settings.hidden = 64;
    history fed = train_carefully("state 64, 3x the pairs", settings, FEW);
    claim(tiny.training[tiny.epochs - 1] > middle.best,
          "The tiny model fails even on its training pairs: it needs size.");
    claim(large.best > 2 * large.training[large.epochs - 1] && fed.best < large.best - 0.3,
          "The large one fails only on new pairs: it needs data, which helps more than size did.");
}

/* ---- Read what goes wrong ---- */

typedef struct {
    const nn_pair *pair;
    double loss; /* for a token */
} judged;

static int worse_first(const void *a, const void *b)
{
    double first = ((const judged *)a)->loss, second = ((const judged *)b)->loss;
    return (first < second) - (first > second);
}

/* The pairs, from the one that surprises the model most. */
static judged *by_surprise(const nn_translator *translator, const nn_corpus *corpus)
{
    judged *all = g_new0(judged, corpus->count);
    for (int i = 0; i < corpus->count; i++) {
        const nn_pair *pair = all[i].pair = &corpus->pairs[i];
        nn_sentence source = nn_translator_encode(translator, NN_SOURCE, pair->source, NULL);
        nn_sentence target = nn_translator_encode(translator, NN_TARGET, pair->target, NULL);
        ag_tape_reset();
        if (nn_sentence_check(source, NULL) && nn_sentence_check(target, NULL))
            all[i].loss = ag_value(nn_model_loss(translator->model, nn_pack_sentences(1, &source),
                                                 nn_pack_sentences(1, &target)),
                                   0);
        nn_sentence_free(source);
        nn_sentence_free(target);
    }
    qsort(all, corpus->count, sizeof *all, worse_first);
    return all;
}

static void the_worst(void)
{
    GError *error = NULL;
    nn_settings settings = plain_settings(); /* nn_train has all three guards */
    settings.schedule = "decay";
    settings.epochs = 4;
    settings.dropout = 0.1;
    g_autoptr(nn_corpus) corpus = some_pairs(corpus_is_builtin() ? 6000 : G_MAXINT);
    g_autoptr(nn_translator) translator = nn_translator_new(corpus, settings, &error);
    exit_on(error);
    nn_train(translator, corpus, validation_pairs(), lesson_path("model", "safetensors"), NULL,
             &error);
    exit_on(error);
    ag_set_mode(AG_NO_GRAD);

    printf("Validation BLEU %.1f. The validation pairs with the highest loss:\n\n",
           translator->valid_bleu);
    g_autofree judged *held_out = by_surprise(translator, validation_pairs());
    for (int i = 0; i < 3; i++)
        show_translation(translator, held_out[i].pair->source, held_out[i].pair->target);

    printf("The training pairs with the highest loss:\n\n");
    g_autofree judged *taught = by_surprise(translator, corpus);
    for (int i = 0; i < 3; i++)
        show_translation(translator, taught[i].pair->source, taught[i].pair->target);
    if (!corpus_is_builtin())
        return;
    int spoiled = 0;
    for (int i = 0; i < 100; i++)
        spoiled += taught[i].pair->line % SPOILED_EVERY == 0;
    claim(spoiled >= 80, "We spoiled 4%% of the pairs, and they are %d of the worst 100.", spoiled);
}

int main(int argc, char **argv)
{
    const lesson_part parts[] = {PART(clipping), PART(schedules), PART(early_stopping),
                                 PART(sizing), PART(the_worst)};
    return lesson_run(argc, argv, parts, COUNT(parts));
}
