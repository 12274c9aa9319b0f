// Blocks of masonry, lit by the moon and by lamps.

struct Lamp {
    position: vec3f,
    light: vec3f,
}

struct Block {
    base: vec3f,
    turn: f32,
    size: vec3f,
}

struct Yard {
    clip_from_world: mat4x4f,
    eye: vec3f,
    lamp_count: f32,
    lamps: array<Lamp, 16>,
    blocks: array<Block, 128>,
}

@group(0) @binding(0) var<uniform> yard: Yard;

const MIST = vec3f(0.004, 0.007, 0.018);

struct Corner {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) @interpolate(flat) normal: vec3f,
    // In metres from the middle of its face.
    @location(2) on_face: vec2f,
    @location(3) @interpolate(flat) half_face: vec2f,
}

@vertex
fn vertex_main(@builtin(vertex_index) index: u32, @builtin(instance_index) number: u32) -> Corner {
    let block = yard.blocks[number];
    let face = index / 6u;
    let corner = array(0u, 1u, 2u, 2u, 1u, 3u)[index % 6u];
    let side = vec2f(vec2u(corner & 1u, corner >> 1u)) - 0.5;
    let axes = mat3x3f(1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0);
    let normal = axes[face % 3u] * select(1.0, -1.0, face >= 3u);
    let across = axes[select(0u, 2u, face % 3u == 0u)];
    let up = axes[select(1u, 2u, face % 3u == 1u)];

    let own = (normal / 2.0 + across * side.x + up * side.y + vec3f(0.0, 0.5, 0.0)) * block.size;
    let c = cos(block.turn);
    let s = sin(block.turn);
    let turn = mat3x3f(c, 0.0, -s, 0.0, 1.0, 0.0, s, 0.0, c);
    let position = block.base + turn * own;
    let face_size = vec2f(dot(across, block.size), dot(up, block.size));
    let clip = yard.clip_from_world * vec4f(position, 1.0);
    return Corner(clip, position, turn * normal, side * face_size, face_size / 2.0);
}

fn dice(cell: vec2f) -> f32 {
    return fract(sin(dot(cell, vec2f(12.9898, 78.233))) * 437.5453);
}

fn mottle(point: vec2f) -> f32 {
    let cell = floor(point);
    let share = smoothstep(vec2f(0.0), vec2f(1.0), point - cell);
    let below = mix(dice(cell), dice(cell + vec2f(1.0, 0.0)), share.x);
    let above = mix(dice(cell + vec2f(0.0, 1.0)), dice(cell + 1.0), share.x);
    return mix(below, above, share.y);
}

// How much light the stone gives back: less in its joints, and more on its worn edges.
fn masonry(in: Corner) -> f32 {
    let stone_size = select(vec2f(1.2, 0.6), vec2f(1.1, 0.9), in.normal.y > 0.5);
    var place = in.on_face / stone_size + 0.5;
    place.x += 0.5 * floor(place.y) * f32(in.half_face.x > 1.0);
    let to_joint = (0.5 - abs(fract(place) - 0.5)) * stone_size;
    let blur = fwidth(in.on_face) + 0.012;
    let joints = 1.0 - 0.02 / blur * (1.0 - smoothstep(vec2f(0.0), 2.0 * blur, to_joint)) * 0.6;
    let to_edge = in.half_face - abs(in.on_face);
    let wear = 1.0 + 0.5 * (1.0 - smoothstep(0.0, 0.04, min(to_edge.x, to_edge.y)));
    let grain = in.on_face + 9.0 * in.normal.xz;
    let stains = 0.5 + 0.45 * mottle(grain * 1.7) + 0.25 * mottle(grain * 7.0) + 0.15 * mottle(grain * 23.0);
    return (0.085 + 0.06 * dice(floor(place))) * stains * joints.x * joints.y * wear;
}

@fragment
fn fragment_main(in: Corner) -> @location(0) vec4f {
    let moon = max(dot(in.normal, normalize(vec3f(-0.5, 0.7, 0.4))), 0.0);
    var light = vec3f(0.012, 0.024, 0.06) + moon * vec3f(0.03, 0.07, 0.15);
    for (var index = 0u; index < u32(yard.lamp_count); index++) {
        let way = yard.lamps[index].position - in.position;
        let facing = max(dot(in.normal, normalize(way)), 0.0);
        light += yard.lamps[index].light * facing / (1.2 + dot(way, way));
    }
    let clearness = exp(-pow(distance(in.position, yard.eye) / 26.0, 2.0));
    return vec4f(mix(MIST, masonry(in) * light, clearness), 1.0);
}
