// The colour of any geometry at a pixel: its surface, its material, and what hides it.

#import draw/occlusion
#import draw/shade
#import lib/color
#import pipeline/material
#import pipeline/shading
#import pipeline/surface
#import shared/surface
#import surface/light
#import surface/maps
#import surface/material_variation
#import surface/paint
#import surface/particle
#import surface/point
#import surface/view

// One for each primitive.
var<storage> customs: array<vec4f>;

// The steps of a surface that follow from its normal.
fn lit(start: vec4f, point: SurfacePoint, normal: vec3f, values: SurfaceValues) -> vec4f {
    var color = start;
    // `pow(0, 0)` is not defined.
    let facing = clamp(abs(dot(normal, to_viewer(point.position))), 1e-6, 1.0 - 1e-6);
    if HAS_RIM {
        let rim = premultiply(values.rim_color).rgb * pow(1.0 - facing, values.rim_power);
        color += vec4f(rim * color.a, 0.0);
    }
    if HAS_EDGE_FADE {
        color *= pow(facing, values.edge_fade);
    }
    if IS_LIT {
        color *= vec4f(mix(vec3f(1.0), light_at(point.position, normal), values.lit), 1.0);
    }
    return color;
}

// Premultiplied, as `surface` is.
fn material_color(surface: vec4f, point: SurfacePoint, normal: vec3f, variations: u32) -> vec4f {
    var particle: Particle;
    particle.uv = point.uv;
    particle.color = point.color;
    particle.texture = vec4f(surface.rgb / max(surface.a, 1e-9), surface.a);
    particle.age = point.age;
    particle.life = point.life;
    particle.random = random_of(point);
    particle.position = view.origin + point.position;
    particle.normal = normal;
    particle.velocity = point.velocity;
    particle.to_viewer = to_viewer(point.position);
    if HAS_CUSTOM {
        particle.custom = customs[point.primitive];
    }

    material_variations = variations;
    material_individual = individual_at(point);
    let made = shade_material(particle);
    let in_range = clamp(made, vec4f(), vec4f(vec3f(FXRUN_LARGEST_HALF), 1.0));
    return select(vec4f(), premultiply(in_range), fxrun_is_finite(made));
}

// The pixels by which what is behind a point is shifted, where its alpha is 1.
fn refraction_at(point: SurfacePoint, height: f32, normal: vec3f, distance: f32) -> vec2f {
    let pixels_per_unit = view.scale / w_at(depth_at(point.position));
    // Down the slope. One that is gentler than from 1 to 0 over the whole texture shifts less, so
    // that the direction does not flip at once on a crest.
    let slope = vec2f(dpdxFine(height), dpdyFine(height));
    let widths = pixel_widths(point.uv_per_pixel);
    var way = -slope / max(length(slope), max(min(widths.x, widths.y), 1e-9));
    // A solid is a lens as well.
    if HAS_NORMALS || IS_SOLID {
        let leaning = normal - select(point.normal, vec3f(), IS_SOLID);
        let lean = step_in_pixels(point.position, leaning) / pixels_per_unit;
        way = lean + select(way, vec2f(), HAS_NORMALS);
    }
    return way * distance * pixels_per_unit;
}

// The share of a pixel in which an alpha is at least a half.
fn cut_out(alpha: f32) -> f32 {
    return saturate((alpha - 0.5 + 1e-6) / max(smoothing_of(alpha), 1e-7) + 0.5);
}

fn as_opaque(color: vec4f, cover: f32, visible: vec4f) -> vec4f {
    let whole = vec4f(min(color.rgb / max(color.a, 1e-9), vec3f(FXRUN_LARGEST_HALF)), 1.0);
    let share = select(0.0, cut_out(color.a) * cover, fxrun_is_finite(color));
    if !IS_MULTISAMPLED {
        return select(vec4f(), whole * share * mean(visible), share > 0.0);
    }
    // The other samples may be those of its own nearer faces, which the depth test sees to.
    let is_seen = any(visible > vec4f(0.5));
    // A sample mask would be smoother, but naga writes SPIR-V for one that Vulkan does not allow.
    if !is_seen || share < 0.5 {
        discard;
    }
    return whole;
}

// `point` has been `warped`, and `own` is the geometry's own texel there, premultiplied.
fn shade_surface(point: SurfacePoint, own: vec4f) -> vec4f {
    let values = values_at(point);
    let normal = mapped_normal(point);
    // What refracts has no colour, and its brightness is a height.
    var color = painted(select(own, own.aaaa, REFRACTS), point, values);
    let height = as_number(color);
    color = lit(color, point, normal, values);
    if MATERIAL {
        color = material_color(color, point, normal, values.material_variations);
    } else {
        // Between corners that all have an alpha of 1, it can come out just under.
        let alpha = saturate(point.color.a * 1.000001);
        color *= premultiply(vec4f(point.color.rgb, alpha));
    }

    let depth = depth_at(point.position);
    let visible = visibility(point.pixel, depth, fwidth(depth), values.soft);
    if IS_OPAQUE {
        return as_opaque(color, point.cover, visible);
    }
    if REFRACTS {
        let own_height = select(height, color.a, MATERIAL);
        let shift = refraction_at(point, own_height, normal, values.refraction);
        color = vec4f(shift * color.a, 0.0, 0.0);
    }
    color *= point.cover * mean(visible);
    // Geometry that is seen edge on has no derivatives.
    let finite = select(vec4f(), color, fxrun_is_finite(color));
    return for_blending(finite, BLEND_BITS);
}
