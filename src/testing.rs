//! What the unit tests share.

use proptest::test_runner::{Config, RngSeed};

/// Settings under which a property test tries the same cases on every run.
pub fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    }
}

#[cfg(feature = "cli")]
#[path = "../tests/suite/support/mutation.rs"]
pub mod mutation;
