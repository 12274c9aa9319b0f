//! The shapes that particles are born in.

use crate::{
    scene::{
        decode::{
            Decode, Decoder, NodeName,
            choice::variant,
            fields::require,
            numeric::{Fixed, Scale, Size, Vector},
        },
        record::{Record, Rule, Type, read_record, record},
    },
    syntax::Value,
    value::{Anim, LinearCurve, spline},
};

const SPREAD: Rule = Rule::between(0.0, 180.0);

record! {
    /// Born anywhere in a wedge about +y, flying from its apex.
    Cone {
        /// Its length.
        radius: Anim = "100" where Rule::NOT_NEGATIVE.at_birth();
        /// Degrees either side of +y.
        spread: Anim = "25" where SPREAD.at_birth();
    }

    /// Born in a disc or a ring, flying outward.
    Circle {
        /// The outer radius.
        radius: Anim = "100" where Rule::NOT_NEGATIVE.at_birth();
        /// The radius of the hole.
        inner_radius: Anim = "0" where Rule::NOT_NEGATIVE.at_birth();
    }

    /// Born at the node, flying in any direction in its plane.
    Point {}

    /// Born in a rectangle, flying in any direction in its plane.
    RectShape as "Rect" {
        /// Width and height.
        size: Size = "(100, 100)" where Rule::NOT_NEGATIVE.at_birth();
    }

    /// Born in a ball or a shell, flying outward.
    Sphere {
        /// The outer radius.
        radius: Anim = "100" where Rule::NOT_NEGATIVE.at_birth();
        /// The radius of the hollow.
        inner_radius: Anim = "0" where Rule::NOT_NEGATIVE.at_birth();
    }

    /// Born in a box, flying in any direction.
    BoxShape as "Box" {
        /// Width, height and depth.
        size: Scale = "(100, 100, 100)" where Rule::NOT_NEGATIVE.at_birth();
    }

    /// Born anywhere in a round cone about +y, flying from its apex.
    Cone3d {
        /// Its length.
        radius: Anim = "100" where Rule::NOT_NEGATIVE.at_birth();
        /// Degrees from +y to its side.
        spread: Anim = "25" where SPREAD.at_birth();
    }

    /// Born along a line through points, flying to its left.
    PathShape as "Path" {
        /// Its corners, in the node's own space.
        points: Vec<Fixed<Vector>> = "[(-50, 0), (50, 0)]";
        /// Joins the last point to the first.
        closed: bool = "false";
        /// Makes it a spline through the points.
        smooth: bool = "false";
    }

    /// Born on another node, wherever that is: by alpha on a sprite, a shape or a text, and by area
    /// on a mesh or a strip. They fly along a solid's normal, and else in any direction.
    FromShape as "From" {
        /// Required. It need not be visible.
        node: Option<NodeName> = "";
        /// Multiplies each particle's colour by the node's there.
        colors: bool = "false";
        /// Orders one cycle's births across the node in this direction: 0 is its +x, and 90 its +y.
        /// In no order unless written.
        sweep: Option<f32> = "";
    }
}

impl PathShape {
    /// Its corners, each with the share of its length at which that lies. There are at least two.
    pub fn corners(&self) -> LinearCurve {
        /// Keeps a small path as smooth as a large one.
        const PIXELS_ACROSS: f32 = 2000.0;
        let mut points: Vec<_> = self.points.iter().map(|point| point.0.truncate()).collect();
        let first = points.first().copied().unwrap_or_default();
        if self.closed {
            points.push(first);
        }
        if self.smooth {
            let across = points
                .iter()
                .map(|point| point.distance(first))
                .fold(1e-6, f32::max);
            points = spline(&points, PIXELS_ACROSS / across);
        }
        points.resize(points.len().max(2), first);
        let sides = || {
            points
                .array_windows()
                .map(|[start, end]| start.distance(*end))
        };
        let whole = sides().sum::<f32>().max(1e-9);
        let mut corners = vec![(0.0, first.extend(0.0))];
        let mut travelled = 0.0;
        for (side, point) in sides().zip(&points[1..]) {
            travelled += side;
            corners.push((travelled / whole, point.extend(0.0)));
        }
        LinearCurve(corners)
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
    Path(PathShape),
    From(FromShape),
}

impl Decode for EmitterShape {
    fn decode(value: &Value, decoder: &mut Decoder) -> Option<Self> {
        let names = [
            "Cone", "Circle", "Point", "Rect", "Sphere", "Box", "Cone3d", "Path", "From",
        ];
        Some(match names[variant(value, "shape", &names, decoder)?] {
            "Cone" => Self::Cone(read_record(value, decoder)?),
            "Circle" => Self::Circle(read_record(value, decoder)?),
            "Point" => Self::Point(read_record(value, decoder)?),
            "Rect" => Self::Rect(read_record(value, decoder)?),
            "Sphere" => Self::Sphere(read_record(value, decoder)?),
            "Box" => Self::Box(read_record(value, decoder)?),
            "Path" => Self::Path(read_record(value, decoder)?),
            "From" => {
                require(value, "node", decoder);
                Self::From(read_record(value, decoder)?)
            }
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
            PathShape::info(),
            FromShape::info(),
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
    Path,
}

impl EmitterShape {
    pub fn shape_kind(&self) -> ShapeKind {
        match self {
            Self::Cone(_) => ShapeKind::Cone,
            Self::Circle(_) => ShapeKind::Circle,
            // A module takes them from there.
            Self::Point(_) | Self::From(_) => ShapeKind::Point,
            Self::Rect(_) => ShapeKind::Rect,
            Self::Sphere(_) => ShapeKind::Sphere,
            Self::Box(_) => ShapeKind::Box,
            Self::Cone3d(_) => ShapeKind::Cone3d,
            Self::Path(_) => ShapeKind::Path,
        }
    }

    pub fn dimensions(&self) -> Vec<&Anim> {
        match self {
            Self::Cone(shape) => vec![&shape.radius, &shape.spread],
            Self::Circle(shape) => vec![&shape.radius, &shape.inner_radius],
            Self::Point(_) | Self::Path(_) | Self::From(_) => vec![],
            Self::Rect(shape) => shape.size[..2].iter().collect(),
            Self::Sphere(shape) => vec![&shape.radius, &shape.inner_radius],
            Self::Box(shape) => shape.size[..3].iter().collect(),
            Self::Cone3d(shape) => vec![&shape.radius, &shape.spread],
        }
    }

    pub fn figure(&self) -> Option<&FromShape> {
        match self {
            Self::From(shape) => Some(shape),
            _ => None,
        }
    }

    pub fn is_solid(&self) -> bool {
        matches!(self, Self::Sphere(_) | Self::Box(_) | Self::Cone3d(_))
    }
}
