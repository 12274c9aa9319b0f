//! A shader with the values that a scene gives it, as an effect, a material or a behaviour.

use std::sync::Arc;

use glam::Vec4;

use super::{shader_info::rule, texture_source::TextureSource};
use crate::{
    assets::{MapUse, Picture, read_lut, read_palette},
    diagnostic::Diagnostic,
    effect::{Correction, Param, ParamType, Role, Shader, Space},
    limits,
    scene::{
        decode::{
            Decode, Decoder, FileRef, NodeName, ValueMap,
            choice::keyword,
            fields::{field_names, read_fields, require},
            numbers::number,
            numeric::{self, Color, read_components},
        },
        record::{RecordInfo, Rule, Type, read_record, record},
    },
    syntax::{Field, Kind, Value},
    value::{Anim, Clock, Components, Individuality, color},
};

record! {
    /// An effect, a material or a behaviour of your own.
    ShaderFile as "Shader" {
        /// Required. A WGSL file with a TOML header.
        file: Option<FileRef> = "";
        /// Values for the parameters that its header declares.
        values: ValueMap = "{}";
        /// Files for its texture parameters.
        textures: ValueMap = "{}";
    }
}

#[derive(Clone)]
pub enum Argument {
    /// A point that follows the host, or a texture that is white.
    Absent,
    Numbers(Components),
    /// A whole number, kept exact.
    Whole(f64),
    Stops(Vec<(Anim, Components)>),
    Picture(Arc<Picture>),
    /// A list that is animated or random. Any other is a `Picture` of one row.
    Colors(ColorList),
    Node(NodeName),
}

#[derive(Clone)]
pub struct ColorList {
    pub colors: Vec<Color>,
    /// Whether they are linear light, and the shader wants them sRGB-encoded.
    encodes: bool,
}

impl ColorList {
    pub fn picture(&self, clock: Clock) -> Arc<Picture> {
        let in_shaders_space = |written: &Color| {
            let own = written.at(clock);
            if self.encodes {
                color::encode(own.truncate()).extend(own.w)
            } else {
                own
            }
        };
        let texels: Vec<_> = self.colors.iter().map(in_shaders_space).collect();
        Arc::new(Picture::row(&texels))
    }
}

/// A shader with a value for each of its parameters.
#[derive(Clone)]
pub struct Material {
    pub shader: Arc<Shader>,
    pub arguments: Vec<Argument>,
    /// Which of them the scene gives, for `merge`.
    pub written: Vec<bool>,
    pub individuality: Individuality,
}

impl Material {
    /// Takes what `fields` give, and defaults for the rest. `at` is where the scene uses the
    /// shader.
    pub fn new(
        shader: Arc<Shader>,
        fields: &[Field],
        others: &[&RecordInfo],
        at: &Value,
        decoder: &mut Decoder,
    ) -> Option<Self> {
        let params = &shader.header.params;
        let mut given = vec![None; params.len()];
        let known = || params.keys().cloned().chain(field_names(others)).collect();
        read_fields(fields, known, decoder, |field, _| {
            let Some(index) = params.get_index_of(&field.key) else {
                return false;
            };
            given[index] = Some(field.value.clone());
            true
        });
        // All are read, so that each mistake among them is reported.
        let mut arguments = Vec::new();
        for ((name, param), given) in params.iter().zip(&given) {
            if param.required && given.is_none() {
                let message = format!("{} needs `{name}`", decoder.subject());
                arguments.push(decoder.fail(Diagnostic::error(message).at(&at.name_span())));
                continue;
            }
            let Some(value) = given.as_ref().or(param.default_value.as_ref()) else {
                arguments.push(Some(Argument::Absent));
                continue;
            };
            arguments.push(decoder.within(name, rule_of(&shader, param), |decoder| {
                decoder.resolved(value, |value, decoder| {
                    argument(&shader, param, value, decoder)
                })
            }));
        }
        let written = given.iter().map(Option::is_some).collect();
        Some(Self {
            shader,
            arguments: arguments.into_iter().collect::<Option<_>>()?,
            written,
            individuality: Individuality::default(),
        })
    }

    pub fn from_file(
        file: &ShaderFile,
        role: Role,
        at: &Value,
        decoder: &mut Decoder,
    ) -> Option<Self> {
        let shader = file.file.as_ref()?.shader(decoder, role)?;
        let most = limits::MATERIAL_TEXTURES;
        if role != Role::Effect && (shader.header.prepares() || shader.header.textures(0) > most) {
            let what = if role == Role::Material {
                "material"
            } else {
                "behaviour"
            };
            let message =
                format!("a {what} has no blurs, distance or stages, and at most {most} textures");
            return decoder.fail(Diagnostic::error(message).at(&at.span));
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

    /// The nodes whose pictures it reads.
    pub fn nodes(&self) -> impl Iterator<Item = &NodeName> {
        self.arguments.iter().filter_map(|argument| match argument {
            Argument::Node(name) => Some(name),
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

fn rule_of(shader: &Shader, param: &Param) -> Rule {
    let is_plain_number = matches!(
        param.kind,
        ParamType::Float | ParamType::Vec2 | ParamType::Color
    );
    match shader.role {
        _ if !is_plain_number || param.integrate => rule(param),
        Role::Effect => rule(param),
        Role::Material => rule(param).as_it_is_drawn(),
        Role::Behavior => rule(param).as_it_moves(),
    }
}

fn argument(
    shader: &Shader,
    param: &Param,
    value: &Value,
    decoder: &mut Decoder,
) -> Option<Argument> {
    let fixed = |number: f32| Argument::Numbers(Components::fixed(Vec4::X * number));
    Some(match param.kind {
        ParamType::Float | ParamType::Int
            if matches!(value.kind, Kind::Number(_)) && !decoder.driven.is_offered(value) =>
        {
            corrected_number(param, value, decoder)?
        }
        ParamType::Float | ParamType::Int => {
            Argument::Numbers(read_components(value, decoder, numeric::NUMBER)?)
        }
        ParamType::Vec2 | ParamType::Point => {
            Argument::Numbers(read_components(value, decoder, numeric::PLANAR)?)
        }
        ParamType::Color => Argument::Numbers(read_components(value, decoder, numeric::COLOR)?),
        ParamType::Bool => match decoder.driven.claim_switch(value) {
            Some(switch) => Argument::Numbers(Components([
                switch,
                Anim::Fixed(0.0),
                Anim::Fixed(0.0),
                Anim::Fixed(0.0),
            ])),
            None => fixed(bool::decode(value, decoder)?.into()),
        },
        ParamType::Keyword => fixed(keyword(value, &param.values, decoder)? as f32),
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
                decoder.within(&index.to_string(), decoder.position.rule, |decoder| {
                    decoder
                        .decode(number)
                        .zip(read_components(color, decoder, numeric::COLOR))
                })
            });
            Argument::Stops(stops.collect::<Option<_>>()?)
        }
        ParamType::Texture => {
            Argument::Picture(TextureSource::decode(value, decoder)?.numbers(MapUse::Raw, decoder)?)
        }
        ParamType::Colors => color_list(shader, value, decoder)?,
        ParamType::Palette => Argument::Picture(FileRef::decode(value, decoder)?.load(
            decoder,
            "palette",
            read_palette,
        )?),
        ParamType::Node => Argument::Node(NodeName::decode(value, decoder)?),
        ParamType::Lut => {
            Argument::Picture(FileRef::decode(value, decoder)?.load(decoder, "lut", read_lut)?)
        }
    })
}

fn color_list(shader: &Shader, value: &Value, decoder: &mut Decoder) -> Option<Argument> {
    if value.items().len() > limits::PALETTE_COLORS {
        let wanted = format!("within the limit of {} colours", limits::PALETTE_COLORS);
        return decoder.must_be(&wanted, value);
    }
    let list = ColorList {
        colors: Vec::decode(value, decoder)?,
        encodes: decoder.linear && shader.header.space == Space::Display,
    };
    Some(if list.colors.is_empty() {
        Argument::Absent
    } else if list.colors.iter().all(|color| color.is_fixed()) {
        Argument::Picture(list.picture(Clock::default()))
    } else {
        Argument::Colors(list)
    })
}

/// A plain number, refused or corrected as the header says.
fn corrected_number(param: &Param, value: &Value, decoder: &mut Decoder) -> Option<Argument> {
    let rule = decoder.position.rule;
    let refuses = param.out_of_range == Correction::Refuse;
    decoder.position.rule = if refuses { rule } else { Rule::ANY };
    let written = number(value, decoder);
    decoder.position.rule = rule;
    let written = written?;
    let mut number = written.clamp(rule.min.into(), rule.max.into());
    if param.kind == ParamType::Float {
        return Some(Argument::Numbers(Components::fixed(
            Vec4::X * number as f32,
        )));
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

impl ShaderFile {
    /// From a record, or from a path alone.
    pub fn read(value: &Value, decoder: &mut Decoder) -> Option<Self> {
        if value.text().is_some() {
            return Some(Self {
                file: Some(FileRef::decode(value, decoder)?),
                ..Default::default()
            });
        }
        let file = read_record(value, decoder)?;
        require(value, "file", decoder);
        Some(file)
    }
}

impl Decode for Material {
    fn decode(value: &Value, decoder: &mut Decoder) -> Option<Self> {
        let file = ShaderFile::read(value, decoder)?;
        let read = |decoder: &mut Decoder| Self::from_file(&file, Role::Material, value, decoder);
        let (material, individuality) = decoder.gathering(read);
        Some(Self {
            individuality,
            ..material?
        })
    }

    fn kind() -> Type {
        ShaderFile::kind()
    }
}
