//! A parameter that a host drives, and the values that it takes.

use glam::{Vec3, Vec4};

use crate::{Error, scene::ParamKind, value::color};

/// A parameter that can be driven, from [`Player::param`](crate::Player::param). It stays good through
/// edits and reloads, for as long as the scene has that parameter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ParamHandle(pub(super) usize);

/// A colour with straight alpha, whatever the scene's `blending`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Color {
    light: Vec4,
}

impl Color {
    /// From linear light, which may be brighter than 1.
    pub fn linear(red: f32, green: f32, blue: f32) -> Self {
        Self {
            light: Vec4::new(red, green, blue, 1.0),
        }
    }

    /// From sRGB values from 0 to 1, as a colour picker has them.
    pub fn srgb(red: f32, green: f32, blue: f32) -> Self {
        Self {
            light: color::decode(Vec3::new(red, green, blue)).extend(1.0),
        }
    }

    /// From a number such as `0xff8800`.
    pub fn hex(rgb: u32) -> Self {
        let [red, green, blue] = color::from_hex(rgb).to_array();
        Self::srgb(red, green, blue)
    }

    /// From a CSS colour, such as `gold` or `#f808`.
    pub fn css(text: &str) -> Option<Self> {
        let [red, green, blue, alpha] = color::parse(text).ok()?.to_array();
        Some(Self::srgb(red, green, blue).with_alpha(alpha))
    }

    /// The same with an alpha from 0 to 1.
    pub fn with_alpha(self, alpha: f32) -> Self {
        Self {
            light: self.light.with_w(alpha),
        }
    }
}

/// What a parameter can be driven to. Arrays mean what the same numbers in parentheses do in a scene.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum ParamValue {
    /// For one that is written as a number.
    Number(f32),
    /// For a vector, a size or a range.
    Pair([f32; 2]),
    /// For a vector or a colour.
    Triple([f32; 3]),
    /// For a colour with its alpha.
    Quadruple([f32; 4]),
    /// For a colour.
    Color(Color),
    /// For `true` or `false`.
    Switch(bool),
}

macro_rules! param_values {
    ($($kind:ty => $variant:ident,)+) => {$(
        impl From<$kind> for ParamValue {
            fn from(value: $kind) -> Self {
                Self::$variant(value)
            }
        }
    )+};
}

param_values! {
    f32 => Number,
    [f32; 2] => Pair,
    [f32; 3] => Triple,
    [f32; 4] => Quadruple,
    Color => Color,
    bool => Switch,
}

impl ParamValue {
    /// `None` unless there are two, three or four.
    pub(crate) fn of_numbers(numbers: &[f32]) -> Option<Self> {
        match *numbers {
            [x, y] => Some([x, y].into()),
            [x, y, z] => Some([x, y, z].into()),
            [x, y, z, w] => Some([x, y, z, w].into()),
            _ => None,
        }
    }

    /// As a track holds it. `is_linear` is of the scene's blending.
    pub(super) fn components(
        self,
        name: &str,
        kind: ParamKind,
        is_linear: bool,
    ) -> Result<Vec4, Error> {
        let may_be_color = matches!(kind, ParamKind::Color | ParamKind::Tuple(3 | 4));
        let components = match (self, kind) {
            (Self::Number(number), ParamKind::Number) => Some(Vec4::X * number),
            (Self::Switch(is_on), ParamKind::Switch) => Some(Vec4::X * f32::from(is_on)),
            (Self::Pair([x, y]), ParamKind::Tuple(2)) => Some(Vec4::new(x, y, 0.0, 0.0)),
            _ if !may_be_color => None,
            (Self::Triple(numbers), _) => Some(Vec3::from(numbers).extend(1.0)),
            (Self::Quadruple(numbers), _) => Some(numbers.into()),
            (Self::Color(Color { light }), _) if is_linear => Some(light),
            (Self::Color(Color { light }), _) => {
                Some(color::encode(light.truncate()).extend(light.w))
            }
            _ => None,
        };
        let wanted = match kind {
            _ if components.is_some() => "finite numbers",
            ParamKind::Number => "a number",
            ParamKind::Tuple(2) => "two numbers",
            ParamKind::Tuple(3) => "three numbers or a colour",
            ParamKind::Tuple(_) | ParamKind::Color => "a colour",
            ParamKind::Switch => "true or false",
        };
        let finite = components.filter(|components| components.is_finite());
        finite.ok_or_else(|| {
            Error::Invalid(format!("`{name}` takes {wanted}, but was given {self:?}"))
        })
    }
}
