//! Words for a file that this build cannot read.

/// `feature` is the one that has been left out.
pub fn needs_feature(feature: &str) -> String {
    format!("that needs fxrun's cargo feature `{feature}`, which this program was built without")
}
