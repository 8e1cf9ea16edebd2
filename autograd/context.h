/* All that a thread's computations depend on besides their inputs. A new thread starts from zeros,
 * and one that helps another starts from a copy of the other's. */
#ifndef AUTOGRAD_CONTEXT_H
#define AUTOGRAD_CONTEXT_H

#include <stdbool.h>
#include <stdint.h>

typedef enum {
    AG_TRAIN,    /* gradients and dropout; the default */
    AG_EVALUATE, /* gradients, no dropout */
    AG_NO_GRAD   /* neither */
} ag_mode;

/* With 16 bits, large products round their inputs, and are up to twice as fast. Weights and results
 * stay f32. A bf16 number has 8 significant bits. An int16 is a whole number, times a scale that it
 * shares with its row or column. Unless ag_has_precision says yes, products stay f32. */
typedef enum { AG_F32, AG_BF16, AG_INT16 } ag_precision;

typedef struct {
    ag_mode mode;
    ag_precision precision;
    uint64_t seed, step; /* of the random numbers: see random.h */
    bool unoptimized;    /* products are textbook loops, and backward takes no short cut */
    bool lean;           /* backward keeps only the gradients of parameters and variables */
} ag_context;

ag_context ag_get_context(void);
ag_context ag_set_context(ag_context context); /* returns the one before, for putting back */

/* The same for one field at a time. */
ag_mode ag_get_mode(void);
ag_mode ag_set_mode(ag_mode mode);
ag_precision ag_set_precision(ag_precision precision);
bool ag_get_optimizations(void);
void ag_set_optimizations(bool on);

#endif
