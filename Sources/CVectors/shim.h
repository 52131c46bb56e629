// Classifies bytes sixteen at a time. It is C because Swift's SIMD types cannot turn a comparison into a bit mask.
#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef uint8_t atrest_vector __attribute__((vector_size(16)));

// Bit n of each mask stands for byte n.
typedef struct {
  uint64_t base64, hex, hex_separator, marker;
} atrest_classes;

#define ATREST_INLINE static inline __attribute__((always_inline))
#define ATREST_WITHIN(bytes, first, last) ((atrest_vector)((bytes) - (first)) <= (last) - (first))

ATREST_INLINE uint64_t atrest_mask(atrest_vector flags) {
#ifdef __SSE2__
  return (uint32_t)__builtin_ia32_pmovmskb128((char __attribute__((vector_size(16))))flags);
#else
  uint64_t halves[2];
  memcpy(halves, &flags, 16);
  const uint64_t top_bits = 0x8080808080808080, gather = 0x0002040810204081;
  return (halves[0] & top_bits) * gather >> 56 | (halves[1] & top_bits) * gather >> 56 << 8;
#endif
}

ATREST_INLINE atrest_vector atrest_load(const uint8_t *bytes) {
  atrest_vector vector;
  memcpy(&vector, bytes, 16);
  return vector;
}

ATREST_INLINE void atrest_add_classes(atrest_classes *classes, atrest_vector bytes, size_t offset) {
  const atrest_vector small = bytes | 0x20, digit = ATREST_WITHIN(bytes, '0', '9');
  const atrest_vector symbol = (bytes == '+') | (bytes == '/') | (bytes == '-') | (bytes == '_');
  classes->base64 |= atrest_mask(digit | ATREST_WITHIN(small, 'a', 'z') | symbol) << offset;
  classes->hex |= atrest_mask(digit | ATREST_WITHIN(small, 'a', 'f')) << offset;
  classes->hex_separator |= atrest_mask((bytes == ' ') | (bytes == ':') | (bytes == '-')) << offset;
  classes->marker |=
      atrest_mask(ATREST_WITHIN(bytes, '%', '&') | (bytes == '\\') | (bytes == '\n') | (bytes == '{') | (bytes == '='))
      << offset;
}

// Classifies up to 64 bytes, and reads none beyond them.
ATREST_INLINE atrest_classes atrest_classify(const uint8_t *bytes, size_t count) {
  atrest_classes classes = {0, 0, 0, 0};
  if (count < 16) {
    atrest_vector padded = {0};
    for (size_t index = 0; index < count; index++) padded[index] = bytes[index];
    atrest_add_classes(&classes, padded, 0);
    return classes;
  }
  const size_t last = (count < 64 ? count : 64) - 16;
  for (size_t offset = 0; offset < last; offset += 16) atrest_add_classes(&classes, atrest_load(bytes + offset), offset);
  atrest_add_classes(&classes, atrest_load(bytes + last), last);
  return classes;
}

// Whether there is a control character that text does not have (1), and whether there is a byte beyond ASCII (2).
// It may stop at a control character. There must be at least sixteen bytes.
ATREST_INLINE int atrest_survey_characters(const uint8_t *bytes, size_t count) {
  atrest_vector all = {0};
  for (size_t offset = 0;; offset += 16) {
    const int is_last = offset + 16 >= count;
    const atrest_vector group = atrest_load(bytes + (is_last ? count - 16 : offset));
    if (atrest_mask((group < 0x20) & ~ATREST_WITHIN(group, 0x09, 0x0D) & (group != 0x1B))) return 1;
    all |= group;
    if (is_last) return atrest_mask(all) ? 2 : 0;
  }
}

// Passes over groups of sixteen bytes without a double quote or a backslash, and returns where one may be.
ATREST_INLINE size_t atrest_skip_to_quote(const uint8_t *bytes, size_t count) {
  size_t offset = 0;
  for (; offset + 16 <= count; offset += 16) {
    const atrest_vector group = atrest_load(bytes + offset);
    const uint64_t found = atrest_mask((group == '"') | (group == '\\'));
    if (found) return offset + (size_t)__builtin_ctzll(found);
  }
  return offset;
}

// Passes over groups of sixteen bytes in which neither half is all printable, and returns where it stopped.
static inline size_t atrest_skip_unprintable(const uint8_t *bytes, size_t count) {
  size_t offset = 0;
  for (; offset + 16 <= count; offset += 16) {
    const uint64_t others = atrest_mask(~ATREST_WITHIN(atrest_load(bytes + offset), 0x20, 0x7F));
    if (((others & 0xFF) == 0) | (others >> 8 == 0)) break;
  }
  return offset;
}

// Passes over groups of bytes in which no gzip, zlib or zip header starts, and returns the first place where one may.
static inline size_t atrest_skip_to_deflate_header(const uint8_t *bytes, size_t count) {
  size_t offset = 0;
  for (; offset + 17 <= count; offset += 16) {
    const atrest_vector first = atrest_load(bytes + offset), second = atrest_load(bytes + offset + 1);
    const atrest_vector level = (second == 0x01) | (second == 0x5E) | (second == 0x9C) | (second == 0xDA);
    const uint64_t found =
        atrest_mask(((first == 0x1F) & (second == 0x8B)) | ((first == 0x78) & level) | ((first == 'P') & (second == 'K')));
    if (found) return offset + (size_t)__builtin_ctzll(found);
  }
  return offset;
}
