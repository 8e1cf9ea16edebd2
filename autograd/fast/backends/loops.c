/* No library: every product goes through the loops in autograd/fast/loops.c. */
#include "autograd/fast/backend.h"
#include "autograd/fast/parallel.h"

static const char *name(void)
{
    return "plain loops";
}

static ag_abilities abilities(ag_format format)
{
    return (ag_abilities){.instructions = format == AG_FORMAT_F32 ? ag_loop_instructions() : NULL};
}

const ag_backend_table ag_backend = {.name = name, .abilities = abilities};
