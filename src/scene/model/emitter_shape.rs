//! The shapes that particles are born in.

use crate::{
    scene::{
        decode::{
            Decode, Decoder,
            choice::variant,
            numeric::{Scale, Size},
        },
        record::{Record, Rule, Type, read_record, record},
    },
    syntax::Value,
    value::Anim,
};

const SPREAD: Rule = Rule::between(0.0, 180.0);

record! {
    /// Born anywhere in a wedge about +y, flying from its apex.
    Cone {
        /// Its length.
        radius: Anim = "100" where Rule::NOT_NEGATIVE;
        /// Degrees either side of +y.
        spread: Anim = "25" where SPREAD;
    }

    /// Born in a disc or a ring, flying outward.
    Circle {
        /// The outer radius.
        radius: Anim = "100" where Rule::NOT_NEGATIVE;
        /// The radius of the hole.
        inner_radius: Anim = "0" where Rule::NOT_NEGATIVE;
    }

    /// Born at the node, flying in any direction in its plane.
    Point {}

    /// Born in a rectangle, flying in any direction in its plane.
    RectShape as "Rect" {
        /// Width and height.
        size: Size = "(100, 100)" where Rule::NOT_NEGATIVE;
    }

    /// Born in a ball or a shell, flying outward.
    Sphere {
        /// The outer radius.
        radius: Anim = "100" where Rule::NOT_NEGATIVE;
        /// The radius of the hollow.
        inner_radius: Anim = "0" where Rule::NOT_NEGATIVE;
    }

    /// Born in a box, flying in any direction.
    BoxShape as "Box" {
        /// Width, height and depth.
        size: Scale = "(100, 100, 100)" where Rule::NOT_NEGATIVE;
    }

    /// Born anywhere in a round cone about +y, flying from its apex.
    Cone3d {
        /// Its length.
        radius: Anim = "100" where Rule::NOT_NEGATIVE;
        /// Degrees from +y to its side.
        spread: Anim = "25" where SPREAD;
    }
}

#[derive(Clone)]
pub enum EmitterShape {
    Cone(Cone),
    Circle(Circle),
    Point(Point),
    Rect(RectShape),
    Sphere(Sphere),
    Box(BoxShape),
    Cone3d(Cone3d),
}

impl Decode for EmitterShape {
    fn decode(value: &Value, decoder: &mut Decoder) -> Option<Self> {
        let names = ["Cone", "Circle", "Point", "Rect", "Sphere", "Box", "Cone3d"];
        Some(match names[variant(value, "shape", &names, decoder)?] {
            "Cone" => Self::Cone(read_record(value, decoder)?),
            "Circle" => Self::Circle(read_record(value, decoder)?),
            "Point" => Self::Point(read_record(value, decoder)?),
            "Rect" => Self::Rect(read_record(value, decoder)?),
            "Sphere" => Self::Sphere(read_record(value, decoder)?),
            "Box" => Self::Box(read_record(value, decoder)?),
            _ => Self::Cone3d(read_record(value, decoder)?),
        })
    }

    fn kind() -> Type {
        Type::OneOf(vec![
            Cone::info(),
            Circle::info(),
            Point::info(),
            RectShape::info(),
            Sphere::info(),
            BoxShape::info(),
            Cone3d::info(),
        ])
    }
}

/// An [`EmitterShape`] without its dimensions, as the shaders know it.
#[derive(Clone, Copy)]
pub enum ShapeKind {
    Cone,
    Circle,
    Point,
    Rect,
    Sphere,
    Box,
    Cone3d,
}

impl EmitterShape {
    pub fn shape_kind(&self) -> ShapeKind {
        match self {
            Self::Cone(_) => ShapeKind::Cone,
            Self::Circle(_) => ShapeKind::Circle,
            Self::Point(_) => ShapeKind::Point,
            Self::Rect(_) => ShapeKind::Rect,
            Self::Sphere(_) => ShapeKind::Sphere,
            Self::Box(_) => ShapeKind::Box,
            Self::Cone3d(_) => ShapeKind::Cone3d,
        }
    }

    pub fn dimensions(&self) -> Vec<&Anim> {
        match self {
            Self::Cone(shape) => vec![&shape.radius, &shape.spread],
            Self::Circle(shape) => vec![&shape.radius, &shape.inner_radius],
            Self::Point(_) => vec![],
            Self::Rect(shape) => shape.size[..2].iter().collect(),
            Self::Sphere(shape) => vec![&shape.radius, &shape.inner_radius],
            Self::Box(shape) => shape.size[..3].iter().collect(),
            Self::Cone3d(shape) => vec![&shape.radius, &shape.spread],
        }
    }

    pub fn is_solid(&self) -> bool {
        matches!(self, Self::Sphere(_) | Self::Box(_) | Self::Cone3d(_))
    }
}
