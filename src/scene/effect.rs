//! Effects and materials as a scene uses them: a shader with values.

use std::{collections::HashMap, sync::Arc};

use glam::Vec4;

use super::{
    decode::{Decode, Decoder, Values, field_names},
    files::FileRef,
    lanes::{self, lanes},
    record::{FieldInfo, Record, RecordInfo, Rule, Type, keywords, record},
};
use crate::{
    assets::{Picture, read_data_texture, read_lut},
    diagnostic::{Diagnostic, Span},
    effect::{self, Correction, Param, ParamType, Role, Shader, Space, Unit},
    limits,
    syntax::{Field, Kind, Value},
    value::{Anim, Lanes, hash},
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

    /// An effect or a material of your own.
    ShaderFile as "Shader" {
        /// Required. A WGSL file with a TOML header.
        file: Option<FileRef> = "";
        /// Values for the parameters that its header declares.
        values: Values = "{}";
        /// Files for its texture parameters.
        textures: Values = "{}";
    }
}

#[derive(Clone)]
pub enum Argument {
    /// A point that follows the host, or a texture that is white.
    Absent,
    Lanes(Lanes),
    /// A whole number, kept exact.
    Whole(f64),
    Stops(Vec<(Anim, Lanes)>),
    Picture(Arc<Picture>),
}

/// A shader with a value for each of its parameters.
#[derive(Clone)]
pub struct Material {
    pub shader: Arc<Shader>,
    pub arguments: Vec<Argument>,
    /// Which of them the scene gives, for `merge`.
    pub written: Vec<bool>,
}

#[derive(Clone)]
pub struct Effect {
    pub name: Arc<str>,
    /// What its live events are filed under. It stays the same while other effects come and go.
    pub id: u64,
    pub span: Span,
    pub life: Life,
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

/// A shader's parameters, declared as a record's fields are.
pub fn shader_info(name: &str, shader: &Shader) -> RecordInfo {
    let field = |(name, param): (&String, &Param)| {
        let unit = match param.unit {
            Unit::None => "",
            Unit::Lp | Unit::LpX => " (lp)",
            Unit::Px => " (px)",
            Unit::Degrees => " (degrees)",
            Unit::Seconds => " (seconds)",
        };
        FieldInfo {
            name: name.clone(),
            doc: format!(
                "{}{}{unit}",
                if param.required { "Required. " } else { "" },
                param.doc
            ),
            default: param
                .default_value
                .as_ref()
                .filter(|_| !param.required)
                .map(Value::to_string)
                .unwrap_or_default(),
            rule: rule(param),
            kind: match param.kind {
                ParamType::Float => Type::Number,
                ParamType::Int => Type::Whole,
                ParamType::Bool => Type::Bool,
                ParamType::Vec2 | ParamType::Point => Type::Vector,
                ParamType::Color => Type::Color,
                ParamType::Keyword => Type::Keyword(param.values.clone()),
                ParamType::Stops => Type::Stops(Box::new(Type::Color)),
                ParamType::Texture | ParamType::Lut => Type::File(Vec::new()),
            },
        }
    };
    RecordInfo {
        name: name.into(),
        doc: shader.header.doc.clone(),
        fields: shader.header.params.iter().map(field).collect(),
    }
}

fn rule(param: &Param) -> Rule {
    Rule {
        min: param.above.or(param.min).unwrap_or(f32::MIN),
        max: param.max.unwrap_or(f32::MAX),
        above: param.above.is_some(),
    }
}

impl Material {
    /// Takes what `fields` give, and defaults for the rest. `at` is where the scene uses the
    /// shader.
    fn new(
        shader: Arc<Shader>,
        fields: &[Field],
        others: &[&RecordInfo],
        at: &Value,
        decoder: &mut Decoder,
    ) -> Option<Self> {
        let params = &shader.header.params;
        let mut given = vec![None; params.len()];
        let known = || params.keys().cloned().chain(field_names(others)).collect();
        decoder.fields(fields, known, |field, _| {
            params
                .get_index_of(&field.key)
                .map(|index| given[index] = Some(field.value.clone()))
                .is_some()
        });
        let arguments: Vec<_> = (params.iter().zip(&given))
            .map(
                |((name, param), given)| match given.as_ref().or(param.default_value.as_ref()) {
                    _ if param.required && given.is_none() => decoder.fail(
                        Diagnostic::error(format!("{} needs `{name}`", decoder.subject()))
                            .at(&at.name_span()),
                    ),
                    Some(value) => decoder.within(name, rule(param), |decoder| {
                        decoder.resolved(value, |value, d| argument(param, value, d))
                    }),
                    None => Some(Argument::Absent),
                },
            )
            .collect();
        let written = given.iter().map(Option::is_some).collect();
        Some(Self {
            shader,
            arguments: arguments.into_iter().collect::<Option<_>>()?,
            written,
        })
    }

    fn from_file(file: &ShaderFile, role: Role, at: &Value, decoder: &mut Decoder) -> Option<Self> {
        let shader = file.file.as_ref()?.shader(decoder, role)?;
        if role == Role::Material && (shader.header.prepares() || shader.header.textures(0) > 4) {
            return decoder.fail(
                Diagnostic::error("a material has no blurs or distance, and at most 4 textures")
                    .at(&at.span),
            );
        }
        Self::new(
            shader,
            &[&file.values.0[..], &file.textures.0].concat(),
            &[],
            at,
            decoder,
        )
    }

    pub fn pictures(&self) -> impl Iterator<Item = &Arc<Picture>> {
        self.arguments.iter().filter_map(|argument| match argument {
            Argument::Picture(picture) => Some(picture),
            _ => None,
        })
    }

    /// Entries in its list parameter, where blurs depend on that.
    pub fn stops(&self) -> usize {
        let header = &self.shader.header;
        let list = header
            .blurs
            .values()
            .find_map(|blur| header.params.get_index_of(blur.each.as_ref()?));
        match list.map(|index| &self.arguments[index]) {
            Some(Argument::Stops(stops)) => stops.len(),
            _ => 0,
        }
    }
}

fn argument(param: &Param, value: &Value, decoder: &mut Decoder) -> Option<Argument> {
    let fixed = |number: f32| Argument::Lanes(Lanes::fixed(Vec4::X * number));
    Some(match param.kind {
        ParamType::Float | ParamType::Int if matches!(value.kind, Kind::Number(_)) => {
            number(param, value, decoder)?
        }
        ParamType::Float | ParamType::Int => Argument::Lanes(lanes(value, decoder, lanes::NUMBER)?),
        ParamType::Vec2 | ParamType::Point => {
            Argument::Lanes(lanes(value, decoder, lanes::PLANAR)?)
        }
        ParamType::Color => Argument::Lanes(lanes(value, decoder, lanes::COLOR)?),
        ParamType::Bool => fixed(bool::decode(value, decoder)?.into()),
        ParamType::Keyword => fixed(decoder.keyword(value, &param.values)? as f32),
        ParamType::Stops => {
            let usage = format!(
                "a list of at most {} `(number, colour)`",
                limits::EFFECT_STOPS
            );
            if !matches!(&value.kind, Kind::List(items) if items.len() <= limits::EFFECT_STOPS) {
                return decoder.must_be(&usage, value);
            }
            let stops = value.items().iter().enumerate().map(|(index, item)| {
                let [number, color] = item.items() else {
                    return decoder.must_be(&usage, item);
                };
                decoder.within(&index.to_string(), decoder.rule, |decoder| {
                    decoder
                        .decode(number)
                        .zip(lanes(color, decoder, lanes::COLOR))
                })
            });
            Argument::Stops(stops.collect::<Option<_>>()?)
        }
        ParamType::Texture => Argument::Picture(FileRef::decode(value, decoder)?.load(
            decoder,
            "data",
            read_data_texture,
        )?),
        ParamType::Lut => {
            Argument::Picture(FileRef::decode(value, decoder)?.load(decoder, "lut", read_lut)?)
        }
    })
}

/// A plain number, refused or corrected as the header says.
fn number(param: &Param, value: &Value, decoder: &mut Decoder) -> Option<Argument> {
    let rule = decoder.rule;
    let refuses = param.out_of_range == Correction::Refuse;
    decoder.rule = if refuses { rule } else { Rule::ANY };
    let written = decoder.number(value);
    decoder.rule = rule;
    let written = written?;
    let mut number = written.clamp(rule.min.into(), rule.max.into());
    if param.kind == ParamType::Float {
        return Some(Argument::Lanes(Lanes::fixed(Vec4::X * number as f32)));
    }
    let first = param.min.map_or(0.0, f64::from);
    let step = param.step.map_or(1.0, f64::from);
    number = first + ((number.floor() - first) / step).ceil() * step;
    match param.out_of_range {
        _ if number == written => {}
        Correction::Refuse if step == 1.0 => return decoder.must_be("a whole number", value),
        Correction::Refuse => {
            return decoder.must_be(
                &format!(
                    "one of {first}, {}, {}, …",
                    first + step,
                    first + 2.0 * step
                ),
                value,
            );
        }
        Correction::Warn => {
            decoder.found.push(
                Diagnostic::warning(format!(
                    "{} is {written}; using {number}",
                    decoder.subject()
                ))
                .at(&value.span),
            );
        }
        Correction::Correct => {}
    }
    Some(Argument::Whole(number))
}

impl Decode for Material {
    fn decode(value: &Value, decoder: &mut Decoder) -> Option<Self> {
        let file = match value.text() {
            Some(_) => ShaderFile {
                file: Some(FileRef::decode(value, decoder)?),
                ..Default::default()
            },
            None => decoder
                .record(value)
                .inspect(|_| decoder.require(value, "file"))?,
        };
        Self::from_file(&file, Role::Material, value, decoder)
    }

    fn kind() -> Type {
        ShaderFile::kind()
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

fn one_effect(
    value: &Value,
    seen: &mut HashMap<String, u64>,
    decoder: &mut Decoder,
) -> Option<Effect> {
    let kinds: Vec<_> = effect::built_in_kinds().chain(["Shader"]).collect();
    let kind = kinds[decoder.variant(value, "effect", &kinds)?];
    let name = effect_name(value);
    let earlier = seen
        .entry(name.clone())
        .and_modify(|count| *count += 1)
        .or_default();
    let id = hash::mix_text(*earlier, &name);
    let animated_before = decoder.animated.len();
    decoder.as_owner(kind, id, |decoder| {
        super::checks::name(&name, &value.span_of("name"), decoder);
        let (common, own): (Vec<_>, Vec<_>) = value
            .fields()
            .iter()
            .cloned()
            .partition(|field| Life::info().field(&field.key).is_some());
        let mut life = Life::default();
        decoder.fields(&common, Vec::new, |field, decoder| {
            life.set(&field.key, &field.value, decoder)
        });
        let material = match effect::built_in(kind) {
            Some(shader) => Material::new(shader.clone(), &own, &[Life::info()], value, decoder),
            None => {
                let mut file = ShaderFile::default();
                let known = || field_names(&[ShaderFile::info(), Life::info()]);
                decoder.fields(&own, known, |field, decoder| {
                    file.set(&field.key, &field.value, decoder)
                });
                decoder.require(value, "file");
                Material::from_file(&file, Role::Effect, value, decoder)
            }
        };
        let is_live = !decoder.assets.has_read(&value.span.source.path);
        let id = if is_live {
            Arc::as_ptr(&value.span.source) as u64
        } else {
            id
        };
        decoder.animated[animated_before..]
            .iter_mut()
            .for_each(|animated| animated.effect = Some(id));
        Some(Effect {
            name: name.into(),
            id,
            span: value.name_span(),
            life,
            writes_intensity: value.get("intensity").is_some(),
            material: material?,
        })
    })
}
