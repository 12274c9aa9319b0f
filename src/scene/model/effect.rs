//! Effects as a scene uses them: a material, and a life in time.

use std::{collections::HashMap, sync::Arc};

use super::{
    material::{Material, ShaderFile},
    shader_info::shader_info,
};
use crate::{
    diagnostic::Span,
    effect::{self, Role, Space},
    scene::{
        decode::{
            Decode, Decoder, check_name,
            choice::{keywords, variant},
            fields::{field_names, read_fields, require},
        },
        record::{Record, RecordInfo, Type, record},
    },
    syntax::{Field, Kind, Value},
    value::{Anim, hash},
};

/// Which of the two stacks an effect runs in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
pub enum Layer {
    /// On the world's light, before the display transform and the UI.
    Scene,
    /// On the finished picture.
    All,
}

keywords! { Layer: Scene, All; }

record! {
    /// What every effect takes.
    Life as "Effect" {
        /// Its name in paths. Its kind in snake_case unless written.
        name: Option<String> = "";
        /// False is as if it were absent.
        enabled: bool = "true";
        /// How strong it is, held to 0..1. At 0 the picture is unchanged.
        intensity: Anim = "1";
        /// Lower runs earlier; ties keep file order.
        priority: f64 = "100";
        /// In a region: the stack it runs in. Unless written, `Scene` for a light effect and `All`
        /// for a display effect.
        layer: Option<Layer> = "";
        /// When it begins.
        start: f64 = "0" where Rule::SECONDS;
        /// Seconds that it lasts; 0 is for ever.
        ttl: f64 = "0" where Rule::SECONDS;
        /// Seconds from one beginning to the next; 0 is never again. Each beginning triggers
        /// `HitFlash` and `Shockwave`.
        every: f64 = "0" where Rule::SECONDS;
        /// Seconds over which it comes in.
        fade_in: f64 = "0" where Rule::SECONDS;
        /// Seconds over which it goes out, at the end of its `ttl` or before its next beginning.
        fade_out: f64 = "0" where Rule::SECONDS;
        /// False waits for a live trigger.
        play_on_start: bool = "true";
        /// In regions: effects of one kind with the same key run once, their values blended by
        /// their regions' weights.
        merge: Option<String> = "";
    }
}

#[derive(Clone)]
pub struct Effect {
    pub name: Arc<str>,
    /// What its live events are filed under. It stays the same while other effects come and go.
    pub id: u64,
    pub span: Span,
    pub life: Life,
    /// Where its `enabled` is driven: 1 while that is on.
    pub switch: Option<Anim>,
    /// Whether the scene gives its `intensity`, for `merge`.
    pub writes_intensity: bool,
    pub material: Material,
}

impl Effect {
    pub fn layer(&self) -> Layer {
        self.life
            .layer
            .unwrap_or(if self.material.shader.header.space == Space::Light {
                Layer::Scene
            } else {
                Layer::All
            })
    }

    /// The fields of an effect of this kind, apart from [`Life`]'s.
    pub fn info(kind: &str) -> Option<RecordInfo> {
        if kind == "Shader" {
            Some(ShaderFile::info().clone())
        } else {
            Some(shader_info(kind, effect::built_in(kind)?))
        }
    }
}

/// A node's or a region's effects, in file order, enabled or not.
#[derive(Clone)]
pub struct Effects(pub Vec<Effect>);

impl Decode for Effects {
    fn decode(value: &Value, decoder: &mut Decoder) -> Option<Self> {
        let Kind::List(items) = &value.kind else {
            return decoder.must_be("a list in `[…]`", value);
        };
        let mut seen = HashMap::new();
        Some(Self(
            items
                .iter()
                .filter_map(|item| {
                    decoder.resolved(item, |item, decoder| one_effect(item, &mut seen, decoder))
                })
                .collect(),
        ))
    }

    fn kind() -> Type {
        Type::List(Box::new(Type::Effect))
    }
}

/// The name by which paths find the effect written as `value`.
pub fn effect_name(value: &Value) -> String {
    value.get("name").and_then(Value::text).map_or_else(
        || effect::snake_case(value.name().unwrap_or_default()),
        Into::into,
    )
}

/// `seen` counts the earlier effects of each name in its list.
fn one_effect(
    value: &Value,
    seen: &mut HashMap<String, u64>,
    decoder: &mut Decoder,
) -> Option<Effect> {
    let kinds: Vec<_> = effect::built_in_kinds().chain(["Shader"]).collect();
    let kind = kinds[variant(value, "effect", &kinds, decoder)?];
    let name = effect_name(value);
    let earlier = seen.entry(name.clone()).or_default();
    let salt = hash::mix_text(*earlier, &name);
    *earlier += 1;

    let first_animated = decoder.animated.len();
    let mut life = Life::default();
    let mut switch = None;
    let material = decoder.as_owner(kind, salt, |decoder| {
        check_name(&name, &value.span_of("name"), decoder);
        let is_of_life = |field: &Field| Life::info().field(&field.key).is_some();
        let (of_life, own): (Vec<_>, Vec<_>) = value.fields().iter().cloned().partition(is_of_life);
        read_fields(&of_life, Vec::new, decoder, |field, decoder| {
            if field.key == "enabled"
                && let Some(driven) = decoder.driven_switch(&field.value)
            {
                switch = Some(driven);
                return true;
            }
            life.set(&field.key, &field.value, decoder)
        });
        effect_material(kind, &own, value, decoder)
    });

    // One that was added live is known by its own text, wherever it stands in the list.
    let source = &value.span.source;
    let id = if decoder.assets.has_read(&source.path) {
        salt
    } else {
        Arc::as_ptr(source) as u64
    };
    for animated in &mut decoder.animated[first_animated..] {
        animated.effect = Some(id);
    }
    Some(Effect {
        name: name.into(),
        id,
        span: value.name_span(),
        life,
        switch,
        writes_intensity: value.get("intensity").is_some(),
        material: material?,
    })
}

/// `own` are the fields of `value` that are not [`Life`]'s.
fn effect_material(
    kind: &str,
    own: &[Field],
    value: &Value,
    decoder: &mut Decoder,
) -> Option<Material> {
    if let Some(shader) = effect::built_in(kind) {
        return Material::new(shader.clone(), own, &[Life::info()], value, decoder);
    }
    let mut file = ShaderFile::default();
    let known = || field_names(&[ShaderFile::info(), Life::info()]);
    read_fields(own, known, decoder, |field, decoder| {
        file.set(&field.key, &field.value, decoder)
    });
    require(value, "file", decoder);
    Material::from_file(&file, Role::Effect, value, decoder)
}
