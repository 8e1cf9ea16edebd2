/* oneDNN accepts nearly any product, but may answer with its slow reference loops. Only the name of
 * the kernel tells, such as "brg_matmul:avx512_core" or "ref:any". */
#ifndef AUTOGRAD_FAST_BACKENDS_ONEDNN_NAMES_H
#define AUTOGRAD_FAST_BACKENDS_ONEDNN_NAMES_H

#include <string.h>

/* The instructions that a kernel uses, or NULL unless it is a fast one for panels of that width. */
static inline const char *ag_onednn_instructions(const char *kernel_name, int width)
{
    static const struct {
        const char *in_name, *instructions;
        int widest_panel;
    } sets[] = {{"amx", "AMX", 64},  {"avx10", "AVX-512", 64}, {"avx512", "AVX-512", 64},
                {"avx2", "AVX2", 8}, {"avx", "AVX", 8},        {"sse4", "SSE4.1", 8}};
    if (!strstr(kernel_name, "brg") && !strstr(kernel_name, "1x1"))
        return NULL;
    for (size_t i = 0; i < sizeof sets / sizeof *sets; i++)
        if (strstr(kernel_name, sets[i].in_name))
            return width <= sets[i].widest_panel ? sets[i].instructions : NULL;
    return NULL;
}

#endif
