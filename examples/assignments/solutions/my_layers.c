/* A solution to assignment 2. */
#include "examples/assignments/2_layers/my_layers.h"

/* ---- Part 1: Embedding and Linear ---- */

my_embedding my_embedding_new(nn_parameters *parameters, const char *name, int words, int width)
{
    ag_enter(name);
    my_embedding embedding = {nn_parameter_normal(parameters, "table", AG_SHAPE(words, width), 1)};
    ag_leave();
    return embedding;
}

ag_tensor *my_embedding_forward(const my_embedding *embedding, ag_tensor *ids)
{
    const int batch = ag_size(ids, 0), time = ag_size(ids, 1);
    ag_tensor *rows = ag_gather(embedding->table, ag_reshape(ids, AG_SHAPE(batch * time)));
    return ag_reshape(rows, AG_SHAPE(batch, time, ag_size(rows, 1)));
}

my_linear my_linear_new(nn_parameters *parameters, const char *name, int in, int out)
{
    ag_enter(name);
    my_linear linear = {.weight =
                            nn_parameter_uniform(parameters, "weight", AG_SHAPE(in, out), in)};
    linear.bias = nn_parameter_zeros(parameters, "bias", AG_SHAPE(out));
    ag_leave();
    return linear;
}

ag_tensor *my_linear_forward(const my_linear *linear, ag_tensor *x)
{
    return ag_add(ag_matmul(x, linear->weight), linear->bias);
}

/* ---- Part 2: one step of an LSTM ---- */

my_lstm my_lstm_new(nn_parameters *parameters, const char *name, int in, int hidden)
{
    ag_enter(name);
    my_lstm lstm = {.input = my_linear_new(parameters, "input", in, 4 * hidden)};
    lstm.recurrent =
        nn_parameter_uniform(parameters, "recurrent", AG_SHAPE(hidden, 4 * hidden), hidden);
    ag_leave();
    return lstm;
}

my_state my_lstm_step(const my_lstm *lstm, ag_tensor *x, my_state previous)
{
    ag_tensor *gates =
        ag_add(my_linear_forward(&lstm->input, x), ag_matmul(previous.h, lstm->recurrent));
    ag_tensor *input = ag_sigmoid(ag_chunk(gates, 0, 4)); /* [batch, hidden] */
    ag_tensor *forget = ag_sigmoid(ag_chunk(gates, 1, 4));
    ag_tensor *update = ag_tanh(ag_chunk(gates, 2, 4));
    ag_tensor *output = ag_sigmoid(ag_chunk(gates, 3, 4));
    ag_tensor *c = ag_add(ag_mul(forget, previous.c), ag_mul(input, update));
    return (my_state){.h = ag_mul(output, ag_tanh(c)), .c = c};
}

/* ---- Part 3: the LSTM over a padded batch ---- */

/* `next` in the rows where `real` is 1, and `kept` in those where it is 0. */
static ag_tensor *choose(ag_tensor *real, ag_tensor *next, ag_tensor *kept)
{
    return ag_add(ag_mul(real, next), ag_mul(ag_sub(ag_scalar(1), real), kept));
}

my_run my_lstm_run(const my_lstm *lstm, ag_tensor *x, const int lengths[])
{
    const int batch = ag_size(x, 0), steps = ag_size(x, 1);
    ag_tensor *zeros = ag_constant(AG_SHAPE(batch, ag_size(lstm->recurrent, 0)), NULL);
    ag_tensor **outputs = ag_scratch(steps * sizeof *outputs);
    my_state state = {zeros, zeros};
    for (int time = 0; time < steps; time++) {
        ag_tensor *real = ag_constant(AG_SHAPE(batch, 1), NULL);
        for (int i = 0; i < batch; i++)
            real->data[i] = time < lengths[i];
        my_state next = my_lstm_step(lstm, ag_squeeze(ag_slice(x, 1, time, time + 1), 1), state);
        state.h = choose(real, next.h, state.h);
        state.c = choose(real, next.c, state.c);
        outputs[time] = ag_unsqueeze(ag_mul(real, next.h), 1); /* [batch, 1, hidden] */
    }
    return (my_run){ag_concat_all(steps, outputs, 1), state};
}

/* ---- Part 4: clipping ---- */

double my_clip(const nn_parameters *parameters, double max_norm)
{
    double squares = 0;
    for (int p = 0; p < parameters->count; p++) {
        const ag_tensor *w = parameters->tensors[p];
        for (size_t i = 0, count = ag_count(w); i < count; i++)
            squares += w->grad[i] * w->grad[i];
    }
    const double norm = sqrt(squares);
    for (int p = 0; norm > max_norm && p < parameters->count; p++) {
        ag_tensor *w = parameters->tensors[p];
        for (size_t i = 0, count = ag_count(w); i < count; i++)
            w->grad[i] *= max_norm / norm;
    }
    return norm;
}

/* ---- Part 5: Adam ---- */

void my_adam_step(my_adam *adam, const nn_parameters *parameters, double rate)
{
    const double beta1 = 0.9, beta2 = 0.999, epsilon = 1e-8;
    adam->steps++;
    const double mean_scale = 1 - pow(beta1, adam->steps);
    const double square_scale = 1 - pow(beta2, adam->steps);
    double *m = adam->mean, *v = adam->square;
    for (int p = 0; p < parameters->count; p++) {
        ag_tensor *w = parameters->tensors[p];
        const size_t count = ag_count(w);
        for (size_t i = 0; i < count; i++) {
            const double g = w->grad[i];
            m[i] = beta1 * m[i] + (1 - beta1) * g;
            v[i] = beta2 * v[i] + (1 - beta2) * g * g;
            w->data[i] -= rate * (m[i] / mean_scale) / (sqrt(v[i] / square_scale) + epsilon);
        }
        m += count, v += count;
        ag_parameter_changed(w);
    }
    nn_parameters_zero_gradients(parameters);
}

/* ---- Part 6: writing a sentence ---- */

/* The probabilities lie end to end from 0 to 1, and a random point falls on one of them. */
static int draw(const ag_tensor *probabilities, ag_random *random)
{
    const int last = (int)ag_count(probabilities) - 1;
    double point = ag_random_uniform(random);
    int token = 0;
    while (token < last && point >= ag_value(probabilities, token))
        point -= ag_value(probabilities, token++);
    return token;
}

int my_write_sentence(const my_language_model *model, ag_random *random, int ids[], int most)
{
    ag_tensor *zeros = ag_constant(AG_SHAPE(1, ag_size(model->lstm.recurrent, 0)), NULL);
    my_state state = {zeros, zeros};
    int length = 0, token = NN_SOS;
    while (length < most && token != NN_EOS) {
        ag_tensor *x = my_embedding_forward(&model->embedding, ag_unsqueeze(ag_ids(1, &token), 0));
        state = my_lstm_step(&model->lstm, ag_squeeze(x, 1), state);
        token = draw(ag_softmax(my_linear_forward(&model->output, state.h), 1), random);
        ids[length++] = token;
    }
    return length;
}
