//! Any shape of a collider.

use glam::Vec3;

use super::solid::Solid;
use crate::{
    scene::{
        decode::{Decode, Decoder, NodeName, choice::variant, fields::require},
        record::{RecordInfo, Type, read_record},
    },
    syntax::Value,
    value::{Anim, Clock},
};

const SHAPES: &[ListedShape] = &[
    ListedShape::of::<super::circle::CircleCollider>(),
    ListedShape::of::<super::rect::RectCollider>(),
    ListedShape::of::<super::sphere::SphereCollider>(),
    ListedShape::of::<super::r#box::BoxCollider>(),
    ListedShape::of::<super::plane::PlaneCollider>(),
    ListedShape::of::<super::from::FromCollider>(),
];

/// A [`Solid`] without its type.
struct ListedShape {
    info: fn() -> &'static RecordInfo,
    /// It takes its own place in the list.
    read: fn(u32, &Value, &mut Decoder) -> Option<ColliderShape>,
}

impl ListedShape {
    const fn of<S: Solid>() -> Self {
        Self {
            info: S::info,
            read: |number, value, decoder| {
                let own = read_record::<S>(value, decoder)?;
                if S::info().field("node").is_some() {
                    require(value, "node", decoder);
                }
                Some(ColliderShape {
                    number,
                    size: own.size(),
                    figure: own.figure(),
                })
            },
        }
    }
}

#[derive(Clone)]
pub struct ColliderShape {
    /// Its place in the list of shapes.
    pub number: u32,
    pub size: Vec<Anim>,
    pub figure: Option<NodeName>,
}

impl ColliderShape {
    /// As a scene writes it.
    pub fn name(&self) -> &'static str {
        &(SHAPES[self.number as usize].info)().name
    }

    pub fn size_at(&self, clock: Clock) -> Vec3 {
        let number_at = |axis: usize| self.size.get(axis).map_or(0.0, |own| own.at(clock));
        Vec3::from([0, 1, 2].map(number_at))
    }
}

impl Decode for ColliderShape {
    fn decode(value: &Value, decoder: &mut Decoder) -> Option<Self> {
        let names: Vec<&str> = SHAPES.iter().map(|shape| &*(shape.info)().name).collect();
        let number = variant(value, "shape", &names, decoder)?;
        (SHAPES[number].read)(number as u32, value, decoder)
    }

    fn kind() -> Type {
        Type::OneOf(SHAPES.iter().map(|shape| (shape.info)()).collect())
    }
}

/// The function `shape_surface`, which calls any shape's own, and the files that have those.
pub fn collider_shapes_wgsl() -> (String, Vec<String>) {
    let mut cases = String::new();
    let mut files = Vec::new();
    for (number, shape) in SHAPES.iter().enumerate() {
        let name = (shape.info)().name.to_lowercase();
        cases += &format!("case {number}u: {{ return {name}_surface(point, size); }}\n");
        files.push(format!("particles/colliders/{name}"));
    }
    let function = format!(
        "fn shape_surface(shape: u32, point: vec3f, size: vec3f) -> vec4f {{
            switch shape {{ {cases} default: {{ return vec4f(); }} }}
        }}"
    );
    (function, files)
}
