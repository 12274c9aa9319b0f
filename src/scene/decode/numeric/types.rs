//! The types of the fields that hold numbers.

use glam::Vec4;

use super::{
    form::{ANGLES, COLOR, EXTENTS, NUMBER, PLANAR, RANGE, SCALE, SIZE, VECTOR},
    read::read_components,
};
use crate::{
    diagnostic::Diagnostic,
    scene::decode::{Decode, Decoder, info::Type},
    syntax::{Kind, Value},
    value::{Anim, Components, color},
};

/// A colour that is written plainly, as linear light with straight alpha. `linear` is the scene's
/// blending space.
pub fn color_of(value: &Value, linear: bool) -> Option<Vec4> {
    let components = Decoder::alone::<Fixed<Color>>(value)?.0;
    Some(if linear || !matches!(value.kind, Kind::Tuple(..)) {
        components
    } else {
        color::decode(components.truncate()).extend(components.w)
    })
}

impl Decode for Anim {
    fn decode(value: &Value, decoder: &mut Decoder) -> Option<Self> {
        read_components(value, decoder, NUMBER).map(|Components([number, ..])| number)
    }

    fn kind() -> Type {
        Type::Number
    }
}

macro_rules! forms {
    ($($(#[$doc:meta])* $name:ident: $form:ident as $kind:ident $(if $check:ident)?;)+) => {$(
        $(#[$doc])*
        #[derive(Clone, Debug)]
        pub struct $name(pub Components);

        impl std::ops::Deref for $name {
            type Target = Components;

            fn deref(&self) -> &Components {
                &self.0
            }
        }

        impl Decode for $name {
            fn decode(value: &Value, decoder: &mut Decoder) -> Option<Self> {
                let decoded = read_components(value, decoder, $form)?;
                $($check(&decoded, value, decoder)?;)?
                Some(Self(decoded))
            }

            fn kind() -> Type {
                Type::$kind
            }
        }
    )+};
}

forms! {
    Vector: VECTOR as Vector;
    Planar: PLANAR as Vector;
    Size: SIZE as Size;
    Scale: SCALE as Size;
    /// Half sizes; a missing z is unbounded.
    Extents: EXTENTS as Size;
    /// Degrees about x, y and z.
    Angles: ANGLES as Number;
    /// A minimum and a maximum.
    Range: RANGE as Range if in_order;
    /// Straight colour and alpha, in the blending space.
    Color: COLOR as Color;
}

fn in_order(range: &Components, value: &Value, decoder: &mut Decoder) -> Option<()> {
    let min = range.0[0].bounds().x;
    let max = range.0[1].bounds().y;
    let message = || {
        format!(
            "{} must be `(min, max)`, but {min} is above {max}",
            decoder.subject()
        )
    };
    if min <= max {
        Some(())
    } else {
        decoder.fail(Diagnostic::error(message()).at(&value.span))
    }
}

/// A value that is read once, so that animating it would be ignored.
#[derive(Clone, Copy, Debug)]
pub struct Fixed<T>(pub Vec4, std::marker::PhantomData<T>);

impl<T: Decode + std::ops::Deref<Target = Components>> Decode for Fixed<T> {
    fn decode(value: &Value, decoder: &mut Decoder) -> Option<Self> {
        let components = T::decode(value, decoder)?;
        if components
            .0
            .iter()
            .any(|component| matches!(component, Anim::Moving(_)))
        {
            return decoder.must_be("a plain value, since it cannot be animated", value);
        }
        Some(Self(
            components.at(Default::default()),
            std::marker::PhantomData,
        ))
    }

    fn kind() -> Type {
        T::kind()
    }
}
