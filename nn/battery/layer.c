/* The checks that fit any layer. All sizes differ, so that a mixed-up axis shows. */
#include "nn/battery/general.h"

enum { BATCH = 3, TIME = 5, MORE_PADDING = 2, DEFAULT_WIDTH = 6 };
static const int LENGTHS[BATCH] = {4, 1, TIME};

/* The same real tokens every time. What lies in the padding depends on `junk`; 0 leaves zeros. */
static ag_tensor *input(const nn_layer_test *test, int time, int junk)
{
    ag_tensor *x = ag_variable(AG_SHAPE(BATCH, time, test->width), NULL);
    for (int token = 0; token < BATCH * time; token++) {
        int sentence = token / time, position = token % time;
        bool real = position < LENGTHS[sentence];
        ag_random random = {1000 * sentence + position + (real ? 0 : 100 * junk)};
        for (int i = 0; i < test->width; i++) {
            double value = real || junk ? 2 * ag_random_uniform(&random) - 1 : 0;
            x->data[token * test->width + i] = test->positive_inputs ? 1.5 + value : value;
        }
    }
    return x;
}

static ag_tensor *run(const nn_layer_test *test, ag_tensor *x)
{
    return test->forward(test->layer, x, LENGTHS);
}

/* One sentence's part of a result, without its padding. */
static ag_tensor *real_part(ag_tensor *y, int row, int length, bool has_time)
{
    y = ag_slice(y, 0, row, row + 1);
    return has_time ? ag_slice(y, 1, 0, length) : y;
}

/* The real parts of all sentences, as one list. */
static ag_tensor *real_parts(ag_tensor *y, bool has_time)
{
    ag_tensor *parts[BATCH];
    for (int sentence = 0; sentence < BATCH; sentence++) {
        ag_tensor *part = real_part(y, sentence, LENGTHS[sentence], has_time);
        parts[sentence] = ag_reshape(part, AG_SHAPE(ag_count(part)));
    }
    return ag_concat_all(BATCH, parts, 0);
}

static bool check_batch_independence(nn_report *report, const nn_layer_test *test, bool has_time)
{
    ag_tape_reset();
    ag_tensor *before = run(test, input(test, TIME, 1));
    for (int changed = 0; changed < BATCH; changed++) {
        ag_tensor *x = input(test, TIME, 1);
        for (int i = 0; i < LENGTHS[changed] * test->width; i++)
            x->data[changed * TIME * test->width + i] += 0.3 + 0.1 * (i % 3);
        ag_tensor *after = run(test, x);
        for (int other = 0; other < BATCH; other++)
            if (other != changed &&
                !nn_same_values(real_part(before, other, LENGTHS[other], has_time),
                                real_part(after, other, LENGTHS[other], has_time)))
                return nn_wrong(
                    report,
                    "changing sentence %d of a batch changes the result for sentence %d: some op "
                    "mixes values along the batch axis, as a sum or softmax over axis 0 does, or "
                    "takes neighbouring packed rows for neighbouring tokens%s",
                    changed, other, nn_hint_at_mixing().text);
    }
    return true;
}

static bool check_padding(nn_report *report, const nn_layer_test *test, bool has_time)
{
    ag_tape_reset();
    ag_tensor *plain = run(test, input(test, TIME, 0));
    ag_tensor *expected = real_parts(plain, has_time);
    const nn_place_text hint = nn_hint_at_mixing();
    if (!nn_same_values(expected, real_parts(run(test, input(test, TIME, 2)), has_time)))
        return nn_wrong(report,
                        "the values in the padding reach the result: mask the positions past "
                        "each sentence's length%s",
                        hint.text);
    if (!nn_same_values(expected,
                        real_parts(run(test, input(test, TIME + MORE_PADDING, 0)), has_time)))
        return nn_wrong(report,
                        "the amount of padding changes the result: count only the positions "
                        "within each sentence's length%s",
                        hint.text);
    for (int sentence = 0; sentence < BATCH; sentence++) {
        int length = LENGTHS[sentence];
        ag_tensor *alone = ag_dense(real_part(input(test, TIME, 0), sentence, length, true));
        if (!nn_same_values(
                real_part(plain, sentence, length, has_time),
                real_part(test->forward(test->layer, alone, &length), 0, length, has_time)))
            return nn_wrong(report,
                            "sentence %d gives one result alone, and another when it is padded in "
                            "a batch: the padding is not masked, or the longest length or the "
                            "batch's size stands in for its own length%s",
                            sentence, hint.text);
    }
    return true;
}

typedef struct {
    nn_layer_test test;
    bool has_time; /* the result has a time axis */
    ag_tensor *x;
} trial;

static ag_tensor *real_outputs(const void *data)
{
    const trial *t = data;
    return real_parts(run(&t->test, t->x), t->has_time);
}

/* On a fresh tape. */
static nn_computation computation_of(trial *t)
{
    ag_tape_reset();
    t->x = input(&t->test, TIME, 1);
    return (nn_computation){real_outputs, t, t->x, t->test.parameters};
}

static bool start_trial(nn_report *report, trial *t, nn_layer_test test)
{
    test.width = test.width ? test.width : DEFAULT_WIDTH;
    ag_shape shape = run(&test, input(&test, TIME, 1))->shape;
    ag_tensor *one_token = test.forward(test.layer, input(&test, 1, 1), (int[BATCH]){1, 1, 1});
    *t = (trial){test, .has_time = !ag_shape_equal(shape, one_token->shape)};
    if (shape.rank < 1 || shape.size[0] != BATCH || (t->has_time && shape.size[1] != TIME))
        return nn_wrong(
            report, "an input of [%d, %d, %d] gives %s, which does not begin with the batch axis%s",
            BATCH, TIME, test.width, ag_shape_text(shape).text,
            t->has_time ? " and then time" : "");
    return true;
}

/* The order matters: each check takes for granted what the ones before it showed. */
bool nn_check_as_layer(nn_report *report, nn_layer_test test)
{
    trial t;
    return start_trial(report, &t, test) &&
           nn_check_finite(report, computation_of(&t), "on ordinary inputs") &&
           nn_check_modes(report, computation_of(&t)) &&
           check_batch_independence(report, &t.test, t.has_time) &&
           check_padding(report, &t.test, t.has_time) &&
           nn_check_tape(report, computation_of(&t)) &&
           (test.may_overflow || nn_check_large_inputs(report, computation_of(&t)));
}

bool nn_check_layer_parameters(nn_report *report, nn_layer_test test)
{
    trial t;
    return start_trial(report, &t, test) && nn_check_parameters(report, computation_of(&t));
}

nn_remark nn_check_layer(nn_layer_test test)
{
    nn_report report = nn_report_begin(test.on_purpose);
    if (nn_check_as_layer(&report, test))
        nn_check_layer_parameters(&report, test);
    return nn_report_end(&report);
}

typedef struct {
    ag_tensor *(*op)(ag_tensor *x);
} op_holder;

static ag_tensor *op_on_each_token(const void *holder, ag_tensor *x, const int lengths[])
{
    nn_sequences tokens = nn_pack(x, lengths);
    return nn_unpack(nn_with_rows(tokens, ((const op_holder *)holder)->op(tokens.rows)));
}

nn_remark nn_check_op(ag_tensor *(*op)(ag_tensor *x), nn_layer_test test)
{
    test.forward = op_on_each_token;
    test.layer = &(op_holder){op};
    return nn_check_layer(test);
}
