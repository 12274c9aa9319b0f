//! A value for each pixel, with the filters that the maps are made by.

use std::ops::{Add, Mul, Sub};

use glam::{IVec2, UVec2, Vec2};
use rayon::prelude::*;

/// A number or a vector.
pub trait Texel:
    Copy + Send + Sync + Add<Output = Self> + Sub<Output = Self> + Mul<f32, Output = Self>
{
}

impl<T> Texel for T where
    T: Copy + Send + Sync + Add<Output = T> + Sub<Output = T> + Mul<f32, Output = T>
{
}

/// Its y points down, and its edges go on for ever.
#[derive(Clone)]
pub struct Plane<T> {
    pub size: UVec2,
    /// Row by row.
    pub values: Vec<T>,
}

impl<T: Texel> Plane<T> {
    pub fn from_fn(size: UVec2, value_at: impl Fn(IVec2) -> T + Sync) -> Self {
        /// Fewer are not worth another thread.
        const LEAST_PIXELS: usize = 4096;
        let indices = (0..size.element_product())
            .into_par_iter()
            .with_min_len(LEAST_PIXELS);
        let pixels = indices.map(|index| UVec2::new(index % size.x, index / size.x).as_ivec2());
        Self {
            size,
            values: pixels.map(&value_at).collect(),
        }
    }

    pub fn at(&self, pixel: IVec2) -> T {
        let pixel = pixel
            .clamp(IVec2::ZERO, self.size.as_ivec2() - 1)
            .as_uvec2();
        self.values[(pixel.y * self.size.x + pixel.x) as usize]
    }

    /// Bilinear, with the middle of each pixel at its whole coordinates.
    pub fn sample(&self, place: Vec2) -> T {
        let corner = place.floor().as_ivec2();
        let share = place - place.floor();
        let mix = |from: T, to: T, share: f32| from + (to - from) * share;
        let row = |start: IVec2| mix(self.at(start), self.at(start + IVec2::X), share.x);
        mix(row(corner), row(corner + IVec2::Y), share.y)
    }

    /// The change for each pixel along x, and along y.
    pub fn slopes(&self, pixel: IVec2) -> [T; 2] {
        IVec2::AXES.map(|step| (self.at(pixel + step) - self.at(pixel - step)) * 0.5)
    }

    /// By the binomial filter whose σ is one pixel.
    pub fn blurred(&self) -> Self {
        self.blurred_along(IVec2::X).blurred_along(IVec2::Y)
    }

    fn blurred_along(&self, step: IVec2) -> Self {
        Self::from_fn(self.size, |pixel| {
            let pair =
                |distance: i32| self.at(pixel - step * distance) + self.at(pixel + step * distance);
            (self.at(pixel) * 6.0 + pair(1) * 4.0 + pair(2)) * (1.0 / 16.0)
        })
    }

    pub fn resized(&self, size: UVec2) -> Self {
        let ratio = self.size.as_vec2() / size.as_vec2();
        Self::from_fn(size, |pixel| {
            self.sample((pixel.as_vec2() + 0.5) * ratio - 0.5)
        })
    }

    /// The next level of a pyramid. `None` at its top.
    pub fn halved(&self) -> Option<Self> {
        const LEAST_SIDE: u32 = 8;
        let size = self.size / 2;
        (size.min_element() >= LEAST_SIDE).then(|| self.blurred().resized(size))
    }
}
