// The frame's table of `vec4`s, and the curves and gradients in it.

#import shared/List

var<storage> vec4s: array<vec4u>;

fn vec4_at(index: u32) -> vec4f {
    return bitcast<vec4f>(vec4s[index]);
}

// The rows of an affine matrix. Vectors are multiplied with it from the left.
fn rows_at(first: u32) -> mat3x4f {
    return mat3x4f(vec4_at(first), vec4_at(first + 1u), vec4_at(first + 2u));
}

// Part of the way from one such matrix to the one after it.
fn rows_between(first: u32, share: f32) -> mat3x4f {
    return rows_at(first) * (1.0 - share) + rows_at(first + 3u) * share;
}

// A stop is two `vec4`s: its place, then its value.
fn stop_place(stops: List, index: u32) -> f32 {
    return vec4_at(stops.first + 2u * index).x;
}

fn stop_value(stops: List, index: u32) -> vec4f {
    return vec4_at(stops.first + 2u * index + 1u);
}

// A binary search for the last stop at or before `place`.
fn stop_before(stops: List, place: f32) -> u32 {
    var low = 0u;
    for (var left = stops.count; left > 1u; left -= left / 2u) {
        let middle = low + left / 2u;
        low = select(low, middle, stop_place(stops, middle) <= place);
    }
    return low;
}

fn along_stops(stops: List, place: f32) -> vec4f {
    return after_stop(stops, stop_before(stops, place), place);
}

// The value between the stop `before` and the next.
fn after_stop(stops: List, before: u32, place: f32) -> vec4f {
    let after = min(before + 1u, stops.count - 1u);
    let begin = stop_place(stops, before);
    let share = saturate((place - begin) / max(stop_place(stops, after) - begin, 1e-9));
    return mix(stop_value(stops, before), stop_value(stops, after), share);
}

// The same, for a list that may be empty.
fn along_stops_or(stops: List, place: f32, if_empty: vec4f) -> vec4f {
    if stops.count == 0u {
        return if_empty;
    }
    return along_stops(stops, place);
}
