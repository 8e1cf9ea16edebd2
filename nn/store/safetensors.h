/* The safetensors format: the length of a header in 8 bytes, the header in JSON, then the numbers.
 * The header gives each tensor's type, shape and place, and may hold strings as "__metadata__". */
#ifndef NN_STORE_SAFETENSORS_H
#define NN_STORE_SAFETENSORS_H

#include "nn/base/error.h"
#include "nn/base/json.h"
#include "nn/layers/parameters.h"

enum { NN_MAX_HEADER_BYTES = 64 << 20 };

/* Writes the parameters atomically: as F32 or, if quantized, as I8 with an F32 tensor NAME/scales
 * that broadcasts against it. `metadata`, an object of strings, gains a "checksum". */
bool nn_safetensors_write(const char *path, json_t *metadata, const nn_parameters *parameters,
                          GError **error);

typedef struct {
    GMappedFile *mapping;
    json_t *header;
    json_t *metadata; /* part of the header; NULL if there is none */
    const char *data;
    size_t data_size;
} nn_safetensors;

/* The messages of these three leave it to the caller to name the file. */
nn_safetensors *nn_safetensors_open(const char *path, GError **error);

/* Whether the file is as long as its header says, and its checksum holds. For a file that Python
 * has saved again, nn_safetensors_read checks the checksum. */
bool nn_safetensors_verify(const nn_safetensors *file, GError **error);

/* Fills the parameters, which must be exactly the tensors of the file. */
bool nn_safetensors_read(const nn_safetensors *file, const nn_parameters *parameters,
                         GError **error);

void nn_safetensors_close(nn_safetensors *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(nn_safetensors, nn_safetensors_close)

#endif
