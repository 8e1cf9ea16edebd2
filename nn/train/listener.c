#include "nn/train/listener.h"

void nn_listener_free(nn_listener *listener)
{
    if (listener && listener->free)
        listener->free(listener);
    g_free(listener);
}
