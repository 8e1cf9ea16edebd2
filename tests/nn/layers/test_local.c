#include "tests/support/tensors.h"

enum { WIDTH = 6 };

typedef struct {
    nn_parameters parameters;
    nn_attention attention;
    nn_local local;
    int time;
} layers;

static layers layers_new(const char *score, nn_local_kind kind, int radius, int time)
{
    layers l = {.time = time};
    l.attention = nn_attention_new(&l.parameters, "attention", nn_score_named(score), WIDTH, WIDTH);
    l.local = nn_local_new(&l.parameters, "local", kind, radius, WIDTH);
    return l;
}

/* Each sentence's first token asks. */
static nn_attended attend(const layers *l, ag_tensor *x, const int lengths[])
{
    nn_memory memory = nn_attention_memory(&l->attention, nn_pack(x, lengths));
    nn_place place = {.length = ag_sum_over(memory.mask, 1)};
    if (l->local.kind == NN_MONOTONIC)
        place.time = ag_add(ag_scale(place.length, 0), ag_scalar(l->time));
    return nn_attend_locally(&l->local, &l->attention, ag_squeeze(ag_slice(x, 1, 0, 1), 1), memory,
                             place);
}

/* With equal scores, over sentences of 5 and 2 positions. */
static ag_tensor *even_weights(const layers *l)
{
    return attend(l, ag_constant(AG_SHAPE(2, 5, WIDTH), NULL), (int[]){5, 2}).weights;
}

TEST(a_monotonic_window_follows_the_time_and_stops_at_the_ends)
{
    layers l = layers_new("dot", NN_MONOTONIC, 1, 0);
    assert_values(
        even_weights(&l),
        "at time 0 the window must cover positions 0 to D, with what lies before the start masked",
        0.5, 0.5, 0, 0, 0, 0.5, 0.5, 0, 0, 0);
    l.time = 3;
    assert_values(even_weights(&l),
                  "the window must reach D to each side of its centre, which is the time, or the "
                  "last position (length - 1); what lies past the end is masked",
                  0, 0, 1 / 3.0, 1 / 3.0, 1 / 3.0, 0.5, 0.5, 0, 0, 0);
}

TEST(a_window_over_the_whole_sentence_is_global_attention)
{
    layers l = layers_new("concat", NN_MONOTONIC, 4, 1);
    ag_tensor *x = nn_random_variable(AG_SHAPE(2, 4, WIDTH));
    const int lengths[] = {3, 4};
    nn_attended local = attend(&l, x, lengths);
    nn_attended global = nn_attend(&l.attention, ag_squeeze(ag_slice(x, 1, 0, 1), 1),
                                   nn_attention_memory(&l.attention, nn_pack(x, lengths)));
    assert_same(local.weights, global.weights,
                "the window's weights must be its keys' scores, put back at their positions");
    assert_same(local.context, global.context, "the context is not that of the window");
    nn_parameters_free(&l.parameters);
}

TEST(a_predictive_window_computes_its_equations)
{
    enum { LENGTH = 12, RADIUS = 3 };
    layers l = layers_new("dot", NN_PREDICTIVE, RADIUS, 0);
    assert_start(&l.parameters, "local/centre/weight", AG_SHAPE(WIDTH, 1), WIDTH);
    nn_memory memory = nn_attention_memory(
        &l.attention, nn_pack(ag_constant(AG_SHAPE(1, LENGTH, WIDTH), NULL), (int[]){LENGTH}));
    for (int trial = 0; trial < 12; trial++) {
        ag_tensor *query = ag_scale(nn_random_variable(AG_SHAPE(1, WIDTH)), 5);
        ag_tensor *hidden = ag_tanh(nn_linear_forward(&l.local.hidden, query));
        ag_tensor *centre =
            ag_scale(ag_sigmoid(nn_linear_forward(&l.local.centre, hidden)), LENGTH - 1);
        memory.bias = trial % 2 ? nn_random_variable(AG_SHAPE(1, LENGTH)) : NULL;
        nn_place place = {.length = ag_sum_over(memory.mask, 1)};
        ag_mark mark = ag_tape_mark();
        ag_tensor *got = nn_attend_locally(&l.local, &l.attention, query, memory, place).weights;
        assert_same(ag_find("local/centre"), centre,
                    "the centre must be (length - 1) sigmoid(v tanh(W h))");
        ag_tensor *scores = ag_constant(AG_SHAPE(1, LENGTH), NULL),
                  *mask = ag_constant(AG_SHAPE(1, LENGTH), NULL);
        for (int i = 0; i < LENGTH; i++) {
            const double p = ag_value(centre, 0), sigma = RADIUS / 2.0;
            mask->data[i] = fabs(i - round(p)) <= RADIUS;
            scores->data[i] =
                -(i - p) * (i - p) / (2 * sigma * sigma) + (memory.bias ? memory.bias->data[i] : 0);
            ck_assert_msg((ag_value(got, i) > 0) == (mask->data[i] > 0),
                          "the window must lie around the position nearest to the centre: round "
                          "it, and do not cut it off");
        }
        assert_same(got, nn_masked_softmax(scores, mask),
                    memory.bias ? "the memory's bias, as of coverage, must be added to the "
                                  "window's scores beside the bell"
                                : "the bell must be -(i - p)² / 2σ² around the unrounded centre, "
                                  "with σ = D / 2 and no division of whole numbers");
        ag_tape_rewind(mark, NULL, 0);
    }
    nn_parameters_free(&l.parameters);
}

TEST(a_predictive_window_is_a_bell_around_its_centre)
{
    layers l = layers_new("dot", NN_PREDICTIVE, 1, 0);
    memset(l.local.centre.weight->data, 0, WIDTH * sizeof(ag_real));
    l.local.centre.bias->data[0] = 0; /* the centres are 2 and 0.5 */
    const double side = exp(-2), sum = 1 + 2 * side;
    assert_values(even_weights(&l),
                  "the predictive centre is (length - 1) sigmoid(...), and the scores get the bell "
                  "-(i - p)² / 2σ², with σ = D / 2",
                  0, side / sum, 1 / sum, side / sum, 0, 0.5, 0.5, 0, 0, 0);
    nn_parameters_free(&l.parameters);
}

static void no_radius(void)
{
    layers_new("dot", NN_MONOTONIC, 0, 0);
}

TEST(a_window_needs_a_radius)
{
    assert_aborts(no_radius, "radius is 0");
}

static ag_tensor *context_of(const void *l, ag_tensor *x, const int lengths[])
{
    return attend(l, x, lengths).context;
}

TEST(both_kinds_pass_the_battery)
{
    for (nn_local_kind kind = NN_MONOTONIC; kind <= NN_PREDICTIVE; kind++) {
        layers l = layers_new("general", kind, 1, 2);
        assert_no_remark(nn_check_layer(
            (nn_layer_test){.forward = context_of, .layer = &l, .parameters = &l.parameters}));
        nn_parameters_free(&l.parameters);
    }
}
