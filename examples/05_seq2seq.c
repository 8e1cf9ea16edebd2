/* Lesson 5: sequence to sequence.
 *
 * A recurrent network gives one output for each input, as it reads. A translation has another
 * length and another order. So let one network read all of the source, and a second write the
 * target from what the first remembers. */
#include "examples/course/translation.h"
#include "nn/nn.h"
#include "nn/train/step.h"

enum { EMBED = 32, HIDDEN = 96 };

/* ---- A toy task first: 3 1 4 1 5 becomes 5 1 4 1 3 ---- */

enum { BATCH = 32, LONGEST = 6, ZERO = NN_SPECIAL_TOKENS, TOKENS = ZERO + 10 };

typedef struct {
    nn_sequences source;
    ag_tensor *target[LONGEST + 1]; /* [BATCH] for each time; the last is <eos> */
} reversals;

/* A batch of random strings of that many digits. */
static reversals draw_reversals(int digits)
{
    ag_random random = ag_random_new();
    int source[BATCH][LONGEST + 1], target[LONGEST + 1][BATCH];
    nn_sentence sentences[BATCH];
    for (int row = 0; row < BATCH; row++) {
        for (int i = 0; i < digits; i++)
            source[row][i] = target[digits - 1 - i][row] = ZERO + ag_random_below(&random, 10);
        source[row][digits] = target[digits][row] = NN_EOS;
        sentences[row] = (nn_sentence){source[row], digits + 1};
    }
    reversals batch = {.source = nn_pack_sentences(BATCH, sentences)};
    for (int time = 0; time <= digits; time++)
        batch.target[time] = ag_ids(BATCH, target[time]);
    return batch;
}

/* ---- The encoder: lesson 4's network, reading tokens ---- */

typedef struct {
    nn_embedding embedding;
    nn_recurrent recurrent;
} encoder;

static encoder encoder_new(nn_parameters *parameters, int words)
{
    nn_recurrent_config gru = {nn_cell_named("gru"), EMBED, HIDDEN, .layers = 1};
    ag_enter("encoder");
    encoder self = {.embedding = nn_embedding_new(parameters, "embedding", words, EMBED)};
    self.recurrent = nn_recurrent_new(parameters, gru);
    ag_leave();
    return self;
}

static nn_recurrent_result read_source(const encoder *self, nn_sequences source)
{
    ag_tensor *vectors = nn_embedding_forward(&self->embedding, source.rows); /* [tokens, EMBED] */
    return nn_recurrent_forward(&self->recurrent, nn_with_rows(source, vectors));
}

/* ---- The failure: answering while reading ---- */

typedef struct {
    encoder reader;
    nn_linear output;
} hasty_model;

static ag_tensor *hasty_logits(const hasty_model *self, reversals batch)
{
    ag_tensor *states = read_source(&self->reader, batch.source).outputs.rows;
    return nn_linear_forward(&self->output, states); /* [time * BATCH, TOKENS] */
}

static ag_tensor *hasty_loss(const void *model)
{
    reversals batch = draw_reversals(LONGEST);
    ag_tensor *targets = ag_concat_all(LONGEST + 1, batch.target, 0);
    return ag_mean(ag_cross_entropy(hasty_logits(model, batch), targets));
}

static void answer_while_reading(void)
{
    nn_parameters parameters = {0};
    hasty_model model = {.reader = encoder_new(&parameters, TOKENS)};
    model.output = nn_linear_new(&parameters, "output", HIDDEN, TOKENS);
    fit(&parameters, hasty_loss, &model, 400, 0.01);

    double right[LONGEST] = {0};
    for (int round = 0; round < 20; round++) {
        reversals batch = draw_reversals(LONGEST);
        ag_tensor *logits = hasty_logits(&model, batch);
        for (int time = 0; time < LONGEST; time++) {
            ag_tensor *rows = ag_slice(logits, 0, time * BATCH, (time + 1) * BATCH);
            right[time] += accuracy(rows, batch.target[time]) / 20;
        }
    }
    for (int time = 0; time < LONGEST; time++)
        printf("output digit %d is right %3.0f%% of the time\n", time + 1, 100 * right[time]);
    claim(right[0] < 0.2 && right[LONGEST - 1] > 0.9,
          "The first half is guesswork, because the digits that it needs have not been read yet.");
    nn_parameters_free(&parameters);
}

/* ---- The idea: an encoder and a decoder ---- */

typedef struct {
    nn_model model; /* the weights, and the two functions below */
    encoder reader;
    nn_embedding embedding; /* the rest is the decoder */
    nn_cell cell;
    nn_linear output;
} seq2seq;

/* All that the decoder will know of the source is the encoder's last state, [batch, HIDDEN]. */
static nn_decoding encode(const nn_model *model, nn_sequences source)
{
    const seq2seq *self = (const seq2seq *)model;
    return (nn_decoding){.state.part = {read_source(&self->reader, source).final[0].h}};
}

/* h = GRU(embed(previous token), h);  logits = h W + b */
static nn_prediction step(const nn_model *model, ag_tensor *previous, nn_decoding *decoding)
{
    const seq2seq *self = (const seq2seq *)model;
    ag_tensor *h = decoding->state.part[0];                          /* [batch, HIDDEN] */
    ag_tensor *x = nn_embedding_forward(&self->embedding, previous); /* [batch, EMBED] */
    h = nn_cell_step(&self->cell, nn_cell_input(&self->cell, x), (nn_state){.h = h}).h;
    decoding->state.part[0] = h;
    return (nn_prediction){.logits = nn_linear_forward(&self->output, h)}; /* [batch, words] */
}

static nn_model *seq2seq_new(int source_words, int target_words)
{
    seq2seq *self = ag_allocate(sizeof *self);
    nn_parameters *parameters = &self->model.parameters;
    self->model = (nn_model){.encode = encode, .step = step};
    self->reader = encoder_new(parameters, source_words);
    self->embedding = nn_embedding_new(parameters, "embedding", target_words, EMBED);
    self->cell = nn_cell_new(parameters, "cell", nn_cell_named("gru"), EMBED, HIDDEN);
    self->output = nn_linear_new(parameters, "output", HIDDEN, target_words);
    return &self->model;
}

/* Teacher forcing: whatever the model predicts, the next step is given the right token. */
static ag_tensor *taught_loss(const void *model)
{
    int digits = 1 + ag_get_step() % LONGEST;
    reversals batch = draw_reversals(digits);
    nn_decoding decoding = encode(model, batch.source);
    ag_tensor *previous = ag_add(ag_constant(AG_SHAPE(BATCH), NULL), ag_scalar(NN_SOS));
    ag_tensor *loss = ag_scalar(0);
    for (int time = 0; time <= digits; time++) {
        ag_tensor *logits = step(model, previous, &decoding).logits;
        loss = ag_add(loss, ag_mean(ag_cross_entropy(logits, batch.target[time])));
        previous = batch.target[time];
    }
    return ag_scale(loss, 1.0 / (digits + 1));
}

/* In use there is no teacher: the model is given its own last token, until it writes <eos>. */
static char *reverse(const nn_model *model, const char *digits)
{
    int length = strlen(digits), *ids = ag_scratch((length + 1) * sizeof *ids);
    for (int i = 0; i < length; i++)
        ids[i] = g_ascii_isdigit(digits[i]) ? ZERO + digits[i] - '0' : NN_UNK;
    ids[length] = NN_EOS;
    nn_decoding decoding = encode(model, nn_pack_sentences(1, &(nn_sentence){ids, length + 1}));

    GString *written = g_string_new("");
    ag_tensor *token = ag_ids(1, (int[]){NN_SOS});
    while (written->len < 30) {
        token = ag_argmax(step(model, token, &decoding).logits);
        if (token->data[0] < ZERO)
            break;
        g_string_append_c(written, '0' + token->data[0] - ZERO);
    }
    return g_string_free(written, FALSE);
}

/* The share of 200 random strings that come out wholly right. */
static double share_reversed(const nn_model *model, int length)
{
    ag_random random = ag_random_new();
    int right = 0;
    for (int i = 0; i < 200; i++) {
        g_autofree char *digits = g_malloc0(length + 1);
        for (int k = 0; k < length; k++)
            digits[k] = '0' + ag_random_below(&random, 10);
        g_autofree char *written = reverse(model, digits);
        right += g_str_equal(written, g_strreverse(digits));
        ag_tape_reset();
    }
    return right / 200.0;
}

static void read_then_write(void)
{
    nn_model *model = seq2seq_new(TOKENS, TOKENS);
    fit(&model->parameters, taught_loss, model, 3000, 0.005);
    save_weights(&model->parameters, "reverser");

    const char *const examples[] = {"27", "31415", "3141592653"};
    for (int i = 0; i < COUNT(examples); i++) {
        g_autofree char *written = reverse(model, examples[i]);
        printf("%s -> %s\n", examples[i], written);
    }
    double trained = share_reversed(model, LONGEST), longer = share_reversed(model, 10);
    claim(trained > 0.9, "It reverses %.0f%% of strings of %d digits, and stops by itself.",
          100 * trained, LONGEST);
    claim(longer < 0.1, "It reverses %.0f%% of strings of 10: it has not learned the general rule.",
          100 * longer);
    nn_model_free(model);
}

/* ---- The same model translates. nn_train has the same teacher-forced loss. ---- */

static void print_sentence(const char *label, const nn_vocab *vocab, nn_sentence sentence)
{
    printf("  %s", label);
    for (int i = 0; i < sentence.length; i++)
        printf(" %s", nn_vocab_token(vocab, sentence.ids[i]));
    putchar('\n');
}

/* Calls the library's own training step, as `train` and `gradus train` do. */
static void real_steps(void)
{
    GError *error = NULL;
    g_autoptr(nn_translator) translator = new_translator_with(lesson_settings(), seq2seq_new);
    g_autoptr(nn_trainer) trainer = nn_trainer_new(translator, training_pairs(), validation_pairs(),
                                                   lesson_path("steps", "safetensors"), &error);
    exit_on(error);
    double loss[101];
    for (int i = 0; i < COUNT(loss); i++, trainer->progress.step++) {
        loss[i] = nn_train_step(trainer);
        if (i % 25 == 0)
            printf("step %3d: %2d pairs, %3.0f target tokens, loss %.2f\n", i, trainer->batch_size,
                   nn_target_tokens(trainer->batch_size, trainer->batch), loss[i]);
    }
    printf("\nThe last batch begins with these pairs:\n");
    for (int i = 0; i < MIN(3, trainer->batch_size); i++) {
        print_sentence("source", translator->vocab[NN_SOURCE], trainer->batch[i].source);
        print_sentence("target", translator->vocab[NN_TARGET], trainer->batch[i].target);
    }
    int words = nn_vocab_size(translator->vocab[NN_TARGET]);
    claim(fabs(loss[0] - log(words)) < 0.3,
          "At first the model guesses evenly among %d words, which costs ln %d = %.2f.", words,
          words, log(words));
    claim(loss[100] < 0.75 * loss[0], "A hundred steps lower the loss by more than a quarter.");
}

static void translate(void)
{
    g_autoptr(nn_translator) translator = new_translator_with(lesson_settings(), seq2seq_new);
    train(translator, "translator");
    putchar('\n');
    const nn_corpus *test = test_pairs();
    for (int i = 0; i < 4; i++)
        show_translation(translator, test->pairs[i].source, test->pairs[i].target);
    double bleu = test_bleu(translator);
    claim(bleu > 10 && bleu < 50,
          "It has learned a little. Its BLEU is %.1f, where 100 is a perfect match.", bleu);
}

int main(int argc, char **argv)
{
    const lesson_part parts[] = {PART(answer_while_reading), PART(read_then_write),
                                 PART(real_steps), PART(translate)};
    return lesson_run(argc, argv, parts, COUNT(parts));
}
