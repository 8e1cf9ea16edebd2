/* Jansson, with g_autoptr for its values. */
#ifndef NN_BASE_JSON_H
#define NN_BASE_JSON_H

#include <glib.h>
#include <jansson.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

#endif
