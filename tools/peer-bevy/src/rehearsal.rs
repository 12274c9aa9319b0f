//! Most of the warm-up is drawn to a tiny target. Particles only need the time, and a software adapter is slow to fill pixels.

use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering},
};

use bevy::{camera::RenderTarget, prelude::*, render::render_resource::TextureFormat};

/// The last frames of the warm-up are drawn at full size, so that nothing is made anew in a timed one.
pub const FULL_FRAMES: u32 = 10;

/// A switch that the render world sets, and the main world obeys.
#[derive(Clone, Default)]
pub struct Rehearsal(Arc<AtomicBool>);

impl Rehearsal {
    pub fn add(app: &mut App, full: Handle<Image>) -> Self {
        let rehearsal = Self::default();
        let tiny = Image::new_target_texture(64, 36, TextureFormat::Rgba8UnormSrgb, None);
        let tiny = app.world_mut().add_asset(tiny);
        let is_on = rehearsal.0.clone();
        let aim = move |camera: Single<(&mut RenderTarget, &mut Projection)>| {
            let (mut target, mut projection) = camera.into_inner();
            let wanted = if is_on.load(Ordering::Relaxed) {
                &tiny
            } else {
                &full
            };
            if target.as_image() != Some(wanted) {
                *target = RenderTarget::Image(wanted.clone().into());
                // This has Bevy measure the target again.
                projection.set_changed();
            }
        };
        app.add_systems(Update, aim);
        rehearsal
    }

    pub fn set(&self, is_on: bool) {
        self.0.store(is_on, Ordering::Relaxed);
    }
}
