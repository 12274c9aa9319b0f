//! Words for a file that this build cannot read.

#![cfg(any(
    target_arch = "wasm32",
    not(all(feature = "fonts", feature = "pictures", feature = "meshes"))
))]

const NEEDS: &str = "that needs fxrun's cargo feature";

/// `feature` is the one that has been left out.
#[cfg(not(all(feature = "fonts", feature = "pictures", feature = "meshes")))]
pub fn needs_feature(feature: &str) -> String {
    format!("{NEEDS} `{feature}`, which this program was built without")
}

/// Whether a report holds the words of [`needs_feature`].
#[cfg(all(feature = "web", target_arch = "wasm32"))]
pub fn tells_of_missing_feature(message: &str) -> bool {
    message.contains(NEEDS)
}
