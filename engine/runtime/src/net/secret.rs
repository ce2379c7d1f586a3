//! Game codes and seat tokens.

use bartizan_rules::Digest;
use subtle::ConstantTimeEq;

/// Digits and letters that are not taken for one another. There are 32, so each is five bits.
const ALPHABET: &[u8; 32] = b"23456789ABCDEFGHJKLMNPQRSTUVWXYZ";
pub(super) const CODE_LETTERS: usize = 10;
pub(super) const TOKEN_LETTERS: usize = 26;

/// So many letters from the system's generator.
pub(super) fn draw(letters: usize) -> Result<String, getrandom::Error> {
    let mut bytes = vec![0; letters];
    getrandom::fill(&mut bytes)?;
    Ok(bytes.iter().map(|byte| char::from(ALPHABET[usize::from(byte % 32)])).collect())
}

/// A secret's digest. Letter case and spaces at its ends do not count, since people type these.
pub(super) fn digest(secret: &str) -> Digest {
    Digest::of(secret.trim().to_ascii_uppercase().as_bytes())
}

/// Compares in a time that tells nothing of the secret, not even its length.
pub(super) fn matches(secret: &str, offered: &str) -> bool {
    digest(secret).0.ct_eq(&digest(offered).0).into()
}
