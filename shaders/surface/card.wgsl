// A card: a sprite, a shape, a text or a particle, as a flat piece of the world.
//
// Around any one pixel a card looks like a quad, so it is covered and textured as that quad would
// be. Its `a` is a quad's. Its `b` has the column and row of its sheet's next cell, the share of
// that cell, and the weight of its shape.

#import draw/canvas
#import draw/cover
#import draw/project
#import draw/quad
#import draw/shade
#import draw/texel
#import pipeline/shading
#import pipeline/surface
#import shared/quad
#import surface/body
#import surface/light
#import surface/maps
#import surface/point
#import surface/shade
#import surface/view

@vertex
fn vertex_main(@builtin(instance_index) index: u32, @location(2) uv: vec2f) -> BodyCorner {
    let body = bodies[index];
    let side = 2.0 * uv - 1.0;
    let corner = body.origin + body.x_axis * side.x + body.y_axis * side.y;
    let grown = side * (1.0 + margins(corner, body.x_axis, body.y_axis));
    return body_corner(index, vec3f(grown, 0.0), vec3f(0.0, 0.0, 1.0), vec4f(grown, 0.0, 0.0));
}

// The quad whose pixel (0, 0) is this point of the card.
fn local_quad(corner: BodyCorner, point: SurfacePoint) -> Quad {
    let axes = inverse(2.0 * point.uv_per_pixel[0], 2.0 * point.uv_per_pixel[1]);
    var quad: Quad;
    quad.center = axes * (1.0 - 2.0 * point.uv);
    quad.bits = point.bits;
    quad.axes = vec4f(axes[0], axes[1]);
    quad.a = corner.a;
    quad.b.w = corner.b.w;
    return quad;
}

fn card_texel(corner: BodyCorner, quad: Quad) -> vec4f {
    let level = level_of(quad);
    let texel = texel_of(picture_0, quad, level, vec2f());
    if BLENDS_CELLS {
        var next = quad;
        next.a = vec4f(corner.b.xy, quad.a.zw);
        return mix(texel, texel_of(picture_0, next, level, vec2f()), corner.b.z);
    }
    return texel;
}

// The thickness of a particle's picture near a point, without its finest detail.
fn thickness_at(quad: Quad, place: vec2f) -> f32 {
    const SAMPLES_ACROSS = 40.0;
    let level = round(log2(max(quad.a.z / SAMPLES_ACROSS, 1.0)));
    let texel = cell_at(picture_0, quad, place, min(level, f32(textureNumLevels(picture_0) - 1u)));
    return texel.g;
}

// A particle's normal is that of a ball, bumped by its picture.
fn ball_normal(quad: Quad, point: SurfacePoint) -> vec3f {
    const REACH = 0.07;
    const BUMP = 0.2;
    let place = 2.0 * point.uv - 1.0;
    var normal = vec3f(place, sqrt(saturate(1.0 - dot(place, place))));
    if has_picture(KIND) {
        let right = vec2f(REACH, 0.0);
        let fall = vec2f(
            thickness_at(quad, place - right) - thickness_at(quad, place + right),
            thickness_at(quad, place - right.yx) - thickness_at(quad, place + right.yx),
        );
        normal += vec3f(fall * BUMP / REACH, 0.0);
    }
    return normalize(tangent_frame(point) * normal);
}

@fragment
fn fragment_main(corner: BodyCorner) -> @location(0) vec4f {
    var unwarped = body_point(corner, 0.5 + 0.5 * corner.place.xy);
    // A rasteriser snaps corners to as little as a sixteenth of a pixel, which shifts all between.
    let seen = projected(view.pixel_from_world * vec4f(corner.position, 1.0)).pixel;
    unwarped.uv += unwarped.uv_per_pixel * (unwarped.pixel - seen);
    var point = warped(unwarped);
    let quad = local_quad(corner, point);
    var texel = card_texel(corner, quad);
    if IS_PARTICLE_CARD {
        // Its shape is its texture, which a material may replace with any other.
        texel *= cover_of(quad, vec2f());
        let widths = pixel_widths(2.0 * point.uv_per_pixel);
        point.cover = f32(touches_square(corner.place.xy, widths));
        if !REFRACTS {
            point.normal = ball_normal(quad, point);
        }
    } else {
        point.cover = cover_of(local_quad(corner, unwarped), vec2f());
    }
    if IS_COVERAGE {
        point.cover *= select(texel.r, step(0.5, texel.r), IS_PIXEL_ART);
        texel = vec4f(1.0);
    }
    let shaded = shade_surface(point, texel);
    if REFRACTS {
        return shaded;
    }
    return with_blob_hue(shaded, quad, vec2f());
}
