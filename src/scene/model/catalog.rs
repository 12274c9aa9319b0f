//! The list of all kinds of node.

use super::{
    collider::Collider,
    drawn::{Blob, Ellipse, Rect, Sprite, Text},
    emitter::Emitter,
    force_field::ForceField,
    light::Light,
    node::{Common, Group, Include, Look},
    region::PostProcess,
    settings::Settings,
    solids::{ArcBand, Cylinder, Mesh},
    strips::{Line, Trail},
    surface::Appearance,
};
use crate::scene::{
    decode::Catalog,
    record::{Record, RecordInfo},
};

/// Each kind of node, as its own fields and those that it shares.
pub fn node_records() -> Vec<Vec<&'static RecordInfo>> {
    let drawn = [
        Sprite::info(),
        Rect::info(),
        Ellipse::info(),
        Text::info(),
        Blob::info(),
        Line::info(),
        Trail::info(),
        ArcBand::info(),
        Cylinder::info(),
        Mesh::info(),
        Emitter::info(),
    ];
    let holders = [Group::info(), Include::info()];
    let unseen = [
        Light::info(),
        ForceField::info(),
        Collider::info(),
        PostProcess::info(),
    ];
    let drawn = drawn.map(|own| vec![own, Common::info(), Look::info(), Appearance::info()]);
    let holders = holders.map(|own| vec![own, Common::info(), Look::info()]);
    let unseen = unseen.map(|own| vec![own, Common::info()]);
    drawn.into_iter().chain(holders).chain(unseen).collect()
}

pub fn catalog() -> Catalog {
    Catalog {
        scene: vec![Settings::info()],
        nodes: node_records(),
    }
}
