/* saliency[t][s] = |d log p(target token t) / d embedding(source token s)|, as a share of its row
 */
#include "nn/inspect/inspection.h"

static void add_piece(nn_reading *reading, const nn_model *model, int piece)
{
    const nn_reading view = nn_reading_of_piece(reading, piece);
    const int sources = view.source.length;
    const char *table = nn_source_embedding_path(model, &view);
    nn_inspection inspection = nn_inspection_begin(model, &view, table);
    ag_mark mark = ag_tape_mark();
    for (int t = 0; t < view.target.length; t++) {
        float *row = nn_reading_row(reading, reading->saliency, piece, t);
        nn_inspection_backward_from(inspection, t);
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
    const int sources = reading->source.length, targets = reading->target.length;
    if (sources - 1 > NN_MAX_SALIENCY_TOKENS || targets > 2 * NN_MAX_SALIENCY_TOKENS + 12)
        return nn_fail(error, NN_ERROR_DATA,
                       "saliency takes a backward pass for each word, and so at most %d source "
                       "tokens and twice as many target tokens; this pair has %d and %d",
                       NN_MAX_SALIENCY_TOKENS, sources - 1, targets - 1);
    reading->saliency = g_new0(float, (size_t)targets *sources);
    g_ptr_array_add(reading->memory, reading->saliency);
    for (int piece = 0; piece < reading->piece_count; piece++)
        add_piece(reading, translator->model, piece);
    return true;
}
