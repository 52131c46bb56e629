#include "CVectors.h"

#include <string.h>

// The loader picks the widest version that the processor can run. It does so before ThreadSanitizer has started.
#if defined(__x86_64__) && defined(__linux__) && !__has_feature(thread_sanitizer)
#define WIDEST __attribute__((target_clones("avx512bw", "avx2", "default")))
#else
#define WIDEST
#endif

#define WIDTH 64
typedef uint8_t vector __attribute__((vector_size(WIDTH)));
typedef uint64_t words __attribute__((vector_size(WIDTH)));
typedef _Bool flags __attribute__((ext_vector_type(WIDTH)));

// These are macros because a function's way of passing a vector depends on the processor.
#define WITHIN(bytes, first, last) ((vector)((bytes) - (first)) <= (last) - (first))
#define MASK(comparison) __builtin_bit_cast(uint64_t, __builtin_convertvector(comparison, flags))
#define LOAD(type, start)                    \
  ({                                         \
    type loaded;                             \
    memcpy(&loaded, (start), sizeof loaded); \
    loaded;                                  \
  })

// Fewer than 64 bytes are loaded as their first `piece` and their last, which overlap. This joins the two in a mask.
static inline uint64_t joined(uint64_t mask, size_t piece, size_t count) {
  const uint64_t low = (UINT64_C(1) << piece) - 1;
  return (mask & low) | (mask >> piece & low) << (count - piece);
}

// Loads up to 64 bytes for `joined`, and returns the size of a piece. `*count` is cut to 64.
static inline __attribute__((always_inline)) size_t load_ends(vector *loaded, const uint8_t *bytes, size_t *count) {
  if (*count > WIDTH) *count = WIDTH;
  const uint8_t *end = bytes + *count;
#define WORD(start) LOAD(uint64_t, start)
  if (*count >= 32) {
    memcpy(loaded, bytes, 32);
    memcpy((uint8_t *)loaded + 32, end - 32, 32);
    return 32;
  }
  if (*count >= 16) {
    *loaded = (vector)(words){WORD(bytes), WORD(bytes + 8), WORD(end - 16), WORD(end - 8)};
    return 16;
  }
  if (*count >= 8) {
    *loaded = (vector)(words){WORD(bytes), WORD(end - 8)};
    return 8;
  }
  uint64_t word = 0;
  for (size_t index = 0; index < *count; index++) word |= (uint64_t)bytes[index] << 8 * index;
  *loaded = (vector)(words){word};
  // The second piece is then zeros, which are in no class.
  return *count;
}

WIDEST atrest_classes atrest_classify(const uint8_t *start, size_t count) {
  vector bytes;
  const size_t piece = load_ends(&bytes, start, &count);
  const vector small = bytes | 0x20;
  const uint64_t digit = MASK(WITHIN(bytes, '0', '9')), hyphen = MASK(bytes == '-');
  const uint64_t symbol = hyphen | MASK((bytes == '+') | (bytes == '/') | (bytes == '_'));
  const uint64_t marker =
      MASK(WITHIN(bytes, '%', '&') | (bytes == '\\') | (bytes == '\n') | (bytes == '{') | (bytes == '='));
  return (atrest_classes){
      .base64 = joined(digit | symbol | MASK(WITHIN(small, 'a', 'z')), piece, count),
      .hex = joined(digit | MASK(WITHIN(small, 'a', 'f')), piece, count),
      .hex_separator = joined(hyphen | MASK((bytes == ' ') | (bytes == ':')), piece, count),
      .marker = joined(marker, piece, count),
  };
}

WIDEST int atrest_survey_characters(const uint8_t *start, size_t count) {
  uint64_t beyond_ascii = 0;
  for (size_t offset = 0; offset < count; offset += WIDTH) {
    vector bytes;
    size_t length = count - offset;
    const size_t piece = load_ends(&bytes, start + offset, &length);
    // Only the loaded bytes count, not the zeros after them.
    const uint64_t loaded = piece < 8 ? (UINT64_C(1) << piece) - 1 : UINT64_MAX >> (WIDTH - 2 * piece);
    if (MASK((bytes < 0x20) & ~WITHIN(bytes, 0x09, 0x0D) & (bytes != 0x1B)) & loaded) return 1;
    beyond_ascii |= MASK(bytes >= 0x80);
  }
  return beyond_ascii ? 2 : 0;
}

WIDEST size_t atrest_find_quote(const uint8_t *start, size_t count) {
  for (size_t offset = 0; offset < count; offset += WIDTH) {
    vector bytes;
    size_t length = count - offset;
    const size_t piece = load_ends(&bytes, start + offset, &length);
    const uint64_t found = joined(MASK((bytes == '"') | (bytes == '\\')), piece, length);
    if (found) return offset + (size_t)__builtin_ctzll(found);
  }
  return count;
}

WIDEST size_t atrest_skip_unprintable(const uint8_t *start, size_t count) {
  size_t offset = 0;
  for (; offset + WIDTH <= count; offset += WIDTH) {
    const vector bytes = LOAD(vector, start + offset);
    // The first byte of this mask that is zero gets its top bit set below.
    const uint64_t others = ~MASK(WITHIN(bytes, 0x20, 0x7F)), ones = UINT64_MAX / 0xFF;
    const uint64_t found = (others - ones) & ~others & ones << 7;
    if (found) return offset + (size_t)__builtin_ctzll(found) - 7;
  }
  return offset;
}

#define STARTS_STREAM(first, second)                                                \
  MASK(((first == 0x1F) & (second == 0x8B)) | ((first == 'P') & (second == 'K')) | \
       ((first == 0x28) & (second == 0xB5)) | ((first == 0x04) & (second == 0x22)) | \
       ((first == 0x78) & ((second == 0x01) | (second == 0x5E) | (second == 0x9C) | (second == 0xDA))))

WIDEST size_t atrest_find_stream_header(const uint8_t *start, size_t count) {
  vector first, second;
  size_t offset = 0;
  for (; offset + WIDTH < count; offset += WIDTH) {
    first = LOAD(vector, start + offset), second = LOAD(vector, start + offset + 1);
    const uint64_t found = STARTS_STREAM(first, second);
    if (found) return offset + (size_t)__builtin_ctzll(found);
  }
  if (offset + 1 >= count) return count;
  size_t length = count - offset - 1;
  load_ends(&first, start + offset, &length);
  const size_t piece = load_ends(&second, start + offset + 1, &length);
  const uint64_t found = joined(STARTS_STREAM(first, second), piece, length);
  return found ? offset + (size_t)__builtin_ctzll(found) : count;
}
