/* Lesson 9: ways to score, and what attention costs.
 *
 * Lesson 8's dot product has no weights of its own, so the encoder and the decoder must have one
 * width and agree on what each number means. And every target word looks at every source word. */
#include <time.h>

#include "examples/course/translation.h"
#include "nn/nn.h"

/* ---- The trouble with a bare dot product ---- */

static void sharper_with_width(void)
{
    enum { TRIALS = 200, SOURCE = 10 };
    double top[5][2], worst_error = 0;
    printf("                        the largest of 10 weights\n");
    printf("  width   size of h·s    from h·s   from h·s/√width\n");
    for (int i = 0, width = 4; i < COUNT(top); i++, width *= 4) {
        ag_tensor *query = ag_fill_normal(ag_constant(AG_SHAPE(TRIALS, width, 1), NULL), 1);
        ag_tensor *states = ag_fill_normal(ag_constant(AG_SHAPE(TRIALS, SOURCE, width), NULL), 1);
        ag_tensor *scores = ag_squeeze(ag_matmul(states, query), 2);
        for (int scaled = 0; scaled < 2; scaled++) {
            ag_tensor *weights = ag_softmax(ag_scale(scores, scaled ? 1 / sqrt(width) : 1), 1);
            ag_tensor *best = ag_argmax(weights);
            top[i][scaled] = 0;
            for (int row = 0; row < TRIALS; row++)
                top[i][scaled] += ag_value(weights, row * SOURCE + ag_value(best, row)) / TRIALS;
        }
        double size = sqrt(ag_value(ag_mean(ag_mul(scores, scores)), 0)); /* standard deviation */
        worst_error = fmax(worst_error, fabs(size / sqrt(width) - 1));
        printf("%7d %13.1f %11.2f %17.2f\n", width, size, top[i][0], top[i][1]);
    }
    claim(worst_error < 0.15, "The size of a dot product is the square root of the width.");
    claim(top[4][0] > 0.9 && top[4][1] < 0.4,
          "Wide vectors make attention certain before it has learned anything, unless scaled.");
}

/* ---- Three scores. query is [batch, width], keys [batch, source, width]. ---- */

enum { KEY, QUERY, VECTOR }; /* places in attention->weights[] */

/* dot: hᵀ s */
static ag_tensor *dot_score(const nn_attention *attention, ag_tensor *query, ag_tensor *keys)
{
    (void)attention;
    return ag_squeeze(ag_matmul(keys, ag_unsqueeze(query, 2)), 2); /* [batch, source] */
}

/* general: hᵀ (W s). The key W s does not depend on the query, so a sentence needs it only once. */
static ag_tensor *learned_keys(const nn_attention *attention, ag_tensor *states)
{
    return ag_matmul(states, attention->weights[KEY]);
}

static void general_create(nn_attention *attention, nn_parameters *parameters)
{
    ag_shape shape = AG_SHAPE(attention->state_width, attention->query_width);
    attention->weights[KEY] = nn_parameter_uniform(parameters, "key", shape, shape.size[0]);
}

/* concat: vᵀ tanh(U h + W s), a small network that is run on every pair of h and s. */
static ag_tensor *concat_score(const nn_attention *attention, ag_tensor *query, ag_tensor *keys)
{
    ag_tensor *asked = ag_unsqueeze(ag_matmul(query, attention->weights[QUERY]), 1);
    ag_tensor *hidden = ag_tanh(ag_add(keys, asked)); /* [batch, source, width] */
    return ag_squeeze(ag_matmul(hidden, attention->weights[VECTOR]), 2);
}

static void concat_create(nn_attention *attention, nn_parameters *parameters)
{
    const int width = attention->query_width;
    ag_tensor **weights = attention->weights;
    general_create(attention, parameters);
    weights[QUERY] = nn_parameter_uniform(parameters, "query", AG_SHAPE(width, width), width);
    weights[VECTOR] = nn_parameter_uniform(parameters, "vector", AG_SHAPE(width, 1), width);
}

static const nn_score_kind dot = {.score = dot_score};
static const nn_score_kind general = {
    .create = general_create, .keys = learned_keys, .score = dot_score};
static const nn_score_kind concat = {
    .create = concat_create, .keys = learned_keys, .score = concat_score};

/* ---- The library's encoder-decoder takes any of them ---- */

static nn_seq2seq_config chosen;

static nn_model *chosen_model(int source_words, int target_words)
{
    chosen.source_vocabulary = source_words;
    chosen.target_vocabulary = target_words;
    return nn_seq2seq_new(chosen);
}

typedef struct {
    double bleu;
    nn_reading *reading; /* of the example pair */
} trial;

static trial try_attention(const char *name, const nn_score_kind *score, nn_local_kind local)
{
    nn_settings settings = lesson_settings();
    settings.epochs = 2;
    chosen = (nn_seq2seq_config){.embed = settings.embed,
                                 .hidden = settings.hidden,
                                 .layers = 1,
                                 .cell = nn_cell_named("gru"),
                                 .score = score,
                                 .query = NN_QUERY_CURRENT,
                                 .local = local,
                                 .window = 2};
    g_autoptr(nn_translator) translator = new_translator_with(settings, chosen_model);
    train(translator, name);
    const nn_pair *pair = example_pair(1);
    return (trial){test_bleu(translator), read_pair(translator, name, pair->source, pair->target)};
}

static void draw_trials(const char *name, const trial trials[], int count)
{
    g_autoptr(GPtrArray) readings = g_ptr_array_new_with_free_func((GDestroyNotify)nn_reading_free);
    for (int i = 0; i < count; i++) {
        printf("%s %s %.1f%s", i ? "," : "Test BLEU:", trials[i].reading->name, trials[i].bleu,
               i + 1 < count ? "" : "\n");
        g_ptr_array_add(readings, trials[i].reading);
    }
    draw_readings(name, (nn_reading **)readings->pdata, count);
}

static void three_scores(void)
{
    trial trials[3];
    trials[0] = try_attention("dot", &dot, NN_GLOBAL);
    trials[1] = try_attention("general", &general, NN_GLOBAL);
    trials[2] = try_attention("concat", &concat, NN_GLOBAL);
    draw_trials("scores", trials, COUNT(trials));
    double worst = MIN(trials[0].bleu, MIN(trials[1].bleu, trials[2].bleu));
    double best = MAX(trials[0].bleu, MAX(trials[1].bleu, trials[2].bleu));
    claim(worst > 45 && best - worst < 20,
          "All three scores work, and their BLEU differs by only %.0f points.", best - worst);
}

/* ---- The cost ---- */

typedef struct {
    float operations, megabytes, milliseconds;
} cost;

/* Attention for `length` target words over as many source words. With a radius, each word looks
 * only at a window around its own position. */
static cost cost_of(const nn_score_kind *kind, int length, int radius)
{
    enum { WIDTH = 64 };
    ag_tape_reset();
    nn_parameters parameters = {0};
    nn_attention attention = nn_attention_new(&parameters, "attention", kind, WIDTH, WIDTH);
    ag_tensor *query = ag_constant(AG_SHAPE(1, WIDTH), NULL);
    ag_tensor *states = ag_constant(AG_SHAPE(1, length, WIDTH), NULL);
    const ag_tensor *before = ag_tape_last();

    clock_t start = clock();
    for (int time = 0; time < length; time++) {
        ag_tensor *seen = states;
        if (radius > 0) /* local attention */
            seen = ag_slice(states, 1, MAX(time - radius, 0), MIN(time + radius + 1, length));
        ag_tensor *weights = ag_softmax(kind->score(&attention, query, seen), 1);
        ag_matmul(ag_unsqueeze(weights, 1), seen);
    }
    cost spent = {.milliseconds = 1000.0 * (clock() - start) / CLOCKS_PER_SEC};

    /* Training keeps all of this for backward. Views have no memory of their own. */
    for (const ag_tensor *y = before->next; y; y = y->next)
        if (y->base == y) {
            spent.megabytes += ag_count(y) * sizeof(ag_real) / 1e6;
            spent.operations += y->op->flops ? y->op->flops(y) : ag_count(y);
        }
    ag_tape_reset();
    nn_parameters_free(&parameters);
    return spent;
}

static void quadratic_cost(void)
{
    enum { KINDS = 3, LENGTHS = 4 };
    const char *const names[KINDS] = {"dot", "concat", "concat, local"};
    const float lengths[LENGTHS] = {64, 128, 256, 512};
    cost spent[KINDS][LENGTHS];
    printf("%-14s %6s %12s %10s %8s\n", "", "words", "operations", "memory", "time");
    for (int k = 0; k < KINDS; k++)
        for (int i = 0; i < LENGTHS; i++) {
            cost_of(k ? &concat : &dot, lengths[i], k == 2 ? 5 : 0); /* a first run is slower */
            cost now = spent[k][i] = cost_of(k ? &concat : &dot, lengths[i], k == 2 ? 5 : 0);
            printf("%-14s %6.0f %10.1f M %7.2f MB %5.1f ms\n", i ? "" : names[k], lengths[i],
                   now.operations / 1e6, now.megabytes, now.milliseconds);
        }
    double global = spent[1][3].megabytes / spent[1][2].megabytes;
    double local = spent[2][3].megabytes / spent[2][2].megabytes;
    claim(global > 3.9 && local < 2.1,
          "Twice the length takes %.1f times the memory, and with a window %.1f times.", global,
          local);
    claim(
        spent[1][3].megabytes > 30 * spent[0][3].megabytes,
        "concat needs %.0f times the memory of dot, since it keeps vectors for each pair of words.",
        spent[1][3].megabytes / spent[0][3].megabytes);
}

/* ---- What a window gives up ---- */

static void local_attention(void)
{
    trial trials[2];
    trials[0] = try_attention("monotonic", &general, NN_MONOTONIC);
    trials[1] = try_attention("predictive", &general, NN_PREDICTIVE);

    const nn_plot_pair *pair = &trials[0].reading->pair;
    int linked = 0, hidden = 0;
    for (int row = 0; pair->links && row < pair->target_count; row++) {
        bool has_link = false, sees_it = false;
        for (int at = row * pair->source_count; at < (row + 1) * pair->source_count; at++) {
            has_link |= pair->links[at];
            sees_it |= pair->links[at] && trials[0].reading->attention[at] > 0;
        }
        linked += has_link;
        hidden += has_link && !sees_it;
    }
    draw_trials("local", trials, COUNT(trials));
    if (linked)
        claim(hidden > linked / 3,
              "A window on the diagonal hides the true source of %d of these %d words.", hidden,
              linked);
}

int main(int argc, char **argv)
{
    const lesson_part parts[] = {PART(sharper_with_width), PART(three_scores), PART(quadratic_cost),
                                 PART(local_attention)};
    return lesson_run(argc, argv, parts, COUNT(parts));
}
