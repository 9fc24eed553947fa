//! Random values, and the hashes under which passwords and tokens are stored.

use argon2::Argon2;
use argon2::password_hash::phc::PasswordHash;
use argon2::password_hash::{PasswordHasher, PasswordVerifier};

use crate::model::{Result, internal};

/// 32 signs that are not mistaken for each other on paper.
const ALPHABET: &[u8; 32] = b"abcdefghijkmnpqrstuvwxyz23456789";

fn random<const N: usize>() -> [u8; N] {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes).expect("the system has a source of random bytes");
    bytes
}

fn random_text<const N: usize>() -> String {
    random::<N>().iter().map(|byte| char::from(ALPHABET[usize::from(byte % 32)])).collect()
}

/// 53 bits, which JavaScript holds exactly.
pub fn random_number() -> i64 {
    (u64::from_le_bytes(random()) >> 11) as i64
}

/// 200 bits.
pub fn new_token() -> String {
    format!("gj_{}", random_text::<40>())
}

/// 60 bits, for a person to type.
pub fn new_password() -> String {
    [(); 3].map(|()| random_text::<4>()).join("-")
}

/// A token is too long to guess, so a fast hash does.
pub fn hash_token(token: &str) -> String {
    blake3::hash(token.as_bytes()).to_hex().to_string()
}

/// Compares in constant time.
pub fn are_equal(a: &str, b: &str) -> bool {
    blake3::hash(a.as_bytes()) == blake3::hash(b.as_bytes())
}

/// Argon2id with 19 MiB and two passes. It blocks.
pub fn hash_password(password: &str) -> Result<String> {
    let hash = Argon2::default().hash_password(password.as_bytes());
    Ok(hash.map_err(internal)?.to_string())
}

pub fn is_password(password: &str, hash: &str) -> bool {
    PasswordHash::new(hash)
        .is_ok_and(|hash| Argon2::default().verify_password(password.as_bytes(), &hash).is_ok())
}
