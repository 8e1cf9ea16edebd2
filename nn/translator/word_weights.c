#include "nn/translator/word_weights.h"

#include <math.h>

#include "nn/translator/architecture.h"

/* The same model, without numbers, for one more word on that side. An axis that is then one longer
 * runs over the side's words, whichever layer made it. */
static nn_model *with_one_more_word(const nn_translator *translator, nn_side side)
{
    const nn_vocab *vocabs[] = {translator->vocab[NN_SOURCE], translator->vocab[NN_TARGET]};
    g_autoptr(nn_vocab) longer = nn_vocab_join(vocabs[side], vocabs[side]);
    nn_vocab_extend(longer, (char *[]){"no token has spaces", NULL});
    vocabs[side] = longer;
    return nn_architecture_new(&translator->settings, vocabs[NN_SOURCE], vocabs[NN_TARGET], 1);
}

static bool runs_over_words(const ag_tensor *parameter, int axis, const nn_model *wider, int words)
{
    const ag_tensor *twin = nn_parameters_find(&wider->parameters, parameter->name);
    return twin && parameter->shape.size[axis] == words && twin->shape.size[axis] == words + 1;
}

/* For each token, its id in the other vocabulary, or -1. */
static int *ids_in(const nn_vocab *other, const nn_vocab *vocab)
{
    int *ids = g_new(int, nn_vocab_size(vocab));
    for (int id = 0; id < nn_vocab_size(vocab); id++) {
        int found = nn_vocab_id(other, nn_vocab_token(vocab, id));
        ids[id] = id < NN_SPECIAL_TOKENS ? id : found == NN_UNK ? -1 : found;
    }
    return ids;
}

/* old_ids[axis] is as ids_in gives it for an axis of words, and NULL for any other. */
static void copy_numbers(ag_tensor *to, const ag_tensor *from, const int *const old_ids[])
{
    for (size_t i = 0, count = ag_count(to); i < count; i++) {
        size_t rest = i, place = 0, stride = 1;
        bool is_new = false;
        for (int axis = to->shape.rank - 1; axis >= 0; axis--) {
            int index = rest % to->shape.size[axis];
            rest /= to->shape.size[axis];
            index = old_ids[axis] ? old_ids[axis][index] : index;
            is_new |= index < 0;
            place += stride * (index < 0 ? NN_UNK : index);
            stride *= from->shape.size[axis];
        }
        to->data[i] = from->data[place] + (is_new ? to->data[i] : 0);
    }
    ag_parameter_changed(to);
}

bool nn_copy_weights(const nn_translator *translator, const nn_translator *parent, GError **error)
{
    nn_model *wider[2];
    int *ids[2];
    for (nn_side side = NN_SOURCE; side <= NN_TARGET; side++) {
        wider[side] = with_one_more_word(translator, side);
        ids[side] = ids_in(parent->vocab[side], translator->vocab[side]);
    }
    bool fits = true;
    for (int i = 0; fits && i < parent->model->parameters.count; i++) {
        const ag_tensor *from = parent->model->parameters.tensors[i];
        ag_tensor *to = nn_parameters_find(&translator->model->parameters, from->name);
        const int *old_ids[AG_MAX_RANK] = {0};
        ag_shape expected = to ? to->shape : AG_SCALAR;
        for (int axis = 0; axis < expected.rank; axis++)
            for (nn_side side = NN_SOURCE; side <= NN_TARGET; side++)
                if (runs_over_words(to, axis, wider[side],
                                    nn_vocab_size(translator->vocab[side]))) {
                    old_ids[axis] = ids[side];
                    expected.size[axis] = nn_vocab_size(parent->vocab[side]);
                }
        fits = to && ag_shape_equal(expected, from->shape);
        if (fits)
            copy_numbers(to, from, old_ids);
        else
            nn_fail(error, NN_ERROR_USAGE,
                    "its %s is %s, and with these settings would be %s. Going on from a model can "
                    "add layers, but not remove or resize one",
                    from->name, ag_shape_text(from->shape).text,
                    to ? ag_shape_text(expected).text : "lost");
    }
    for (nn_side side = NN_SOURCE; side <= NN_TARGET; side++) {
        nn_model_free(wider[side]);
        g_free(ids[side]);
    }
    return fits;
}

/* The first matrix with a row for each word. */
static ag_tensor *embedding_of(const nn_translator *translator, nn_side side)
{
    const nn_parameters *parameters = &translator->model->parameters;
    nn_model *wider = with_one_more_word(translator, side);
    ag_tensor *table = NULL;
    for (int i = 0; !table && i < parameters->count; i++)
        if (parameters->tensors[i]->shape.rank == 2 &&
            runs_over_words(parameters->tensors[i], 0, wider,
                            nn_vocab_size(translator->vocab[side])))
            table = parameters->tensors[i];
    nn_model_free(wider);
    return table;
}

/* The layers above expect numbers of the table's size. One factor keeps every angle. */
static double scale_for(const ag_tensor *table, const nn_vectors *vectors)
{
    double own = 0, given = 0;
    for (int id = 0; id < ag_size(table, 0); id++)
        for (int i = 0; vectors->found[id] && i < vectors->width; i++) {
            own += pow(table->data[(size_t)id * ag_size(table, 1) + i], 2);
            given += pow(vectors->rows[(size_t)id * vectors->width + i], 2);
        }
    return own > 0 && given > 0 ? sqrt(own / given) : 1;
}

int nn_load_embeddings(const nn_translator *translator, nn_side side, nn_vectors *vectors,
                       const nn_vocab *keep, GError **error)
{
    const nn_vocab *vocab = translator->vocab[side];
    ag_tensor *table = embedding_of(translator, side);
    const int width = table ? ag_size(table, 1) : 0;
    if (!table || vectors->width > width) {
        nn_fail(error, NN_ERROR_USAGE,
                "%s has %d numbers for a word, but the model's embedding has room for %d (--embed)",
                vectors->name, vectors->width, width);
        return -1;
    }
    if (!nn_vectors_read(vectors, vocab, error))
        return -1;
    const double scale = scale_for(table, vectors);
    int count = 0;
    for (int id = 0; id < nn_vocab_size(vocab); id++) {
        if (!vectors->found[id] || (keep && nn_vocab_id(keep, nn_vocab_token(vocab, id)) != NN_UNK))
            continue;
        for (int i = 0; i < vectors->width; i++)
            table->data[(size_t)id * width + i] =
                scale * vectors->rows[(size_t)id * vectors->width + i];
        count++;
    }
    ag_parameter_changed(table);
    return count;
}
