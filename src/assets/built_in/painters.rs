//! Paints the built-in textures: four that tile, and five shapes.

mod caustics;
mod cells;
mod clouds;
mod crescent;
mod dice;
mod flame;
mod flare;
mod line_art;
mod noise;
mod painting;
mod puff;
mod runes;
mod script;
mod smoke;
mod streaks;
mod tone;

pub use caustics::caustics;
pub use cells::cells;
pub use clouds::clouds;
pub use crescent::crescent;
pub use flame::flame;
pub use flare::flare;
pub use painting::Painting;
pub use puff::puff;
pub use runes::runes;
pub use smoke::smoke;
pub use streaks::streaks;

#[cfg(test)]
mod tests {
    use glam::Vec2;

    use super::*;

    const TILES: [fn() -> Painting; 4] = [clouds, cells, streaks, caustics];
    const EROSION_TILES: [fn() -> Painting; 3] = [clouds, cells, streaks];
    const SHAPES: [fn() -> Painting; 5] = [flame, flare, puff, crescent, runes];

    /// The painting as a list of rows, and as a list of columns.
    fn rows_and_columns(painting: &Painting) -> [Vec<Vec<Vec2>>; 2] {
        let side = painting.side as usize;
        let rows: Vec<_> = painting.texels.chunks(side).map(<[_]>::to_vec).collect();
        let column = |x: usize| rows.iter().map(|row| row[x]).collect();
        let columns = (0..side).map(column).collect();
        [rows, columns]
    }

    fn step_between(a: &[Vec2], b: &[Vec2]) -> f32 {
        a.iter().zip(b).map(|(a, b)| (a.x - b.x).abs()).sum()
    }

    #[test]
    fn tiles_have_no_seam() {
        for (index, paint) in TILES.iter().enumerate() {
            for lines in rows_and_columns(&paint()) {
                let seam = step_between(&lines[0], &lines[lines.len() - 1]);
                let mut inner = lines.windows(2).map(|two| step_between(&two[0], &two[1]));
                assert!(inner.any(|step| step >= seam), "tile {index}");
            }
        }
    }

    #[test]
    fn tiles_are_opaque_and_span_black_to_white() {
        for (index, paint) in TILES.iter().enumerate() {
            let texels = paint().texels;
            let least = texels.iter().copied().reduce(Vec2::min);
            let most = texels.iter().copied().reduce(Vec2::max);
            assert_eq!(least, Some(Vec2::Y), "tile {index}");
            assert_eq!(most, Some(Vec2::ONE), "tile {index}");
        }
    }

    #[test]
    fn erosion_progresses_steadily() {
        for (index, paint) in EROSION_TILES.iter().enumerate() {
            let texels = paint().texels;
            for tenths in 1..10 {
                let amount = tenths as f32 / 10.0;
                let cleared = texels.iter().filter(|texel| texel.x < amount).count();
                let share = cleared as f32 / texels.len() as f32;
                let error = (share - amount).abs();
                assert!(error < 0.08, "tile {index}: {amount} clears {share}");
            }
        }
    }

    #[test]
    fn shapes_are_solid_somewhere_and_fade_out_before_their_border() {
        for (index, paint) in SHAPES.iter().enumerate() {
            let painting = paint();
            let in_range = |texel: &Vec2| *texel == texel.clamp(Vec2::ZERO, Vec2::ONE);
            assert!(painting.texels.iter().all(in_range), "shape {index}");
            let solid = painting.texels.iter().any(|texel| texel.y > 0.99);
            assert!(solid, "shape {index}");
            for lines in rows_and_columns(&painting) {
                let mut border = lines[0].iter().chain(&lines[lines.len() - 1]);
                // A dark border would bleed into the shape when it is filtered.
                let clear = border.all(|texel| texel.y == 0.0 && texel.x > 0.5);
                assert!(clear, "shape {index}");
            }
        }
    }
}
