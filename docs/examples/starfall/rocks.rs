//! The asteroids, which the game draws by itself.

use fxrun::wgpu;
use glam::{Vec2, Vec4};

use crate::{
    battle::ARENA,
    shell::painter::{Canvas, Painter, begin_pass, uniform},
};

pub const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba16Float;
const COUNT: u32 = 64;

pub struct Rocks(Painter);

impl Rocks {
    pub fn new(device: &wgpu::Device) -> Self {
        let canvas = Canvas {
            format: FORMAT,
            samples: 1,
            blend: Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING),
            depth: None,
        };
        Self(Painter::new(
            device,
            wgpu::include_wgsl!("rocks.wgsl"),
            canvas,
        ))
    }

    /// The view is given by its middle and its size, in the game's units.
    pub fn draw(
        &self,
        device: &wgpu::Device,
        encoder: &mut wgpu::CommandEncoder,
        picture: &wgpu::TextureView,
        [middle, size]: [Vec2; 2],
        seconds: f64,
    ) {
        let values = uniform(
            device,
            &[
                Vec4::from((middle, size)),
                Vec4::from((ARENA, seconds as f32, 0.0)),
            ],
        );
        let mut pass = begin_pass(encoder, picture, None, None);
        self.0.begin(device, &mut pass, values.as_entire_binding());
        pass.draw(0..6, 0..COUNT);
    }
}
