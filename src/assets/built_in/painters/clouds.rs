//! Soft fractal noise.

use super::noise::TilingFractal;
use super::painting::{Painting, sample_square};
use super::tone::even_out;

const FEATURES_ACROSS: f32 = 4.0;
const OCTAVES: u32 = 5;
const ROUGHNESS: f32 = 0.45;
/// How far the noise is bent, in tiles: enough to hide its lattice, too little to look marbled.
const BEND: f32 = 0.025;

pub fn clouds() -> Painting {
    let billows = TilingFractal::new(3, FEATURES_ACROSS, OCTAVES, ROUGHNESS);
    let bend = TilingFractal::new(2, FEATURES_ACROSS, 1, ROUGHNESS);
    let values = sample_square(|uv| billows.at(uv + BEND * bend.vector_at(uv)));
    Painting::tile(&even_out(&values))
}
