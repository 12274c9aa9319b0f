//! An effect's values as its shader gets them: in the frame's logical pixels, and in its own colour
//! space.

use std::sync::Arc;

use glam::{Affine2, Vec2, Vec4, Vec4Swizzles};

use super::{
    Running,
    life::Mask,
    parameters::{Slots, halves, parameters},
    pictures::{ShaderPicture, shader_pictures},
};
use crate::{
    effect::{
        Blur, Edge, FX_SLOTS, Formula, Header, Inputs, Metric, ParamType, Shader, Space, Stage,
        Unit,
    },
    limits,
    scene::{Argument, Material},
    value::{Clock, color},
    world::View,
};

// In pixels. A formula may give anything, and these keep the sums that follow finite.
const LARGEST_SIGMA: f32 = 1e5;
const LARGEST_REACH: f32 = 1e6;
const LARGEST_SIDE: f32 = 1e7;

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
    pub is_rough: bool,
}

/// How the distance to a picture's silhouette is measured.
#[derive(Clone, Copy)]
pub struct DistanceSearch {
    /// In pixels. Below 0, nothing is measured.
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
    intensity: f32,
    /// `fx`, then its parameters.
    pub values: Slots,
    pub stops: usize,
    pub blurs: Vec<BlurShape>,
    pub distance: Option<DistanceSearch>,
    /// For each stage, the pixels between its texels.
    pub stage_spacings: Vec<f32>,
    pub pictures: Vec<ShaderPicture<'a>>,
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
        is_linear: bool,
    ) -> Applied<'a> {
        let material = &self.effect.material;
        let header = &material.shader.header;
        let (intensity, weight) = self.strengths();
        let fx = FxValues {
            bounds,
            intensity,
            density: view.density,
            scale: host.scale,
        };
        let mut values = Slots::from_slice(&fx.slots(&material.shader, self.clock));
        values.extend_from_slice(&self.params);

        let params = &mut values[FX_SLOTS..];
        scale_lengths(header, params, host.scale);
        if is_linear && header.space == Space::Display {
            encode_colors(header, params);
        }
        self.place_points(params, host, view, center);

        let stop_numbers = stop_numbers(header, params);
        let inputs = Inputs {
            params,
            intensity,
            bounds,
            view: view.size.max_element() as f32 / view.density,
            scale: host.scale,
            stop: stop_numbers.iter().copied().fold(0.0, f32::max),
        };
        let stops = material.stops();
        let mut blurs = Vec::new();
        for (index, blur) in header.blurs.values().enumerate() {
            if blur.each.is_none() {
                blurs.push(BlurShape::new(index, blur, inputs, view.density));
                continue;
            }
            for entry in 0..stops {
                let stop = stop_numbers.get(entry).copied().unwrap_or(0.0);
                blurs.push(BlurShape::new(
                    index,
                    blur,
                    Inputs { stop, ..inputs },
                    view.density,
                ));
            }
        }
        let distance = header.distance.as_ref().map(|field| DistanceSearch {
            reach: field.within.value(inputs) * view.density + 1.0,
            metric: field.metric,
            threshold: field.threshold,
        });
        let spacing = |stage: &Stage| {
            let logical = stage.spacing.as_ref().map_or(0.0, |own| own.value(inputs));
            (logical * view.density).clamp(1.0, LARGEST_SIDE)
        };
        let stage_spacings = header.stages.values().map(spacing).collect();
        let reach = match &header.reach {
            Some(reach) if weight > 0.0 => reach.value(inputs).clamp(0.0, LARGEST_REACH),
            _ => 0.0,
        };
        Applied {
            name: &self.effect.name,
            shader: &material.shader,
            weight,
            mask: self
                .mask
                .map(|mask| mask_in_frame(mask, center, view.density)),
            intensity,
            values,
            stops,
            blurs,
            distance,
            stage_spacings,
            pictures: shader_pictures(header, self.sources(), self.clock, self.owner),
            reach,
            input_center: center,
            output_center: center,
            is_transient: false,
        }
    }

    /// Takes each `point` parameter from the host's coordinates to the frame's.
    fn place_points(&self, params: &mut [Vec4], host: &Host, view: &View, center: Vec2) {
        let trigger = self
            .triggered_at
            .and_then(|point| view.world.project(point - view.origin));
        let header = &self.effect.material.shader.header;
        for (param, source) in header.params.values().zip(self.sources()) {
            if param.kind != ParamType::Point {
                continue;
            }
            let pixel = match (&trigger, source) {
                (Some(trigger), _) => trigger.pixel,
                (None, Argument::Numbers(_)) => {
                    host.place.transform_point2(params[param.slot].xy())
                }
                (None, _) => host.origin,
            };
            let in_frame = (pixel - center) * Vec2::new(1.0, -1.0) / view.density;
            params[param.slot] = Vec4::from((in_frame, Vec2::ZERO));
        }
    }
}

impl BlurShape {
    fn new(index: usize, blur: &Blur, inputs: Inputs, density: f32) -> Self {
        let value_or = |formula: &Option<Formula>, default: f32| {
            formula
                .as_ref()
                .map_or(default, |formula| formula.value(inputs))
        };
        let sigma_x = blur.sigma.value(inputs);
        let sigma = Vec2::new(sigma_x, value_or(&blur.sigma_y, sigma_x)) * density;
        let repeats_edge = value_or(&blur.repeat_edge, 0.0) != 0.0;
        Self {
            index,
            sigma: sigma.clamp(Vec2::ZERO, Vec2::splat(LARGEST_SIGMA)),
            edge: if repeats_edge {
                Edge::Repeat
            } else {
                Edge::Clear
            },
            scatter: value_or(&blur.scatter, 0.0).clamp(0.0, 1.0),
            is_rough: blur.rough,
        }
    }
}

/// The numbers of the effect's list of stops, if it has one.
fn stop_numbers(header: &Header, params: &[Vec4]) -> Vec<f32> {
    let mut declared = header.params.values();
    let Some(list) = declared.find(|param| param.kind == ParamType::Stops) else {
        return Vec::new();
    };
    let count = params[list.slot].x as usize;
    let number = |entry| {
        let (number_slot, _) = list.stop_slots(entry);
        params[number_slot].x
    };
    (0..count).map(number).collect()
}

/// A mask takes pixels, but the shader measures from the frame's middle in logical pixels, y up.
fn mask_in_frame(mask: Mask, center: Vec2, density: f32) -> Mask {
    let rows = mask.rows.map(|row| {
        let at_center = row.xyz().dot(center.extend(1.0));
        Vec4::new(row.x * density, -row.y * density, at_center, row.w)
    });
    Mask { rows, ..mask }
}

impl Applied<'_> {
    /// The logical size that a picture of `size` has after it.
    pub fn resized(&self, size: Vec2) -> Vec2 {
        let inputs = Inputs {
            params: &self.values[FX_SLOTS..],
            intensity: self.intensity,
            bounds: size,
            ..Inputs::default()
        };
        match &self.shader.header.bounds {
            Some([width, height]) if self.weight > 0.0 => {
                Vec2::new(width.value(inputs), height.value(inputs))
                    .clamp(Vec2::ZERO, Vec2::splat(LARGEST_SIDE))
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

/// A material's values and pictures.
pub fn material_values<'a>(
    material: &'a Material,
    clock: Clock,
    view: &View,
) -> (Vec<Vec4>, Vec<ShaderPicture<'a>>) {
    let fx = FxValues {
        bounds: view.size.as_vec2() / view.density,
        intensity: 1.0,
        density: view.density,
        scale: Vec2::ONE,
    };
    (
        fx.with_parameters(material, clock),
        material_pictures(material, clock),
    )
}

/// The same for a behaviour, which knows no view.
pub fn behavior_values(behavior: &Material, clock: Clock) -> Vec<Vec4> {
    let fx = FxValues {
        bounds: Vec2::ZERO,
        intensity: 1.0,
        density: 1.0,
        scale: Vec2::ONE,
    };
    fx.with_parameters(behavior, clock)
}

pub fn material_pictures<'a>(material: &'a Material, clock: Clock) -> Vec<ShaderPicture<'a>> {
    // It reads no node, so it needs no owner.
    shader_pictures(&material.shader.header, material.arguments.iter(), clock, 0)
}

/// What a shader's `fx` holds beside the clock.
struct FxValues {
    bounds: Vec2,
    intensity: f32,
    density: f32,
    scale: Vec2,
}

impl FxValues {
    fn with_parameters(&self, material: &Material, clock: Clock) -> Vec<Vec4> {
        let mut values = Vec::from(self.slots(&material.shader, clock));
        values.extend(parameters(material, clock));
        values
    }

    /// As `fxrun_fx` in `shaders/lib/clock.wgsl` unpacks them.
    fn slots(&self, shader: &Shader, clock: Clock) -> [Vec4; FX_SLOTS] {
        const TICKS_PER_SECOND: f64 = 60.0;
        /// Keeps a frame that is exactly on a tick from rounding down to the one before.
        const TICK_MARGIN: f64 = 1e-4;
        const HOUR: f64 = 3600.0;

        // Without a clock its values stay the same, and so can its cached results.
        let time = if shader.uses_time {
            clock.wrapped().max(0.0)
        } else {
            0.0
        };
        let tick = (time * TICKS_PER_SECOND + TICK_MARGIN) as u64 as u32;
        let loop_length = clock.loop_seconds.unwrap_or(0.0) as f32;
        let sizes = Vec4::from((self.bounds, self.bounds));
        let state = Vec4::new(
            (time % HOUR) as f32,
            self.intensity,
            self.density,
            loop_length,
        );
        let scale_and_tick = Vec4::from((self.scale, Vec2::from(halves(tick))));
        let exact_time = Vec4::from((Vec2::from(halves(time as u32)), time.fract() as f32, 0.0));
        [sizes, state, scale_and_tick, exact_time]
    }
}

/// Takes lengths from the host's own pixels to the frame's.
fn scale_lengths(header: &Header, params: &mut [Vec4], scale: Vec2) {
    for param in header.params.values() {
        let (factor, by_axis) = match param.unit {
            Unit::Lp => (scale.element_sum() / 2.0, scale),
            Unit::LpX => (scale.x, Vec2::splat(scale.x)),
            _ => continue,
        };
        match param.kind {
            ParamType::Float => params[param.slot].x *= factor,
            ParamType::Vec2 => params[param.slot] *= Vec4::from((by_axis, Vec2::ONE)),
            ParamType::Stops => {
                for entry in 0..limits::EFFECT_STOPS {
                    let (number_slot, _) = param.stop_slots(entry);
                    params[number_slot].x *= factor;
                }
            }
            _ => {}
        }
    }
}

/// Takes colours from linear light to sRGB.
fn encode_colors(header: &Header, params: &mut [Vec4]) {
    let mut encode = |slot: usize| {
        let light = params[slot];
        params[slot] = color::encode(light.xyz()).extend(light.w);
    };
    for param in header.params.values() {
        match param.kind {
            ParamType::Color => encode(param.slot),
            ParamType::Stops => {
                for entry in 0..limits::EFFECT_STOPS {
                    let (_, color_slot) = param.stop_slots(entry);
                    encode(color_slot);
                }
            }
            _ => {}
        }
    }
}
