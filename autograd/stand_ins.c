#include "autograd/stand_ins.h"

#include <stdlib.h>

#include "autograd/accelerator.h"
#include "autograd/memory.h"

static thread_local ag_stand_ins in_use;

ag_stand_ins ag_stand_ins_new(int count, ag_tensor *const parameters[])
{
    return (ag_stand_ins){count, parameters, ag_allocate(count * sizeof(ag_tensor *))};
}

void ag_stand_ins_free(ag_stand_ins *stand_ins)
{
    for (int i = 0; i < stand_ins->count; i++) {
        ag_tensor *own = stand_ins->tensors[i];
        if (own) {
            own->needs_grad = true; /* nothing is kept for such a one */
            ag_accelerator->forget(own, false);
            ag_pages_free(own->grad, ag_count(own) * sizeof(ag_real));
        }
        free(own);
    }
    free(stand_ins->tensors);
    *stand_ins = (ag_stand_ins){0};
}

ag_tensor *ag_stand_in(ag_stand_ins *stand_ins, int index)
{
    if (stand_ins->tensors[index])
        return stand_ins->tensors[index];
    const ag_tensor *parameter = stand_ins->parameters[index];
    ag_tensor *own = ag_allocate(sizeof *own);
    *own = (ag_tensor){.data = parameter->data,
                       .grad = ag_pages_new(ag_count(parameter) * sizeof(ag_real)),
                       .base = own,
                       .needs_grad = true,
                       .scope = parameter->scope,
                       .name = parameter->name,
                       .alive = true};
    ag_set_dense_shape(own, parameter->shape);
    return stand_ins->tensors[index] = own;
}

void ag_use_stand_ins(const ag_stand_ins *stand_ins)
{
    in_use = stand_ins ? *stand_ins : (ag_stand_ins){0};
}

ag_tensor *ag_on_this_thread(ag_tensor *x)
{
    for (int i = 0; ag_is_parameter(x) && i < in_use.count; i++)
        if (in_use.parameters[i] == x && in_use.tensors[i])
            return in_use.tensors[i];
    return x;
}
