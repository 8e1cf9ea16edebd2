/* Tiny models and a tiny batch, for the suites of nn/models. */
#ifndef TESTS_SUPPORT_MODELS_H
#define TESTS_SUPPORT_MODELS_H

#include "tests/support/tensors.h"

enum { TEST_BATCH = 3, TEST_VARIANTS = 12, TEST_WORDS = 7 };

/* The variant that only copies, and the one with copying, coverage and a local window. */
enum { TEST_COPYING = 6, TEST_EVERYTHING = 9 };

/* Their lengths differ, and come in a different order on the two sides. */
extern const nn_sentence test_sources[TEST_BATCH], test_targets[TEST_BATCH];

/* Between them, the variants have each cell and score, and each option. */
nn_seq2seq_config test_config(int variant);

#endif
