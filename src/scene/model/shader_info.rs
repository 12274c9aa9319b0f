//! A shader's header, as the declarations that the editor and the reference read.

use super::texture_source::TextureSource;
use crate::{
    effect::{Param, ParamType, Shader, Unit},
    scene::{
        decode::Decode,
        record::{FieldInfo, RecordInfo, Rule, Type},
    },
    syntax::Value,
};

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
                ParamType::Texture => TextureSource::kind(),
                ParamType::Lut | ParamType::Palette => Type::File(Vec::new()),
                ParamType::Colors => Type::List(Box::new(Type::Color)),
                ParamType::Node => Type::NodeName,
            },
        }
    };
    RecordInfo {
        name: name.into(),
        doc: shader.header.doc.clone(),
        fields: shader.header.params.iter().map(field).collect(),
    }
}

pub fn rule(param: &Param) -> Rule {
    Rule {
        min: param.above.or(param.min).unwrap_or(f32::MIN),
        max: param.max.unwrap_or(f32::MAX),
        above: param.above.is_some(),
        is_lasting: param.unit == Unit::Seconds,
        ..Rule::ANY
    }
}
