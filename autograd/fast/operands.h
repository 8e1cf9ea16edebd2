/* An operand of a product, as a kernel gets it: a slab of its lines at a time (rows of a, or
 * columns of b), and of those one chunk of the depth. */
#ifndef AUTOGRAD_FAST_OPERANDS_H
#define AUTOGRAD_FAST_OPERANDS_H

#include "autograd/fast/packing.h"

typedef struct {
    ag_lines lines;
    int count;         /* of lines, with padding */
    int chunks, words; /* the words in each chunk, with padding */
    ag_panels layout;  /* for b; a's is of width 0 */
    int grain;         /* a slab starts at a multiple of this many lines */
    bool in_place;     /* the kernel reads it where it lies */
    ag_word *packed;   /* all of it, if it is packed ahead; else NULL */
} ag_operand;

typedef struct {
    int first, count; /* lines */
    const ag_word *words;
    const ag_real *scales;  /* [count], for whole numbers */
    const int32_t *offsets; /* [count], for int8's b: see ag_tile */
} ag_slab;

/* The room that all of an operand takes, and that one chunk of `count` lines takes. */
size_t ag_operand_bytes(const ag_operand *operand);
size_t ag_slab_bytes(const ag_operand *operand, int count);

/* Packs all of an ag_operand, on several threads if that pays, and sets its `packed` to `copy`. */
void ag_pack_ahead(void *operand, ag_word *copy);

/* Unless the operand is packed ahead or read in place, the slab is packed now, into `room`. */
ag_slab ag_slab_of(const ag_operand *operand, int chunk, int first, int count, ag_word *room);

#endif
