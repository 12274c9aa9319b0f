//! The yard itself, which the game draws and lights with its own shader.

use std::f32::consts::TAU;

use fxrun::wgpu;
use glam::{Mat4, Vec3, Vec4};

use crate::shell::painter::{Canvas, Painter, uniform};

pub const NIGHT_SKY: wgpu::Color = wgpu::Color {
    r: 0.004,
    g: 0.007,
    b: 0.018,
    a: 1.0,
};
pub const BRAZIERS: usize = 5;
/// The lengths of the shader's two arrays.
const MOST_LAMPS: usize = 16;
const MOST_BLOCKS: usize = 128;
const PILLARS: usize = 14;

pub struct Lamp {
    pub position: Vec3,
    /// It falls off with the square of the distance in metres.
    pub light: Vec3,
}

/// Where the fire of one burns.
pub fn brazier(index: usize) -> Vec3 {
    on_a_ring(5.2, TAU * (index as f32 + 0.5) / BRAZIERS as f32) + Vec3::Y * 1.05
}

pub fn on_a_ring(radius: f32, angle: f32) -> Vec3 {
    Vec3::new(angle.sin(), 0.0, angle.cos()) * radius
}

pub struct Stones {
    painter: Painter,
    /// Two for each block: the middle of its base with its turn, then its size.
    blocks: Vec<Vec4>,
}

impl Stones {
    pub fn new(device: &wgpu::Device, canvas: Canvas) -> Self {
        let mut blocks = Vec::new();
        // Each of a pile's blocks is given by its width, its height and its depth.
        let mut pile = |mut base: Vec3, turn: f32, sizes: &[[f32; 3]]| {
            for &size in sizes {
                blocks.extend([base.extend(turn), Vec3::from(size).extend(0.0)]);
                base.y += size[1];
            }
        };
        pile(
            Vec3::NEG_Y,
            0.0,
            &[[90.0, 1.0, 90.0], [3.6, 0.14, 3.6], [2.7, 0.14, 2.7]],
        );
        for index in 0..PILLARS {
            let angle = TAU * index as f32 / PILLARS as f32;
            let sizes = [
                [1.3, 0.35, 1.3],
                [1.05, 0.2, 1.05],
                [0.8, 3.6, 0.8],
                [1.1, 0.3, 1.1],
            ];
            pile(on_a_ring(10.4, angle), angle, &sizes);
            let between = angle + TAU / PILLARS as f32 / 2.0;
            if index % 5 != 3 {
                pile(
                    on_a_ring(10.15, between) + Vec3::Y * 4.45,
                    between,
                    &[[4.7, 0.6, 0.9]],
                );
            }
            pile(
                on_a_ring(13.0, between),
                between,
                &[[6.1, 1.2 + (index % 3) as f32 * 0.6, 0.6]],
            );
        }
        for index in 0..BRAZIERS {
            let base = brazier(index).with_y(0.0);
            pile(
                base,
                base.x.atan2(base.z),
                &[[0.7, 0.18, 0.7], [0.36, 0.62, 0.36], [0.66, 0.2, 0.66]],
            );
        }
        Self {
            painter: Painter::new(device, wgpu::include_wgsl!("stones.wgsl"), canvas),
            blocks,
        }
    }

    pub fn draw(
        &self,
        device: &wgpu::Device,
        pass: &mut wgpu::RenderPass,
        clip_from_world: Mat4,
        eye: Vec3,
        lamps: &[Lamp],
    ) {
        let lamps = &lamps[..lamps.len().min(MOST_LAMPS)];
        let mut values = Vec::from([0, 1, 2, 3].map(|column| clip_from_world.col(column)));
        values.push(eye.extend(lamps.len() as f32));
        values.extend(
            lamps
                .iter()
                .flat_map(|lamp| [lamp.position.extend(0.0), lamp.light.extend(0.0)]),
        );
        values.resize(values.len() + 2 * (MOST_LAMPS - lamps.len()), Vec4::ZERO);
        values.extend(&self.blocks);
        values.resize(
            values.len() + 2 * MOST_BLOCKS - self.blocks.len(),
            Vec4::ZERO,
        );
        self.painter
            .begin(device, pass, uniform(device, &values).as_entire_binding());
        pass.draw(0..36, 0..self.blocks.len() as u32 / 2);
    }
}
