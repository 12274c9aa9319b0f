//! A surface's fields at one instant, as its shader reads them from the frame's table.

use glam::{Vec2, Vec4};

use super::looks::SurfaceLook;
use crate::{
    scene::{Appearance, MAP_SLOTS, Surface},
    value::{Clock, GeometryForm, List, Vec4Table, wgsl_struct},
};

wgsl_struct! {
    /// The tile and the offset of each of its maps come after it, by their slots.
    pub struct SurfaceValues {
        /// At the start and the end of u, then of v.
        fade: Vec4,
        edge_color: Vec4,
        rim_color: Vec4,
        warp_amount: f32,
        erode_amount: f32,
        erode_softness: f32,
        edge_width: f32,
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
        padding: Vec2,
    }
}

impl SurfaceValues {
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
        let Some(loaded) = look.surface else {
            return table.push_struct(&self);
        };
        let surface = &loaded.fields;
        self.fill(surface, clock);
        self.ramp = table.push_curve(&surface.ramp.straightened(|color| color.at(clock)));
        let place = table.push_struct(&self);

        let mut maps = [Vec4::ZERO; MAP_SLOTS];
        let mut used_slots = 0;
        for (slot, map) in surface.maps() {
            // Whole tiles are dropped while the number is still exact.
            let scrolled = [0, 1].map(|axis| map.scroll[axis].cycles(clock).rem_euclid(1.0) as f32);
            let offset = map.offset.xy(clock) - Vec2::from(scrolled);
            maps[slot] = Vec4::from((map.tile.xy(clock), offset));
            used_slots = slot + 1;
        }
        table.push(maps[..used_slots].iter().copied());
        place
    }

    fn fill(&mut self, surface: &Surface, clock: Clock) {
        if let Some(warp) = &surface.warp {
            self.warp_amount = warp.amount.at(clock);
        }
        if let Some(fade) = &surface.fade {
            self.fade = Vec4::from((fade.u.xy(clock), fade.v.xy(clock)));
        }
        if let Some(erode) = &surface.erode {
            self.erode_amount = erode.amount.at(clock);
            self.erode_softness = erode.softness.at(clock);
            self.edge_width = erode.edge_width.at(clock);
            self.edge_color = erode.edge_color.at(clock);
        }
        if let Some(rim) = &surface.rim {
            self.rim_color = rim.color.at(clock);
            self.rim_power = rim.power.at(clock);
        }
        if let Some(edge_fade) = &surface.edge_fade {
            self.edge_fade = edge_fade.at(clock);
        }
        if let Some(lit) = &surface.lit {
            self.lit = lit.at(clock);
        }
    }
}
