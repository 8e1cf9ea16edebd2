/* The checks that fit attention with any score. */
#include "nn/battery/general.h"

enum { BATCH = 2, SOURCE = 5, WIDTH = 48 };
static const int FULL[BATCH] = {SOURCE, SOURCE}, RAGGED[BATCH] = {SOURCE - 1, SOURCE};

static nn_attended attend(const nn_attention *attention, ag_tensor *query, ag_tensor *states,
                          const int lengths[])
{
    return nn_attend(attention, query, nn_attention_memory(attention, nn_pack(states, lengths)));
}

/* Small enough that even a plain dot product spreads its weight. */
static ag_tensor *small_variable(ag_shape shape)
{
    return ag_fill_uniform(ag_variable(shape, NULL), 0.5);
}

static ag_tensor *queries_for(const nn_attention *attention)
{
    return small_variable(AG_SHAPE(BATCH, attention->query_width));
}

static ag_tensor *states_for(const nn_attention *attention)
{
    return small_variable(AG_SHAPE(BATCH, SOURCE, attention->state_width));
}

static bool check_weights(nn_report *report, const nn_attention *attention)
{
    ag_tensor *query = queries_for(attention), *states = states_for(attention);
    ag_tensor *weights = attend(attention, query, states, RAGGED).weights;
    if (isinf(nn_largest(weights))) /* a later check traces it */
        return true;
    double on_padding = ag_value(weights, SOURCE - 1), on_first = ag_value(weights, 0);
    if (on_padding > 0 && on_first == 0)
        return nn_wrong(
            report,
            "all attention goes to the padding and none to the words: the mask is inverted");
    if (on_padding != 0)
        return nn_wrong(report,
                        "a padding position gets attention weight %.3g: the mask is missing",
                        on_padding);

    nn_attended unpadded = attend(attention, query, states, FULL);
    if (!nn_sums_to_one(unpadded.weights, 1) && nn_sums_to_one(unpadded.weights, 0))
        return nn_wrong(report, "attention weights sum to 1 over the batch, not over source "
                                "positions: check the softmax axis");
    if (!nn_sums_to_one(unpadded.weights, 1))
        return nn_wrong(report,
                        "attention weights do not sum to 1 over source positions: they must "
                        "come from a softmax");
    if (!nn_sums_to_one(weights, 1))
        return nn_wrong(report, "a padded sentence's weights do not sum to 1: the padding took its "
                                "share, so mask the scores before the softmax");
    ag_tensor *average = ag_sum_over(ag_mul(ag_unsqueeze(unpadded.weights, 2), states), 1);
    return nn_same_values(unpadded.context, ag_squeeze(average, 1)) ||
           nn_wrong(report, "the context is not the weighted sum of the states");
}

static bool check_dependence(nn_report *report, const nn_attention *attention)
{
    ag_tape_reset();
    ag_tensor *query = queries_for(attention), *states = states_for(attention);
    ag_tensor *weights = attend(attention, query, states, FULL).weights;
    const nn_place_text hint = nn_hint_at_mixing();
    nn_backward_from(ag_log(ag_add(weights, ag_scalar(1e-9))));
    if (!nn_has_gradient(query) && !nn_has_gradient(states))
        return nn_wrong_unless(report, NN_IGNORES_INPUT,
                               "the weights depend on neither the query nor the keys: "
                               "look for a factor of 0, as a division of whole numbers gives, or a "
                               "sum that is always the same");
    if (!nn_has_gradient(query))
        return nn_wrong_unless(
            report, NN_IGNORES_INPUT,
            "the weights ignore the query. Softmax cancels what is added to all scores alike, so "
            "query and key must meet in a product, or inside a tanh");
    if (!nn_has_gradient(states) && nn_largest(ag_sub(weights, ag_scalar(1.0 / SOURCE))) < 1e-6)
        return nn_wrong(report,
                        "the weights ignore the source states, so every position gets the same");
    if (!nn_has_gradient(states))
        return nn_unusual(report, NN_IGNORES_INPUT,
                          "the weights ignore the source states, and go by position alone");

    ag_tensor *order = ag_ids(SOURCE, (int[]){2, 0, 4, 1, 3});
    ag_tensor *shuffled = ag_transpose(ag_gather(ag_transpose(states, 0, 1), order), 0, 1);
    ag_tensor *expected = ag_transpose(ag_gather(ag_transpose(weights, 0, 1), order), 0, 1);
    return nn_same_values(attend(attention, query, shuffled, FULL).weights, expected) ||
           (*hint.text ? nn_wrong_unless
                       : nn_unusual)(report, NN_BREAKS_HABIT,
                                     "reordering the source does not reorder the weights the same "
                                     "way, so a score depends on its position or its neighbours%s",
                                     hint.text);
}

/* A score sees the padding's keys too, so it may look at a key's neighbours but not at all keys. */
static bool check_positions_apart(nn_report *report, const nn_attention *attention)
{
    ag_tape_reset();
    ag_tensor *query = queries_for(attention), *states = states_for(attention);
    ag_tensor *farthest = ag_slice(states, 1, SOURCE - 1, SOURCE);
    nn_memory memory = nn_attention_memory(attention, nn_pack(states, FULL));
    ag_tensor *scores = nn_attention_scores(attention, query, memory.keys);
    nn_backward_from(ag_sub(ag_slice(scores, 1, 0, 1), ag_slice(scores, 1, 1, 2)));
    return !nn_has_gradient(farthest) ||
           nn_wrong_unless(report, NN_BREAKS_HABIT,
                           "the scores of the first positions depend on the last one's key: a sum, "
                           "norm or softmax runs along the source, axis 1, where each key's own "
                           "numbers lie along axis 2%s",
                           nn_hint_at_mixing().text);
}

/* The softmax should get scores that are neither probabilities already nor so far apart that it
 * passes no gradient. The widest in use is the plain dot product's, whose spread is √width / 3. */
static bool check_scores(nn_report *report, const nn_attention *attention)
{
    enum { ROWS = 40 };
    ag_tape_reset();
    const int width = attention->state_width;
    int lengths[ROWS];
    ag_tensor *query = nn_random_variable(AG_SHAPE(ROWS, width));
    ag_tensor *states = nn_random_variable(AG_SHAPE(ROWS, SOURCE, width));
    for (int row = 0; row < ROWS; row++) {
        lengths[row] = SOURCE;
        for (int i = 0; i < width; i++) /* one state of each sentence is the query itself */
            states->data[(row * SOURCE + row % SOURCE) * width + i] = query->data[row * width + i];
    }
    nn_memory memory = nn_attention_memory(attention, nn_pack(states, lengths));
    ag_tensor *scores = nn_attention_scores(attention, query, memory.keys);
    if (nn_sums_to_one(scores, 1) && ag_summarize(scores, AG_VALUES).least >= 0)
        return nn_wrong_unless(report, NN_BREAKS_HABIT,
                               "the scores already sum to 1, so the softmax is applied twice and "
                               "attention stays nearly even");

    const ag_tensor *lowest = ag_argmax(ag_scale(scores, -1));
    double squares = 0, shunned = 0;
    for (int row = 0; row < ROWS; row++) {
        squares += pow(ag_value(scores, row * SOURCE + (row + 1) % SOURCE) -
                           ag_value(scores, row * SOURCE + (row + 2) % SOURCE),
                       2);
        shunned += lowest->data[row] == row % SOURCE;
    }
    const double spread = sqrt(squares / ROWS / 2);
    if (shunned >= 0.9 * ROWS)
        return nn_wrong_unless(report, NN_BREAKS_HABIT,
                               "the state that equals the query gets the lowest score: the sign is "
                               "wrong, as a distance must count against a key");
    return spread < 0.7 * sqrt(width) ||
           nn_wrong_unless(
               report, NN_STARTS_UNEVEN,
               "at width %d the scores start %.3g apart, so the softmax is saturated: "
               "check the size of the weights, and that a scale divides and does not multiply",
               width, spread);
}

/* Training may ask for all steps at once, by another route than a search takes. */
static bool check_all_steps(nn_report *report, const nn_attention *attention)
{
    ag_tape_reset();
    ag_tensor *queries = small_variable(AG_SHAPE(BATCH, 3, attention->query_width));
    nn_memory memory = nn_attention_memory(attention, nn_pack(states_for(attention), RAGGED));
    nn_sequences packed = nn_pack(queries, (int[]){2, 3});
    ag_tensor *all =
        nn_unpack(nn_with_rows(packed, nn_attend_all(attention, packed, memory).context));
    ag_tensor *one =
        nn_attend(attention, ag_squeeze(ag_slice(queries, 1, 1, 2), 1), memory).context;
    return nn_same_values(one, ag_squeeze(ag_slice(all, 1, 1, 2), 1)) ||
           nn_wrong(report, "nn_attend_all, which trains, gives another context than nn_attend, "
                            "which translates");
}

/* Each sentence's first token asks about the whole sentence. The query is turned round, so that no
 * key equals it. */
static ag_tensor *context_of(const void *attention, ag_tensor *x, const int lengths[])
{
    ag_tensor *first = ag_squeeze(ag_slice(x, 1, 0, 1), 1);
    ag_tensor *query =
        ag_concat(ag_slice(first, 1, 1, ag_size(first, 1)), ag_slice(first, 1, 0, 1), 1);
    return attend(attention, query, x, lengths).context;
}

static ag_tensor *outcome(const void *kind)
{
    nn_parameters parameters = {0};
    nn_attention attention = nn_attention_new(&parameters, "attention", kind, WIDTH, WIDTH);
    ag_tensor *query = queries_for(&attention),
              *states = nn_random_variable(AG_SHAPE(BATCH, 40, WIDTH));
    ag_tensor *weights = attend(&attention, query, states, (int[]){40, 9}).weights;
    ag_tensor *size = ag_scalar(nn_parameters_size(&parameters));
    nn_parameters_free(&parameters);
    return ag_add(ag_scale(weights, 1e6), size);
}

nn_remark nn_check_score(const nn_score_kind *kind)
{
    nn_report report = nn_report_begin(kind->on_purpose);
    nn_parameters parameters = {0};
    const int width = nn_width_to_suit(kind->settings, WIDTH);
    nn_attention attention = nn_attention_new(&parameters, "attention", kind, width, width);
    const nn_layer_test test = {context_of, &attention, width, .parameters = &parameters};
    (void)(check_weights(&report, &attention) && check_scores(&report, &attention) &&
           nn_check_as_layer(&report, test) && check_dependence(&report, &attention) &&
           check_positions_apart(&report, &attention) && check_all_steps(&report, &attention) &&
           nn_check_layer_parameters(&report, test) && NN_CHECK_SETTINGS(&report, kind, outcome));
    nn_remark remark = nn_report_end(&report);
    nn_parameters_free(&parameters);
    return remark;
}
