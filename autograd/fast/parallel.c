#include "autograd/fast/parallel.h"

#include <limits.h>
#include <stdatomic.h>

#include "autograd/context.h"
#include "autograd/observer.h"

#ifdef _OPENMP
#include <omp.h>
#endif
#ifdef __SSE2__
#include <xmmintrin.h>
#endif

/* Below this much work for each thread, waking it takes longer than the work. */
enum { WORK_PER_THREAD = 1 << 14 };

const char *ag_loop_instructions(void)
{
#if defined(AG_AT_MOST_AVX2)
    return "at most AVX2";
#elif defined(AG_PICKS_INSTRUCTIONS)
    return __builtin_cpu_supports("avx512f") ? "AVX-512"
           : __builtin_cpu_supports("avx2")  ? "AVX2"
                                             : "SSE2";
#elif defined(__AVX2__)
    return "AVX2";
#elif defined(__SSE2__)
    return "SSE2";
#elif defined(__ARM_NEON)
    return "NEON";
#else
    return "the compiler's choice";
#endif
}

int ag_set_threads(int threads)
{
#ifdef _OPENMP
    int before = omp_get_max_threads();
    omp_set_num_threads(threads);
    return before;
#else
    (void)threads;
    return 1;
#endif
}

int ag_get_threads(void)
{
#ifdef _OPENMP
    return omp_in_parallel() ? 1 : omp_get_max_threads();
#else
    return 1;
#endif
}

int ag_useful_threads(size_t cost)
{
    size_t useful = cost / WORK_PER_THREAD;
    size_t threads = useful > 1 ? ag_get_threads() : 1;
    return useful > 1 && useful < threads ? useful : threads;
}

void ag_parallel(size_t count, size_t cost, void (*work)(void *job, int begin, int end), void *job)
{
#ifdef _OPENMP
    size_t useful = ag_useful_threads(count * cost);
    if (useful > 1 && count > 1) {
        /* The team keeps its size, as oneDNN's does: resizing it ends and restarts threads. */
#pragma omp parallel
        {
            size_t team = omp_get_num_threads(), thread = omp_get_thread_num();
            size_t parts = useful < team ? useful : team;
            size_t begin = count * thread / parts, end = count * (thread + 1) / parts;
            if (thread < parts && begin < end)
                work(job, begin, end);
        }
        return;
    }
#endif
    (void)cost;
    work(job, 0, count);
}

typedef struct {
    ag_context context;
    void (*work)(void *job, int index);
    void *job;
    int count;
    atomic_int next;
} errands;

/* A thread starts with the index of its own number, so that it meets the same memory each time. */
static void run_errands(errands *e, int thread)
{
    for (int index = thread; index < e->count; index = e->next++) {
        ag_context own = ag_set_context(e->context);
        e->work(e->job, index);
        ag_set_context(own);
    }
}

static void run_threads(void *job, int begin, int end)
{
    for (int thread = begin; thread < end; thread++) /* OpenMP may give fewer than were asked for */
        run_errands(job, thread);
}

void ag_parallel_tapes(int count, void (*work)(void *job, int index), void *job)
{
    const int threads = ag_is_observed() ? 1 : count < ag_get_threads() ? count : ag_get_threads();
    ag_parallel(threads, INT_MAX, run_threads,
                &(errands){ag_get_context(), work, job, count, threads});
}

static void flush_denormals(void *job, int begin, int end)
{
    (void)job, (void)begin, (void)end;
#ifdef __SSE2__
    _mm_setcsr(_mm_getcsr() | 0x8040); /* flush to zero, and denormals are zero */
#endif
}

void ag_prepare_threads(void)
{
    static thread_local int prepared;
    if (prepared < ag_get_threads())
        ag_parallel(prepared = ag_get_threads(), WORK_PER_THREAD, flush_denormals, NULL);
}
