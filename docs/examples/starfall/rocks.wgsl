// Asteroids: lumpy discs with craters, lit from the upper left.

struct View {
    middle: vec2f,
    size: vec2f,
    arena: vec2f,
    seconds: f32,
}

@group(0) @binding(0) var<uniform> view: View;

struct Corner {
    @builtin(position) position: vec4f,
    // From −1 to 1 across the rock, y down.
    @location(0) place: vec2f,
    @location(1) @interpolate(flat) seed: f32,
}

fn dice(seed: f32, throw_number: f32) -> f32 {
    return fract(sin(seed * 12.9898 + throw_number * 78.233) * 437.5453);
}

@vertex
fn vertex_main(@builtin(vertex_index) index: u32, @builtin(instance_index) rock: u32) -> Corner {
    let seed = f32(rock);
    let corner = array(0u, 1u, 2u, 2u, 1u, 3u)[index];
    let place = vec2f(vec2u(corner & 1u, corner >> 1u)) * 2.0 - 1.0;
    let radius = 14.0 + 70.0 * pow(dice(seed, 1.0), 3.0);
    let point = view.arena * vec2f(dice(seed, 2.0), dice(seed, 3.0)) + place * radius;
    let clip = (point - view.middle) / view.size * vec2f(2.0, -2.0);
    return Corner(vec4f(clip, 0.0, 1.0), place, seed);
}

// Below 0 outside the rock.
fn squared_height(place: vec2f, seed: f32) -> f32 {
    let angle = view.seconds * (dice(seed, 4.0) - 0.5) * 0.6;
    let own = mat2x2f(cos(angle), sin(angle), -sin(angle), cos(angle)) * place;
    var height = 0.6 - dot(own, own);
    for (var wave = 1.0; wave < 9.0; wave += 1.0) {
        let heading = 6.283 * dice(seed, 10.0 + wave);
        let along = dot(own, vec2f(cos(heading), sin(heading)));
        height += 0.12 * pow(0.56, wave - 1.0) * sin(along * 2.4 * pow(1.42, wave) + 9.0 * heading);
    }
    for (var crater = 0.0; crater < 6.0; crater += 1.0) {
        let middle = vec2f(dice(seed, 20.0 + crater), dice(seed, 30.0 + crater)) * 1.1 - 0.55;
        let size = 0.08 + 0.16 * dice(seed, 40.0 + crater);
        height -= 0.45 * size * (1.0 - smoothstep(0.45 * size, size, distance(own, middle)));
    }
    return height;
}

@fragment
fn fragment_main(in: Corner) -> @location(0) vec4f {
    let squared = squared_height(in.place, in.seed);
    let slope = vec2f(dpdx(squared), dpdy(squared));
    let per_unit = slope / dpdx(in.place.x);
    let normal = normalize(vec3f(-per_unit, 2.0 * sqrt(max(squared, 1e-3))));
    let sun = max(dot(normal, normalize(vec3f(-0.7, -0.6, 0.35))), 0.0);
    let nebula = max(dot(normal, normalize(vec3f(0.7, 0.6, -0.1))), 0.0);
    let light = vec3f(0.008, 0.009, 0.02) + sun * vec3f(0.2, 0.16, 0.15) + nebula * vec3f(0.01, 0.04, 0.09);
    return vec4f(light, 1.0) * saturate(squared / max(length(slope), 1e-6) + 0.5);
}
