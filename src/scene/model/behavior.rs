//! An emitter's `behavior`.

use std::ops::Deref;

use super::material::{Argument, Material, ShaderFile};
use crate::{
    diagnostic::Diagnostic,
    effect::Role,
    scene::{
        decode::{Decode, Decoder},
        record::Type,
    },
    syntax::Value,
};

/// Its `Life`s and `Vary`s count among those of the emitter's own fields.
#[derive(Clone)]
pub struct Behavior(Material);

impl Deref for Behavior {
    type Target = Material;

    fn deref(&self) -> &Material {
        &self.0
    }
}

impl Behavior {
    /// Whether anything that it is given changes with time.
    pub fn varies(&self) -> bool {
        let mut params = self.shader.header.params.values();
        let integrates = params.any(|param| param.integrate);
        self.shader.uses_time || integrates || self.arguments.iter().any(varies)
    }
}

fn varies(argument: &Argument) -> bool {
    match argument {
        Argument::Numbers(numbers) => numbers.varies(),
        Argument::Stops(stops) => stops
            .iter()
            .any(|(number, color)| number.varies() || color.varies()),
        Argument::Colors(list) => list.colors.iter().any(|color| color.varies()),
        _ => false,
    }
}

impl Decode for Behavior {
    fn decode(value: &Value, decoder: &mut Decoder) -> Option<Self> {
        let file = ShaderFile::read(value, decoder)?;
        let material = Material::from_file(&file, Role::Behavior, value, decoder)?;
        // Such a list is a texture, of which a replay has one for all its steps.
        let mut arguments = material.arguments.iter();
        if arguments.any(|argument| matches!(argument, Argument::Colors(_)) && varies(argument)) {
            let message = "a behaviour's list of colours cannot change with time";
            return decoder.fail(Diagnostic::error(message).at(&value.span_of("values")));
        }
        Some(Self(material))
    }

    fn kind() -> Type {
        ShaderFile::kind()
    }
}
