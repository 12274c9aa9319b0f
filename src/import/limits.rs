//! How large an effect may be.

use anyhow::ensure;

pub const MOST_BYTES: usize = 64 << 20;
const MOST_EMITTERS: usize = 1000;

pub fn check_emitter_count(count: usize) -> anyhow::Result<()> {
    ensure!(
        count <= MOST_EMITTERS,
        "its {count} emitters are over the limit of {MOST_EMITTERS}"
    );
    Ok(())
}
