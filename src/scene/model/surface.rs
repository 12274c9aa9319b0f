//! Surfaces: materials without code.

use std::sync::Arc;

use super::{material::Material, texture_source::TextureSource};
use crate::{
    assets::{BuiltIn, MapUse, Picture},
    diagnostic::Diagnostic,
    limits,
    scene::{
        decode::{
            Decode, Decoder,
            choice::keywords,
            numeric::{Color, Planar, Size},
        },
        record::{Type, record},
    },
    syntax::Value,
    value::{Anim, Individuality, Stops},
};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Facing {
    #[default]
    Camera,
    Node,
    Upright,
    Velocity,
}

keywords! { Facing: Camera, Node, Upright, Velocity; }

record! {
    /// What anything that is drawn takes.
    Appearance as "Surfaced" {
        /// `Camera` turns it to the viewer, `Node` lays it in the node's xy plane, and `Upright`
        /// turns it only about the node's y axis. An emitter's `Velocity` points each picture's top
        /// along its heading. Unless written: `Node` for a flat node whose own `rotation` has an x
        /// or a y part, and else `Camera`.
        facing: Option<Facing> = "";
        /// The distance over which it fades as it nears what is opaque. None unless written.
        soft: Option<Anim> = "" where Rule::NOT_NEGATIVE;
        /// With `blend: Refract`: how far it shifts what is behind it, where its alpha is 1.
        refraction: Anim = "8";
        /// A material without code. None unless written.
        surface: Option<LoadedSurface> = "";
        /// A WGSL file that colours it, after any `surface`: `"file.wgsl"` or
        /// `(file: …, values: {…}, textures: {…})`.
        material: Option<Material> = "";
    }

    /// Applied in this order to the node's own texture or shape. The result is multiplied by the
    /// node's or the particle's colour.
    Surface {
        /// Displaces the texture and all that follows. None unless written.
        warp: Option<WarpMap> = "";
        /// Up to four maps, which multiply colour and alpha.
        layers: Vec<LayerMap> = "[]";
        /// Eases alpha to 0 at the sides. None unless written.
        fade: Option<SideFade> = "";
        /// Eats it away. None unless written.
        erode: Option<ErodeMap> = "";
        /// A gradient, read at the brightness times alpha so far. It replaces the colour and
        /// multiplies alpha.
        ramp: Stops<Color> = "[]";
        /// A normal map, for `rim`, `lit` and `Refract`. A grey picture is read as heights. None
        /// unless written.
        normals: Option<NormalMap> = "";
        /// Light that is added where the surface turns away. None unless written.
        rim: Option<Rim> = "";
        /// Thins it where it turns away: alpha is multiplied by the cosine to the viewer, to this
        /// power. None unless written.
        edge_fade: Option<Anim> = "" where Rule::between(0.0, 100.0).as_it_is_drawn();
        /// How much the scene's lights shade it. Unless written: 1 for a mesh, and else 0.
        lit: Option<Anim> = "" where Rule::SHARE.as_it_is_drawn();
    }

    /// The shares of each side over which alpha eases from 0.
    SideFade as "Fade" {
        /// At the start and at the end of u.
        u: Size = "0" where Rule::SHARE.as_it_is_drawn();
        /// At the start and at the end of v.
        v: Size = "0" where Rule::SHARE.as_it_is_drawn();
    }

    /// Adds `color·(1 − cos)^power`, where cos is between the normal and the way to the viewer.
    Rim {
        /// Its light.
        color: Color = "\"white\"" where Rule::ANY.as_it_is_drawn();
        /// Higher makes it thinner.
        power: Anim = "2" where Rule::between(0.0, 100.0).as_it_is_drawn();
    }
}

/// The fields that every map has.
#[derive(Clone, Copy)]
pub struct MapFields<'a> {
    pub texture: &'a TextureSource,
    pub tile: &'a Size,
    pub offset: &'a Planar,
    pub scroll: &'a Planar,
    pub polar: bool,
    pub scatter: Option<bool>,
}

/// Declares records that have those fields before their own.
macro_rules! maps {
    ($($(#[doc = $doc:literal])+ $name:ident as $label:literal { $($own:tt)* })+) => {$(
        record! {
            $(#[doc = $doc])+
            $name as $label {
                /// A picture file or a built-in texture. It repeats, and is read at
                /// `uv·tile + offset − scroll·t`.
                texture: TextureSource = "Clouds";
                /// How often it repeats along u and v.
                tile: Size = "1" where Rule::ANY.as_it_is_drawn();
                /// Shifts it, in tiles.
                offset: Planar = "(0, 0)" where Rule::ANY.as_it_is_drawn();
                /// Tiles a second.
                scroll: Planar = "(0, 0)";
                /// Makes u the angle about the middle, and v the distance from there.
                polar: bool = "false";
                /// Whether each particle shifts it by its own amount. Unless written: true, but for
                /// a layer or a normal map that is still and is no built-in pattern.
                scatter: Option<bool> = "";
                $($own)*
            }
        }

        impl $name {
            fn fields(&self) -> MapFields<'_> {
                MapFields {
                    texture: &self.texture,
                    tile: &self.tile,
                    offset: &self.offset,
                    scroll: &self.scroll,
                    polar: self.polar,
                    scatter: self.scatter,
                }
            }
        }
    )+};
}

maps! {
    /// Red and green push along u and v, and 0.5 is still. A grey picture pushes both ways.
    WarpMap as "Warp" {
        /// The farthest that it pushes, as a share of a side.
        amount: Anim = "0.1" where Rule::ANY.as_it_is_drawn();
    }

    /// Multiplies colour and alpha.
    LayerMap as "Layer" {}

    /// It is clear where the map's brightness times its alpha is under `amount`.
    ErodeMap as "Erode" {
        /// Whole at 0, and gone at 1.
        amount: Anim = "0.5" where Rule::SHARE.as_it_is_drawn();
        /// The range of the map over which alpha eases out.
        softness: Anim = "0" where Rule::SHARE.as_it_is_drawn();
        /// The range of the map, beside what is gone, that takes `edge_color`.
        edge_width: Anim = "0" where Rule::SHARE.as_it_is_drawn();
        /// The colour of that edge.
        edge_color: Color = "\"white\"" where Rule::ANY.as_it_is_drawn();
    }

    /// Red is along u, green along v, and blue outward.
    NormalMap as "Normals" {}
}

/// Each map has its own place among a surface's: the warp, the layers, and then these.
pub const WARP_SLOT: usize = 0;
pub const FIRST_LAYER_SLOT: usize = 1;
pub const ERODE_SLOT: usize = FIRST_LAYER_SLOT + limits::SURFACE_LAYERS;
pub const NORMALS_SLOT: usize = ERODE_SLOT + 1;
pub const MAP_SLOTS: usize = NORMALS_SLOT + 1;

impl Surface {
    /// Each map that is written, with its slot.
    pub fn maps(&self) -> impl Iterator<Item = (usize, MapFields<'_>)> {
        let warp = self.warp.iter().map(|map| (WARP_SLOT, map.fields()));
        let layers = (FIRST_LAYER_SLOT..).zip(self.layers.iter().map(LayerMap::fields));
        let erode = self.erode.iter().map(|map| (ERODE_SLOT, map.fields()));
        let normals = self.normals.iter().map(|map| (NORMALS_SLOT, map.fields()));
        warp.chain(layers).chain(erode).chain(normals)
    }

    /// The values that can change with time, but for the maps' scrolling.
    pub fn anims(&self) -> Vec<&Anim> {
        let mut all: Vec<&Anim> = self.edge_fade.iter().chain(&self.lit).collect();
        for (_, map) in self.maps() {
            all.extend(map.tile.iter().chain(map.offset.iter()));
        }
        all.extend(self.warp.iter().map(|warp| &warp.amount));
        all.extend(self.ramp.values().flat_map(|color| color.iter()));
        if let Some(fade) = &self.fade {
            all.extend(fade.u.iter().chain(fade.v.iter()));
        }
        if let Some(erode) = &self.erode {
            all.extend([&erode.amount, &erode.softness, &erode.edge_width]);
            all.extend(erode.edge_color.iter());
        }
        if let Some(rim) = &self.rim {
            all.extend(rim.color.iter().chain([&rim.power]));
        }
        all
    }
}

impl MapFields<'_> {
    /// Whether each particle shifts the map in this slot.
    pub fn scatters(&self, slot: usize) -> bool {
        self.scatter.unwrap_or_else(|| {
            let is_pattern = self.texture.built_in().is_some_and(BuiltIn::is_pattern);
            let scrolls = self.scroll.largest_magnitude() > 0.0;
            is_pattern || scrolls || slot == WARP_SLOT || slot == ERODE_SLOT
        })
    }
}

#[derive(Clone)]
pub struct LoadedSurface {
    pub fields: Arc<Surface>,
    pub individuality: Individuality,
    /// By slot.
    pub pictures: [Option<Arc<Picture>>; MAP_SLOTS],
}

impl Decode for LoadedSurface {
    fn decode(value: &Value, decoder: &mut Decoder) -> Option<Self> {
        let (fields, individuality) = decoder.gathering(|decoder| Surface::decode(value, decoder));
        let fields = fields?;
        if fields.layers.len() > limits::SURFACE_LAYERS {
            let limit = limits::SURFACE_LAYERS;
            let message = format!("`layers` is over the limit of {limit} maps");
            return decoder.fail(Diagnostic::error(message).at(&value.span_of("layers")));
        }
        let mut pictures = [const { None }; MAP_SLOTS];
        for (slot, map) in fields.maps() {
            pictures[slot] = match slot {
                WARP_SLOT => map.texture.numbers(MapUse::Flow, decoder),
                ERODE_SLOT => map.texture.numbers(MapUse::Number, decoder),
                NORMALS_SLOT => map.texture.numbers(MapUse::Normals, decoder),
                _ => map.texture.colors(decoder),
            };
        }
        Some(Self {
            fields: Arc::new(fields),
            individuality,
            pictures,
        })
    }

    fn kind() -> Type {
        Surface::kind()
    }
}
