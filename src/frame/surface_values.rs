//! A surface's fields at one instant, as its shader reads them from the frame's table.

use std::mem::offset_of;

use glam::{Vec2, Vec4};

use super::looks::SurfaceLook;
use crate::{
    post::parameters,
    scene::{Appearance, LoadedSurface, Surface},
    value::{Anim, Clock, GeometryForm, List, Vec4Table, vec4s_in, vec4s_of, wgsl_struct},
};

wgsl_struct! {
    /// The tile and the offset of each of its maps come after it, by their slots.
    pub struct SurfaceValues {
        /// At the start and the end of u, then of v.
        fade: Vec4,
        edge_color: Vec4,
        rim_color: Vec4,
        /// The warp's amount, and the erosion's amount, softness and edge width.
        amounts: Vec4,
        rim_power: f32,
        edge_fade: f32,
        lit: f32,
        soft: f32,
        ramp: List,
        /// An arc's `width_curve`, or a cylinder's `radius_curve`.
        pub curve: List,
        refraction: f32,
        /// For a strip in a plane: where that plane's matrices are.
        pub plane: u32,
        /// What `Life` and `Vary` add to these values and its maps', and to its material's.
        variations: u32,
        material_variations: u32,
    }
}

impl SurfaceValues {
    pub const AMOUNTS_VEC4: u32 = (offset_of!(Self, amounts) / size_of::<Vec4>()) as u32;

    /// Adds the rest to what the geometry has filled in, and returns where it all is in the table.
    pub fn write(
        mut self,
        look: &SurfaceLook,
        appearance: &Appearance,
        clock: Clock,
        table: &mut Vec4Table,
    ) -> u32 {
        self.soft = appearance.soft.as_ref().map_or(0.0, |soft| soft.at(clock));
        self.refraction = appearance.refraction.at(clock);
        self.lit = f32::from(look.form == GeometryForm::Mesh);
        if let Some(material) = look.material.filter(|_| look.is_individual()) {
            let variations = material
                .individuality
                .tabulate(clock, |clock| parameters(material, clock).into_vec());
            self.material_variations = table.append(&variations);
        }
        let surface = look.surface.map(|loaded| &*loaded.fields);
        if look.is_individual() {
            let of_surface = look.surface.map(|loaded| loaded.individuality.clone());
            let variations = of_surface
                .unwrap_or_default()
                .tabulate(clock, |clock| self.with_maps(surface, clock));
            self.variations = table.append(&variations);
        }
        if let Some(surface) = surface {
            self.ramp = table.push_curve(&surface.ramp.straightened(|color| color.at(clock)));
        }
        table.push(self.with_maps(surface, clock))
    }

    /// A bit for each of the `vec4`s, its maps' included, that a `Life` or a `Vary` can change. A
    /// pixel pays for each that its shader looks at.
    pub fn varied_vec4s(surface: &LoadedSurface) -> u32 {
        if surface.individuality.is_empty() {
            return 0;
        }
        // A field is 1 here if it differs between particles, and else 0.
        let marked = Self::default().filled(&surface.fields, |anim| anim.is_individual().into());
        let bit = |(index, marks): (usize, &Vec4)| u32::from(*marks != Vec4::ZERO) << index;
        marked.iter().enumerate().map(bit).sum()
    }

    fn with_maps(self, surface: Option<&Surface>, clock: Clock) -> Vec<Vec4> {
        let Some(surface) = surface else {
            return vec4s_of(&self);
        };
        let mut all = self.filled(surface, |anim| anim.at(clock));
        for (slot, map) in surface.maps() {
            // Whole tiles are dropped while the number is still exact.
            let scrolled = [0, 1].map(|axis| map.scroll[axis].cycles(clock).rem_euclid(1.0) as f32);
            all[vec4s_in::<Self>() as usize + slot] -= Vec4::from((Vec2::ZERO, scrolled.into()));
        }
        all
    }

    /// Fills in a surface's fields, and appends each map's tile and offset. `number` gives the value
    /// of one animated number.
    fn filled(mut self, surface: &Surface, number: impl Fn(&Anim) -> f32) -> Vec<Vec4> {
        let color = |color: &[Anim; 4]| Vec4::from(color.each_ref().map(&number));
        let pairs = |first: &[Anim; 4], second: &[Anim; 4]| {
            Vec4::from([&first[0], &first[1], &second[0], &second[1]].map(&number))
        };
        if let Some(warp) = &surface.warp {
            self.amounts.x = number(&warp.amount);
        }
        if let Some(fade) = &surface.fade {
            self.fade = pairs(&fade.u, &fade.v);
        }
        if let Some(erode) = &surface.erode {
            self.amounts.y = number(&erode.amount);
            self.amounts.z = number(&erode.softness);
            self.amounts.w = number(&erode.edge_width);
            self.edge_color = color(&erode.edge_color);
        }
        if let Some(rim) = &surface.rim {
            self.rim_color = color(&rim.color);
            self.rim_power = number(&rim.power);
        }
        if let Some(edge_fade) = &surface.edge_fade {
            self.edge_fade = number(edge_fade);
        }
        if let Some(lit) = &surface.lit {
            self.lit = number(lit);
        }

        let mut all = vec4s_of(&self);
        let first_map = all.len();
        // They come in the order of their slots.
        for (slot, map) in surface.maps() {
            all.resize(first_map + slot, Vec4::ZERO);
            all.push(pairs(map.tile, map.offset));
        }
        all
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Player;

    #[test]
    fn a_shader_looks_at_just_the_values_that_differ_between_particles() {
        for fields in [
            "warp: (amount: X)",
            "warp: (tile: X), layers: [(), (offset: (0, X))]",
            "fade: (v: X)",
            "erode: (softness: X, edge_color: (1, 1, 1, X))",
            "rim: (color: (X, 0, 0)), lit: X",
            "normals: (tile: (1, X)), edge_fade: X",
            "erode: (amount: 0.5)",
        ] {
            let fields = fields.replace('X', "Life([(0, 0.1), (1, 0.9)])");
            let text = format!("Scene(nodes: [Emitter(surface: ({fields}))])");
            let player = Player::from_text(&text).unwrap();
            let loaded = player.scene.nodes[0].appearance.surface.as_ref().unwrap();
            let values =
                |clock: Clock| SurfaceValues::default().with_maps(Some(&loaded.fields), clock);
            let table = loaded.individuality.tabulate(Clock::default(), values);
            // It begins with the number of terms that each `vec4` has.
            let lists = &table.0[..values(Clock::default()).len()];
            let with_terms = lists.iter().enumerate().filter(|(_, list)| list.y > 0);
            let wanted: u32 = with_terms.map(|(index, _)| 1 << index).sum();
            assert_eq!(SurfaceValues::varied_vec4s(loaded), wanted, "{fields}");
        }
    }
}
