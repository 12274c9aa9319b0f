// Normals, and the light that falls on them.

#import draw/quad
#import pipeline/surface
#import shared/surface
#import surface/maps
#import surface/point
#import surface/view

// The directions in which u and v grow, and the normal.
fn tangent_frame(point: SurfacePoint) -> mat3x3f {
    let pixels_per_uv = inverse(point.uv_per_pixel[0], point.uv_per_pixel[1]);
    let along = mat2x3f(dpdx(point.position), dpdy(point.position)) * pixels_per_uv;
    let normal = point.normal;
    let tangent = normalize(along[0] - normal * dot(along[0], normal));
    let bitangent = normalize(along[1] - normal * dot(along[1], normal));
    return mat3x3f(tangent, bitangent, normal);
}

// The normal after the normal map, if there is one.
fn mapped_normal(point: SurfacePoint) -> vec3f {
    if HAS_NORMALS {
        let mapped = map_texel(normal_map, NORMALS_SLOT, point).xyz;
        return normalize(tangent_frame(point) * vec3f(mapped.xy, max(mapped.z, 1e-3)));
    }
    return point.normal;
}

// Lambert's law. Light wraps around a particle, as it does through smoke.
fn diffuse(cosine: f32) -> f32 {
    const WRAP = 0.5;
    return saturate(select(cosine, (cosine + WRAP) / (1.0 + WRAP), IS_PARTICLE_CARD));
}

fn light_at(position: vec3f, normal: vec3f) -> vec3f {
    var sum = view.ambient;
    for (var index = 0u; index < view.lights; index++) {
        let light = read_LightValues(view.first_light + LIGHT_VEC4S * index);
        let way = light.source - position * light.is_point;
        let gap = max(length(way), 1e-9);
        let left = saturate(1.0 - gap * light.inverse_radius);
        sum += light.color * left * left * diffuse(dot(normal, way) / gap);
    }
    return sum;
}
