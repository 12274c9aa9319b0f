//! A list of effects on one frame: where its middle is, and how far it grows.

use glam::{Affine2, Vec2};

use crate::{
    post::{Applied, Host, Running},
    world::{Area, Bounds, View, World},
};

pub struct Chain<'a> {
    pub effects: Vec<Applied<'a>>,
    /// The largest that the picture gets on the way, and how it ends, in logical pixels.
    pub largest: Vec2,
    pub last: Bounds,
}

/// How a chain treats the frame's size.
#[derive(Clone, Copy, PartialEq)]
pub enum Growth {
    /// The view: it stays as it is.
    Fixed,
    /// A node: it grows by every effect's reach.
    Reach,
    /// A file: it grows by whole pixels, for effects that say so.
    File,
}

impl<'a> Chain<'a> {
    /// `content` is in pixels.
    pub fn new<'r>(
        world: &World,
        view: &View,
        content: Bounds,
        growth: Growth,
        effects: impl Iterator<Item = (&'r Running<'a>, Host)>,
    ) -> Self
    where
        'a: 'r,
    {
        let mut center = content.center();
        // The picture's size in logical pixels, without and with the effects' reach.
        let mut bare = content.size() / view.density;
        let mut grown = bare;
        let mut largest = bare;
        let mut applied = Vec::with_capacity(effects.size_hint().0);
        for (running, host) in effects {
            let mut effect = running.apply(&host, view, center, bare, world.scene.is_linear());
            match growth {
                Growth::Reach => {
                    let whole_pixels = (effect.reach * view.density).ceil();
                    bare = effect.resized(bare);
                    grown = effect.resized(grown) + 2.0 * whole_pixels / view.density;
                }
                Growth::File if effect.shader.header.grows => {
                    // The margin keeps an exact size from rounding up.
                    let whole_size = (effect.resized(grown) - 1e-3).ceil().max(Vec2::ONE);
                    bare = effect.resized(bare);
                    grown = whole_size + 2.0 * effect.reach.ceil();
                    // The corner stays on a whole pixel.
                    center = (center - grown / 2.0).floor() + grown / 2.0;
                    effect.output_center = center;
                }
                Growth::Fixed | Growth::File => {}
            }
            largest = largest.max(grown);
            applied.push(effect);
        }
        for effect in &mut applied {
            effect.set_frame(largest);
        }
        Self {
            effects: applied,
            largest,
            last: Bounds::around(center, grown * view.density / 2.0),
        }
    }

    /// The regions' effects on the whole picture, or on a file that lies at `file` on the canvas.
    pub fn of_regions(
        world: &World,
        view: &View,
        file: Option<Area>,
        effects: &[Running<'a>],
    ) -> Self {
        let content = file.unwrap_or(view.area()).bounds();
        let growth = if file.is_some() {
            Growth::File
        } else {
            Growth::Fixed
        };
        let hosted = effects.iter().map(|running| {
            let host = region_host(world, view, running.owner, content.center());
            (running, host)
        });
        let mut chain = Self::new(world, view, content, growth, hosted);
        for (effect, running) in chain.effects.iter_mut().zip(effects) {
            effect.is_transient = world.instances[running.owner].is_transient;
        }
        chain
    }

    /// Logical pixels by which the effects together spread the picture.
    pub fn reach(&self) -> f32 {
        self.effects.iter().map(|effect| effect.reach).sum()
    }

    /// The pixels of that which no blur accounts for, as when a shadow is moved aside.
    pub fn displacement(&self, density: f32) -> f32 {
        /// A blur shows no further than this many σ.
        const SIGMAS: f32 = 3.0;
        let of_effect = |effect: &Applied| {
            let sigmas = effect.blurs.iter().map(|blur| blur.sigma.max_element());
            (effect.reach * density - SIGMAS * sigmas.fold(0.0, f32::max)).max(0.0)
        };
        self.effects.iter().map(of_effect).sum()
    }

    /// Whether nothing is drawn further than that from the content.
    pub fn is_local(&self) -> bool {
        self.effects
            .iter()
            .all(|effect| effect.weight == 0.0 || effect.shader.header.local)
    }
}

/// A node as the host of its effects. `place` takes its own plane to pixels.
pub fn host(place: Affine2, view: &View) -> Host {
    Host {
        place,
        scale: Vec2::new(place.x_axis.length(), place.y_axis.length()) / view.density,
        origin: place.translation,
    }
}

/// `middle` is the middle of the picture, in pixels.
fn region_host(world: &World, view: &View, index: usize, middle: Vec2) -> Host {
    let instance = &world.instances[index];
    let lens = view.lens(instance);
    let at_focus = lens.at_focus(&instance.pose, middle);
    let own = lens
        .place(&instance.pose)
        .map_or(at_focus, |placement| placement.transform);

    let mut lineage = world.lineage(index);
    if lineage.any(|index| world.instances[index].is_placed()) {
        return host(own, view);
    }
    // A region that nobody placed has no distance of its own.
    let place = if lens.is_perspective { at_focus } else { own };
    Host {
        origin: middle,
        ..host(place, view)
    }
}
