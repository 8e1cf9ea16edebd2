/* The checks of assignment 3. The loss and the loop are tried on a model from the library, so they
 * earn their points even if the student's own model is wrong. */
#include "examples/assignments/3_seq2seq/my_seq2seq.h"
#include "examples/assignments/checks/corpus.h"
#include "examples/assignments/checks/models.h"

static void check_encoder(void)
{
    expect_encoder(
        check_model("my_seq2seq"), HIDDEN,
        (check_encoder_hints){
            .blind = "Between them, the two directions should have read the whole sentence at "
                     "every place. One does not carry its state on or runs the wrong way, or its "
                     "states are stored in the order of reading and not by their place.",
            .unordered = "The states are a sum over the tokens, and not a recurrence.",
            .padding = "Padding changes a state. Which direction meets the padding before it meets "
                       "the words?"});
}

static void expect_attention(const int lengths[3], double size, const char *hint)
{
    const int source = lengths[1], width = check_random(6, 8);
    ag_tensor *query = ag_scale(check_random_tensor(AG_SHAPE(3, width)), size);
    ag_tensor *states = check_random_tensor(AG_SHAPE(3, source, width));
    if (size > 1) /* every score is then far below zero, and the first is the least so */
        for (size_t i = 0; i < ag_count(states); i++) {
            const size_t sentence = i / width / source, place = i / width % source;
            states->data[i] = -query->data[sentence * width + i % width] * (place + 1);
        }
    const nn_attention dot = nn_attention_new(NULL, "dot", nn_score_named("dot"), width, width);
    const nn_memory memory = nn_attention_memory(&dot, nn_pack(states, lengths));
    const nn_attended wanted = nn_attend(&dot, query, memory);
    const nn_attended yours = my_attend(query, states, memory.mask);

    expect_shape("the weights", yours.weights, AG_SHAPE(3, source),
                 "Each sentence has one weight for each place in its source.");
    if (lengths[0] == source)
        expect_same("the sum of each sentence's weights", ag_sum_over(yours.weights, 1),
                    ag_sum_over(wanted.weights, 1),
                    "The softmax is missing, or it runs along another axis than the source's.");
    expect_same("the weights", yours.weights, wanted.weights, hint);
    expect_same("the context", yours.context, wanted.context,
                "The weights are right, but the context is not the sum of the states, each times "
                "its weight.");
    if (size <= 1) {
        expect_same_gradient("the context", yours.context, wanted.context, states);
        expect_same_gradient("the context", yours.context, wanted.context, query);
    }
}

static void check_attention(void)
{
    expect_attention((int[]){5, 5, 5}, 0.5,
                     "A score is not the plain dot product of the query with that state.");
    expect_attention((int[]){check_random(2, 4), 5, 1}, 0.5,
                     "It is right without padding. The padding still takes a share of the softmax: "
                     "a score of 0 gets e^0, and masking afterwards is too late.");
    expect_attention((int[]){2, 4, 3}, 300,
                     "Here the real scores are near -1,000,000. The padding's score is not low "
                     "enough to lose against them, or a power has overflowed.");
}

static void expect_moving_state(const nn_model *model)
{
    const nn_sentence sources[] = {check_sentence(5), check_sentence(5)};
    nn_decoding decoding = model->encode(model, nn_pack_sentences(2, sources));
    const nn_bundle before = decoding.state;
    model->step(model, ag_ids(2, (int[]){NN_SOS, NN_SOS}), &decoding);
    bool tells_of_the_source = false;
    for (int p = 0; p < NN_BUNDLE_SIZE; p++) {
        ag_tensor *old = before.part[p], *now = decoding.state.part[p];
        if (!old)
            continue;
        tells_of_the_source |= check_differ(ag_slice(old, 0, 0, 1), ag_slice(old, 0, 1, 2));
        EXPECT(now && (!ag_shape_equal(old->shape, now->shape) || check_differ(old, now)),
               "The new value is not stored. An LSTM has two to store, and whatever never changes "
               "belongs in the memory.",
               "After a step, state.part[%d] is not replaced", p);
    }
    EXPECT(tells_of_the_source, "The decoder does not start from the encoder's final states.",
           "Two different sentences give the decoder the same first state");
}

static void check_decoder(void)
{
    expect_decoder(
        check_model("my_seq2seq"),
        (check_decoder_hints){
            .forgetful = "Every step starts from the same state, because the new one does not get "
                         "back into *decoding.",
            .deaf = "Attention's context does not reach the logits.",
            .padding = "The mask that attention gets does not mark this sentence's padding."});
    expect_moving_state(check_model("my_seq2seq"));
}

static void expect_masked_loss(const int lengths[3], const char *hint)
{
    nn_sentence sentences[3];
    for (int i = 0; i < 3; i++)
        sentences[i] = check_sentence(lengths[i]);
    const nn_sequences targets = nn_pack_sentences(3, sentences);
    const int steps = targets.packing->steps, tokens = ag_size(targets.rows, 0);
    ag_tensor *logits = check_random_tensor(AG_SHAPE(3, steps, TARGET_WORDS));
    ag_tensor *wanted = ag_mean(ag_cross_entropy(nn_pack_like(targets, logits), targets.rows));
    ag_tensor *yours = my_masked_loss(logits, nn_unpack(targets));
    EXPECT(yours && ag_count(yours) == 1, "The tokens' losses are not added up.",
           "The loss is not a single number");
    const double value = ag_value(yours, 0), sum = tokens * ag_value(wanted, 0);
    expect_near("the loss", value, ag_value(wanted, 0),
                check_near(value, sum)       ? "That is the sum over the tokens."
                : check_near(value, sum / 3) ? "That is the loss of a sentence, not of a token."
                : check_near(value, sum / (3 * steps))
                    ? "The padding stays out of the sum, but it is still in the count."
                    : hint);
    expect_same_gradient("the loss", ag_sum(yours), wanted, logits);
}

static void check_masked_loss(void)
{
    expect_masked_loss((int[]){4, 4, 4},
                       "There is no padding here. Some logits meet another place's target, <eos> "
                       "is left out, or a softmax is taken twice.");
    expect_masked_loss((int[]){check_random(2, 4), 7, 1},
                       "It is right without padding. Either the padding adds to the loss, or the "
                       "tokens of a short sentence weigh more than those of a long one.");
}

/* ---- A model of the library's, which notes how it is called ---- */

enum { PAIRS = 30, BATCH = 4, EPOCHS = 3, BATCHES = (PAIRS + BATCH - 1) / BATCH, MOST_CALLS = 256 };

static struct {
    nn_model real;
    int encodings, size[MOST_CALLS], pair[MOST_CALLS][PAIRS]; /* which pairs each batch held */
    int steps, fed[MOST_CALLS]; /* the token that the first row got in each step */
    bool stale;                 /* a batch began with the last one's loss still on the tape */
} spy;

static nn_decoding spy_encode(const nn_model *model, nn_sequences source)
{
    const int call = MIN(spy.encodings, MOST_CALLS - 1);
    spy.encodings++;
    spy.size[call] = source.packing->batch;
    for (int i = 0; i < MIN(spy.size[call], PAIRS); i++)
        spy.pair[call][i] =
            (int)ag_value(source.rows, nn_row(source.packing, i, 0)) - NN_SPECIAL_TOKENS;
    for (const ag_tensor *x = ag_tape_first(); x; x = x->next)
        spy.stale |= x->differentiated;
    return spy.real.encode(model, source);
}

static nn_prediction spy_step(const nn_model *model, ag_tensor *previous, nn_decoding *decoding)
{
    expect_shape("the tokens that a step is fed", previous,
                 AG_SHAPE(ag_size(decoding->state.part[0], 0)),
                 "A step takes a plain list, with one id for each sentence.");
    if (spy.steps < MOST_CALLS)
        spy.fed[spy.steps++] = (int)ag_value(previous, 0);
    return spy.real.step(model, previous, decoding);
}

/* The same weights at each call. */
static nn_model *library_model(void)
{
    ag_set_step(1);
    nn_model *model = nn_seq2seq_new((nn_seq2seq_config){
        NN_SPECIAL_TOKENS + PAIRS, TARGET_WORDS, EMBED, HIDDEN, 1, .cell = nn_cell_named("gru")});
    check_scramble(&model->parameters, 1);
    return model;
}

static nn_model *watched_model(void)
{
    nn_model *model = library_model();
    spy.real = *model;
    model->encode = spy_encode;
    model->step = spy_step;
    return model;
}

/* The first token of each source tells which pair it is. */
static void make_pairs(nn_example pairs[PAIRS])
{
    static int sources[PAIRS][8], targets[PAIRS][8];
    for (int i = 0; i < PAIRS; i++) {
        const nn_sentence source = check_sentence(check_random(2, 6));
        const nn_sentence target = check_sentence(i % 3 == 0 ? 3 : check_random(4, 8));
        memcpy(sources[i], source.ids, source.length * sizeof(int));
        memcpy(targets[i], target.ids, target.length * sizeof(int));
        sources[i][0] = NN_SPECIAL_TOKENS + i;
        pairs[i] = (nn_example){{sources[i], source.length}, {targets[i], target.length}};
    }
}

static ag_tensor *library_loss(const nn_model *model, int count, const nn_example pairs[])
{
    const nn_batch batch = nn_pack_examples(count, pairs);
    return nn_model_loss(model, batch.source, batch.target);
}

static void check_teacher_forcing(void)
{
    nn_example pairs[PAIRS];
    make_pairs(pairs);
    const nn_model *model = watched_model();
    for (int count = 1; count <= 5; count += 4) {
        ag_tensor *yours = my_batch_loss(model, count, pairs);
        const int *target = pairs[0].target.ids;
        if (count == 1) {
            EXPECT(spy.steps == 3, "There is one step for each target token, <eos> included.",
                   "A target of 3 tokens takes %d steps", spy.steps);
            EXPECT(spy.fed[0] == NN_SOS && spy.fed[1] == target[0] && spy.fed[2] == target[1],
                   spy.fed[0] == target[0] ? "The decoder is shown the very token that it should "
                                             "predict, so it would only learn to copy."
                   : spy.fed[0] != NN_SOS  ? "A translation does not start with that token."
                                           : "A step is not fed the true token before its own.",
                   "For the target %d %d %d, the steps are fed %d, %d and %d", target[0], target[1],
                   target[2], spy.fed[0], spy.fed[1], spy.fed[2]);
        }
        EXPECT(yours && ag_count(yours) == 1, "See part 4.", "The loss is not a single number");
        ag_tensor *wanted = library_loss(model, count, pairs);
        expect_near(count == 1 ? "the loss of one pair" : "the loss of five pairs",
                    ag_value(yours, 0), ag_value(wanted, 0),
                    count == 1 ? "The steps are fed the right tokens. Either each starts again "
                                 "from the first state, or its logits meet the wrong target."
                               : "It is right for one pair. In a batch, the loop ends before the "
                                 "longest target does, the padding is not NN_PAD, or the axes of "
                                 "batch and time are mixed up.");
        expect_same_gradient("the loss", ag_sum(yours), wanted, model->parameters.tensors[0]);
    }
}

static void expect_epochs(void)
{
    EXPECT(spy.encodings == EPOCHS * BATCHES,
           "Each epoch needs one step for each batch, and the last batch is smaller than the rest.",
           "%d epochs over %d pairs in batches of %d take %d steps, and should take %d", EPOCHS,
           PAIRS, BATCH, spy.encodings, EPOCHS * BATCHES);
    EXPECT(!spy.stale, "The tape is never emptied, so memory grows with every step.",
           "A step begins with the tensors of an earlier step still there");
    for (int epoch = 0; epoch < EPOCHS; epoch++) {
        int seen[PAIRS] = {0};
        for (int call = epoch * BATCHES; call < (epoch + 1) * BATCHES; call++)
            for (int i = 0; i < MIN(spy.size[call], PAIRS); i++)
                seen[CLAMP(spy.pair[call][i], 0, PAIRS - 1)]++;
        for (int i = 0; i < PAIRS; i++)
            EXPECT(seen[i] == 1, "An epoch must deal every pair into exactly one batch.",
                   "In epoch %d, pair %d is used %d times", epoch + 1, i, seen[i]);
    }
    EXPECT(memcmp(spy.pair[0], spy.pair[BATCHES], 2 * BATCHES * sizeof spy.pair[0]) != 0,
           "The pairs are not shuffled anew for each epoch.",
           "Every epoch has the same batches in the same order");
}

typedef enum { RIGHT, UNTRAINED, NO_CLIPPING, STEADY_RATE, LATE_RATE, FORGETFUL, WAYS } way;

/* How far the student's weights are from those that the same batches give, trained in that way. */
static double distance(const nn_model *yours, const nn_example pairs[], my_plan plan, way how)
{
    enum { STEPS = EPOCHS * BATCHES };
    nn_model *model = library_model();
    nn_optimizer adam = {0};
    for (int step = 0; step < STEPS && how != UNTRAINED; step++) {
        if (step == 0 || (how == FORGETFUL && step % BATCHES == 0))
            adam = nn_adam(&model->parameters, plan.rate);
        adam.max_norm = how == NO_CLIPPING ? 0 : plan.max_norm;
        if (how != STEADY_RATE)
            adam.rate = plan.rate / STEPS * (STEPS - step - (how == LATE_RATE));
        nn_example batch[PAIRS];
        for (int i = 0; i < spy.size[step]; i++)
            batch[i] = pairs[spy.pair[step][i]];
        ag_tape_reset();
        ag_backward(library_loss(model, spy.size[step], batch));
        nn_optimizer_step(&adam);
    }
    double length = 0;
    for (int p = 0; p < model->parameters.count; p++) {
        ag_tensor *gap = ag_sub(model->parameters.tensors[p], yours->parameters.tensors[p]);
        length = hypot(length, ag_summarize(gap, AG_VALUES).norm);
    }
    return length;
}

static void check_loop(void)
{
    nn_example pairs[PAIRS];
    make_pairs(pairs);
    const my_plan plan = {EPOCHS, BATCH, .rate = 0.01, .max_norm = 0.1};
    nn_model *model = watched_model();
    my_train(model, PAIRS, pairs, plan);
    expect_epochs();

    const char *hints[WAYS] = {
        [UNTRAINED] = "The weights have not moved: backward or the optimizer's step is missing.",
        [NO_CLIPPING] = "They are what training without clipping would give.",
        [STEADY_RATE] = "They are what a rate that never falls would give. Is the division in "
                        "your formula one of whole numbers?",
        [LATE_RATE] = "The rate falls one step too early. The first step is number 0.",
        [FORGETFUL] = "They are what an Adam that forgets its averages at each epoch would give."};
    const char *complaint = "The batches are right, but the weights after training are not";
    const double tolerance = 0.005 * distance(model, pairs, plan, UNTRAINED);
    if (distance(model, pairs, plan, RIGHT) <= tolerance)
        return;
    for (way how = UNTRAINED; how < WAYS; how++)
        EXPECT(distance(model, pairs, plan, how) > tolerance, hints[how], "%s", complaint);
    check_fail("One Adam must last through all steps, and each step needs its own rate, set before "
               "the update. The rate depends on the steps of all epochs together, and each epoch's "
               "last, smaller batch is a step too.",
               "%s", complaint);
}

static void check_translator(void)
{
    nn_settings settings = check_settings();
    settings.architecture = "my_seq2seq";
    const check_corpus corpus = check_corpus_new(settings);
    my_train(corpus.translator->model, corpus.training_ids->count, corpus.training_ids->examples,
             (my_plan){settings.epochs, settings.batch, settings.lr, settings.clip});
    corpus.translator->epoch = settings.epochs;
    GError *error = NULL;
    nn_translator_save(corpus.translator, check_path("model.safetensors"), &error);
    expect_no_error(error);
    expect_bleu(&corpus, 50,
                "The pieces work, but this model learns too slowly. Hold encode and step against "
                "the handout's equations, line by line: the decoder's first state, what the query "
                "is, and what stands between the context and the logits.");
}

const check_part check_parts[] = {
    {"the encoder", 20, .check = check_encoder},
    {"attention", 15, .check = check_attention},
    {"the decoder", 15, .check = check_decoder},
    {"the masked loss", 10, .check = check_masked_loss},
    {"teacher forcing", 10, .check = check_teacher_forcing},
    {"the training loop", 15, .check = check_loop},
    {"training your translator", 15, .check = check_translator, .trains = true},
    {0}};
