#include "CASTC.h"

#include <astcenc.h>

namespace {

// Later releases of astcenc take a parent context as well. The header has no version macro, so the type decides.
inline astcenc_error allocate(astcenc_error (*function)(const astcenc_config *, unsigned, astcenc_context **),
                              const astcenc_config *config, astcenc_context **context) {
  return function(config, 1, context);
}

template <typename Parent>
astcenc_error allocate(astcenc_error (*function)(const astcenc_config *, unsigned, astcenc_context **, Parent),
                       const astcenc_config *config, astcenc_context **context) {
  return function(config, 1, context, nullptr);
}

}  // namespace

bool atrest_decode_astc(const uint8_t *blocks, size_t length, unsigned block_width, unsigned block_height,
                        unsigned width, unsigned height, uint8_t *rgba) {
  astcenc_config config;
  astcenc_context *context = nullptr;
  // The HDR profile decodes both kinds of block.
  if (astcenc_config_init(ASTCENC_PRF_HDR, block_width, block_height, 1, ASTCENC_PRE_FASTEST,
                          ASTCENC_FLG_DECOMPRESS_ONLY, &config) != ASTCENC_SUCCESS ||
      allocate(astcenc_context_alloc, &config, &context) != ASTCENC_SUCCESS) {
    return false;
  }
  void *slice = rgba;
  astcenc_image image = {width, height, 1, ASTCENC_TYPE_U8, &slice};
  const astcenc_swizzle order = {ASTCENC_SWZ_R, ASTCENC_SWZ_G, ASTCENC_SWZ_B, ASTCENC_SWZ_A};
  const astcenc_error status = astcenc_decompress_image(context, blocks, length, &image, &order, 0);
  astcenc_context_free(context);
  return status == ASTCENC_SUCCESS;
}
