//! A shader's arguments at one instant, as the slots that its `params` is read from.

use glam::Vec4;
use smallvec::SmallVec;

use crate::{
    effect::{Param, ParamType},
    scene::{Argument, Material},
    value::{Clock, Components},
};

/// A shader's values. Most have few, and a frame may have thousands of shaders.
pub type Slots = SmallVec<[Vec4; 10]>;

/// A whole number as the two halves that `fxrun_whole` joins.
pub(super) fn halves(whole: u32) -> [f32; 2] {
    [(whole >> 16) as f32, (whole & 0xffff) as f32]
}

/// Lengths are still in the host's own units.
pub fn parameters(material: &Material, clock: Clock) -> Slots {
    let header = &material.shader.header;
    let mut slots = Slots::from_elem(Vec4::ZERO, header.slots());
    for (param, argument) in header.params.values().zip(&material.arguments) {
        match argument {
            Argument::Picture(row) if param.slots() > 0 => slots[param.slot].x = row.size.x as f32,
            Argument::Colors(list) => slots[param.slot].x = list.colors.len() as f32,
            Argument::Absent | Argument::Picture(_) | Argument::Node(_) => {}
            Argument::Whole(number) => slots[param.slot] = whole_slot(*number),
            Argument::Numbers(numbers) => slots[param.slot] = numbers_slot(param, numbers, clock),
            Argument::Stops(stops) => {
                slots[param.slot].x = stops.len() as f32;
                for (entry, (number, color)) in stops.iter().enumerate() {
                    let (number_slot, color_slot) = param.stop_slots(entry);
                    slots[number_slot].x = number.at(clock);
                    slots[color_slot] = color.at(clock);
                }
            }
        }
    }
    slots
}

fn numbers_slot(param: &Param, numbers: &Components, clock: Clock) -> Vec4 {
    let first = &numbers[0];
    if param.kind == ParamType::Int {
        // An animated whole number keeps to the steps that its header allows.
        let lowest = param.min.map_or(0.0, f64::from);
        let step = param.step.map_or(1.0, f64::from);
        let steps = ((f64::from(first.at(clock)) - lowest) / step).floor();
        return whole_slot(lowest + steps * step);
    }
    let mut slot = numbers.at(clock);
    if param.integrate {
        slot.w = first.cycles(clock).rem_euclid(1.0) as f32;
    }
    slot
}

/// The nearest float, for formulas, then the exact bits, for the shader.
fn whole_slot(number: f64) -> Vec4 {
    let wrapped = number.rem_euclid((1u64 << 32) as f64) as u32;
    let [high, low] = halves(wrapped);
    Vec4::new(number as f32, high, low, 0.0)
}
