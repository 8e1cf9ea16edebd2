/* Which pairs of the built-in corpus are wanted. */
#ifndef NN_TEXT_BUILTIN_REQUEST_H
#define NN_TEXT_BUILTIN_REQUEST_H

#include <stdbool.h>

/* No sentence, Chinese or English, stands in two parts, whatever the seed. */
typedef enum { NN_BUILTIN_TRAIN, NN_BUILTIN_VALID, NN_BUILTIN_TEST } nn_builtin_part;

/* The length of a pair is the number of its English words, punctuation not counted. */
enum { NN_BUILTIN_MIN_WORDS = 3, NN_BUILTIN_MAX_WORDS = 60 };

/* With zeros for all but `part`, the pairs are those of nn_builtin_corpus. */
typedef struct {
    nn_builtin_part part;
    int count;                /* at most 1,000,000 */
    int min_words, max_words; /* lengths are spread over this range */
    int seed;
    /* Each pair holds an invented name or number, in Latin letters or digits on both sides. None of
     * those stands in two parts. */
    bool names;
} nn_builtin_request;

#endif
