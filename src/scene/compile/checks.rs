//! What must hold between a node's values, once each is good by itself.

use crate::{
    diagnostic::{Diagnostic, Diagnostics},
    limits,
    scene::model::{
        AppliesTo, Distribution, Emitter, EmitterShape, Facing, NodeKind, ParticleResolution,
        ParticleSpace, PostProcess, RegionShape, Sheet, TextureSource, WrittenNode,
    },
    syntax::Value,
    value::Blend,
};

/// Makes reports that point at the fields of a node as it is written.
struct Reporter<'a> {
    written: &'a Value,
    found: &'a mut Diagnostics,
}

impl Reporter<'_> {
    fn error(&mut self, field: &str, message: impl Into<String>) {
        let span = self.written.span_of(field);
        self.found.push(Diagnostic::error(message.into()).at(&span));
    }

    /// Warns of a field, if it is written.
    fn unused(&mut self, field: &str, why: &str) {
        if let Some(value) = self.written.get(field) {
            let warning = Diagnostic::warning(format!("`{field}` has no effect {why}"));
            self.found.push(warning.at(&value.span));
        }
    }

    /// The first of two fields if it is written, and else the second.
    fn either(&self, first: &'static str, second: &'static str) -> &'static str {
        match self.written.get(first) {
            Some(_) => first,
            None => second,
        }
    }
}

pub fn node(node: &WrittenNode, written: &Value, found: &mut Diagnostics) {
    let mut report = Reporter { written, found };
    if node.common.start.varies() {
        report.error(
            "start",
            "`start` may be `Random`, but cannot change with time",
        );
    }
    if !node.look.ui {
        report.unused("anchor", "without `ui: true`");
    }
    match &node.kind {
        NodeKind::Emitter(emitter, _) => check_emitter(emitter, &mut report),
        NodeKind::PostProcess(region) => check_region(region, &mut report),
        NodeKind::Sprite(sprite, _) => {
            if lacks_a_file(sprite.texture.as_ref(), sprite.sheet.as_ref()) {
                report.unused("sheet", "without a `texture` file");
            }
            if sprite.sheet.as_ref().is_some_and(|sheet| sheet.over_life) {
                report.error(
                    "sheet",
                    "`over_life` is for particles; a sprite's sheet takes `fps`",
                );
            }
        }
        NodeKind::Trail(trail, _) if trail.blade.is_some() => {
            report.unused("width", "beside `blade`");
            report.unused("facing", "beside `blade`");
        }
        NodeKind::Arc(..) | NodeKind::Cylinder(..) | NodeKind::Mesh(..) => {
            report.unused("facing", "on what is always in the node's space");
        }
        _ => {}
    }
    check_appearance(node, &mut report);
    for effect in &node.look.effects.0 {
        if effect.life.layer.is_some() || effect.life.merge.is_some() {
            let message = "`layer` and `merge` have no effect outside a `PostProcess` region";
            found.push(Diagnostic::warning(message).at(&effect.span));
        }
    }
}

/// Whether neither the texture nor its sheet names a file.
fn lacks_a_file(texture: Option<&TextureSource>, sheet: Option<&Sheet>) -> bool {
    !matches!(texture, Some(TextureSource::File(_)))
        && sheet.is_none_or(|sheet| sheet.file.is_none())
}

fn check_appearance(node: &WrittenNode, report: &mut Reporter) {
    let emitter = node.emitter();
    if node.appearance.facing == Some(Facing::Velocity) && emitter.is_none() {
        report.error("facing", "only an emitter can have `facing: Velocity`");
    }
    let blend = node.kind.blend();
    if blend != Blend::Refract && emitter.is_none_or(|own| own.trail_blend() != Blend::Refract) {
        report.unused("refraction", "without `blend: Refract`");
    }
    if blend == Blend::Opaque {
        report.unused("soft", "on what is `Opaque`");
    }
    let has_children = report
        .written
        .get("children")
        .is_some_and(|list| !list.items().is_empty());
    if blend == Blend::Refract && !has_children {
        report.unused("effects", "on what only refracts");
    }
}

fn check_emitter(emitter: &Emitter, report: &mut Reporter) {
    if emitter.sub_emitters.iter().any(|sub| sub.emitter.is_none()) {
        report.error("sub_emitters", "each of `sub_emitters` needs `emitter`");
    }
    if emitter
        .seek
        .as_ref()
        .is_some_and(|seek| seek.node.is_none())
    {
        report.error("seek", "`seek` needs `node`");
    }
    if emitter.ribbon {
        report.unused("newest", "on a `ribbon`");
        if emitter.textures().len() > 1 {
            report.error(
                "texture",
                "a `ribbon` is one strip, so it takes one `texture`",
            );
        }
    }
    let is_file = |source: &TextureSource| source.built_in().is_none();
    let textures = emitter.textures();
    if emitter.sheet.is_some() && textures.len() > 1 && !textures.iter().all(is_file) {
        report.error("texture", "with a `sheet`, each `texture` must be a file");
    }
    if emitter.shape.figure().is_some() && emitter.distribution == Distribution::Centred {
        report.unused("distribution", "on a shape that is `From` a node");
    }
    if emitter.bursts_within(emitter.longest_life()) > limits::BURSTS {
        let limit = limits::BURSTS;
        let message =
            format!("more than the limit of {limit} bursts would be alive at once; use `rate`");
        report.error(report.either("burst_interval", "duration"), message);
    }
    if emitter.tints.len() > limits::STOPS {
        let message = format!("`tints` is over the limit of {} entries", limits::STOPS);
        report.error("tints", message);
    }
    let radii = match &emitter.shape {
        EmitterShape::Circle(shape) => Some((&shape.inner_radius, &shape.radius)),
        EmitterShape::Sphere(shape) => Some((&shape.inner_radius, &shape.radius)),
        _ => None,
    };
    if radii.is_some_and(|(inner, outer)| inner.bounds().x > outer.bounds().y) {
        report.error("shape", "`inner_radius` must not be above `radius`");
    }

    if emitter.model.is_some() {
        report.unused("sheet", "on a `model`");
        report.unused("stretch", "on a `model`");
        if emitter.ribbon {
            report.error(
                "ribbon",
                "an emitter has a `model` or a `ribbon`, but not both",
            );
        }
    } else {
        report.unused("tumble", "without a `model`");
        if emitter.ribbon {
            report.unused("sheet", "on a `ribbon`");
        } else if lacks_a_file(emitter.textures().first(), emitter.sheet.as_ref()) {
            report.unused("sheet", "without a `texture` file");
        }
    }
    if emitter.pixel_size() == 1 && emitter.resolution != ParticleResolution::Full {
        report.unused("resolution", "on what is `Opaque` or refracts");
    }
    if !emitter.size_curve.is_empty() {
        report.unused("end_size", "beside `size_curve`");
    }
    if !emitter.color_gradient.is_empty() {
        report.unused("start_color", "beside `color_gradient`");
        report.unused("end_color", "beside `color_gradient`");
    }
    if emitter.space == ParticleSpace::Local {
        report.unused("floor", "in `Local` space");
        report.unused("inherit_velocity", "in `Local` space");
    }
}

fn check_region(region: &PostProcess, report: &mut Reporter) {
    let is_global = region.shape == RegionShape::Global;
    let mut effects = region.effects.0.iter();
    let merges = effects.any(|effect| effect.life.merge.is_some());
    if merges && !is_global && region.applies_to == AppliesTo::Pixels {
        let message = "`merge` blends values by one weight, so it needs `applies_to: Camera`";
        report.error("applies_to", message);
    }
    if !is_global && region.asks_for_display() {
        let field = report.either("display", "sets_display");
        let warning =
            Diagnostic::warning("only a `Global` region sets the display, so this one does not")
                .at(&report.written.span_of(field))
                .hint("to change the exposure inside a shape, use the `Exposure` effect");
        report.found.push(warning);
    }
    match region.shape {
        RegionShape::Global => {
            for field in ["radius", "extents", "falloff"] {
                report.unused(field, "on a `Global` region");
            }
        }
        RegionShape::Box => report.unused("radius", "on a `Box`"),
        RegionShape::Sphere => report.unused("extents", "on a `Sphere`"),
    }
}
