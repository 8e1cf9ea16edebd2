/* Assignment 2: layers, an optimizer and a language model. Read README.md, and my_layers.h for what
 * each function must do. To check your work: make assignment N=2 */
#include "examples/assignments/2_layers/my_layers.h"

/* ---- Part 1: Embedding and Linear ---- */

my_embedding my_embedding_new(nn_parameters *parameters, const char *name, int words, int width)
{
    NOT_WRITTEN(parameters, name, words, width);
}

ag_tensor *my_embedding_forward(const my_embedding *embedding, ag_tensor *ids)
{
    NOT_WRITTEN(embedding, ids);
}

my_linear my_linear_new(nn_parameters *parameters, const char *name, int in, int out)
{
    NOT_WRITTEN(parameters, name, in, out);
}

ag_tensor *my_linear_forward(const my_linear *linear, ag_tensor *x)
{
    NOT_WRITTEN(linear, x);
}

/* ---- Part 2: one step of an LSTM ---- */

my_lstm my_lstm_new(nn_parameters *parameters, const char *name, int in, int hidden)
{
    NOT_WRITTEN(parameters, name, in, hidden);
}

my_state my_lstm_step(const my_lstm *lstm, ag_tensor *x, my_state previous)
{
    NOT_WRITTEN(lstm, x, previous);
}

/* ---- Part 3: the LSTM over a padded batch ---- */

my_run my_lstm_run(const my_lstm *lstm, ag_tensor *x, const int lengths[])
{
    NOT_WRITTEN(lstm, x, lengths);
}

/* ---- Part 4: clipping ---- */

double my_clip(const nn_parameters *parameters, double max_norm)
{
    NOT_WRITTEN(parameters, max_norm);
}

/* ---- Part 5: Adam ---- */

void my_adam_step(my_adam *adam, const nn_parameters *parameters, double rate)
{
    NOT_WRITTEN(adam, parameters, rate);
}

/* ---- Part 6: writing a sentence ---- */

int my_write_sentence(const my_language_model *model, ag_random *random, int ids[], int most)
{
    NOT_WRITTEN(model, random, ids, most);
}

/* Runs before the checks. It is yours, for trying things out and for the written questions. */
void investigate(void)
{
}
