/* The checks that fit any normalizer. */
#include "nn/battery/general.h"

enum { SOURCE = 7 };

static ag_tensor *weights_of(const void *kind, ag_tensor *scores)
{
    return nn_normalize_scores(kind, scores, ag_scalar(1));
}

static ag_tensor *scores_of(ag_shape shape, double size)
{
    return ag_fill_uniform(ag_variable(shape, NULL), size);
}

/* A recurrent model's scores have two axes or three, and a Transformer's have four. */
static bool check_axis(nn_report *report, const void *kind)
{
    const ag_shape shapes[] = {AG_SHAPE(3, SOURCE), AG_SHAPE(2, 3, SOURCE),
                               AG_SHAPE(2, 4, 3, SOURCE)};
    for (int i = 0; i < 3; i++) {
        ag_tensor *scores = scores_of(shapes[i], 2), *weights = weights_of(kind, scores);
        if (isinf(nn_largest(weights))) /* a later check traces it */
            return true;
        const int rows = ag_count(scores) / SOURCE;
        ag_tensor *last = ag_slice(ag_reshape(scores, AG_SHAPE(rows, SOURCE)), 0, rows - 1, rows);
        if (!nn_same_values(
                weights_of(kind, last),
                ag_slice(ag_reshape(weights, AG_SHAPE(rows, SOURCE)), 0, rows - 1, rows)))
            return nn_wrong(report,
                            "in scores of %s, a row's weights depend on the other rows or on the "
                            "shape: every sum, maximum and size must be of the last axis, -1",
                            ag_shape_text(shapes[i]).text);
    }
    return true;
}

/* Each token's first number is its score. */
static ag_tensor *padded_weights(const void *kind, ag_tensor *x, const int lengths[])
{
    ag_tensor *mask = nn_padding_mask(nn_pack(x, lengths).packing);
    ag_tensor *scores = ag_squeeze(ag_slice(x, 1, 0, ag_size(mask, 1)), 2);
    return nn_normalize_scores(kind, scores, mask);
}

static bool check_sums(nn_report *report, const void *kind)
{
    const double sizes[] = {1, 0.1, 5, 0};
    const int lengths[] = {SOURCE, 2, 1, 40};
    for (int i = 0; i < 16; i++) {
        ag_tensor *weights = weights_of(kind, scores_of(AG_SHAPE(9, lengths[i / 4]), sizes[i % 4]));
        const ag_summary each = ag_summarize(weights, AG_VALUES),
                         sums = ag_summarize(ag_sum_over(weights, 1), AG_VALUES);
        if (each.not_finite)
            return nn_wrong(
                report,
                "%d scores of size %g give weights that are not finite: look for a divisor of 0",
                lengths[i / 4], sizes[i % 4]);
        if (each.least < -1e-6)
            return nn_wrong_unless(report, NN_BREAKS_HABIT,
                                   "a weight is %.3g, but none may be below 0", each.least);
        if (nn_sums_to_one(weights, 1))
            continue;
        /* Some let attention rest when all scores are low, and give all the weight when they are
         * high. */
        bool abstains =
            sums.greatest < 1 &&
            nn_sums_to_one(
                weights_of(kind, ag_add(scores_of(AG_SHAPE(9, SOURCE), 1), ag_scalar(20))), 1);
        return (abstains ? nn_unusual : nn_wrong_unless)(
            report, NN_BREAKS_HABIT,
            "the weights of %d scores of size %g sum to %.4g, not 1: divide by the sum of the very "
            "numbers that are returned, or check the threshold",
            lengths[i / 4], sizes[i % 4],
            fabs(sums.least - 1) > fabs(sums.greatest - 1) ? sums.least : sums.greatest);
    }
    return true;
}

static bool check_order(nn_report *report, const void *kind)
{
    const ag_tensor *rising = weights_of(kind, ag_constant(AG_SHAPE(1, 3), (ag_real[]){0.5, 1, 2}));
    const ag_tensor *falling =
        weights_of(kind, ag_constant(AG_SHAPE(1, 3), (ag_real[]){2, 1, 0.5}));
    const ag_tensor *negative =
        weights_of(kind, ag_constant(AG_SHAPE(1, 3), (ag_real[]){-3, 0.5, 1}));
    if (!(ag_value(falling, 0) > ag_value(rising, 0)))
        return nn_wrong_unless(report, NN_BREAKS_HABIT,
                               "a higher score does not get more weight: check the signs");
    if (!nn_nearly_equal(ag_value(falling, 0), ag_value(rising, 2)))
        return nn_unusual(report, NN_BREAKS_HABIT,
                          "a weight depends on its position, and not only on the scores");
    return ag_value(negative, 0) <= ag_value(negative, 2) ||
           nn_unusual(report, NN_BREAKS_HABIT, "a score of -3 gets more weight than one of 1");
}

static ag_tensor *outcome(const void *kind)
{
    ag_tensor *scores = scores_of(AG_SHAPE(3, 40), 1);
    return weights_of(kind, ag_mul(scores, ag_constant(AG_SHAPE(3, 1), (ag_real[]){0.5, 4, 60})));
}

nn_remark nn_check_normalizer(const nn_normalizer_kind *kind)
{
    nn_report report = nn_report_begin(kind->on_purpose);
    (void)(check_axis(&report, kind) &&
           nn_check_as_layer(&report, (nn_layer_test){padded_weights, kind, .width = 1}) &&
           check_sums(&report, kind) && check_order(&report, kind) &&
           NN_CHECK_SETTINGS(&report, kind, outcome));
    return nn_report_end(&report);
}
