/* Lesson 12: attention alone.
 *
 * A recurrent network cannot start on a word until it has finished the one before. If attention can
 * fetch from anywhere in the source, it can also fetch from anywhere in the sentence itself, and
 * then we can do without the recurrence. This file is a whole Transformer. */
#include "examples/course/translation.h"
#include "nn/nn.h"

enum { WIDTH = 48, HEADS = 4, INNER = 96, LAYERS = 1 };

/* ---- Multi-head attention ---- */

typedef struct {
    nn_layer_norm norm;
    nn_linear query, key, value, output;
} attention;

static attention attention_new(nn_parameters *parameters, const char *name)
{
    ag_enter(name);
    attention self = {.norm = nn_layer_norm_new(parameters, "norm", WIDTH)};
    self.query = nn_linear_new(parameters, "query", WIDTH, WIDTH);
    self.key = nn_linear_new(parameters, "key", WIDTH, WIDTH);
    self.value = nn_linear_new(parameters, "value", WIDTH, WIDTH);
    self.output = nn_linear_new(parameters, "output", WIDTH, WIDTH);
    ag_leave();
    return self;
}

/* [batch, time, WIDTH] gives [batch, HEADS, time, WIDTH / HEADS]: a slice for each head. */
static ag_tensor *split_heads(ag_tensor *x)
{
    ag_shape shape = AG_SHAPE(ag_size(x, 0), ag_size(x, 1), HEADS, WIDTH / HEADS);
    return ag_transpose(ag_reshape(x, shape), 1, 2);
}

/* Lesson 8's attention, for all queries at once: softmax(Q Kᵀ / √d) V. Each word of x looks at
 * `source` or, if that is NULL, at x itself. What it finds is added to x. */
static nn_attended attend(const attention *self, ag_tensor *x, ag_tensor *source, ag_tensor *mask)
{
    ag_tensor *normal = nn_layer_norm_forward(&self->norm, x); /* [batch, time, WIDTH] */
    ag_tensor *queries = split_heads(nn_linear_forward(&self->query, normal));
    ag_tensor *keys = split_heads(nn_linear_forward(&self->key, source ? source : normal));
    ag_tensor *values = split_heads(nn_linear_forward(&self->value, source ? source : normal));

    /* [batch, HEADS, time, seen]: each word that looks, against each that is looked at */
    ag_tensor *scores = ag_matmul(queries, ag_transpose(keys, 2, 3));
    ag_tensor *weights = nn_masked_softmax(ag_scale(scores, sqrt(1.0 * HEADS / WIDTH)), mask);
    ag_tensor *found = ag_reshape(ag_transpose(ag_matmul(weights, values), 1, 2), x->shape);
    return (nn_attended){ag_add(x, nn_linear_forward(&self->output, found)), weights};
}

/* ---- The other parts ---- */

/* Attention gathers; this works on what was gathered, each word on its own. */
typedef struct {
    nn_layer_norm norm;
    nn_linear expand, contract;
} feed_forward;

static ag_tensor *think(const feed_forward *self, ag_tensor *x)
{
    ag_tensor *normal = nn_layer_norm_forward(&self->norm, x);
    ag_tensor *inner = ag_relu(nn_linear_forward(&self->expand, normal)); /* [batch, time, INNER] */
    return ag_add(x, nn_linear_forward(&self->contract, inner));
}

/* [length, WIDTH]: each position as the hands of many clocks, each slower than the last. */
static ag_tensor *positions(int length)
{
    ag_tensor *table = ag_constant(AG_SHAPE(length, WIDTH), NULL);
    for (int time = 0; time < length; time++)
        for (int i = 0; i < WIDTH; i += 2) {
            double angle = time / pow(10000, (double)i / WIDTH);
            table->data[time * WIDTH + i] = sin(angle);
            table->data[time * WIDTH + i + 1] = cos(angle);
        }
    return table;
}

/* [length, length]: each word may look at itself and at those before it. */
static ag_tensor *causal_mask(int length)
{
    ag_tensor *mask = ag_constant(AG_SHAPE(length, length), NULL);
    for (int time = 0; time < length; time++)
        for (int seen = 0; seen <= time; seen++)
            mask->data[time * length + seen] = 1;
    return mask;
}

/* ---- The model ---- */

typedef struct {
    nn_embedding embedding;
    attention own[LAYERS], cross[LAYERS]; /* only the decoder has the second */
    feed_forward feed[LAYERS];
    nn_layer_norm norm;
} stack;

typedef struct {
    nn_model model;
    stack encoder, decoder;
    nn_linear output;
    bool no_positions, no_causal_mask; /* to see what they are for */
} transformer;

enum { STATES, MASK }; /* the parts of the decoder's memory */

/* ids [batch, time] give [batch, time, WIDTH]: what each token is, plus where it is. */
static ag_tensor *embed(const transformer *self, const stack *side, ag_tensor *ids)
{
    ag_tensor *x = nn_embedding_forward(&side->embedding, ag_reshape(ids, AG_SHAPE(ag_count(ids))));
    x = ag_reshape(x, AG_SHAPE(ag_size(ids, 0), ag_size(ids, 1), WIDTH));
    return self->no_positions ? x : ag_add(x, positions(ag_size(ids, 1)));
}

static nn_decoding encode(const nn_model *model, nn_sequences source)
{
    const transformer *self = (const transformer *)model;
    const stack *side = &self->encoder;
    ag_tensor *real = nn_key_mask(nn_padding_mask(source.packing)); /* [batch, 1, 1, source] */
    ag_tensor *x = embed(self, side, nn_unpack(source));
    for (int layer = 0; layer < LAYERS; layer++)
        x = think(&side->feed[layer], attend(&side->own[layer], x, NULL, real).context);
    return (nn_decoding){.memory.part = {nn_layer_norm_forward(&side->norm, x), real}};
}

/* From all the tokens so far, [batch, time], predicts the one after each. There is no loop over
 * time. The context is [batch, time, WIDTH]. */
static nn_attended decode(const transformer *self, ag_tensor *ids, nn_bundle memory)
{
    const stack *side = &self->decoder;
    ag_tensor *earlier = self->no_causal_mask ? ag_scalar(1) : causal_mask(ag_size(ids, 1));
    nn_attended x = {.context = embed(self, side, ids)};
    for (int layer = 0; layer < LAYERS; layer++) {
        x = attend(&side->own[layer], x.context, NULL, earlier);
        x = attend(&side->cross[layer], x.context, memory.part[STATES], memory.part[MASK]);
        x.context = think(&side->feed[layer], x.context);
    }
    return (nn_attended){nn_layer_norm_forward(&side->norm, x.context),
                         ag_name(x.weights, "cross")};
}

/* In training the whole target is known, so one pass does it. */
static nn_prediction all_steps(const nn_model *model, nn_sequences previous, nn_decoding decoding)
{
    const transformer *self = (const transformer *)model;
    ag_tensor *x = decode(self, nn_unpack(previous), decoding.memory).context;
    return (nn_prediction){.logits = nn_linear_forward(&self->output, nn_pack_like(previous, x))};
}

/* In translation it is still a token at a time. Our state is just the tokens so far. */
static nn_prediction step(const nn_model *model, ag_tensor *previous, nn_decoding *decoding)
{
    const transformer *self = (const transformer *)model;
    ag_tensor **ids = &decoding->state.part[0], *newest = ag_unsqueeze(previous, 1);
    *ids = *ids ? ag_concat(*ids, newest, 1) : newest;
    const int time = ag_size(*ids, 1);
    ag_tensor *last = ag_slice(decode(self, *ids, decoding->memory).context, 1, time - 1, time);
    return (nn_prediction){.logits = nn_linear_forward(&self->output, ag_squeeze(last, 1))};
}

static stack stack_new(nn_parameters *parameters, const char *name, int words)
{
    ag_enter(name);
    stack side = {.embedding = nn_embedding_new_scaled(parameters, "embedding", words, WIDTH)};
    for (int layer = 0; layer < LAYERS; layer++) {
        ag_enter(nn_layer_name(layer));
        side.own[layer] = attention_new(parameters, "own");
        if (g_str_equal(name, "decoder"))
            side.cross[layer] = attention_new(parameters, "cross");
        side.feed[layer].norm = nn_layer_norm_new(parameters, "norm", WIDTH);
        side.feed[layer].expand = nn_linear_new(parameters, "expand", WIDTH, INNER);
        side.feed[layer].contract = nn_linear_new(parameters, "contract", INNER, WIDTH);
        ag_leave();
    }
    side.norm = nn_layer_norm_new(parameters, "norm", WIDTH);
    ag_leave();
    return side;
}

static nn_model *transformer_new(int source_words, int target_words)
{
    transformer *self = ag_allocate(sizeof *self);
    self->model = (nn_model){.encode = encode, .step = step, .all_steps = all_steps};
    self->encoder = stack_new(&self->model.parameters, "encoder", source_words);
    self->decoder = stack_new(&self->model.parameters, "decoder", target_words);
    self->output = nn_linear_new(&self->model.parameters, "output", WIDTH, target_words);
    return &self->model;
}

/* ---- The experiments ---- */

/* The longest chain of ops in the encoder, of which each must wait for the one before. */
static int longest_chain(const nn_model *model, int length)
{
    ag_tape_reset();
    g_autofree int *ids = g_new0(int, length);
    model->encode(model, nn_pack_sentences(1, &(nn_sentence){ids, length}));
    g_autoptr(GHashTable) depths = g_hash_table_new(NULL, NULL);
    int longest = 0;
    for (ag_tensor *y = ag_tape_first(); y; y = y->next) {
        int depth = 0;
        for (int i = 0; i < y->input_count; i++)
            depth = MAX(depth, 1 + GPOINTER_TO_INT(g_hash_table_lookup(depths, y->inputs[i])));
        g_hash_table_insert(depths, y, GINT_TO_POINTER(depth));
        longest = MAX(longest, depth);
    }
    ag_tape_reset();
    return longest;
}

static void no_waiting(void)
{
    nn_model *attending = transformer_new(10, 10);
    nn_model *recurrent =
        nn_seq2seq_new((nn_seq2seq_config){10, 10, WIDTH, WIDTH, 1, .cell = nn_cell_named("gru")});
    int chain[3][2];
    printf("The longest chain of ops:\n\n  words     GRU   Transformer\n");
    for (int i = 0, length = 5; i < COUNT(chain); i++, length *= 5) {
        chain[i][0] = longest_chain(recurrent, length);
        chain[i][1] = longest_chain(attending, length);
        printf("%7d %7d %9d\n", length, chain[i][0], chain[i][1]);
    }
    claim(chain[2][0] > 15 * chain[0][0] && chain[2][1] == chain[0][1],
          "The GRU's chain grows with the sentence. The Transformer's does not.");
    nn_model_free(attending);
    nn_model_free(recurrent);
}

/* How far the vector of "dog" moves from "dog bites man" to "man bites dog". */
static double distance_moved(transformer *self, bool no_positions)
{
    self->no_positions = no_positions;
    const nn_sentence both[] = {{(int[]){4, 5, 6}, 3}, {(int[]){6, 5, 4}, 3}};
    ag_tensor *states = encode(&self->model, nn_pack_sentences(2, both)).memory.part[STATES];
    ag_tensor *rows = ag_reshape(states, AG_SHAPE(6, WIDTH));
    return ag_summarize(ag_sub(ag_slice(rows, 0, 0, 1), ag_slice(rows, 0, 5, 6)), AG_VALUES).norm;
}

static void blind_to_order(void)
{
    transformer *self = (transformer *)transformer_new(10, 10);
    double without = distance_moved(self, true), with = distance_moved(self, false);
    claim(without < 1e-4 && with > 0.5,
          "Swap \"dog\" and \"man\", and the dog's vector moves by %.3f without positions\n"
          "  and by %.3f with them.",
          without, with);
    nn_model_free(&self->model);

    enum { LENGTH = 30 };
    float hands[3][LENGTH];
    ag_tensor *table = positions(LENGTH);
    for (int i = 0; i < 3; i++)
        for (int time = 0; time < LENGTH; time++)
            hands[i][time] = ag_value(table, time * WIDTH + 4 * (i + 1));
    const nn_chart_series series[] = {{"number 4", hands[0], NULL, LENGTH},
                                      {"number 8", hands[1], NULL, LENGTH},
                                      {"number 12", hands[2], NULL, LENGTH}};
    draw_charts("positions",
                &(nn_chart){"Three numbers of a position's vector", "word", "value", series,
                            .series_count = 3},
                1);
}

static nn_translator *new_transformer(int epochs)
{
    nn_settings settings = lesson_settings();
    settings.epochs = epochs;
    settings.warm_up = 0.1;
    return new_translator_with(settings, transformer_new);
}

static void peeking(void)
{
    g_autoptr(nn_translator) cheat = new_transformer(1);
    ((transformer *)cheat->model)->no_causal_mask = true;
    train(cheat, "peeking");
    show_translation(cheat, example_pair(0)->source, example_pair(0)->target);
    g_autoptr(nn_evaluation) result = nn_evaluate(cheat, test_pairs(), nn_search_with_beam(1));
    claim(result->loss < 0.3 && result->bleu < 10,
          "Without the mask it copies the next word from its input. The loss is only %.2f,\n"
          "  but BLEU is %.1f.",
          result->loss, result->bleu);
}

static void translate(void)
{
    g_autoptr(nn_translator) translator = new_transformer(4);
    train(translator, "transformer");
    show_translation(translator, example_pair(0)->source, example_pair(0)->target);
    g_autoptr(nn_evaluation) result = nn_evaluate(translator, test_pairs(), nn_search_with_beam(1));
    claim(result->bleu > 50,
          "With the mask, the loss is %.2f and BLEU is %.1f, with no recurrence at all.",
          result->loss, result->bleu);
}

static void heads(void)
{
    g_autoptr(nn_translator) translator = new_transformer(1);
    load_weights(&translator->model->parameters, "transformer");
    const nn_pair *pair = example_pair(0);
    g_autoptr(nn_reading) reading = read_pair(translator, "", pair->source, pair->target);
    nn_reading_predict(reading, translator->model);
    const ag_tensor *weights = ag_find("decoder/cross"); /* [1, HEADS, target, source] */

    const int size = ag_count(weights) / HEADS;
    g_autofree float *values = g_new(float, HEADS *size);
    double apart = 0;
    for (int i = 0; i < HEADS * size; i++) {
        values[i] = ag_value(weights, i);
        apart += fabs((double)values[i] - ag_value(weights, (i + size) % (HEADS * size))) / 2;
    }
    apart /= HEADS * reading->target.length;
    char titles[HEADS][16];
    nn_heatmap_panel panels[HEADS];
    for (int head = 0; head < HEADS; head++) {
        snprintf(titles[head], sizeof titles[head], "head %d", head + 1);
        panels[head] = (nn_heatmap_panel){titles[head], reading->pair, values + head * size};
    }
    draw_heatmap("heads", (nn_heatmap){pair->source, pair->target, .panels = panels,
                                       .panel_count = HEADS, .columns = 2});
    claim(apart > 0.3,
          "The heads look at different places: two of them share %.0f%% of their weight.",
          100 * (1 - apart));
}

/* ---- A task that needs positions: 狗咬猫 is "the dog bites the cat", and 猫咬狗 is not ---- */

/* Both orders of two animals go to the same part, so each test pair has its mirror image there. */
static void use_who_bites_whom(void)
{
    static const char *const animals[][2] = {
        {"狗", "dog"},  {"猫", "cat"},  {"马", "horse"}, {"牛", "cow"},   {"羊", "sheep"},
        {"猪", "pig"},  {"鸡", "hen"},  {"鸭", "duck"},  {"鹅", "goose"}, {"狼", "wolf"},
        {"熊", "bear"}, {"鹿", "deer"}, {"蛇", "snake"}, {"鱼", "fish"},  {"鸟", "bird"}};
    static const char *const verbs[][2] = {
        {"咬", "bites"}, {"追", "chases"}, {"怕", "fears"}, {"爱", "loves"}, {"帮", "helps"}};
    nn_corpus *training = nn_corpus_new("animals"), *validation = nn_corpus_new("animals"),
              *test = nn_corpus_new("animals");
    for (int verb = 0; verb < COUNT(verbs); verb++)
        for (int who = 0; who < COUNT(animals); who++)
            for (int whom = 0; whom < COUNT(animals); whom++) {
                if (who == whom)
                    continue;
                g_autofree char *source =
                    g_strconcat(animals[who][0], verbs[verb][0], animals[whom][0], NULL);
                g_autofree char *target = g_strdup_printf("the %s %s the %s", animals[who][1],
                                                          verbs[verb][1], animals[whom][1]);
                int tenth = (who + whom + 2 * verb) % 10;
                nn_corpus *part = tenth == 1 ? test : tenth == 2 ? validation : training;
                nn_corpus_add(part, source, target, part->count + 1);
            }
    use_pairs(training, validation, test);
}

/* The percentage of the test sentences that come out wholly right. */
static double learn_who_bites_whom(const char *name, bool no_positions)
{
    g_autoptr(nn_translator) translator = new_transformer(6);
    ((transformer *)translator->model)->no_positions = no_positions;
    train(translator, name);
    for (int i = 0; i < 2; i++) {
        const char *source = i ? "猫咬狗" : "狗咬猫";
        g_autofree char *translation = nn_translate(translator, source, 1, NULL);
        printf("  %s (%s): %s\n", source, i ? "cat bite dog" : "dog bite cat", translation);
    }
    g_autoptr(nn_evaluation) result = nn_evaluate(translator, test_pairs(), nn_search_with_beam(1));
    return 100 * result->exact;
}

static void who_bites_whom(void)
{
    use_who_bites_whom();
    double without = learn_who_bites_whom("unordered", true);
    double with = learn_who_bites_whom("ordered", false);
    claim(without < 55 && with > 90,
          "Without positions %.0f%% of new sentences come out right, and with them %.0f%%.",
          without, with);
    use_pairs(NULL, NULL, NULL);
}

int main(int argc, char **argv)
{
    const lesson_part parts[] = {PART(no_waiting), PART(blind_to_order), PART(peeking),
                                 PART(translate),  PART(heads),          PART(who_bites_whom)};
    return lesson_run(argc, argv, parts, COUNT(parts));
}
