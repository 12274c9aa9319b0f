// Puts a birth on one of another node's patches.

#import draw/table
#import lib/geometry
#import lib/hash
#import particles/birth
#import particles/job
#import particles/mover
#import particles/random
#import particles/turning
#import pipeline/module_values
#import shared/particles

var patch_picture: texture_2d<f32>;

// Keeps a burst that opens a cycle from rounding down to the end of the one before.
const SWEEP_MARGIN = 1e-5;

// One of a patch's four.
fn patch_vec4(own: BirthplaceValues, number: u32, part: u32) -> vec4f {
    let index = own.patches.first + PATCH_VEC4S * number + part;
    if own.are_in_picture != 0u {
        let texel = vec2u(index % PATCH_TABLE_WIDTH, index / PATCH_TABLE_WIDTH);
        return textureLoad(patch_picture, texel, 0);
    }
    return vec4_at(index);
}

// A binary search for the last whose share is at most this.
fn patch_at(own: BirthplaceValues, share: f32) -> Patch {
    var low = 0u;
    for (var left = own.patches.count; left > 1u; left -= left / 2u) {
        let middle = low + left / 2u;
        low = select(low, middle, patch_vec4(own, middle, 0u).w <= share);
    }
    let a = patch_vec4(own, low, 0u);
    let b = patch_vec4(own, low, 1u);
    let c = patch_vec4(own, low, 2u);
    let d = patch_vec4(own, low, 3u);
    return Patch(a.xyz, a.w, b.xyz, b.w, c.xyz, c.w, d.xyz, d.w);
}

// How far through all the patches' weight a birth lies.
fn share_of_figure(own: BirthplaceValues, born: Born) -> f32 {
    let random = to_unit(hash_with(born.id, STREAM_PATCH));
    let is_in_burst = born.sibling >= 0 && own.burst_count != 0u;
    let of_burst = (f32(born.sibling) + random) / f32(max(own.burst_count, 1u));
    if own.is_swept == 0u {
        return select(random, of_burst, is_in_burst && own.is_even != 0u);
    }
    let by_time = (own.swept + born.fraction * own.step_share + SWEEP_MARGIN) % own.cycle_share;
    // A burst takes all that lies before the next one.
    return by_time + select(0.0, of_burst * min(own.burst_share, 1.0 - by_time), is_in_burst);
}

fn along_normal(start: Born, normal: vec3f) -> Born {
    let choice = random_pair(start.id, STREAM_ANGLE_AND_TURN);
    let turn = pick(birth_value(start, BIRTH_ANGLE_AND_TURN), choice).y;
    let unit_speed = max(length(start.direction), 1e-9);
    var born = start;
    born.direction = vec3f(rotate(normal.xy, turn), normal.z) * unit_speed;
    born.launch = born.direction * dot(start.launch, start.direction) / (unit_speed * unit_speed);
    born.velocity += born.launch - start.launch;
    return born;
}

fn birthplace_birth(mover: Mover, so_far: Born) -> Born {
    let own = birthplace_values(mover);
    let chosen = patch_at(own, share_of_figure(own, so_far));
    var place = random_pair(so_far.id, STREAM_PLACE);
    if chosen.is_triangle != 0.0 && place.x + place.y > 1.0 {
        place = 1.0 - place;
    }
    let pose = rows_between(own.poses, mover.fraction);
    let first_side = vec4f(chosen.first_side, 0.0) * pose;
    let second_side = vec4f(chosen.second_side, 0.0) * pose;

    var born = so_far;
    born.id = select(0u, born.id, own.patches.count != 0u);
    born.position = vec4f(chosen.corner, 1.0) * pose + first_side * place.x + second_side * place.y;
    if own.takes_colors != 0u {
        let color = chosen.color * mix(vec3f(1.0), own.color, chosen.takes_color);
        born.inherited *= vec4f(color, 1.0);
    }
    if own.has_normals != 0u && !has_flag(mover.job, AIMED) {
        // A mirror turns its triangles inside out.
        let handedness = sign(determinant(mat3x3f(pose[0].xyz, pose[1].xyz, pose[2].xyz)));
        let normal = cross(normalize(first_side), normalize(second_side)) * handedness;
        born = along_normal(born, unit_or(normal, vec3f(0.0, 0.0, 1.0)));
    }
    return born;
}
