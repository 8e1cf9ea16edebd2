/* The text that the assignments train on: short sentences of the built-in corpus, or DATA=. */
#ifndef EXAMPLES_ASSIGNMENTS_CHECKS_CORPUS_H
#define EXAMPLES_ASSIGNMENTS_CHECKS_CORPUS_H

#include "examples/assignments/checks/check.h"
#include "nn/nn.h"

typedef struct {
    nn_corpus *training, *validation, *test;
    nn_translator *translator; /* untrained; it has the vocabularies */
    nn_dataset *training_ids, *test_ids;
} check_corpus;

/* Settings for a small model that trains in seconds. */
nn_settings check_settings(void);

check_corpus check_corpus_new(nn_settings settings);

/* Trains the translator with the library's loop, and saves it as model.safetensors. */
void check_train(const check_corpus *corpus);

/* Shows a few translations of test sentences, and expects the test BLEU to reach the mark. It also
 * writes one of the sentences to sentence.txt, for a heatmap. */
void expect_bleu(const check_corpus *corpus, double mark, const char *hint);

/* Target ids as text, up to any <eos>. */
char *check_text_of(const nn_translator *translator, const int ids[], int length);

void check_write(const char *name, const char *text);

/* Ends the part if there is an error. */
void expect_no_error(const GError *error);

#endif
