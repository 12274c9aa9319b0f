//! The limit on the size of an animation that is read.

use anyhow::ensure;

use crate::limits;

pub fn check_size((width, height): (u32, u32)) -> anyhow::Result<()> {
    let fits =
        (1..=limits::PICTURE_SIDE).contains(&width) && (1..=limits::PICTURE_SIDE).contains(&height);
    ensure!(
        fits,
        "it is {width}×{height}; the limit is 1 to {} pixels a side",
        limits::PICTURE_SIDE
    );
    Ok(())
}
