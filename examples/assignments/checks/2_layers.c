/* The checks of assignment 2. The library's layers are given the student's weights. */
#include "examples/assignments/2_layers/my_layers.h"
#include "examples/assignments/checks/corpus.h"

static nn_parameters parameters;

/* A new parameter must be on the list. Unless `size` is 0, its numbers must be about that large. */
static void expect_parameter(const char *what, const ag_tensor *x, ag_shape shape, double size)
{
    expect_shape(what, x, shape, "my_layers.h gives the shape beside each field.");
    EXPECT(ag_is_parameter(x) && nn_parameters_find(&parameters, x->name) == x,
           "Only a tensor from one of the nn_parameter_ functions outlives a step, and is found by "
           "the optimizer.",
           "Look at %s: it is not in the list of parameters", what);
    const ag_summary numbers = ag_summarize(x, AG_VALUES);
    const double typical = numbers.norm / sqrt(ag_count(x));
    EXPECT(size == 0 || numbers.least < numbers.greatest,
           "Units that start alike get the same gradient, and stay alike for ever.",
           "Look at %s: all its numbers start the same", what);
    EXPECT(size == 0 || (typical > size / 1.4 && typical < size * 1.4),
           "The starting values have the wrong scale. Which size should that depend on?",
           "Look at %s: its numbers start with a typical size of %.2g, where about %.2g would do",
           what, typical, size);
}

static void check_layers(void)
{
    const int words = check_random(40, 50), width = check_random(6, 9), batch = 3, time = 5;
    const my_embedding embedding = my_embedding_new(&parameters, "embedding", words, width);
    expect_parameter("the embedding's table", embedding.table, AG_SHAPE(words, width), 1);
    int ids[3 * 5];
    for (int i = 0; i < batch * time; i++)
        ids[i] = check_random(0, 9) * 4;
    ag_tensor *list = ag_ids(batch * time, ids);
    ag_tensor *wanted = nn_embedding_forward(&(nn_embedding){"", embedding.table, .gain = 1}, list);
    wanted = ag_reshape(wanted, AG_SHAPE(batch, time, width));
    ag_tensor *yours = my_embedding_forward(&embedding, ag_reshape(list, AG_SHAPE(batch, time)));
    expect_same("the embedded ids", yours, wanted,
                "A place gets another token's row of the table, or the row is changed on the way.");
    expect_same_gradient("the embedded ids", yours, wanted, embedding.table);

    const int in = check_random(200, 220), out = check_random(6, 9);
    const my_linear linear = my_linear_new(&parameters, "linear", in, out);
    expect_parameter("Linear's weight", linear.weight, AG_SHAPE(in, out), 1 / sqrt(3 * in));
    expect_parameter("Linear's bias", linear.bias, AG_SHAPE(out), 0);
    my_linear_new(&parameters, "another", 2, 2);
    my_embedding_new(&parameters, "one more", 2, 2);
    check_scramble(&parameters, 1);
    for (int rank = 2; rank <= 3; rank++) {
        ag_tensor *x =
            check_random_tensor(rank == 2 ? AG_SHAPE(batch, in) : AG_SHAPE(batch, time, in));
        wanted = nn_linear_forward(&(nn_linear){"", linear.weight, linear.bias}, x);
        yours = my_linear_forward(&linear, x);
        expect_same("Linear's output", yours, wanted,
                    check_agree(yours, ag_sub(wanted, linear.bias))
                        ? "The bias has no effect."
                        : "Linear is one matrix product and one sum, with no activation.");
        expect_same_gradient("Linear's output", yours, wanted, linear.weight);
    }
}

static nn_cell library_cell(const my_lstm *lstm)
{
    return (nn_cell){.name = "lstm",
                     .kind = nn_cell_named("lstm"),
                     .hidden = ag_size(lstm->recurrent, 0),
                     .input = {"input", lstm->input.weight, lstm->input.bias},
                     .recurrent = lstm->recurrent};
}

static void expect_step(const char *when, const my_lstm *lstm, ag_tensor *x, my_state previous,
                        const char *c_hint, const char *h_hint)
{
    const nn_cell cell = library_cell(lstm);
    const nn_state wanted =
        nn_cell_step(&cell, nn_cell_input(&cell, x), (nn_state){previous.h, previous.c});
    const my_state yours = my_lstm_step(lstm, x, previous);
    g_autofree char *c = g_strconcat("the new c ", when, NULL);
    g_autofree char *h = g_strconcat("the new h ", when, NULL);
    expect_same(c, yours.c, wanted.c, c_hint);
    expect_same(h, yours.h, wanted.h, h_hint);
    expect_same_gradient(h, yours.h, wanted.h, previous.c);
    expect_same_gradient(h, yours.h, wanted.h, previous.h);
}

/* With weights of zero, the bias alone sets the gates. At ±30 a gate is wide open or shut. */
static void set_gates(const my_lstm *lstm, const ag_real quarters[4])
{
    check_scramble(&parameters, 0);
    for (size_t i = 0; i < ag_count(lstm->input.bias); i++)
        lstm->input.bias->data[i] = quarters[i / ag_size(lstm->recurrent, 0)];
}

static void check_step(void)
{
    const int batch = 3, in = check_random(44, 48), hidden = check_random(12, 16);
    const my_lstm lstm = my_lstm_new(&parameters, "lstm", in, hidden);
    expect_parameter("the LSTM's W", lstm.input.weight, AG_SHAPE(in, 4 * hidden), 1 / sqrt(3 * in));
    expect_parameter("the LSTM's b", lstm.input.bias, AG_SHAPE(4 * hidden), 0);
    expect_parameter("the LSTM's U", lstm.recurrent, AG_SHAPE(hidden, 4 * hidden),
                     1 / sqrt(3 * hidden));
    my_lstm_new(&parameters, "another", 2, 2);
    ag_tensor *x = check_random_tensor(AG_SHAPE(batch, in));
    my_state previous = {.h = check_random_tensor(AG_SHAPE(batch, hidden))};
    previous.c = check_random_tensor(AG_SHAPE(batch, hidden));

    const char *output = "c is right, so the fault lies between the new c and h: in the output "
                         "gate, or in what it lets through.";
    set_gates(&lstm, (ag_real[]){-30, 30, 0.5, 30});
    expect_step("with the forget gate open and the input gate shut", &lstm, x, previous,
                "The old c should then pass unchanged. Check which quarter is which gate, what "
                "squashes each, and what the forget gate multiplies.",
                output);
    set_gates(&lstm, (ag_real[]){30, -30, -0.5, 0.5});
    expect_step("with the forget gate shut and the input gate open", &lstm, x, previous,
                "c should then be the update alone. The update is no gate: it can be negative.",
                output);
    set_gates(&lstm, (ag_real[]){0.3, 0.8, -0.5, -1});
    expect_step("with all gates half open", &lstm, x, previous,
                "The input and the forget gate are each a quarter's own sigmoid.", output);
    check_scramble(&parameters, 0.5);
    expect_step("with random weights", &lstm, x, previous,
                "It is right while W and U are zeros, so the gates miss the share of x or of the "
                "previous h, or take one from c.",
                output);
}

static void expect_run(const my_lstm *lstm, int steps, const int lengths[3], bool padded)
{
    const nn_cell cell = library_cell(lstm);
    const int in = ag_size(lstm->input.weight, 0);
    const nn_recurrent library = {{cell.kind, in, cell.hidden, .layers = 1}, {{cell}}};
    ag_tensor *x = check_random_tensor(AG_SHAPE(3, steps, in));
    const nn_recurrent_result wanted = nn_recurrent_forward(&library, nn_pack(x, lengths));
    const my_run yours = my_lstm_run(lstm, x, lengths);

    expect_shape(
        "the outputs", yours.outputs, AG_SHAPE(3, steps, cell.hidden),
        yours.outputs && yours.outputs->shape.rank > 3
            ? "There is an axis too many. A slice keeps its axis, with the size 1, and "
              "then broadcasts against the state."
            : "The steps' outputs must be joined along the axis of time, padding included.");
    ag_tensor *real = nn_pack(yours.outputs, lengths).rows;
    expect_same("the outputs after the first token", ag_slice(real, 0, 0, 3),
                ag_slice(wanted.outputs.rows, 0, 0, 3),
                "The state does not start as zeros, or the output is not the new h.");
    EXPECT(check_agree(real, wanted.outputs.rows),
           padded ? "It is right without padding, so a sentence is taken to end too early, or is "
                    "given another's length."
                  : "A step does not get both h and c from the step before it, or gets the wrong "
                    "slice of x.",
           "The outputs are right after the first token, but wrong after a later one");
    EXPECT(
        check_near(ag_summarize(yours.outputs, AG_VALUES).norm, ag_summarize(real, AG_VALUES).norm),
        "A sentence of length n has its last real token at time n - 1, and no output after it.",
        "With the lengths %d, %d and %d, the outputs at the padding are not zeros", lengths[0],
        lengths[1], lengths[2]);
    const char *hint = padded ? "The padding changes the state of a sentence that has ended."
                              : "What is returned is not the state after the last step.";
    expect_same("the last h", yours.last.h, wanted.final[0].h, hint);
    expect_same("the last c", yours.last.c, wanted.final[0].c, hint);
    expect_same_gradient("the outputs", real, wanted.outputs.rows, x);
    expect_same_gradient("the last c", yours.last.c, wanted.final[0].c, x);
    expect_same_gradient("the last h", yours.last.h, wanted.final[0].h, x);
}

static void check_run(void)
{
    const my_lstm lstm = my_lstm_new(&parameters, "lstm", 5, 7);
    check_scramble(&parameters, 1);
    expect_run(&lstm, 4, (int[]){4, 4, 4}, false);
    expect_run(&lstm, 6, (int[]){check_random(2, 4), 6, 1}, true);
    expect_run(&lstm, 60, (int[]){check_random(1, 9), 2, 55}, true);
}

/* Three parameters of zeros. */
static void add_parameters(nn_parameters *list)
{
    nn_parameter_zeros(list, "the first parameter", AG_SHAPE(3, 4));
    nn_parameter_zeros(list, "the second parameter", AG_SHAPE(5));
    nn_parameter_zeros(list, "the third parameter", AG_SHAPE(2, 3));
}

/* Gives both lists the same random gradient. */
static void set_gradients(const nn_parameters *twins, double size)
{
    for (int p = 0; p < parameters.count; p++) {
        const ag_tensor *numbers = check_random_tensor(parameters.tensors[p]->shape);
        for (size_t i = 0; i < ag_count(numbers); i++)
            parameters.tensors[p]->grad[i] = twins->tensors[p]->grad[i] = size * numbers->data[i];
    }
}

static ag_tensor *gradient_of(const ag_tensor *x)
{
    return ag_constant(x->shape, x->grad);
}

static void check_clipping(void)
{
    static nn_parameters before;
    add_parameters(&parameters);
    add_parameters(&before);
    const double sizes[] = {10, 0.01, 0, 0.7}, limit = 2;
    for (size_t round = 0; round < G_N_ELEMENTS(sizes); round++) {
        set_gradients(&before, sizes[round]);
        const double norm = nn_gradient_norm(&before), yours = my_clip(&parameters, limit);
        expect_near("the norm that my_clip returns", yours, norm,
                    check_near(yours, norm * norm) ? "That is the square of the norm."
                    : check_near(yours, limit)     ? "That is the norm after clipping."
                                                   : "The norm is the length of one long vector "
                                                     "that holds every parameter's gradient.");
        for (int p = 0; p < parameters.count; p++)
            expect_same("a gradient after my_clip", gradient_of(parameters.tensors[p]),
                        ag_scale(gradient_of(before.tensors[p]), nn_clip_factor(norm, limit)),
                        norm < limit ? "This gradient was short enough, and has been changed."
                                     : "The whole gradient must keep its direction, and end with "
                                       "a length of max_norm.");
    }
}

static const char *adam_hint(int step, int parameter, const ag_tensor *yours, ag_tensor *wanted)
{
    if (!check_finite(yours))
        return "Something is divided by 0. What is t in the first step, and what keeps the "
               "divisor above 0 where the gradient is 0?";
    if (step == 1 && check_agree(yours, ag_scale(wanted, -1)))
        return "The step goes uphill.";
    if (step == 1 && parameter == 0)
        return "The first step should move each weight by almost exactly the rate. The averages "
               "start at 0, and you do not make up for that, or not for both.";
    if (step == 1)
        return "The first parameter is right, so the others share its places in m and v, or t "
               "goes up more than once in a step.";
    return "The first step is right, so m, v or t is not carried to the next one as it should be, "
           "or a β is wrong. The corrected averages must not be stored.";
}

static void check_adam(void)
{
    static nn_parameters twins;
    add_parameters(&parameters);
    add_parameters(&twins);
    const double sizes[] = {1, 1e-6, 0};
    for (size_t round = 0; round < G_N_ELEMENTS(sizes); round++) {
        check_scramble(&parameters, 0);
        check_scramble(&twins, 0);
        double mean[32] = {0}, square[32] = {0};
        my_adam adam = {0, mean, square};
        nn_optimizer library = nn_adam(&twins, 0);
        for (int step = 1; step <= 12; step++) {
            const unsigned long version = parameters.tensors[2]->version;
            library.rate = 0.5 + 0.1 * step;
            set_gradients(&twins, sizes[round] * step);
            my_adam_step(&adam, &parameters, library.rate);
            nn_optimizer_step(&library);
            for (int p = 0; p < parameters.count; p++) {
                const ag_tensor *yours = parameters.tensors[p];
                g_autofree char *what = g_strdup_printf("%s after step %d", yours->name, step);
                expect_same(what, yours, twins.tensors[p],
                            round == 1 ? "It is right until the gradients are as small as 1e-6, so "
                                         "ε has the wrong size or stands in the wrong place."
                                       : adam_hint(step, p, yours, twins.tensors[p]));
            }
            EXPECT(nn_gradient_norm(&parameters) == 0,
                   "Backward adds to what is there, so this gradient would count again.",
                   "The gradients are not zeros after a step");
            EXPECT(parameters.tensors[2]->version != version,
                   "The engine cannot see a write to ->data. autograd/parameter.h says how to tell "
                   "it.",
                   "The engine has not been told that the parameters have changed");
        }
        nn_optimizer_free(&library);
    }
}

static my_language_model language_model_new(int words, int width, int hidden)
{
    my_language_model model = {.embedding =
                                   my_embedding_new(&parameters, "embedding", words, width)};
    model.lstm = my_lstm_new(&parameters, "lstm", width, hidden);
    model.output = my_linear_new(&parameters, "output", hidden, words);
    return model;
}

/* The cross-entropy of each token, packed as in nn/layers/sequences.h. The model reads <sos> and
 * then the sentence, so it is always one token behind what it must predict. */
static ag_tensor *surprises(const my_language_model *model, int batch,
                            const nn_sentence sentences[])
{
    const nn_sequences targets = nn_pack_sentences(batch, sentences);
    ag_tensor *start = ag_add(ag_constant(AG_SHAPE(batch, 1), NULL), ag_scalar(NN_SOS));
    ag_tensor *x = my_embedding_forward(&model->embedding, ag_concat(start, nn_unpack(targets), 1));
    ag_tensor *outputs = my_lstm_run(&model->lstm, x, targets.packing->length).outputs;
    ag_tensor *logits = my_linear_forward(&model->output, nn_pack_like(targets, outputs));
    return ag_cross_entropy(logits, targets.rows);
}

enum { WORDS = 6, LONGEST = 3, DRAWS = 2000 };

/* Each beginning of a sentence must be drawn about as often as its probability says. */
static void expect_frequencies(const my_language_model *model, int drawn[DRAWS][LONGEST + 1],
                               int length)
{
    const char *hints[] = {
        "The first token is not drawn from the softmax of the logits that follow NN_SOS, with "
        "one random number for the whole draw.",
        "The first token is right. The second step is not fed the token that was drawn, does not "
        "get the first step's state, or uses the same random number again.",
        "Two tokens are right, but the state is not carried on in full."};
    for (int code = 0; code < pow(WORDS, length); code++) {
        const int ids[] = {code % WORDS, code / WORDS % WORDS, code / WORDS / WORDS};
        if ((length > 1 && ids[0] == NN_EOS) || (length > 2 && ids[1] == NN_EOS))
            continue;
        ag_tape_reset();
        ag_tensor *surprise = ag_sum(surprises(model, 1, &(nn_sentence){ids, length}));
        const double expected = DRAWS * exp(-(double)ag_value(surprise, 0));
        int count = 0;
        for (int i = 0; i < DRAWS; i++)
            count += memcmp(drawn[i], ids, length * sizeof *ids) == 0;
        EXPECT(fabs(count - expected) < 6 * sqrt(expected) + 6, hints[length - 1],
               "Of %d sentences, %d begin with a certain %d token%s, where about %.0f should",
               DRAWS, count, length, length > 1 ? "s" : "", expected);
    }
}

static void check_writing(void)
{
    const my_language_model model = language_model_new(WORDS, 4, 8);
    static int drawn[DRAWS][LONGEST + 1];
    ag_random random = ag_random_new();
    for (int round = 0; round < 4; round++) {
        check_scramble(&parameters, 2);
        model.output.bias->data[NN_PAD] = model.output.bias->data[NN_SOS] = -50;
        memset(drawn, -1, sizeof drawn);
        for (int i = 0; i < DRAWS; i++) {
            ag_tape_reset();
            const int length = my_write_sentence(&model, &random, drawn[i], LONGEST);
            int end = 1;
            while (end < LONGEST && drawn[i][end - 1] != NN_EOS)
                end++;
            EXPECT(
                length == end && drawn[i][LONGEST] == -1,
                "The sentence must end at its first NN_EOS, which is written and counted, or "
                "else with exactly `most` tokens.",
                "With most = %d, the ids are %d %d %d %d (-1 is untouched), and the length is %d",
                LONGEST, drawn[i][0], drawn[i][1], drawn[i][2], drawn[i][3], length);
        }
        for (int length = 1; length <= LONGEST; length++)
            expect_frequencies(&model, drawn, length);
    }
}

/* The mean cross-entropy of a token in one pass over the targets. With `adam` it also learns. */
static double one_pass(const my_language_model *model, const nn_dataset *data, int epoch,
                       my_adam *adam)
{
    enum { BATCH = 32 };
    g_autoptr(nn_batches) batches = nn_batches_new(data, BATCH, 1, epoch);
    double total = 0;
    for (int b = 0, count; b < batches->count; b++) {
        const nn_example *pairs = nn_batches_examples(batches, b, &count);
        nn_sentence sentences[BATCH];
        for (int i = 0; i < count; i++)
            sentences[i] = pairs[i].target;
        ag_tape_reset();
        ag_tensor *each = surprises(model, count, sentences);
        total += ag_value(ag_sum(each), 0);
        if (adam) {
            ag_backward(ag_mean(each));
            my_clip(&parameters, 1);
            my_adam_step(adam, &parameters, 0.02 / epoch);
        }
    }
    return total / nn_target_tokens(data->count, data->examples);
}

static void check_language_model(void)
{
    enum { EPOCHS = 3, MARK = 12, MOST = 40 };
    const check_corpus corpus = check_corpus_new(check_settings());
    const int words = nn_vocab_size(corpus.translator->vocab[NN_TARGET]);
    const my_language_model model = language_model_new(words, 32, 64);
    const size_t weights = nn_parameters_size(&parameters);
    g_autofree double *averages = g_new0(double, 2 * weights);
    my_adam adam = {0, averages, averages + weights};
    printf("  The model sees only the target sentences, which have %d different tokens.\n", words);
    for (int epoch = 1; epoch <= EPOCHS; epoch++)
        printf("  In epoch %d, the perplexity is %.1f.\n", epoch,
               exp(one_pass(&model, corpus.training_ids, epoch, &adam)));

    printf("  Your model writes:\n");
    ag_random random = ag_random_new();
    for (int i = 0, ids[MOST]; i < 8; i++) {
        const int length = my_write_sentence(&model, &random, ids, MOST);
        g_autofree char *text = check_text_of(corpus.translator, ids, length);
        printf("    %s\n", text);
    }
    const double perplexity = exp(one_pass(&model, corpus.test_ids, 1, NULL));
    expect_mark("perplexity on new sentences", perplexity, perplexity <= MARK, MARK,
                "Lower is better. Each piece is right alone, so look at the starting values, and "
                "at anything that you keep in a static variable.");
}

const check_part check_parts[] = {
    {"Embedding and Linear", 15, .check = check_layers},
    {"one step of an LSTM", 15, .check = check_step},
    {"the LSTM over a padded batch", 20, .check = check_run},
    {"clipping", 10, .check = check_clipping},
    {"Adam", 15, .check = check_adam},
    {"writing a sentence", 15, .check = check_writing},
    {"training a language model", 10, .check = check_language_model, .trains = true},
    {0}};
