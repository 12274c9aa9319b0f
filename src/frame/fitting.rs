//! Makes room around a file for what its effects add, for `fxrun apply`.

use glam::UVec2;

use super::Chain;
use crate::{
    post::Stacks,
    scene::Curve,
    world::{Area, View, World},
};

/// Where a file lies on a canvas that has room for what its effects add.
#[derive(Clone, Copy, Debug)]
pub struct Fitting {
    pub canvas: UVec2,
    pub file: Area,
    /// The part of the canvas that holds the result.
    pub result: Area,
    /// Whether the file comes through unchanged.
    pub is_untouched: bool,
    /// Whether the display transform has no curve and no exposure.
    pub is_plain: bool,
}

impl Fitting {
    pub fn new(world: &World, file_size: UVec2) -> Self {
        let (tight, chain) = Self::on_canvas(world, file_size, file_size);
        let needed = chain.largest.as_uvec2();
        if tight.result == tight.file && needed == file_size {
            return tight;
        }
        // Each resizing may move the middle by half a pixel.
        let slack = 2 * chain.effects.len() as u32;
        let (roomy, _) = Self::on_canvas(world, file_size, needed + slack);
        roomy
    }

    fn on_canvas<'a>(world: &World<'a>, file_size: UVec2, canvas: UVec2) -> (Self, Chain<'a>) {
        let view = View::new(world, canvas, 1.0);
        let stacks = Stacks::new(world, &view);
        let file = Area {
            origin: ((canvas - file_size) / 2).as_ivec2(),
            size: file_size,
        };
        let chain = Chain::of_regions(world, &view, Some(file), &stacks.effects);
        let is_plain = stacks.curve == Curve::Linear
            && stacks.exposure == 1.0
            && world.scene.settings.auto_exposure.is_none();
        let fitting = Self {
            canvas,
            file,
            result: chain.last.area().unwrap_or(file),
            is_untouched: is_plain && chain.effects.iter().all(|effect| effect.weight == 0.0),
            is_plain,
        };
        (fitting, chain)
    }
}
