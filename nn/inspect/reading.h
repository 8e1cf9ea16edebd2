/* A reading is what a model made of one line: its translation, and where it looked. */
#ifndef NN_INSPECT_READING_H
#define NN_INSPECT_READING_H

#include "nn/inspect/reading_fields.h"

/* Translates `source` or, if `target` is not NULL, follows that translation (forced decoding).
 * A given translation is read as one piece. */
nn_reading *nn_read(const nn_translator *translator, const char *name, const char *source,
                    const char *target, nn_search_settings settings, GError **error);

/* The same, after a change. A start cannot go with a `target`. */
nn_reading *nn_read_what_if(const nn_translator *translator, const char *name, const char *source,
                            const char *target, nn_search_settings settings, nn_what_if what_if,
                            GError **error);
void nn_reading_free(nn_reading *reading);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(nn_reading, nn_reading_free)

/* A view of one piece, for nn_reading_predict and nn_inspection_begin. Do not free it. */
nn_reading nn_reading_of_piece(const nn_reading *reading, int piece);

/* Where a step of that piece has its own source's cells, in a matrix [target, source]. */
float *nn_reading_row(const nn_reading *reading, float matrix[], int piece, int step);

/* Runs the model on the reading's pair, teacher-forced, in the current mode. A line of several
 * pieces was not translated as one pair, so take a piece at a time. */
nn_prediction nn_reading_predict(const nn_reading *reading, const nn_model *model);

/* Saliency: how much each target token depends on each source token. It is the length of
 * d log p(target token) / d (source token's embedding), scaled so that each row sums to 1. */
bool nn_reading_add_saliency(nn_reading *reading, const nn_translator *translator, GError **error);

/* One picture with a heatmap for each reading's attention and saliency. */
bool nn_readings_draw_figure(nn_reading *const readings[], int count, nn_figure figure,
                             GError **error);
bool nn_readings_draw(nn_reading *const readings[], int count, const char *path, GError **error);

/* The explorer page. Readings of the same name are one model's epochs. */
bool nn_readings_write_page(nn_reading *const readings[], int count, const char *path,
                            GError **error);

/* One page with a menu of sentences, from readings[sentences, each]. `title` may be NULL. */
bool nn_sentences_write_page(nn_reading *const readings[], int sentences, int each,
                             const char *title, const char *path, GError **error);

/* Counts how well attention, and a plain diagonal, find the true links of the built-in pairs in
 * `corpus`. Returns false if the model has no attention, or no pair's links are known. */
bool nn_count_alignments(const nn_translator *translator, const nn_corpus *corpus,
                         nn_alignment_counts *attention, nn_alignment_counts *diagonal);

/* ---- For the engine ---- */

/* A sentence of the built-in corpus gets its lexicon's glosses, and its true links. Any other gets
 * glosses from the translator's word table. nn_read calls this. */
void nn_reading_add_glosses(nn_reading *reading, const nn_translator *translator);

#endif
