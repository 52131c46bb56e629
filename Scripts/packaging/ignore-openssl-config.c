// Linked into the Linux packages only. They hold their own libcrypto, whereas the system's openssl.cnf is written for
// the system's: it can name providers that this one cannot load, and then no hash or cipher is available.
#include <openssl/crypto.h>

__attribute__((constructor)) static void ignore_openssl_config(void) {
  OPENSSL_init_crypto(OPENSSL_INIT_NO_LOAD_CONFIG, NULL);
}
