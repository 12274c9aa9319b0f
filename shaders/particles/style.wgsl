// A particle's colour and size, as they change over its life.

#import draw/table
#import draw/variation
#import particles/birth
#import particles/job
#import particles/living
#import particles/random
#import pipeline/particle_features
#import shared/List
#import shared/packed
#import shared/particles
#import shared/varied

// The quadratic easings are formulas. Any other comes as `stops`.
fn ease(easing: u32, stops: List, x: f32) -> f32 {
    if STYLED && stops.count != 0u {
        return along_stops(stops, x).x;
    }
    let in_out = select(1.0 - 2.0 * (1.0 - x) * (1.0 - x), 2.0 * x * x, x < 0.5);
    var eased = select(x, x * x, easing == EASE_IN);
    eased = select(eased, x * (2.0 - x), easing == EASE_OUT);
    eased = select(eased, in_out, easing == EASE_IN_OUT);
    return select(eased, floor(x), easing == EASE_STEP);
}

fn style_of(job: u32, particle: Living) -> StyleValues {
    let who = Individual(particle.born.id, particle.life);
    let plain = read_StyleValues(jobs[job].drawing.style);
    return with_variation_StyleValues(plain, variations_of(job, STYLE_VARIATIONS), who);
}

fn color_of(job: u32, particle: Living) -> vec4f {
    let start = birth_value(particle.born, BIRTH_START_COLOR);
    let end = birth_value(particle.born, BIRTH_END_COLOR);
    let stops = jobs[job].drawing.color_easing_stops;
    let eased = ease(jobs[job].drawing.color_easing, stops, particle.life);
    var color = mix(start, end, eased);
    let gradient = jobs[job].drawing.gradient;
    if STYLED && gradient.count != 0u {
        color = along_stops(gradient, eased);
    }
    if STYLED {
        // An easing may overshoot.
        color = vec4f(max(color.rgb, vec3f()), saturate(color.a));
        color *= style_of(job, particle).color;
    }
    let tints = jobs[job].drawing.tints;
    if STYLED && tints.count != 0u {
        let choice = random_pair(particle.born.id, STREAM_TINT_AND_FRAME).x;
        color *= vec4_at(tints.first + u32(choice * f32(tints.count)));
    }
    return vec4f(color.rgb * particle.born.inherited.rgb, color.a * jobs[job].drawing.opacity);
}

fn diameter_of(job: u32, particle: Living) -> f32 {
    let born = particle.born;
    // One choice serves both ends of life, so that a large particle stays large.
    let choice = random_pair(born.id, STREAM_SIZE_AND_ASPECT).x;
    let start_and_end = pick(birth_value(born, BIRTH_SIZES), vec2f(choice));
    let stops = jobs[job].drawing.size_easing_stops;
    let eased = ease(jobs[job].drawing.size_easing, stops, particle.life);
    var size = mix(start_and_end.x, start_and_end.y, eased);
    let curve = jobs[job].drawing.curve;
    if STYLED && curve.count != 0u {
        size = start_and_end.x * along_stops(curve, eased).x;
    }
    return size * born.scale * born.inherited.w;
}
