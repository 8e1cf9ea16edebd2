/* Lesson 4: RNN, GRU and LSTM.
 *
 * A mean of embeddings cannot tell "dog bites man" from "man bites dog". A recurrent network can:
 * it reads a token at a time and keeps a state. But its gradient must travel back through every
 * step, and it fades on the way, unless a gate keeps a path open.
 *
 * The task: read a string of random letters, then say which was the first. */
#include "examples/course/translation.h"
#include "nn/nn.h"

enum { LETTERS = 8, EMBED = 8, HIDDEN = 32, BATCH = 32, LONG = 40 };

/* ---- Two cells. x_gates is the input's share, x W + b. ---- */

/* h = tanh(x W + b + h_previous U) */
static nn_state rnn_step(const nn_cell *cell, ag_tensor *x_gates, nn_state previous)
{
    return (nn_state){.h = ag_tanh(ag_add(x_gates, ag_matmul(previous.h, cell->recurrent)))};
}

/* c = forget * c_previous + input * update;  h = output * tanh(c) */
static nn_state lstm_step(const nn_cell *cell, ag_tensor *x_gates, nn_state previous)
{
    ag_tensor *gates = ag_add(x_gates, ag_matmul(previous.h, cell->recurrent));
    ag_tensor *input = ag_sigmoid(ag_chunk(gates, 0, 4));  /* how much to write, from 0 to 1 */
    ag_tensor *forget = ag_sigmoid(ag_chunk(gates, 1, 4)); /* how much to keep */
    ag_tensor *update = ag_tanh(ag_chunk(gates, 2, 4));    /* what to write */
    ag_tensor *output = ag_sigmoid(ag_chunk(gates, 3, 4)); /* how much to show */
    ag_tensor *c = ag_add(ag_mul(forget, previous.c), ag_mul(input, update));
    return (nn_state){.h = ag_mul(output, ag_tanh(c)), .c = c};
}

static const nn_cell_kind rnn = {.gates = 1, .step = rnn_step};
static const nn_cell_kind lstm = {.gates = 4, .has_memory = true, .step = lstm_step};

/* ---- A network that reads ---- */

typedef struct {
    nn_parameters parameters;
    nn_embedding embedding;
    nn_cell cell;
    nn_linear output;
    int length; /* of its strings */
} reader;

/* `keep` is added to the bias of gate 1, which in an LSTM or a GRU says how much to keep. At 0 that
 * gate starts half open, and at 4 it starts 98% open. */
static reader reader_new(const nn_cell_kind *kind, ag_real keep, int length)
{
    ag_seed(lesson_seed());
    reader self = {.length = length};
    self.embedding = nn_embedding_new(&self.parameters, "embedding", LETTERS, EMBED);
    self.cell = nn_cell_new(&self.parameters, "cell", kind, EMBED, HIDDEN);
    self.output = nn_linear_new(&self.parameters, "output", HIDDEN, LETTERS);
    for (int i = 0; kind->gates > 1 && i < HIDDEN; i++)
        self.cell.input.bias->data[HIDDEN + i] += keep;
    return self;
}

/* The same cell, with the same weights, at every step. Each vectors[time] is [batch, EMBED]. */
static ag_tensor *last_state(const reader *self, ag_tensor *const vectors[], int length)
{
    nn_state state = nn_cell_zero_state(&self->cell, ag_size(vectors[0], 0));
    for (int time = 0; time < length; time++)
        state = nn_cell_step(&self->cell, nn_cell_input(&self->cell, vectors[time]), state);
    return state.h; /* [batch, HIDDEN] */
}

typedef struct {
    ag_tensor **vectors; /* [length] */
    ag_tensor *first;    /* [batch]: the right answers */
    ag_tensor *logits;   /* [batch, LETTERS] */
} attempt;

static attempt read_random_strings(const reader *self, int batch)
{
    attempt made = {.vectors = ag_scratch(self->length * sizeof *made.vectors)};
    ag_random random = ag_random_new();
    for (int time = 0; time < self->length; time++) {
        ag_tensor *letters = ag_constant(AG_SHAPE(batch), NULL);
        for (int i = 0; i < batch; i++)
            letters->data[i] = ag_random_below(&random, LETTERS);
        made.vectors[time] = nn_embedding_forward(&self->embedding, letters);
        made.first = time == 0 ? letters : made.first;
    }
    made.logits = nn_linear_forward(&self->output, last_state(self, made.vectors, self->length));
    return made;
}

static void order_matters(void)
{
    reader net = reader_new(&rnn, 0, 3);
    ag_tensor *word[3]; /* dog, bites, man */
    for (int i = 0; i < 3; i++)
        word[i] = nn_embedding_forward(&net.embedding, ag_ids(1, &i));
    ag_tensor *sums = ag_sub(ag_add(ag_add(word[0], word[1]), word[2]),
                             ag_add(ag_add(word[2], word[1]), word[0]));
    ag_tensor *states = ag_sub(last_state(&net, (ag_tensor *[]){word[0], word[1], word[2]}, 3),
                               last_state(&net, (ag_tensor *[]){word[2], word[1], word[0]}, 3));
    double by_sum = ag_summarize(sums, AG_VALUES).norm;
    double by_state = ag_summarize(states, AG_VALUES).norm;
    printf("The distance from \"dog bites man\" to \"man bites dog\":\n");
    printf("  as sums of vectors  %.3f\n  as an RNN's states  %.3f\n", by_sum, by_state);
    claim(by_sum < 1e-5 && by_state > 0.1, "A sum loses the order, and a state keeps it.");
    nn_parameters_free(&net.parameters);
}

/* ---- The gradient's way back ---- */

/* Backpropagation through time, by hand, for an RNN whose state is one number:
 * h[t] = tanh(x[t] + u h[t - 1]). The loss is the last state. */
static void through_time(void)
{
    enum { STEPS = 6 };
    const double u = 0.7, x[STEPS + 1] = {0, 0.5, -0.3, 0.8, 0.1, -0.6, 0.4}; /* from x[1] */
    double h[STEPS + 1] = {0};
    for (int t = 1; t <= STEPS; t++)
        h[t] = tanh(x[t] + u * h[t - 1]);

    double by_h = 1, by_u = 0; /* d loss / d h[t], and d loss / d u so far */
    for (int t = STEPS; t >= 1; t--) {
        printf("step %d:  d loss / d h = %.4f\n", t, by_h);
        double by_sum = by_h * (1 - h[t] * h[t]); /* back through the tanh */
        by_u += by_sum * h[t - 1];                /* each step uses u, so each adds a share */
        by_h = by_sum * u;                        /* and on to the step before */
    }

    ag_tensor *weight = ag_variable(AG_SCALAR, (ag_real[]){u}), *state = ag_scalar(0);
    for (int t = 1; t <= STEPS; t++)
        state = ag_tanh(ag_add(ag_scalar(x[t]), ag_mul(weight, state)));
    ag_backward(state);
    claim(fabs(by_u - ag_gradient(weight, 0)) < 1e-5,
          "d loss / d u is %.4f by hand, and %.4f by the tape.", by_u, ag_gradient(weight, 0));
}

/* Before any training: how much the loss depends on the letter at each time, as a share of how much
 * it depends on the last. */
static void gradient_by_time(const nn_cell_kind *kind, ag_real keep, float share[LONG])
{
    reader net = reader_new(kind, keep, LONG);
    attempt made = read_random_strings(&net, BATCH);
    ag_backward(ag_mean(ag_cross_entropy(made.logits, made.first)));
    for (int time = 0; time < LONG; time++)
        share[time] = ag_summarize(made.vectors[time], AG_GRADIENTS).norm /
                      ag_summarize(made.vectors[LONG - 1], AG_GRADIENTS).norm;
    ag_tape_reset();
    nn_parameters_free(&net.parameters);
}

static void vanishing_gradient(void)
{
    float share[4][LONG];
    gradient_by_time(&rnn, 0, share[0]);
    gradient_by_time(&lstm, 0, share[1]);
    gradient_by_time(&lstm, 4, share[2]);
    gradient_by_time(nn_cell_named("gru"), 4, share[3]);
    const nn_chart_series series[] = {{"RNN", share[0], NULL, LONG},
                                      {"LSTM, gate half open", share[1], NULL, LONG},
                                      {"LSTM, gate open", share[2], NULL, LONG},
                                      {"GRU, gate open", share[3], NULL, LONG}};
    nn_chart chart = {"The gradient on its way back",
                      "position of the letter",
                      "gradient, as a share of the last's",
                      series,
                      COUNT(series),
                      .log_scale = true};
    draw_charts("gradient", &chart, 1);
    claim(share[0][0] < 1e-6, "In the RNN, the first letter gets %.0e of the last one's gradient.",
          share[0][0]);
    claim(share[1][0] < 1e-4, "In an LSTM whose gate is half open, it gets only %.0e.",
          share[1][0]);
    claim(share[2][0] > 0.05 && share[3][0] > 0.05,
          "With the gate open, it gets %.2f in the LSTM and %.2f in the GRU.", share[2][0],
          share[3][0]);
}

/* ---- What that does to learning ---- */

static ag_tensor *recall_loss(const void *net)
{
    attempt made = read_random_strings(net, BATCH);
    return ag_mean(ag_cross_entropy(made.logits, made.first));
}

/* Trains a reader, and returns the share of new strings whose first letter it recalls. */
static double recall(const char *name, const nn_cell_kind *kind, ag_real keep, int length)
{
    reader net = reader_new(kind, keep, length);
    fit(&net.parameters, recall_loss, &net, 1000, 0.01);
    attempt made = read_random_strings(&net, 500);
    double right = accuracy(made.logits, made.first);
    printf("%-22s %3d letters: %3.0f%% right\n", name, length, 100 * right);
    ag_tape_reset();
    nn_parameters_free(&net.parameters);
    return right;
}

static void remembering(void)
{
    double near = recall("RNN", &rnn, 0, 5), far = recall("RNN", &rnn, 0, LONG);
    double half_open = recall("LSTM, gate half open", &lstm, 0, LONG);
    double open = recall("LSTM, gate open", &lstm, 4, LONG);
    double gru = recall("GRU, gate open", nn_cell_named("gru"), 4, LONG);
    claim(near > 0.95 && far < 0.5 && half_open < 0.5,
          "Where no gradient arrives, little is learned. Guessing gets 12%%.");
    claim(open > 0.95 && gru > 0.95, "Where the gradient arrives, the same training works.");
}

int main(int argc, char **argv)
{
    const lesson_part parts[] = {PART(order_matters), PART(through_time), PART(vanishing_gradient),
                                 PART(remembering)};
    return lesson_run(argc, argv, parts, COUNT(parts));
}
