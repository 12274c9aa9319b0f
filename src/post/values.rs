//! An effect's values as its shader gets them: in the frame's logical pixels, and in its own colour
//! space.

use std::sync::Arc;

use glam::{Affine2, Vec2, Vec3, Vec4};

use super::{
    Running,
    life::{Mask, halves, parameters},
};
use crate::{
    assets::Picture,
    effect::{Edge, FX_SLOTS, Header, Inputs, Metric, ParamType, Shader, Space, Unit},
    scene::{Argument, Material},
    value::{Clock, color},
    world::View,
};

/// What an effect is applied to.
#[derive(Clone, Copy)]
pub struct Host {
    /// From its own units to pixels.
    pub place: Affine2,
    /// Logical pixels for each of its units.
    pub scale: Vec2,
    /// The pixel that an omitted `center` means.
    pub origin: Vec2,
}

#[derive(Clone, Copy)]
pub struct BlurShape {
    /// Which of the header's blurs it is.
    pub index: usize,
    /// In pixels.
    pub sigma: Vec2,
    pub edge: Edge,
    pub scatter: f32,
}

/// How the distance to a picture's silhouette is measured.
#[derive(Clone, Copy)]
pub struct DistanceSearch {
    /// In pixels.
    pub reach: f32,
    pub metric: Metric,
    /// More alpha than this is inside.
    pub threshold: f32,
}

/// An effect that is ready to run on a frame.
pub struct Applied<'a> {
    pub name: &'a str,
    pub shader: &'a Arc<Shader>,
    /// What its result is cross-faded by; 0 if it is idle.
    pub weight: f32,
    pub mask: Option<Mask>,
    /// `fx`, then its parameters.
    pub values: Vec<Vec4>,
    pub stops: usize,
    pub blurs: Vec<BlurShape>,
    pub distance: Option<DistanceSearch>,
    pub pictures: Vec<Option<&'a Arc<Picture>>>,
    /// Logical pixels by which it spreads the picture.
    pub reach: f32,
    /// The frame's middle in pixels, before and after it.
    pub input_center: Vec2,
    pub output_center: Vec2,
    /// It comes and goes, so it gets a pass of its own and leaves the others' pipelines alone.
    pub is_transient: bool,
}

impl<'a> Running<'a> {
    /// `center` is the frame's middle in pixels, and `bounds` its logical size without reach.
    pub fn apply(
        &self,
        host: &Host,
        view: &View,
        center: Vec2,
        bounds: Vec2,
        linear: bool,
    ) -> Applied<'a> {
        let shader = &self.effect.material.shader;
        let header = &shader.header;
        let (intensity, weight) = self.strengths();
        let mut values = Vec::with_capacity(FX_SLOTS + self.params.len());
        values.extend(fx(
            shader,
            self.clock,
            bounds,
            intensity,
            view.density,
            host.scale,
        ));
        values.extend(&self.params);
        let params = &mut values[FX_SLOTS..];
        scale_lengths(
            header,
            params,
            host.scale,
            linear && header.space == Space::Display,
        );
        let to_frame = |pixel: Vec2| {
            ((pixel - center) * Vec2::new(1.0, -1.0) / view.density)
                .extend(0.0)
                .extend(0.0)
        };
        let triggered = self
            .triggered_at
            .and_then(|point| view.world.project(point))
            .map(|projected| projected.pixel);
        for (param, source) in header
            .params
            .values()
            .zip(&self.sources)
            .filter(|(param, _)| param.kind == ParamType::Point)
        {
            let written = matches!(source, Argument::Numbers(_)).then(|| {
                host.place
                    .transform_point2(params[param.slot].truncate().truncate())
            });
            params[param.slot] = to_frame(triggered.or(written).unwrap_or(host.origin));
        }

        let stops = self.effect.material.stops();
        let numbers: Vec<f32> = match header
            .params
            .values()
            .find(|param| param.kind == ParamType::Stops)
        {
            Some(list) => (0..params[list.slot].x as usize)
                .map(|index| params[list.slot + 1 + 2 * index].x)
                .collect(),
            None => Vec::new(),
        };
        let longest_side = view.size.max_element() as f32 / view.density;
        let inputs = Inputs {
            params,
            intensity,
            bounds,
            view: longest_side,
            scale: host.scale,
            stop: numbers.iter().copied().fold(0.0, f32::max),
        };
        let mut blurs = Vec::new();
        for (index, blur) in header.blurs.values().enumerate() {
            for entry in 0..if blur.each.is_some() { stops } else { 1 } {
                let inputs = Inputs {
                    stop: blur
                        .each
                        .as_ref()
                        .map_or(inputs.stop, |_| numbers.get(entry).copied().unwrap_or(0.0)),
                    ..inputs
                };
                let sigma = Vec2::new(
                    blur.sigma.value(inputs),
                    blur.sigma_y.as_ref().unwrap_or(&blur.sigma).value(inputs),
                );
                let edge = if blur
                    .repeat_edge
                    .as_ref()
                    .is_some_and(|flag| flag.value(inputs) != 0.0)
                {
                    Edge::Repeat
                } else {
                    Edge::Clear
                };
                let scatter = blur
                    .scatter
                    .as_ref()
                    .map_or(0.0, |scatter| scatter.value(inputs).clamp(0.0, 1.0));
                blurs.push(BlurShape {
                    index,
                    sigma: (sigma * view.density).clamp(Vec2::ZERO, Vec2::splat(1e5)),
                    edge,
                    scatter,
                });
            }
        }
        // The shader measures from the frame's middle in logical pixels, y up.
        let to_pixels = |row: Vec4| {
            Vec3::new(
                row.x * view.density,
                -row.y * view.density,
                row.truncate().dot(center.extend(1.0)),
            )
            .extend(row.w)
        };
        Applied {
            name: &self.effect.name,
            shader,
            weight,
            mask: self.mask.map(|mask| Mask {
                rows: mask.rows.map(to_pixels),
                ..mask
            }),
            stops,
            blurs,
            distance: header.distance.as_ref().map(|field| DistanceSearch {
                reach: field.within.value(inputs) * view.density + 1.0,
                metric: field.metric,
                threshold: field.threshold,
            }),
            pictures: pictures(header, &self.sources),
            reach: header
                .reach
                .as_ref()
                .filter(|_| weight > 0.0)
                .map_or(0.0, |reach| reach.value(inputs).clamp(0.0, 1e6)),
            input_center: center,
            output_center: center,
            is_transient: false,
            values,
        }
    }
}

impl Applied<'_> {
    /// The logical size that a picture of `size` has after it.
    pub fn resized(&self, size: Vec2) -> Vec2 {
        let inputs = Inputs {
            params: &self.values[FX_SLOTS..],
            intensity: self.values[1].y,
            bounds: size,
            ..Inputs::default()
        };
        match &self.shader.header.bounds {
            Some([width, height]) if self.weight > 0.0 => {
                Vec2::new(width.value(inputs), height.value(inputs))
                    .clamp(Vec2::ZERO, Vec2::splat(1e7))
            }
            _ => size,
        }
    }

    /// Sets `fx.size`, once the reach of all the frame's effects is known.
    pub fn set_frame(&mut self, size: Vec2) {
        self.values[0].x = size.x;
        self.values[0].y = size.y;
    }
}

/// A particle material's values and pictures.
pub fn material_values<'a>(
    material: &'a Material,
    clock: Clock,
    view: &View,
) -> (Vec<Vec4>, Vec<Option<&'a Arc<Picture>>>) {
    let size = view.size.as_vec2() / view.density;
    let mut values = Vec::from(fx(
        &material.shader,
        clock,
        size,
        1.0,
        view.density,
        Vec2::ONE,
    ));
    values.extend(parameters(material, clock));
    let arguments: Vec<_> = material.arguments.iter().collect();
    (values, pictures(&material.shader.header, &arguments))
}

/// The slots that `fxrun_fx` in `shaders/lib/clock.wgsl` reads.
fn fx(
    shader: &Shader,
    clock: Clock,
    bounds: Vec2,
    intensity: f32,
    density: f32,
    scale: Vec2,
) -> [Vec4; FX_SLOTS] {
    // Without a clock its values stay the same, and so can its cached results.
    let time = if shader.uses_time {
        clock.wrapped().max(0.0)
    } else {
        0.0
    };
    let [tick_high, tick_low] = halves((time * 60.0 + 1e-4) as u64 as u32);
    let [high, low] = halves(time as u32);
    [
        Vec4::new(bounds.x, bounds.y, bounds.x, bounds.y),
        Vec4::new(
            (time % 3600.0) as f32,
            intensity,
            density,
            clock.loop_seconds.unwrap_or(0.0) as f32,
        ),
        Vec4::new(scale.x, scale.y, tick_high, tick_low),
        Vec4::new(high, low, time.fract() as f32, 0.0),
    ]
}

fn scale_lengths(header: &Header, params: &mut [Vec4], scale: Vec2, encode: bool) {
    let encoded = |c: Vec4| {
        if encode {
            color::encode(c.truncate()).extend(c.w)
        } else {
            c
        }
    };
    for param in header.params.values() {
        let (factor, by_axis) = match param.unit {
            Unit::Lp => (scale.element_sum() / 2.0, scale),
            Unit::LpX => (scale.x, Vec2::splat(scale.x)),
            _ => (1.0, Vec2::ONE),
        };
        match param.kind {
            ParamType::Float => params[param.slot].x *= factor,
            ParamType::Vec2 => params[param.slot] *= by_axis.extend(1.0).extend(1.0),
            ParamType::Color => params[param.slot] = encoded(params[param.slot]),
            ParamType::Stops => {
                for [number, color] in params[param.slot + 1..param.slot + param.slots()]
                    .as_chunks_mut()
                    .0
                {
                    number.x *= factor;
                    *color = encoded(*color);
                }
            }
            _ => {}
        }
    }
}

fn pictures<'a>(header: &Header, sources: &[&'a Argument]) -> Vec<Option<&'a Arc<Picture>>> {
    let textures = header
        .params
        .values()
        .zip(sources)
        .filter(|(param, _)| param.slots() == 0);
    textures
        .map(|(_, source)| {
            if let Argument::Picture(picture) = source {
                Some(picture)
            } else {
                None
            }
        })
        .collect()
}
