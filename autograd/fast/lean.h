/* A backward pass that reuses the memory of each gradient as soon as it has been passed on. It is
 * an observer of the one loop in autograd/backward.c, and hands out gradients just before that loop
 * would. */
#ifndef AUTOGRAD_FAST_LEAN_H
#define AUTOGRAD_FAST_LEAN_H

void ag_lean_begin(void);
void ag_lean_end(void);

#endif
