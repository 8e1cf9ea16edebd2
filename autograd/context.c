#include "autograd/context.h"

static thread_local ag_context current;

ag_context ag_get_context(void)
{
    return current;
}

ag_context ag_set_context(ag_context context)
{
    ag_context before = current;
    current = context;
    return before;
}

ag_mode ag_get_mode(void)
{
    return current.mode;
}

ag_mode ag_set_mode(ag_mode mode)
{
    ag_mode before = current.mode;
    current.mode = mode;
    return before;
}

ag_precision ag_set_precision(ag_precision precision)
{
    ag_precision before = current.precision;
    current.precision = precision;
    return before;
}

bool ag_get_optimizations(void)
{
    return !current.unoptimized;
}

void ag_set_optimizations(bool on)
{
    current.unoptimized = !on;
}
