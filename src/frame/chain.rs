//! A list of effects on one frame: where its middle is, and how far it grows.

use glam::{Affine2, UVec2, Vec2};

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
        let mut bare = content.size() / view.density;
        let mut grown = bare;
        let mut largest = bare;
        let mut applied = Vec::new();
        for (running, host) in effects {
            let mut effect = running.apply(&host, view, center, bare, world.scene.is_linear());
            match growth {
                Growth::Reach => {
                    (bare, grown) = (
                        effect.resized(bare),
                        effect.resized(grown)
                            + 2.0 * (effect.reach * view.density).ceil() / view.density,
                    )
                }
                Growth::File if effect.shader.header.grows => {
                    bare = effect.resized(bare);
                    grown = (effect.resized(grown) - 1e-3).ceil().max(Vec2::ONE)
                        + 2.0 * effect.reach.ceil();
                    center = (center - grown / 2.0).floor() + grown / 2.0;
                    effect.output_center = center;
                }
                Growth::Fixed | Growth::File => {}
            }
            largest = largest.max(grown);
            applied.push(effect);
        }
        applied
            .iter_mut()
            .for_each(|effect| effect.set_frame(largest));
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
        let hosted = effects.iter().map(|running| {
            (
                running,
                region_host(world, view, running.owner, content.center()),
            )
        });
        let mut chain = Self::new(
            world,
            view,
            content,
            if file.is_some() {
                Growth::File
            } else {
                Growth::Fixed
            },
            hosted,
        );
        chain
            .effects
            .iter_mut()
            .zip(effects)
            .for_each(|(effect, running)| {
                effect.is_transient = world.instances[running.owner].is_transient
            });
        chain
    }

    /// Logical pixels by which the effects together spread the picture.
    pub fn reach(&self) -> f32 {
        self.effects.iter().map(|effect| effect.reach).sum()
    }

    /// Whether nothing is drawn further than that from the content.
    pub fn is_local(&self) -> bool {
        self.effects
            .iter()
            .all(|effect| effect.weight == 0.0 || effect.shader.header.local)
    }
}

pub fn host(place: Affine2, view: &View) -> Host {
    Host {
        place,
        scale: Vec2::new(place.x_axis.length(), place.y_axis.length()) / view.density,
        origin: place.translation,
    }
}

fn region_host(world: &World, view: &View, index: usize, middle: Vec2) -> Host {
    let instance = &world.instances[index];
    let lens = view.lens(instance);
    let is_placed = world
        .lineage(index)
        .any(|index| world.instances[index].is_placed());
    let size = Vec2::new(
        instance.pose.matrix3.x_axis.length(),
        instance.pose.matrix3.y_axis.length(),
    ) * lens.focus_scale;
    let in_view = Affine2::from_scale_angle_translation(size * Vec2::new(1.0, -1.0), 0.0, middle);
    let own = host(
        lens.place(&instance.pose)
            .map_or(in_view, |(place, _)| place),
        view,
    );
    // A region that nobody placed has no distance of its own.
    if is_placed {
        own
    } else {
        Host {
            origin: middle,
            ..host(
                if lens.is_perspective {
                    in_view
                } else {
                    own.place
                },
                view,
            )
        }
    }
}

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
    pub fn new(world: &World, size: UVec2) -> Self {
        let lay_out = |canvas: UVec2| {
            let view = View::new(world, canvas, 1.0);
            let stacks = crate::post::Stacks::new(world, &view);
            let file = Area {
                origin: ((canvas - size) / 2).as_ivec2(),
                size,
            };
            let chain = Chain::of_regions(world, &view, Some(file), &stacks.effects);
            let is_plain = stacks.curve == crate::scene::Curve::Linear
                && stacks.exposure == 1.0
                && world.scene.settings.auto_exposure.is_none();
            let is_untouched = is_plain && chain.effects.iter().all(|effect| effect.weight == 0.0);
            (
                Self {
                    canvas,
                    file,
                    result: chain.last.area().unwrap_or(file),
                    is_untouched,
                    is_plain,
                },
                chain,
            )
        };
        let (tight, chain) = lay_out(size);
        // Each resizing may move the middle by half a pixel.
        let slack = 2 * chain.effects.len() as u32;
        if tight.result == tight.file && chain.largest.as_uvec2() == size {
            tight
        } else {
            lay_out(chain.largest.as_uvec2() + slack).0
        }
    }
}
