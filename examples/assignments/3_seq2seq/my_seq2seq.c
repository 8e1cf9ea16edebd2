/* Assignment 3: a translator with attention. Read README.md, and my_seq2seq.h for what each
 * function must do. To check your work: make assignment N=3 */
#include "examples/assignments/3_seq2seq/my_seq2seq.h"

typedef struct {
    nn_model model; /* this comes first */
    /* Add your layers here. */
} seq2seq;

/* ---- Part 1: the encoder ---- */

/* source holds the ids of a batch of sentences. In the result, memory.part[0] must be the encoder's
 * states, [batch, source, hidden]. The rest of the memory and the state is yours to choose. */
static nn_decoding encode(const nn_model *model, nn_sequences source)
{
    const seq2seq *self = (const seq2seq *)model;
    NOT_WRITTEN(self, source);
}

/* ---- Part 2: attention ---- */

nn_attended my_attend(ag_tensor *query, ag_tensor *states, ag_tensor *mask)
{
    NOT_WRITTEN(query, states, mask);
}

/* ---- Part 3: the decoder ---- */

/* From the previous tokens, [batch], gives the logits [batch, words] of the next ones and the
 * attention [batch, source]. It also replaces decoding->state. */
static nn_prediction step(const nn_model *model, ag_tensor *previous, nn_decoding *decoding)
{
    const seq2seq *self = (const seq2seq *)model;
    NOT_WRITTEN(self, previous, decoding);
}

/* Makes the layers: the encoder's for part 1, and the decoder's for part 3. The sizes are
 * config->source_vocabulary, config->target_vocabulary, config->embed and config->hidden. */
static void create(nn_model *model, const nn_model_config *config)
{
    seq2seq *self = (seq2seq *)model;
    nn_parameters *parameters = &model->parameters;
    model->encode = encode;
    model->step = step;
    NOT_WRITTEN(self, parameters, config);
}

/* This makes your model known to the command, as --architecture my_seq2seq. */
static const nn_model_kind kind = {
    .size = sizeof(seq2seq), .create = create, .uses = "embed hidden"};
NN_REGISTER_MODEL(kind)

/* ---- Part 4: the masked loss ---- */

ag_tensor *my_masked_loss(ag_tensor *logits, ag_tensor *targets)
{
    NOT_WRITTEN(logits, targets);
}

/* ---- Part 5: teacher forcing ---- */

ag_tensor *my_batch_loss(const nn_model *model, int count, const nn_example pairs[])
{
    NOT_WRITTEN(model, count, pairs);
}

/* ---- Part 6: the training loop ---- */

void my_train(nn_model *model, int count, const nn_example pairs[], my_plan plan)
{
    NOT_WRITTEN(model, count, pairs, plan);
}

/* Runs before the checks. It is yours, for trying things out and for the written questions. */
void investigate(void)
{
}
