/* saliency[t][s] = |d log p(target token t) / d embedding(source token s)|, as a share of its row
 */
#include "nn/inspect/inspection.h"

/* Each row takes a backward pass. It comes right after its step, so that it goes through no later
 * step, and through no earlier step's output layer. */
static void add_piece(nn_reading *reading, const nn_model *model, const char *table, int number)
{
    const nn_reading_piece *piece = &reading->pieces[number];
    const int sources = piece->source.length;
    nn_inspection inspection = nn_inspection_open(model, table);
    nn_decoding decoding = model->encode(model, nn_pack_sentences(1, &piece->source));
    for (int t = 0; t < piece->target.length; t++) {
        ag_tensor *logits =
            nn_take_step(model, &decoding, piece->target, t).logits; /* [1, words] */
        float *row = nn_reading_row(reading, reading->saliency, number, t);
        ag_mark mark = ag_tape_mark();
        ag_backward(ag_sum(ag_cross_entropy(logits, ag_ids(1, &piece->target.ids[t]))));
        nn_gradient_by_token(NN_SOURCE, row, sources);
        ag_tape_rewind(mark, NULL, 0);

        double total = 0;
        for (int s = 0; s < sources; s++)
            total += row[s];
        for (int s = 0; total > 0 && s < sources; s++)
            row[s] /= total;
    }
    nn_inspection_end(inspection);
}

bool nn_reading_add_saliency(nn_reading *reading, const nn_translator *translator, GError **error)
{
    for (int i = 0; i < reading->piece_count; i++) {
        const int sources = reading->pieces[i].source.length - 1,
                  targets = reading->pieces[i].target.length - 1;
        if (sources > NN_MAX_SALIENCY_TOKENS || targets > 2 * NN_MAX_SALIENCY_TOKENS + 11)
            return nn_fail(error, NN_ERROR_DATA,
                           "saliency takes a backward pass for each word, and so at most %d source "
                           "tokens and twice as many target tokens; this pair has %d and %d",
                           NN_MAX_SALIENCY_TOKENS, sources, targets);
    }
    reading->saliency = g_new0(float, (size_t)reading->target.length * reading->source.length);
    g_ptr_array_add(reading->memory, reading->saliency);
    const char *table = nn_embedding_table(translator->model, NN_SOURCE)->name;
    for (int i = 0; i < reading->piece_count; i++)
        add_piece(reading, translator->model, table, i);
    return true;
}
