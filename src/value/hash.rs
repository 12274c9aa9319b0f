//! Hashes. Those that seed randomness are fixed here, since pictures depend on them.

use std::hash::{BuildHasher, Hash};

use foldhash::quality::{FixedState, FoldHasher};

/// Combines two numbers into one that looks random (SplitMix64's finaliser).
pub fn mix(a: u64, b: u64) -> u64 {
    let mut z = a.wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(23)
        ^ b.wrapping_add(0x632b_e59b_d9b4_e019);
    z = (z ^ (z >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    z ^ (z >> 31)
}

/// Combines a seed with a name.
pub fn mix_text(seed: u64, text: &str) -> u64 {
    text.bytes()
        .fold(mix(seed, text.len() as u64), |state, byte| {
            mix(state, byte.into())
        })
}

/// A hash as a number in `0..1`.
pub fn unit(hash: u64) -> f32 {
    (hash >> 40) as f32 / (1 << 24) as f32
}

/// The key under which something is cached. It never reaches a picture or a file.
pub fn key(content: impl Hash) -> u64 {
    FixedState::default().hash_one(content)
}

/// For a key that is made piece by piece.
pub fn key_hasher() -> FoldHasher<'static> {
    FixedState::default().build_hasher()
}
