import AtRestSupport

/// The ciphers of single values that say what they are. Most write nothing but random bytes.
package enum CipherHeader: Sendable {
  /// Versions 2 and 3, by password.
  case rnCryptor
  /// Of `openssl enc` and CryptoJS.
  case openSSL

  /// `start` is all or the start of `size` bytes.
  package init?(_ start: Bytes, size: Int) {
    if (start[0] == 2 || start[0] == 3) && start[1] == 1 && size >= 82 && size % AES.blockSize == 2 {
      guard start.from(2).startsLikeNoise else { return nil }
      self = .rnCryptor
    } else if start.starts(with: "Salted__") && size >= 32 && size % AES.blockSize == 0 {
      guard start.from(16).startsLikeNoise else { return nil }
      self = .openSSL
    } else {
      return nil
    }
  }

  package var name: StaticString {
    switch self {
    case .rnCryptor: "RNCryptor"
    case .openSSL: "OpenSSL"
    }
  }
}
