#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// Decodes a two-dimensional ASTC texture into `rgba`, which has room for width * height * 4 bytes.
bool atrest_decode_astc(const uint8_t *blocks, size_t length, unsigned block_width, unsigned block_height,
                        unsigned width, unsigned height, uint8_t *rgba);

#ifdef __cplusplus
}
#endif
