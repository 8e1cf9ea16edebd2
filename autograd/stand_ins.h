/* A stand-in is a thread's private version of a parameter: the same numbers, with a gradient of its
 * own. The tape puts it wherever an op is given the parameter. So several threads can take
 * gradients of one model, whatever struct it is, without changing anything that they share. */
#ifndef AUTOGRAD_STAND_INS_H
#define AUTOGRAD_STAND_INS_H

#include "autograd/tensor.h"

typedef struct {
    int count;
    ag_tensor *const *parameters; /* [count] */
    ag_tensor **tensors;          /* [count]: their stand-ins; NULL where there is none yet */
} ag_stand_ins;

/* The list of parameters is not copied. */
ag_stand_ins ag_stand_ins_new(int count, ag_tensor *const parameters[]);
void ag_stand_ins_free(ag_stand_ins *stand_ins);

/* Gives that parameter a stand-in if it has none, and returns it. Its gradient starts at zero. */
ag_tensor *ag_stand_in(ag_stand_ins *stand_ins, int index);

/* This thread's ops use these stand-ins, until it passes NULL. */
void ag_use_stand_ins(const ag_stand_ins *stand_ins);

/* x's stand-in on this thread, or else x. */
ag_tensor *ag_on_this_thread(ag_tensor *x);

#endif
