#include "autograd/shape.h"

#include <stdio.h>
#include <string.h>

size_t ag_shape_count(ag_shape shape)
{
    size_t count = 1;
    for (int axis = 0; axis < shape.rank; axis++)
        count *= shape.size[axis];
    return count;
}

bool ag_shape_equal(ag_shape a, ag_shape b)
{
    return a.rank == b.rank && memcmp(a.size, b.size, a.rank * sizeof(int)) == 0;
}

ag_text ag_shape_text(ag_shape shape)
{
    ag_text result = {"["};
    char *end = result.text + 1;
    for (int axis = 0; axis < shape.rank; axis++)
        end += snprintf(end, 14, axis ? ", %d" : "%d", shape.size[axis]);
    *end = ']';
    return result;
}
