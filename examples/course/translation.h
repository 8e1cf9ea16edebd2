/* What the lessons on text share: the corpus, and short forms of library calls that print their
 * results. Where the library returns an error, these print it and exit. */
#ifndef EXAMPLES_COURSE_TRANSLATION_H
#define EXAMPLES_COURSE_TRANSLATION_H

#include "examples/course/lesson.h"
#include "nn/nn.h"

void exit_on(const GError *error);

/* ---- The corpus: the built-in one, which is synthetic, or the file that DATA names ---- */

enum { MOST_TOKENS = 50 }; /* on a side; a file's longer pairs are left out */

bool corpus_is_builtin(void);
const nn_corpus *training_pairs(void);
const nn_corpus *validation_pairs(void); /* for choosing when to stop */
const nn_corpus *test_pairs(void);       /* for reporting */

/* Has those three return other pairs from now on, and takes them over. NULL brings back the usual
 * ones. */
void use_pairs(nn_corpus *training, nn_corpus *validation, nn_corpus *test);

/* Few built-in sentences are long. From now on their lengths are spread evenly, from 3 to 30 words,
 * so that a model has had as much practice at each. A corpus of your own stays as it is. */
void spread_lengths_evenly(void);

/* A test pair of moderate length; in the built-in corpus, one whose word order changes much. */
const nn_pair *example_pair(int number);

/* ---- Models ---- */

/* A small GRU encoder-decoder without attention, which trains in a few seconds. */
nn_settings lesson_settings(void);

/* An untrained translator with the vocabularies of the training pairs. */
nn_translator *new_translator(nn_settings settings);

/* The same around a model of your own, which `create` makes for those vocabularies. */
nn_translator *new_translator_with(nn_settings settings,
                                   nn_model *(*create)(int source_words, int target_words));

/* nn_train: prints the validation BLEU of each epoch, and saves NAME.safetensors. */
void train(nn_translator *translator, const char *name);

/* The translator that `train` saved, if its model is the library's. */
nn_translator *load(const char *name);

/* The weights of any model. load_weights also reads what `train` saved. */
void save_weights(const nn_parameters *parameters, const char *name);
void load_weights(const nn_parameters *parameters, const char *name);

/* ---- Results ---- */

/* With greedy search, on the test pairs. */
double test_bleu(const nn_translator *translator);

/* Prints a source, its glosses if it has any, the reference, and the model's translation. */
void show_translation(const nn_translator *translator, const char *source, const char *reference);

/* nn_read with greedy search: follows `target`, or translates if that is NULL. */
nn_reading *read_pair(const nn_translator *translator, const char *name, const char *source,
                      const char *target);

/* Each draws NAME.png and prints its path. */
void draw_charts(const char *name, const nn_chart charts[], int count);
void draw_heatmap(const char *name, nn_heatmap heatmap);
void draw_readings(const char *name, nn_reading *const readings[], int count);

/* BLEU against the length of the reference, with a line for each evaluation. */
void draw_bleu_by_length(const char *name, const char *const labels[],
                         nn_evaluation *const evaluations[], int count);

/* Writes the explorer, NAME.html, and prints its path. */
void write_explorer(const char *name, nn_reading *const readings[], int count);

#endif
