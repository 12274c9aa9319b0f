//! All that happens on the render thread: the game's stones, fxrun's effects, and the game's tone mapping.

use anyhow::Result;
use fxrun::{
    Camera, Compile, FrameSnapshot, Player, Renderer, Target,
    wgpu::{self, TextureFormat, TextureView},
};
use glam::{Mat4, Vec3, camera::rh};

use crate::{
    shell::{
        Screen,
        painter::{Canvas, Painter, begin_pass},
    },
    stones::{Lamp, NIGHT_SKY, Stones},
};

const LIGHT_FORMAT: TextureFormat = TextureFormat::Rgba16Float;
const DEPTH_FORMAT: TextureFormat = TextureFormat::Depth32Float;
const SAMPLES: u32 = 4;
/// In metres: smoke fades out over this distance as it nears a stone.
const SOFTNESS: f32 = 0.15;

/// What the game hands to the render thread.
pub struct Frame {
    pub effects: FrameSnapshot,
    pub lamps: Vec<Lamp>,
    /// The screen is split between them.
    pub eyes: Vec<Eye>,
}

#[derive(Clone, Copy)]
pub struct Eye {
    pub position: Vec3,
    pub target: Vec3,
}

impl Eye {
    /// The view and the projection, whose depth is reversed and has no far plane.
    fn matrices(self, [width, height]: [u32; 2]) -> [Mat4; 2] {
        let aspect = width as f32 / height as f32;
        [
            rh::view::look_at_mat4(self.position, self.target, Vec3::Y),
            rh::proj::directx::perspective_infinite_reverse(0.75, aspect, 0.1),
        ]
    }

    fn camera(self, size: [u32; 2]) -> Option<Camera> {
        let [view, projection] = self.matrices(size).map(|matrix| matrix.to_cols_array_2d());
        Some(Camera::Matrices { view, projection })
    }
}

struct Pictures {
    size: [u32; 2],
    /// These two are multisampled.
    stones: TextureView,
    depth: TextureView,
    /// With the effects, before tone mapping.
    light: TextureView,
}

impl Pictures {
    fn new(screen: &Screen) -> Self {
        let size = screen.size();
        Self {
            size,
            stones: screen.texture(size, LIGHT_FORMAT, SAMPLES),
            depth: screen.texture(size, DEPTH_FORMAT, SAMPLES),
            light: screen.texture(size, LIGHT_FORMAT, 1),
        }
    }

    /// The corner and the size of one of so many views, side by side.
    fn viewport(&self, index: usize, count: usize) -> [[u32; 2]; 2] {
        let [width, height] = self.size;
        let [left, right] = [index, index + 1].map(|edge| width * edge as u32 / count as u32);
        [[left, 0], [right - left, height]]
    }

    /// fxrun resolves the samples as it reads them, and leaves the light unclamped.
    fn target(&self, [corner, size]: [[u32; 2]; 2]) -> Target<'_> {
        Target::new(&self.light)
            .over(&self.stones)
            .behind(&self.depth, SOFTNESS)
            .viewport(corner, size)
            .scene_light()
    }
}

pub struct Drawing {
    screen: Screen,
    pictures: Pictures,
    renderer: Renderer,
    stones: Stones,
    tone_mapping: Painter,
}

impl Drawing {
    /// It compiles all that the effects can need, seen from such an eye.
    pub fn new(screen: Screen, player: &mut Player, eye: Eye) -> Result<Self> {
        let device = &screen.device;
        let pictures = Pictures::new(&screen);
        let mut renderer = Renderer::new(device, &screen.queue);
        player.set_camera(eye.camera(pictures.size));
        for views in [1, 2] {
            let target = pictures.target(pictures.viewport(0, views));
            screen.load(|| Ok(player.prepare(&mut renderer, &target)?.share()))?;
        }
        renderer.compile = Compile::InBackground;

        let for_stones = Canvas {
            format: LIGHT_FORMAT,
            samples: SAMPLES,
            blend: None,
            depth: Some(DEPTH_FORMAT),
        };
        let for_the_eye = Canvas {
            format: screen.format,
            samples: 1,
            blend: None,
            depth: None,
        };
        Ok(Self {
            stones: Stones::new(device, for_stones),
            tone_mapping: Painter::new(
                device,
                wgpu::include_wgsl!("tone_mapping.wgsl"),
                for_the_eye,
            ),
            screen,
            pictures,
            renderer,
        })
    }

    pub fn show(&mut self, mut frame: Frame) -> Result<()> {
        if self.pictures.size != self.screen.size() {
            self.pictures = Pictures::new(&self.screen);
        }
        let pictures = &self.pictures;
        let viewport = |index: usize| pictures.viewport(index, frame.eyes.len());
        let device = self.screen.device.clone();
        self.screen.show(|encoder, shown| {
            let mut pass = begin_pass(
                encoder,
                &pictures.stones,
                Some(&pictures.depth),
                Some(NIGHT_SKY),
            );
            for (index, eye) in frame.eyes.iter().enumerate() {
                let [[left, top], [width, height]] = viewport(index);
                pass.set_viewport(
                    left as f32,
                    top as f32,
                    width as f32,
                    height as f32,
                    0.0,
                    1.0,
                );
                let [view, projection] = eye.matrices([width, height]);
                self.stones.draw(
                    &device,
                    &mut pass,
                    projection * view,
                    eye.position,
                    &frame.lamps,
                );
            }
            drop(pass);

            // Particles take their steps once, however many views there are.
            for (index, eye) in frame.eyes.iter().enumerate() {
                let [_, size] = viewport(index);
                frame.effects.set_camera(eye.camera(size));
                frame.effects.draw(
                    &mut self.renderer,
                    encoder,
                    &pictures.target(viewport(index)),
                )?;
            }

            let mut pass = begin_pass(encoder, shown, None, Some(wgpu::Color::BLACK));
            self.tone_mapping.begin(
                &device,
                &mut pass,
                wgpu::BindingResource::TextureView(&pictures.light),
            );
            pass.draw(0..3, 0..1);
            Ok(())
        })
    }
}
