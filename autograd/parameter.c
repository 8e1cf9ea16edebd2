#include "autograd/parameter.h"

#include <stdlib.h>

#include "autograd/accelerator.h"
#include "autograd/mistakes.h"
#include "autograd/scope.h"
#include "autograd/tape.h"

ag_tensor *ag_parameter(const char *name, ag_shape shape)
{
    ag_tensor *parameter = ag_allocate(sizeof *parameter);
    *parameter = (ag_tensor){
        .base = parameter, .needs_grad = true, .scope = ag_current_scope(), .alive = true};
    ag_set_dense_shape(parameter, shape);
    parameter->data = ag_pages_new(ag_count(parameter) * sizeof(ag_real));
    parameter->grad = ag_pages_new(ag_count(parameter) * sizeof(ag_real));
    parameter->name = ag_join_path(parameter->scope->path, name);
    return parameter;
}

void ag_parameter_free(ag_tensor *parameter)
{
    for (ag_tensor *view = ag_tape_first(); view; view = view->next)
        view->needs_grad &= view->base != parameter; /* so that backward never looks at it */
    parameter->needs_grad = true;                    /* nothing is kept for such a one */
    ag_accelerator->forget(parameter, false);
    ag_pages_free(parameter->data, ag_count(parameter) * sizeof(ag_real));
    ag_pages_free(parameter->grad, ag_count(parameter) * sizeof(ag_real));
    free((char *)parameter->name);
    free(parameter);
}

void ag_freeze(ag_tensor *parameter, bool frozen)
{
    parameter->frozen = frozen;
    ag_set_read_only(parameter, frozen);
}

void ag_set_read_only(ag_tensor *parameter, bool read_only)
{
    const bool needs_grad = !read_only && !parameter->frozen;
    if (parameter->needs_grad != needs_grad) {
        parameter->needs_grad = needs_grad;
        ag_accelerator->forget(parameter, true);
    }
}

void ag_parameter_changed(ag_tensor *parameter)
{
    parameter->version = ag_new_version();
    ag_accelerator->forget(parameter, false);
}
