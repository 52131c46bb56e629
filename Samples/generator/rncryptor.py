"""RNCryptor's format 3, by password. Python has no AES, so this runs the openssl command."""

import hashlib
import hmac
import subprocess

VERSION_AND_OPTIONS = bytes([3, 1])


def encrypted(content: bytes, password: str) -> bytes:
    # An app would draw these at random. The sample has to come out the same each time.
    noise = hashlib.sha256(content).digest()
    salt, hmac_salt, iv = noise[:8], noise[8:16], noise[16:]
    command = ["openssl", "enc", "-aes-256-cbc", "-K", derived_key(password, salt).hex(), "-iv", iv.hex()]
    ciphertext = subprocess.run(command, input=content, stdout=subprocess.PIPE, check=True).stdout
    message = VERSION_AND_OPTIONS + salt + hmac_salt + iv + ciphertext
    return message + hmac.digest(derived_key(password, hmac_salt), message, "sha256")


def derived_key(password: str, salt: bytes) -> bytes:
    return hashlib.pbkdf2_hmac("sha1", password.encode(), salt, 10_000, 32)
