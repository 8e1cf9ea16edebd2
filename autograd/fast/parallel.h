/* Threads and vector instructions, for the loops inside ops. */
#ifndef AUTOGRAD_FAST_PARALLEL_H
#define AUTOGRAD_FAST_PARALLEL_H

#include <stddef.h>
#include <stdint.h>

/* How many threads this thread's ops use. The default is OpenMP's: one for each core. */
int ag_set_threads(int threads); /* returns the number before */
int ag_get_threads(void);

/* Calls work(job, begin, end) on ranges that cover 0 to count. The ranges go to several threads if
 * that pays; `cost` is the work in one item, in units of one number added to another in memory. */
void ag_parallel(size_t count, size_t cost, void (*work)(void *job, int begin, int end), void *job);

/* Calls work(job, index) for each index below `count`, for work that runs ops of its own. Each call
 * starts from a copy of this thread's context, on the tape of whichever thread is free. Observers
 * watch one thread only, so while there are any the calls take turns on this one. */
void ag_parallel_tapes(int count, void (*work)(void *job, int index), void *job);

/* ---- For the engine ---- */

/* Compiles a function once for each generation of x86 vector instructions; the program picks one
 * as it starts. So a binary is fast on a new processor and still runs on an old one. */
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(AG_DEBUG) && !defined(AG_DOUBLE)
#define AG_PICKS_INSTRUCTIONS
#endif
#ifndef AG_PICKS_INSTRUCTIONS
#define AG_VECTORIZED
#elif defined(AG_AT_MOST_AVX2) /* for timing a laptop's instructions on a server */
#define AG_VECTORIZED __attribute__((target_clones("arch=x86-64-v3", "default")))
#elif defined(__clang__)
#define AG_VECTORIZED __attribute__((target_clones("avx512f", "avx2", "default")))
#else
#define AG_VECTORIZED __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))
#endif

/* The vector instructions that such functions use here, such as "AVX2". */
const char *ag_loop_instructions(void);

/* Has the threads treat numbers below 1e-38 as zero, which spares a hundredfold slowdown on some
 * processors. The tape calls this. */
void ag_prepare_threads(void);

/* How many of them are worth waking for that much work, in ag_parallel's units. */
int ag_useful_threads(size_t cost);

#endif
